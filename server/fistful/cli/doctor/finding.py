"""The result of one check."""

from typing import Literal

from msgspec import Struct


class Finding(Struct, frozen=True):
    """A note is worth knowing, but only a problem fails the run. `code` is for programs."""

    status: Literal["ok", "note", "problem"]
    code: str
    message: str
    fix: str | None = None
