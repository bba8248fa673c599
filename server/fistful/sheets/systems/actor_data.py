"""Looking values up in an actor or an item from Foundry."""

import math
from collections.abc import Mapping, Sequence

from fistful.errors import ErrorCode, Refusal
from fistful.rules.stats import MAX_NAME
from fistful.words import as_number, as_switch, squashed, tidy

MAX_ITEMS = 2_000
# Of any other list or table, such as a weapon's activities, only the start is read.
MAX_ENTRIES = 200
MAX_DESCRIPTION = 2_000


class ActorData:
    """Stored data with live values laid over it. A path that is missing or holds the wrong type gives None."""

    __slots__ = ("_items", "_live", "_stored")

    def __init__(self, stored: object, live: object = None) -> None:
        self._stored, self._live = stored, live
        self._items: dict[str, list[ActorData]] | None = None

    @classmethod
    def of(cls, document: object) -> "ActorData":
        return cls(document, _table(document).get("live"))

    @property
    def stored(self) -> "ActorData":
        return ActorData(self._stored)

    @property
    def live(self) -> "ActorData":
        return ActorData(self._live)

    def part(self, path: str) -> "ActorData":
        return ActorData(_follow(self._stored, path), _follow(self._live, path))

    def get(self, path: str) -> object:
        live = _follow(self._live, path)
        return _follow(self._stored, path) if live is None else live

    def at(self, keys: Sequence[str], side: str | None = None) -> object:
        """As `get`, with the path in pieces, and perhaps only the "live" or the "stored" side."""
        if side != "stored" and self._live is not None and (live := _down(self._live, keys)) is not None:
            return live
        return None if side == "live" else _down(self._stored, keys)

    def has(self, keys: Sequence[str]) -> bool:
        """Even if it is blank."""
        return any(keys[-1] in _table(_down(side, keys[:-1])) for side in (self._stored, self._live))

    def number(self, path: str) -> float | None:
        live = as_number(_follow(self._live, path))
        return as_number(_follow(self._stored, path)) if live is None else live

    def whole(self, *paths: str) -> int | None:
        """The first of these paths that holds a number, rounded down."""
        numbers = (self.number(path) for path in paths)
        return next((math.floor(number) for number in numbers if number is not None), None)

    def text(self, path: str) -> str:
        """Long enough that a formula past its limit is still refused, not cut short."""
        value = self.get(path)
        if isinstance(value, str):
            return tidy(value[:1_000])
        number = as_number(value)
        return "" if number is None else f"{number:.0f}" if number.is_integer() else str(number)

    def description(self, path: str) -> str:
        """As much of it as the module sends."""
        value = self.get(path)
        return value[:MAX_DESCRIPTION] if isinstance(value, str) else ""

    def switch(self, path: str) -> bool | None:
        return as_switch(self.get(path))

    def name(self, unnamed: str) -> str:
        return self.text("name")[:MAX_NAME].rstrip() or unnamed

    def words(self, path: str) -> set[str]:
        """A Set, which is stored as a list, or in old data as a table of switches."""
        value = self.get(path)
        if isinstance(value, Mapping):
            value = [key for key, switch in value.items() if switch is True]
        return {word for word in value[:MAX_ENTRIES] if isinstance(word, str)} if isinstance(value, list) else set()

    def rows(self, path: str) -> list[object]:
        value = self.get(path)
        return value[:MAX_ENTRIES] if isinstance(value, list) else []

    def entries(self, path: str = "") -> dict[str, "ActorData"]:
        """The parts of a table, by key."""
        stored, live = (_table(_follow(side, path) if path else side) for side in (self._stored, self._live))
        keys = [key for key in {**stored, **live} if isinstance(key, str)][:MAX_ENTRIES]
        return {key: ActorData(stored.get(key), live.get(key)) for key in keys}

    def members(self, path: str) -> list["ActorData"]:
        """The parts of a list, which a `*` in the module's path turns into a table."""
        return [ActorData(row) for row in self.rows(path)] or list(self.entries(path).values())

    def items(self, item_type: str) -> Sequence["ActorData"]:
        """`item_type` is squashed."""
        if self._items is None:
            listed = items if isinstance(items := _follow(self._stored, "items"), list) else []
            if len(listed) > MAX_ITEMS:
                raise Refusal(ErrorCode.OVER_LIMIT, f"This actor has more than {MAX_ITEMS:,} items. Remove some.")
            self._items = {}
            for item in listed:
                self._items.setdefault(squashed(_table(item).get("type")), []).append(ActorData.of(item))
        return self._items.get(item_type, ())


def _table(value: object) -> Mapping[object, object]:
    return value if isinstance(value, dict) else {}


def _follow(value: object, path: str) -> object:
    return None if value is None else _down(value, path.split("."))


def _down(value: object, keys: Sequence[str]) -> object:
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value
