"""Taking in a large request by way of the disk. Copying it about in memory would hold up play."""

import asyncio
import os
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from aiohttp import web
from msgspec import json

from fistful.errors import ErrorCode, Refusal
from fistful.lab.progress import Progress
from fistful.store.files import SYNC_BYTES

# Of all uploads together. Any faster, and reading them would crowd play off the event loop.
_MOST_BYTES_A_SECOND = 50_000_000
_FREED_AT_ONCE, _SECONDS_BETWEEN_FREEING = 8_000_000, 0.02
# An upload has this long, and a second more for each so many bytes that have come.
_FIRST_SECONDS = 60
_BYTES_A_SECOND = 100_000

# Its own, since a slow disk must hold up neither the event loop nor the threads that open worlds.
_DISK = ThreadPoolExecutor(1, "upload")


@asynccontextmanager
async def uploaded(request: web.Request, limit: int, fix: str, lead: int = 0) -> AsyncIterator[tuple[bytes, Path]]:
    """The first `lead` bytes of the request's body, and the rest in a private file that lasts as long as the block.

    `fix` tells the sender how to make it smaller.
    """
    loop = asyncio.get_running_loop()
    _check_size((request.content_length or 0) - lead, limit, fix)
    spool, began, size = _Spool(), loop.time(), 0
    try:
        try:
            async with asyncio.timeout(_FIRST_SECONDS) as deadline:
                head = await request.content.readexactly(lead)
                async for piece in request.content.iter_any():
                    size += len(piece)
                    _check_size(size, limit, fix)
                    deadline.reschedule(began + _FIRST_SECONDS + size / _BYTES_A_SECOND)
                    await loop.run_in_executor(_DISK, spool.write, piece)
            path = await loop.run_in_executor(_DISK, spool.finish)
        except (TimeoutError, ConnectionError, asyncio.IncompleteReadError, web.RequestPayloadError):
            raise Refusal(ErrorCode.BAD_REQUEST, "The file did not arrive whole. Send it again.") from None
        except OSError:
            raise Refusal(ErrorCode.LAB_FAILED, f"The server has no room for that file. {fix}") from None
        yield head, path
    finally:
        _DISK.submit(spool.discard)


class _Spool:
    """A temporary file, used only on the disk's thread."""

    def __init__(self) -> None:
        self._cleanup = ExitStack()
        self._synced = 0

    @cached_property
    def _file(self) -> BinaryIO:
        folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="fistful-", ignore_cleanup_errors=True))
        return self._cleanup.enter_context(Path(folder, "upload").open("wb"))

    def write(self, piece: bytes) -> None:
        self._file.write(piece)
        if self._file.tell() - self._synced >= SYNC_BYTES:
            os.fsync(self._file.fileno())
            self._synced = self._file.tell()
        time.sleep(len(piece) / _MOST_BYTES_A_SECOND)

    def finish(self) -> Path:
        self._file.close()
        return Path(self._file.name)

    def discard(self) -> None:
        # Freeing it all at once can hold up the disk, and play's commits with it.
        with suppress(OSError):
            for size in range(self._synced - _FREED_AT_ONCE, 0, -_FREED_AT_ONCE):
                os.truncate(self._file.name, size)
                time.sleep(_SECONDS_BETWEEN_FREEING)
        self._cleanup.close()


def answer_upload(job: Callable[[bytes, str], object], path: Path, source: str) -> bytes:
    """For a worker. It answers in JSON, which the server only has to pass on."""
    return json.encode(job(path.read_bytes(), source))


def answer_watched(progress: Progress, job: Callable[[Progress, bytes], object], asked: Path | bytes) -> bytes:
    return json.encode(job(progress, asked.read_bytes() if isinstance(asked, Path) else asked))


def _check_size(size: int, limit: int, fix: str) -> None:
    if size > limit:
        raise Refusal(ErrorCode.TOO_LARGE, f"The file is over the limit of {limit / 10**6:g} MB. {fix}")
