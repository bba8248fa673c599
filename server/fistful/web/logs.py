"""The server's log: one JSON object a line on standard error, and only when something needs saying."""

import json
import logging
from datetime import UTC, datetime

_LOGGER = logging.getLogger("fistful")


def log(what: str, level: int = logging.INFO, /, **fields: object) -> None:
    """Never pass a secret or a pairing code."""
    _LOGGER.log(level, what, extra={"fields": fields}, exc_info=level >= logging.ERROR)


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    _LOGGER.setLevel(logging.INFO)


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
