"""A Node driver attached to one server, and what the two cost while it plays."""

import subprocess
import sys
from pathlib import Path
from typing import Self

import psutil
from live_server import LiveServer
from msgspec import Struct, json
from msgspec.structs import replace

from bench.worlds import Auths


class Run(Struct, frozen=True):
    """`times` are milliseconds from each click to its last card. CPU is in seconds, over all threads."""

    seconds: float
    times: list[float]
    bytes: int
    server_cpu: float = 0
    driver_cpu: float = 0


class Load:
    def __init__(self, server: LiveServer, worlds: list[Auths], dialect: str = "socketio") -> None:
        command = "node", Path(__file__).with_name("driver.mjs")
        self._driver = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._processes = psutil.Process(server.process.pid), psutil.Process(self._driver.pid)
        self.connecting = self.run("connect", port=server.port, dialect=dialect, worlds=worlds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._driver.communicate()

    def run(self, order: str, **details: object) -> Run:
        assert self._driver.stdin and self._driver.stdout
        before = self._cpu()
        self._driver.stdin.write(json.encode({"order": order, **details}) + b"\n")
        self._driver.stdin.flush()
        answer = self._driver.stdout.readline() or sys.exit("The driver gave up.")
        server, driver = (now - then for now, then in zip(self._cpu(), before, strict=True))
        return replace(json.decode(answer, type=Run), server_cpu=server, driver_cpu=driver)

    def _cpu(self) -> list[float]:
        return [sum(process.cpu_times()[:2]) for process in self._processes]
