"""Processes that do the lab's work, so that none of it can slow a game."""

import asyncio
import logging
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar

from fistful.errors import ErrorCode, Refusal
from fistful.lab.progress import Progress, unwatched
from fistful.rules.packing import adopt_variants, pack_variants
from fistful.web.logs import log

_P = ParamSpec("_P")
_T = TypeVar("_T")

_BELOW_NORMAL_PRIORITY_CLASS = 0x4000
_REPORT_SECONDS = 0.1


class _Pipe(Protocol):
    def send(self, message: Any, /) -> None: ...
    def recv(self) -> Any: ...
    def close(self) -> None: ...


class _Step(NamedTuple):
    """What a watched job sends on its way to the answer."""

    done: int
    total: int


class _Process:
    def __init__(self) -> None:
        # Spawned, since forking a process that has threads is unsafe, and Windows cannot.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        # A thread of its own, so that a long job cannot use up those of play.
        self._thread = ThreadPoolExecutor(1, "lab")
        # On a busy machine, starting a process would hold up the event loop for tens of milliseconds.
        self._starting = self._thread.submit(self._process.start)
        self._thread.submit(theirs.close)
        self._thread.submit(self._pipe.send, pack_variants())

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    async def ask(self, message: object, listener: Progress) -> Any:
        loop = asyncio.get_running_loop()
        answer = await loop.run_in_executor(self._thread, _ask, self._pipe, message)
        while isinstance(answer, _Step):
            listener(*answer)
            answer = await loop.run_in_executor(self._thread, self._pipe.recv)
        return answer

    def end(self) -> None:
        self._starting.add_done_callback(lambda start: None if start.exception() else self._process.kill())
        # After the thread has noticed the death and let go of the pipe.
        self._thread.submit(self._pipe.close)
        self._thread.shutdown(wait=False)


class Worker:
    """Low-priority processes, started when needed. Each does one job at a time, in order of arrival."""

    def __init__(self, places: int, seconds: float, processes: int = 1) -> None:
        self._places = places
        self._seconds = seconds
        self._taken = 0
        self._free = asyncio.Semaphore(processes)
        self._closed = False
        self._started: set[_Process] = set()
        # Only one is kept between jobs, since each holds about 50 MB.
        self._idle: _Process | None = None

    @contextmanager
    def place(self) -> Iterator[None]:
        """Hold one while reading a request and running it, so that waiting requests cannot fill memory."""
        if self._taken >= self._places:
            raise Refusal(ErrorCode.BUSY, f"The lab is busy with {self._places} other requests. Try again in a moment.")
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1

    async def run(self, job: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        """`job` must be a function at the top of a module, since it is sent by name. Canceling this ends it."""
        result: _T = await self._work((job, args, kwargs, False), unwatched)
        return result

    async def watch(
        self, listener: Progress, job: Callable[Concatenate[Progress, _P], _T], *args: _P.args, **kwargs: _P.kwargs
    ) -> _T:
        """As `run`, but the job is first given a function that reaches `listener`, on the event loop."""
        result: _T = await self._work((job, args, kwargs, True), listener)
        return result

    async def _work(self, message: object, listener: Progress) -> Any:
        async with self._free:
            if self._closed:
                raise _stopping()
            process = None
            try:
                async with asyncio.timeout(self._seconds):
                    process = self._ready()
                    answer = await process.ask(message, listener)
            except BaseException as error:
                # Whatever it is still doing, its answer must not reach the next caller.
                self._end(process)
                raise self._explained(error) from None
            self._end(self._idle)
            self._idle = process
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        self._closed = True
        for process in list(self._started):
            self._end(process)

    def _ready(self) -> _Process:
        process, self._idle = self._idle, None
        if process is None or not process.alive:
            self._end(process)
            process = _Process()
            self._started.add(process)
        return process

    def _end(self, process: _Process | None) -> None:
        if process and process in self._started:
            self._started.remove(process)
            process.end()

    def _explained(self, error: BaseException) -> BaseException:
        if isinstance(error, TimeoutError):
            return Refusal(
                ErrorCode.OVER_LIMIT,
                f"The lab stopped at its limit of {self._seconds:g} seconds. "
                "Ask for less, or use the command line, which has no time limit.",
            )
        if not isinstance(error, EOFError | OSError):
            return error
        if self._closed:
            return _stopping()
        log("lab worker died", logging.WARNING)
        return Refusal(ErrorCode.LAB_FAILED, "The lab's process ended early, perhaps for lack of memory. Try again.")


def _stopping() -> Refusal:
    return Refusal(ErrorCode.STOPPING, "The server is stopping. Try again once it is back.")


def _ask(pipe: _Pipe, message: object) -> Any:
    pipe.send(message)
    return pipe.recv()


def _serve(pipe: _Pipe) -> None:
    # Ctrl+C reaches every process of a terminal, and ending this one is the server's business.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()
    _lower_priority()
    # NumPy would start a thread for every core, and nothing here needs them.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with suppress(EOFError, OSError):
        adopt_variants(pipe.recv())
        while True:
            job, args, kwargs, watched = pipe.recv()
            try:
                answer = job(_reporter(pipe), *args, **kwargs) if watched else job(*args, **kwargs)
            except Refusal as refusal:
                answer = refusal
            except Exception:
                answer = RuntimeError(traceback.format_exc())
            pipe.send(answer)


def _reporter(pipe: _Pipe) -> Progress:
    due = 0.0

    def report(done: int, total: int) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + _REPORT_SECONDS
            pipe.send(_Step(done, total))

    return report


def _follow_parent() -> None:
    """A server that is killed outright cannot end its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _lower_priority() -> None:
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        windll.kernel32.SetPriorityClass(c_void_p(-1), _BELOW_NORMAL_PRIORITY_CLASS)
    else:
        with suppress(OSError):
            # Not the lowest, at which a busy machine would never finish a job in time.
            os.nice(10)
