"""Uses Fistful from outside, as a GM would: starts it, plays, kills it, restores a backup, and plays on.

Give it the program: `.venv/bin/python -m scripts.packaging.check_program dist/Fistful/fistful`.
"""

import asyncio
import hashlib
import io
import json
import os
import re
import secrets
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import socketio

Json = dict[str, Any]

PATIENCE_SECONDS = 120
ATTACKS = 20
# As a user's name may have: a space, and letters that no one code page holds.
DATA = "Zoë's дані"
FIGHTER = {"name": "Zoë 戦士", "hp": 1000, "move": 6, "prowess": 2, "attacks": [{"name": "Sword", "damage": "1d8"}]}


class Program:
    """Runs in `folder`, and names only files within it, so that the names hold under Wine too."""

    def __init__(self, command: list[str], folder: Path, variables: dict[str, str]) -> None:
        self.command, self.folder = command, folder
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        on_windows = any(part.endswith(".exe") for part in command)
        browser = "cmd /c echo %s > opened" if on_windows else "/bin/sh -c 'echo $0 > opened' %s"
        self.variables = {name: value for name, value in variables.items() if not name.startswith("FISTFUL_")}
        self.variables |= {"FISTFUL_PORT": str(self.port), "FISTFUL_DATA": DATA, "BROWSER": browser, "DISPLAY": "none"}

    def _start(self, output: str, *arguments: str) -> subprocess.Popen[bytes]:
        with (self.folder / output).open("w") as out, (self.folder / f"{output}.errors").open("w") as errors:
            command = [*self.command, *arguments]
            return subprocess.Popen(
                command, cwd=self.folder, env=self.variables, stdin=subprocess.DEVNULL, stdout=out, stderr=errors
            )

    def read(self, *names: str) -> str:
        paths = (self.folder / name for name in names)
        return "".join(path.read_text("utf-8", errors="replace") for path in paths if path.exists())

    def run(self, *arguments: str, status: int = 0) -> str:
        process = self._start("command", *arguments)
        try:
            process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()
        errors = self.read("command.errors")
        said = self.read("command") + (errors if status else "")
        require(process.returncode == status, f"{arguments} ended with {process.returncode}:\n{said}{errors}")
        return said

    def ask(self, *arguments: str) -> Any:
        return json.loads(self.run(*arguments, "--json"))

    @contextmanager
    def serving(self, *arguments: str) -> Iterator[str]:
        """Gives the pairing code. The server is killed outright at the end, as when its window is closed."""
        process = self._start("server", *arguments)
        try:
            wait_for(lambda: "Worlds are kept" in self.read("server") or process.poll() is not None, "the welcome")
            require(process.poll() is None, f"the server ended:\n{self.read('server', 'server.errors')}")
            yield code_in(self.read("server"))
        finally:
            process.kill()
            process.wait()
        log = self.read("server.errors")
        require("traceback" not in log.lower(), f"the server logged an error:\n{log}")

    def http(self, path: str, body: Json | None = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        with urllib.request.urlopen(self.url + path, data, timeout=PATIENCE_SECONDS) as response:
            return bytes(response.read())

    def send(self, auth: Json, *messages: Json) -> list[Json]:
        """The acks. A message with an id is a command, and one without is a query."""

        async def talk() -> list[Json]:
            client = socketio.AsyncClient(reconnection=False, handle_sigint=False)
            await client.connect(self.url, auth=auth, transports=["websocket"], wait_timeout=PATIENCE_SECONDS)
            try:
                return [await client.call("command" if "id" in each else "query", each) for each in messages]
            finally:
                await client.disconnect()

        acks = asyncio.run(talk())
        require(all(ack["ok"] for ack in acks), f"something was refused: {acks}")
        return acks


def require(holds: object, otherwise: str) -> None:
    if not holds:
        sys.exit(f"Failed: {otherwise}")


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        require(time.monotonic() < deadline, f"{what} did not come")
        time.sleep(0.05)


def code_in(printed: str) -> str:
    return printed.split("pairing code:")[1].split()[0]


def passed(what: str) -> None:
    print(f"ok  {what}", flush=True)


def check_start(program: Program, code: str) -> None:
    wait_for(lambda: f"{program.url}/setup#code={code}" in program.read("opened"), "the browser")
    for page in ("/setup", "/"):
        linked = re.findall(r'<(?:script|link)[^>]* (?:src|href)="([^":]+)"', program.http(page).decode())
        require(linked and all(program.http(f"/{path}") for path in linked), f"{page} lacks its files")
    packed = zipfile.ZipFile(io.BytesIO(program.http("/module/fistful-module.zip"))).namelist()
    require("fistful/src/main.mjs" in packed, "the zip lacks the module")
    passed("with no arguments it serves, opens the set-up steps, and hands out the module")
    require("already running" in program.run(status=2), "a second start did not say so")
    require("Another program has it" in program.run("--data", "other", status=2), "a port in use was not named")
    passed("a second start and a port in use each get a plain message")
    require(program.ask("doctor")["ok"], "doctor found a problem")
    passed("doctor")


def check_lab(program: Program) -> None:
    """Each job is done by a process that the program starts from its own file."""
    duel = {"rule": {"variant": "movement"}, "attacker": FIGHTER, "target": FIGHTER}
    require("card" in json.loads(program.http("/lab/odds", duel).splitlines()[-1]), "the lab gave no odds")
    bestiary = [{"source": "Hare", "stats": FIGHTER | {"name": "Hare", "hp": 4, "move": 24}}]
    lines = program.http("/lab/audit", {"rule": duel["rule"], "creatures": bestiary}).splitlines()
    require("Hare" in json.loads(lines[-1]).get("csv", ""), f"the audit gave {lines[-1]!r}")
    passed("the lab's processes work out odds and an audit")


def seat_table(program: Program, code: str) -> tuple[Json, Json]:
    """The `auth` of a GM, and of a player who owns the hero."""
    paired = json.loads(program.http("/pair", {"code": code, "name": "Кампанія", "user": "gm"}))
    gm = {"protocol": 1, "user": "gm", **paired}
    ann = gm | {"user": "ann", "secret": secrets.token_hex(16)}
    roster = [{"id": "ann", "name": "Ann", "fingerprints": [hashlib.sha256(ann["secret"].encode()).hexdigest()]}]
    program.send(
        gm,
        {"id": "roster", "type": "set_roster", "users": roster},
        {"id": "hero", "type": "put_combatant", "combatant": "hero", "stats": FIGHTER, "owners": ["ann"]},
        {"id": "foe", "type": "put_combatant", "combatant": "foe", "stats": FIGHTER},
    )
    return gm, ann


def attacks(batch: str) -> list[Json]:
    strikes = [{"attacker": "hero", "target": "foe"}]
    return [{"id": f"{batch}{number}", "type": "attack", "strikes": strikes} for number in range(ATTACKS)]


def check_hp(program: Program, gm: Json, acks: list[Json], when: str) -> None:
    left = 1000 - sum(ack["strikes"][0]["damage"] for ack in acks)
    found = program.send(gm, {"type": "state"})[0]["combatants"]["foe"]["hp"]
    require(found == left < 1000, f"{when}, the foe has {found} hit points and should have {left}")


def check_play(program: Program) -> None:
    with program.serving() as code:
        check_start(program, code)
        check_lab(program)
        gm, ann = seat_table(program, code)
        first = program.send(ann, *attacks("first"))
        check_hp(program, gm, first, "after the attacks")
        passed(f"a GM pairs, and a player makes {ATTACKS} attacks")
        program.send(gm, {"type": "report"})
        passed("the lab's process writes a report")
        program.run("backup", "backup.db")
        second = program.send(ann, *attacks("second"))
    with program.serving("serve"):
        require(program.send(ann, *attacks("second")) == second, "attacks that were sent again got new answers")
        check_hp(program, gm, first + second, "after a kill")
        passed("killed and started again, it has lost no attack and doubles none")
        require("already running" in program.run("restore", "backup.db", status=2), "it restored under a live server")
    program.run("restore", "backup.db")
    with program.serving("serve"):
        check_hp(program, gm, first, "after a restore")
        check_hp(program, gm, first + program.send(ann, *attacks("third")), "playing on after a restore")
        passed("a backup made during play is restored, and play goes on")


def check_commands(program: Program) -> None:
    program.run("export", "Кампанія", "--output", "world.jsonl")
    require(program.ask("replay", "world.jsonl")["events"] == 3 + 2 * ATTACKS, "the recording lacks events")
    require(program.ask("import", "world.jsonl")["name"] == "Кампанія", "the world's name was garbled")
    require("4 damage" in program.run("attack", "monster", "bob", "--dice", "9,5,2,6"), "the attack is wrong")
    require(program.ask("odds", "monster", "bob", "--variant", "movement")["hit"] == "3/5", "the odds are wrong")
    fights = program.ask("simulate", "--party", "bob", "--foes", "goblin:3", "--variant", "shock", "--fights", "2000")
    require(0 < fights["party_wins"] < 1, f"the simulation gave {fights}")
    audit = program.ask("audit", "goblin", "horse", "--variant", "movement", "--vary", "naturals")
    require(len(audit["creatures"]) == 2 and len(audit["rules"]) > 1, f"the audit gave {audit}")
    passed("export, replay, import, attack, odds, simulate and audit")


def check(command: list[str], variables: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        program = Program(command, Path(folder), variables)
        check_play(program)
        check_commands(program)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    # With nothing on the PATH, the program cannot lean on a Python that happens to be installed.
    bare = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")} | {"PATH": ""}
    check([str(Path(sys.argv[1]).absolute()), *sys.argv[2:]], bare)
