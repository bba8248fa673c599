"""The tests' server, with `coin` registered and nothing else changed. Pass this file as a `Server`'s script."""

import runpy
from pathlib import Path

from coin_variant import COIN

from fistful.rules import register

if __name__ == "__main__":
    register(COIN)
    runpy.run_path(str(Path(__file__).parents[1] / "support" / "loaded_server.py"), run_name="__main__")
