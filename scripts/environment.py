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
LOCKS = ROOT / "scripts" / "locks"
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
PIP_INSTALL = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")


def run(*command: str | Path, cwd: Path = ROOT, fix: str = "") -> None:
    """Ends this script, with the command's status, if the command fails."""
    if status := subprocess.run(command, cwd=cwd, check=False).returncode:
        print(f"Failed: {' '.join(map(str, command))}\n{fix}".rstrip(), file=sys.stderr)
        sys.exit(status)


def stamp_for(folder: Path, *sources: Path) -> Path:
    """A file that exists only if `folder` was filled from the sources as they are now."""
    digest = hashlib.sha256(b"".join([bytes(ROOT), *(source.read_bytes() for source in sources)]))
    return folder / f".installed-{digest.hexdigest()[:16]}"


def make_environment(folder: Path) -> Path:
    """Gives its Python. One that is already there and whole is kept."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything can check the version)
        sys.exit(f"Fistful needs Python 3.11 or newer, and this is {sys.version.split()[0]}. See python.org.")
    python = folder / PYTHON.relative_to(VENV)
    try:
        if not (python.exists() and any(python.parent.glob("pip*"))):
            # An upgrade of Python leaves the old environment pointing at nothing.
            venv.create(folder, clear=not python.exists(), with_pip=True, symlinks=os.name != "nt")
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot make an environment. On Debian or Ubuntu: sudo apt install python3-venv")
    return python


def install(requirements: str) -> None:
    """Installs the pinned packages and Fistful itself into .venv, unless that is already done."""
    pinned = LOCKS / requirements
    stamp = stamp_for(VENV, pinned, ROOT / "pyproject.toml")
    if stamp.exists() and PYTHON.exists():
        return
    make_environment(VENV)
    print("Installing what Fistful needs into .venv. This happens once, and takes about a minute.", file=sys.stderr)
    fix = "Check the internet connection, and run this again. If it fails again, delete the folder .venv first."
    # Most of the files are never imported, and Python compiles the rest as it meets them.
    run(PYTHON, *PIP_INSTALL, "--no-compile", "--require-hashes", "-r", pinned, fix=fix)
    run(PYTHON, *PIP_INSTALL, "--no-deps", "--editable", ROOT, fix=fix)
    stamp.touch()
