import json
import os
import sys
from dataclasses import dataclass
from functools import cache

import pytest
from typer.main import get_command

from fistful.cli.main import main
from fistful.cli.output import console

# Typer builds every command anew at each start, which takes longer than most commands do.
get_command_once = cache(get_command)


@dataclass
class Done:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs `fistful` in this process, which is quick, in a folder of its own. Anything but an exit is a failure."""
    for name in [name for name in os.environ if name.startswith("FISTFUL_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("FISTFUL_DATA", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(console, "_width", 200)
    monkeypatch.setattr("typer.main.get_command", get_command_once)
    # Typer replaces it.
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["fistful", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        done = Done(ended.value.code, *capsys.readouterr())
        assert status in (None, done.status), done
        if done.status == 2:
            assert done.err and not done.out, done
        return done

    return run
