"""The server's log: one JSON object a line on standard error, and only when something needs saying."""

import json
import logging
from collections import Counter, defaultdict
from datetime import UTC, datetime

from aiohttp.http import HttpProcessingError

from fistful.web.allowance import Allowance

LINES_IN_A_BURST = 100
LINES_A_MINUTE = 6

_LOGGER = logging.getLogger("fistful")


def log(what: str, level: int = logging.INFO, /, **fields: object) -> None:
    """Never pass a secret or a pairing code."""
    _LOGGER.log(level, what, extra={"fields": fields}, exc_info=level >= logging.ERROR)


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    handler.addFilter(_Quiet())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    _LOGGER.setLevel(logging.INFO)


class _Quiet(logging.Filter):
    """Limits each kind of line: a player who waits for the GM retries all evening, and a stranger may do worse."""

    def __init__(self) -> None:
        super().__init__()
        self._allowances: defaultdict[object, Allowance] = defaultdict(
            lambda: Allowance(LINES_A_MINUTE / 60, LINES_IN_A_BURST)
        )
        self._skipped: Counter[object] = Counter()

    def filter(self, record: logging.LogRecord) -> bool:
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
