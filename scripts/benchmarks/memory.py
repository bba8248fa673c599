"""Peak memory and CPU time of each command that reads a campaign, for a short one and a long one,
and of importing the largest cards. Linux or macOS.
"""

import argparse
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path

from msgspec.structs import replace

from fistful.dice import SeededDice
from fistful.rules import Attack, Modifier
from fistful.rules.stats import MAX_HP, MAX_NAME
from fistful.sheets import Reading, sample
from fistful.store.formats.ascii_json import ascii_line
from fistful.store.formats.recordings import header_line
from fistful.table import commands
from fistful.table.access import Viewer
from fistful.table.apply import apply
from fistful.table.context import Context
from fistful.table.decide import decide
from fistful.table.events import Event
from fistful.table.state import World

LIMIT_MB, IMPORT_LIMIT_MB = 150, 100
PARTY = ("bob", "hero", "thief", "archer")
FOES = ("goblin", "monster", "ogre", "troll")
_SECOND, _WEEK = 1_000, 7 * 86_400_000
_IMPORT = "import all.jsonl --data data"
_READING = (
    "export Campaign --data data --last-evening --output last.jsonl",
    "report --world Campaign --data data --last-evening",
    "replay all.jsonl",
    "report all.jsonl",
    "report all.jsonl --last-evening",
    "compare all.jsonl --fights 10",
)


class Campaign:
    """Weekly evenings of eight fights, each against new creatures, with an undo now and then."""

    def __init__(self) -> None:
        self._world, self._at, self._dice, self._random = World(), 1_750_000_000_000, SeededDice(1), random.Random(1)
        self._recent: dict[int, Event] = {}

    def events(self) -> Iterator[Event]:
        for name in PARTY:
            yield self._do(commands.PutCombatant("", name, sample(name).reading, owners=(name,)))
        for fight in count():
            self._at += _WEEK * (fight % 8 == 0)
            yield from self._fight(fight)

    def largest_cards(self) -> Iterator[Event]:
        """As many strikes, dice and modifiers as a card can have. Each is then corrected, which repeats it.

        In a recording, an emoji takes three times the bytes that it does in the log.
        """
        stats = replace(
            sample("bob").reading.stats, hp=MAX_HP, attacks=(Attack("Hail", count=2, damage="100d100", to_hit=100),)
        )
        for name in ("titan", "foe"):
            yield self._do(commands.PutCombatant("", name, Reading(stats)))
        modifiers = tuple(Modifier(f"{number} ".ljust(MAX_NAME // 4, "🎲"), 1) for number in range(20))
        strikes = (commands.StrikeOrder("titan", "foe", modifiers=modifiers),) * commands.MAX_STRIKES
        while True:
            self._recent = dict(list(self._recent.items())[-4:])
            yield self._do(commands.MakeAttack("", strikes))
            yield self._do(commands.Undo("", self._world.seq))

    def _fight(self, fight: int) -> Iterator[Event]:
        foes = [f"foe-{fight}-{place}" for place in range(6)]
        for foe in foes:
            stats = replace(sample(self._random.choice(FOES)).reading.stats, hp=self._random.randint(5, 40))
            yield self._do(commands.PutCombatant("", foe, Reading(stats)))
        for round_ in range(1, 9):
            yield self._do(commands.SetRound("", str(fight), round_))
            for attacker in (*PARTY, *foes):
                order = commands.StrikeOrder(attacker, self._random.choice(foes if attacker in PARTY else PARTY))
                yield self._do(commands.MakeAttack("", (order,)))
                if self._random.random() < 0.02:
                    yield self._do(commands.Undo("", self._world.seq))
        yield self._do(commands.EndEncounter(""))
        yield self._do(commands.Adjust("", tuple(map(commands.TokenRef, PARTY)), hp=50))
        for foe in foes:
            yield self._do(commands.RemoveCombatant("", foe))

    def _do(self, command: commands.Command) -> Event:
        key, self._at = f"{self._world.seq:016}", self._at + 10 * _SECOND
        context = Context(self._world, Viewer("gm", gm=True), self._dice, self._recent.__getitem__, key, self._at)
        event = decide(context, replace(command, id=key))
        assert event
        self._world, self._recent[event.seq] = apply(self._world, event), event
        self._recent.pop(event.seq - 1_000, None)
        return event


def measure(folder: Path, arguments: str) -> tuple[float, float]:
    """Megabytes and seconds."""
    command = [sys.executable, "-m", "fistful", *arguments.split()]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        sys.exit(f"fistful {arguments} failed.")
    return used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6, used.ru_utime + used.ru_stime


def record(path: Path, play: Callable[[Campaign], Iterator[Event]], events: int) -> None:
    with path.open("wb") as file:
        file.write(header_line("0123456789ab", "Campaign", events))
        file.writelines(map(ascii_line, islice(play(Campaign()), events)))


def within_limits(play: Callable[[Campaign], Iterator[Event]], events: int, *command_lines: str) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder, within = Path(name), True
        # Not in this process, whose peak those that it starts would inherit.
        recorder = multiprocessing.Process(target=record, args=(folder / "all.jsonl", play, events))
        recorder.start()
        recorder.join()
        print(f"{events:,} events, {(folder / 'all.jsonl').stat().st_size / 1e6:.0f} MB")
        for arguments in command_lines:
            megabytes, seconds = measure(folder, arguments)
            within &= megabytes < (IMPORT_LIMIT_MB if arguments == _IMPORT else LIMIT_MB)
            print(f"  {megabytes:4.0f} MB {seconds:6.1f} s  {arguments}", flush=True)
    return within


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000)
    longest = parser.parse_args().events
    within = [within_limits(Campaign.events, events, _IMPORT, *_READING) for events in (longest // 10, longest)]
    within.append(within_limits(Campaign.largest_cards, 100, _IMPORT))
    if not all(within):
        sys.exit(f"That is over {LIMIT_MB} MB, or {IMPORT_LIMIT_MB} MB for an import.")


if __name__ == "__main__":
    main()
