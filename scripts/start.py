"""Runs Fistful, installing what it needs the first time.

With no command it starts the server: `start.py --port 30101` is `fistful serve --port 30101`.
With one it stands for `fistful`: `start.py pair` is `fistful pair`.
"""

import os
import signal
import subprocess
import sys

from environment import PYTHON, install

if __name__ == "__main__":
    install("requirements.txt")
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("--help", "--version")):
        arguments.insert(0, "serve")
        python = "py" if os.name == "nt" else "python3"
        print(f"For `fistful pair` and other commands, type in a second window: {python} {sys.argv[0]} pair\n")
    sys.stdout.flush()
    command = [str(PYTHON), "-m", "fistful", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no exec. Ctrl+C reaches the server too, so wait for it to finish stopping.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.run(command, check=False).returncode)
