"""A script in a process of its own, forked from one that has imported Fistful, which is most of what starting costs."""

import gc
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

if sys.platform == "linux":
    _CONTEXT = multiprocessing.get_context("forkserver")
    # Typer imports the last only as it reads its first argument.
    _CONTEXT.set_forkserver_preload(["fistful.cli.main", "fistful.web.server", "typer._adapters"])
else:
    # Windows cannot fork, and macOS's own libraries may crash in a fork.
    _CONTEXT = multiprocessing.get_context("spawn")


class Forked:
    """As `Popen` of `python SCRIPT ARGUMENT...`, with its output added to the files `out` and `errors`."""

    def __init__(self, command, out, errors, cwd="."):
        self.args = list(map(str, command))
        for path in (out, errors):
            path.touch()
        self._process = _CONTEXT.Process(target=_run, args=(self.args, out, errors, cwd, dict(os.environ)))
        self._process.start()
        self.pid, self.kill, self.terminate = self._process.pid, self._process.kill, self._process.terminate

    def send_signal(self, number):
        os.kill(self.pid, number)

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()


def run_script(*command, cwd="."):
    """As `subprocess.run`, with its output as text."""
    with tempfile.TemporaryDirectory() as folder:
        streams = Path(folder, "out"), Path(folder, "errors")
        process = Forked(command, *streams, cwd)
        try:
            status = process.wait(120)
        finally:
            process.kill()
        return subprocess.CompletedProcess(process.args, status, *(it.read_text(encoding="utf-8") for it in streams))


def _run(command, out, errors, cwd, variables):
    # A collection would touch, and so copy, every page that it shares with its parent.
    gc.freeze()
    for number, path in enumerate((out, errors), 1):
        with path.open("ab") as file:
            os.dup2(file.fileno(), number)
    os.environ.clear()
    os.environ.update(variables)
    os.chdir(cwd)
    sys.argv = command
    # Last, so that the script's neighbors hide no library.
    sys.path.append(str(Path(command[0]).parent))
    runpy.run_path(command[0], run_name="__main__")
