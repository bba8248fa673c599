"""A script joined with all that it imports. Fetching the files one by one is half of what a page costs."""

import shutil
import subprocess
import tempfile
from pathlib import Path

TOOLS = Path(__file__).parents[3] / "foundry-module" / "node_modules" / ".bin"

_made: dict[Path, bytes] = {}


def bundle(script: Path) -> bytes | None:
    """What it imports only when needed, such as the editor, becomes a file of its own beside it."""
    if script not in _made and script.is_file():
        esbuild = shutil.which("esbuild", path=TOOLS)
        assert esbuild, "esbuild is missing. Run: npm ci --prefix foundry-module"
        # The stand-in tells types of document apart by their classes' names.
        options = ["--bundle", "--splitting", "--format=esm", "--out-extension:.js=.mjs", "--keep-names"]
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([esbuild, script, *options, f"--outdir={folder}", "--log-level=error"], check=True)
            _made.update({script.with_name(file.name): file.read_bytes() for file in Path(folder).iterdir()})
    return _made.get(script)
