"""The server's log: one JSON object a line on standard error, and only when something needs saying."""

import json
import logging
import os
import threading
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from queue import SimpleQueue

from fistful.web.allowance import Allowance

LINES_IN_A_BURST = 100
LINES_A_MINUTE = 6
LINES_WAITING = 1_000
_PATIENCE_SECONDS = 0.05
_STANDARD_ERROR = 2

_LOGGER = logging.getLogger("fistful")


def log(what: str, level: int = logging.INFO, /, **fields: object) -> None:
    """Never pass a secret or a pairing code."""
    _LOGGER.log(level, what, extra={"fields": fields}, exc_info=level >= logging.ERROR)


def start_logging() -> None:
    handler = _Unblocking()
    handler.setFormatter(_JsonLines())
    handler.addFilter(_Quiet())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    _LOGGER.setLevel(logging.INFO)


class _Unblocking(logging.Handler):
    """Writes on a thread, since a full pipe, or a Windows console with text selected, stops whoever writes to it."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: SimpleQueue[tuple[bytes, threading.Event]] = SimpleQueue()
        self._latest: threading.Event | None = None
        threading.Thread(target=self._write_all, name="log", daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        if self._lines.qsize() >= LINES_WAITING:
            return
        keeping_up = self._latest is None or self._latest.is_set()
        self._latest = threading.Event()
        self._lines.put((f"{self.format(record)}\n".encode(), self._latest))
        if keeping_up:
            # The last line before a crash matters most, so it gets a moment. Once output is stuck, nothing waits.
            self._latest.wait(_PATIENCE_SECONDS)

    def _write_all(self) -> None:
        while True:
            line, written = self._lines.get()
            # Not sys.stderr, whose lock a stuck thread would still hold when Python exits.
            with suppress(OSError):
                while line:
                    line = line[os.write(_STANDARD_ERROR, line) :]
            written.set()


class _Quiet(logging.Filter):
    """Limits each kind of line: a player who waits for the GM retries all evening, and a stranger may do worse."""

    def __init__(self) -> None:
        super().__init__()
        self._allowances: defaultdict[object, Allowance] = defaultdict(
            lambda: Allowance(LINES_A_MINUTE / 60, LINES_IN_A_BURST)
        )
        self._skipped: Counter[object] = Counter()

    def filter(self, record: logging.LogRecord) -> bool:
        # Here, since the lab's processes import this file, and aiohttp would be a third of their start.
        from aiohttp.http import HttpProcessingError

        if record.exc_info and isinstance(record.exc_info[1], HttpProcessingError):
            # Malformed HTTP is no fault of ours, and aiohttp's report of it quotes the request.
            return False
        fields = getattr(record, "fields", {})
        kind = (record.msg, fields.get("reason")) if record.name == _LOGGER.name else record.name
        if not self._allowances[kind].take():
            self._skipped[kind] += 1
            return False
        if skipped := self._skipped.pop(kind, 0):
            record.fields = {**fields, "skipped": skipped}
        return True


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="seconds"),
            "level": record.levelname.lower(),
            "what": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)
