"""Starts the server, installing what it needs the first time. Arguments go to `fistful serve`."""

import os
import signal
import subprocess
import sys

from environment import PYTHON, install

if __name__ == "__main__":
    install("requirements.txt")
    command = [str(PYTHON), "-m", "fistful", "serve", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no exec. Ctrl+C reaches the server too, so wait for it to finish stopping.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.run(command, check=False).returncode)
