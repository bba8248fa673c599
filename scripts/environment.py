"""Makes the project's own Python environment, with nothing but the standard library."""

# macOS comes with Python 3.9, which must get as far as the message that it is too old.
from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")


def run(*command: str | Path, cwd: Path = ROOT, fix: str = "") -> None:
    """Ends this script, with the command's status, if the command fails."""
    if status := subprocess.run(command, cwd=cwd, check=False).returncode:
        print(f"Failed: {' '.join(map(str, command))}\n{fix}".rstrip(), file=sys.stderr)
        sys.exit(status)


def stamp_for(folder: Path, *sources: Path) -> Path:
    """A file that exists only if `folder` was filled from the sources as they are now."""
    digest = hashlib.sha256(b"".join([bytes(ROOT), *(source.read_bytes() for source in sources)]))
    return folder / f".installed-{digest.hexdigest()[:16]}"


def install(requirements: str) -> None:
    """Installs the pinned packages and Fistful itself into .venv, unless that is already done."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything can check the version)
        sys.exit(f"Fistful needs Python 3.11 or newer, and this is {sys.version.split()[0]}. See python.org.")
    pinned = ROOT / "scripts" / requirements
    stamp = stamp_for(VENV, pinned, ROOT / "pyproject.toml")
    if stamp.exists() and PYTHON.exists():
        return
    print("Installing what Fistful needs into .venv. This happens once, and takes about a minute.", file=sys.stderr)
    try:
        if not (PYTHON.exists() and any(BIN.glob("pip*"))):
            # An upgrade of Python leaves the old environment pointing at nothing.
            venv.create(VENV, clear=not PYTHON.exists(), with_pip=True, symlinks=os.name != "nt")
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot make an environment. On Debian or Ubuntu: sudo apt install python3-venv")
    pip = PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"
    fix = "Check the internet connection, and run this again. If it fails again, delete the folder .venv first."
    run(*pip, "--require-hashes", "-r", pinned, fix=fix)
    run(*pip, "--no-deps", "--editable", ROOT, fix=fix)
    stamp.touch()
