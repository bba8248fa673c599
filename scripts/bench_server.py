"""Drives the real server over loopback, beside two baselines, and prints each figure with its target.

Run it with the Python in .venv, on a quiet machine. It takes under three minutes.
"""

import argparse
import os
import platform
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles

import psutil
from bench.load import Load, Run
from bench.worlds import USERS, Auths, make_world
from environment import run, stamp_for
from live_server import LiveServer, serve

from fistful.store.database import Database
from fistful.store.log import SNAPSHOT_EVERY

BENCH = Path(__file__).with_name("bench")
ROUNDS = 5

# What was measured, the figure, and its target if it has one.
Rows = Iterator[tuple[str, str, str]]


def throughput(data: Path) -> Rows:
    worlds = _new_worlds(data, 16)
    with ExitStack() as stack:
        keep = stack.enter_context
        loads = {
            "Fistful": keep(Load(keep(serve(data)), worlds)),
            "bare handler": keep(Load(keep(LiveServer(sys.executable, BENCH / "bare_server.py")), worlds)),
            "boardgame.io": keep(Load(keep(LiveServer("node", BENCH / "boardgame_server.mjs")), worlds, "boardgame")),
        }
        runs = _in_turn(loads, moves=3_000)
    cpu = {name: [_cpu(one) for one in rounds] for name, rounds in runs.items()}
    rate = {name: [len(one.times) / one.seconds for one in rounds] for name, rounds in runs.items()}
    for name, rounds in runs.items():
        driver = median(one.driver_cpu / len(one.times) * 1e6 for one in rounds)
        figure = f"{median(rate[name]):,.0f} a second, {median(cpu[name]):.0f} µs of CPU each (driver {driver:.0f})"
        yield f"16 worlds: {name}, {rounds[-1].bytes:,} B to each client", figure, ""
    yield "CPU for an attack, over the bare handler's", _ratio(cpu["Fistful"], cpu["bare handler"]), "at most 1.1"
    yield "Attacks a second, over boardgame.io's moves", _ratio(rate["Fistful"], rate["boardgame.io"]), "at least 1"


def one_table(data: Path) -> Rows:
    worlds = _new_worlds(data, 1)
    with serve(data) as server, Load(server, worlds) as load:
        load.run("saturate", moves=100)
        yield "Click to card, one table", _latency(load.run("pace", periods=1_000, seconds=0.01)), "p99 under 10 ms"


def many_tables(data: Path) -> Rows:
    worlds = _new_worlds(data, 300)
    with serve(data) as server:
        process = psutil.Process(server.process.pid)
        empty = process.memory_info().rss
        with Load(server, worlds) as load:
            played = load.run("pace", periods=4, seconds=10)
            each = (process.memory_info().rss - empty) / len(worlds) / len(USERS)
    yield "Click to card, 300 tables at an attack in 10 s", _latency(played), "p99 under 50 ms"
    yield "Memory for each of their connections", f"{each / 1e3:.0f} KB, on {empty / 1e6:.0f} MB", "under 60 KB"
    yield "Their share of one core", f"{played.server_cpu / played.seconds:.1%}", ""


def old_world(data: Path) -> Rows:
    with Database(data) as database:
        # The slowest to open: its next event would have made a snapshot.
        old, new = make_world(database, 2_000, 100_000 + SNAPSHOT_EVERY - 1), make_world(database)
    size, start = sum(file.stat().st_size for file in data.iterdir()), time.perf_counter()
    with serve(data) as server:
        started = time.perf_counter() - start
        with Load(server, [old]) as old_load, Load(server, [new]) as new_load:
            runs = _in_turn({"old": old_load, "new": new_load}, moves=SNAPSHOT_EVERY)
    ratio = _ratio([_cpu(one) for one in runs["old"]], [_cpu(one) for one in runs["new"]])
    yield "CPU for an attack at 100,000 events and 2,000 combatants, over a new world's", ratio, "about 1"
    yield "Opening that world, until its six clients are in", f"{old_load.connecting.seconds:.2f} s", "under 1 s"
    yield f"Starting the server on its {size / 1e6:.0f} MB", f"{started:.1f} s", ""


def _new_worlds(data: Path, count: int) -> list[Auths]:
    with Database(data) as database:
        return [make_world(database) for _ in range(count)]


def _in_turn(loads: dict[str, Load], moves: int) -> dict[str, list[Run]]:
    """Rounds in shuffled order, so that other work on the machine falls on all alike. The first only warms up."""
    runs: dict[str, list[Run]] = {name: [] for name in loads}
    for _ in range(1 + ROUNDS):
        for name in random.sample(list(loads), len(loads)):
            runs[name].append(loads[name].run("saturate", moves=moves))
    return {name: rounds[1:] for name, rounds in runs.items()}


def _cpu(played: Run) -> float:
    return played.server_cpu / len(played.times) * 1e6


def _ratio(ours: list[float], theirs: list[float]) -> str:
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    return f"{median(ratios):.2f} (rounds from {min(ratios):.2f} to {max(ratios):.2f})"


def _latency(played: Run) -> str:
    cuts = quantiles(played.times, n=100, method="inclusive")
    return f"p50 {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms, of {len(played.times):,}"


def _install() -> None:
    stamp = stamp_for(BENCH / "node_modules", BENCH / "package-lock.json")
    if not stamp.exists():
        npm = shutil.which("npm") or sys.exit("The benchmark needs Node.js 20 or newer, with npm. See nodejs.org.")
        run(npm, "ci", "--no-audit", "--no-fund", "--silent", cwd=BENCH)
        stamp.touch()


def main() -> None:
    parts = {part.__name__: part for part in (throughput, one_table, many_tables, old_world)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append", help="run just this part; repeatable")
    parser.add_argument("--folder", type=Path, help="a folder on the disk to test, if the temporary one is in memory")
    arguments = parser.parse_args()
    _install()
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"{machine}, load {psutil.getloadavg()[0]:.1f} at the start\n\n| Measure | Figure | Target |\n|---|---|---|")
    for name in arguments.only or parts:
        with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
            for row in parts[name](Path(folder) / "data"):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
