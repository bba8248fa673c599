"""The tests' server, with `coin` registered and nothing else changed. Pass this file as a `Server`'s script."""

import runpy
from pathlib import Path

from fistful.rules import register

if __name__ == "__main__":
    here = Path(__file__).parent
    register(runpy.run_path(str(here / "coin_variant.py"))["COIN"])
    runpy.run_path(str(here.parent / "support" / "loaded_server.py"), run_name="__main__")
