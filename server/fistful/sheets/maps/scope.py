"""Working out a map's lines for one actor: each once, and within a budget of steps."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from fistful.sheets.maps.paths import Path, search
from fistful.sheets.maps.values import taken
from fistful.sheets.systems.actor_data import ActorData
from fistful.words import squashed

# A character with fifty weapons takes about two thirds of this under the longest bundled map.
MAX_STEPS = 30_000

Getter = Callable[["Scope"], object]


class Line(Struct, frozen=True):
    """`names` are the keys of the lines that it reads, and `depth` is how deeply it nests by itself.

    `number` is its place in a GM's file, from 1. A bundled line has none.
    """

    get: Getter
    names: frozenset[str] = frozenset()
    paths: frozenset[Path] = frozenset()
    item_types: frozenset[str] = frozenset()
    depth: int = 1
    number: int | None = None


class Remark(Struct, frozen=True):
    """To be said wherever the value is used. A `guess` also marks the stat as estimated."""

    note: str
    guess: bool = False


class OutOfSteps(Exception):
    """Not a `Refusal`, which costs only the one stat."""


_Known = dict[str, tuple[object, tuple[Remark, ...]]]


class Work:
    """What the scopes of one actor share."""

    def __init__(self, actor: ActorData) -> None:
        self.actor = actor
        self.lines: Mapping[str, Line] = {}
        self.known: _Known = {}
        # Of the value that is being worked out: what there is to say, and whether it depends on the item in hand.
        self.remarks: list[Remark] = []
        self.of_item = False
        # By its text, each path that was tried: a sheet on which it found nothing, or None once it has found something.
        self.tried: dict[str, ActorData | None] = {}
        self.steps = MAX_STEPS
        self._named: dict[str, dict[str, list[ActorData]]] = {}

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OutOfSteps

    def items(self, item_type: str) -> Sequence[ActorData]:
        return self.actor.items(squashed(item_type))

    def items_named(self, item_type: str, name: str) -> list[ActorData]:
        """By its name in any letter case, or by its id."""
        if item_type not in self._named:
            self.spend(5 * len(self.items(item_type)))
            named = self._named[item_type] = {}
            for item in self.items(item_type):
                for key in {item.text("_id").casefold(), item.name("").casefold()}:
                    named.setdefault(key, []).append(item)
        return self._named[item_type].get(name.casefold(), [])

    def weigh(self, value: object) -> None:
        """A query may look at all that is in a list, so each part of it is a step."""
        waiting = [value]
        while waiting:
            if isinstance(part := waiting.pop(), list | dict):
                self.spend(len(part))
                waiting += part.values() if isinstance(part, dict) else part


class Scope:
    """The actor, and the item that `item.` paths read."""

    __slots__ = ("_known", "_thrown", "item", "work")

    def __init__(self, work: Work, item: ActorData | None = None, *, thrown: bool = False) -> None:
        self.work, self.item, self._thrown = work, item, thrown
        self._known: _Known = {}

    def thrown(self) -> bool:
        self.work.of_item = True
        return self._thrown

    def fetch(self, path: Path) -> object:
        work = self.work
        work.steps -= 1
        sheet = self.item if path.of_item else work.actor
        work.of_item |= path.of_item
        if sheet is None:
            return None
        value = sheet.at(path.parts, path.side)
        if path.query and (value := value or None) is not None:
            work.weigh(value)
            value = search(path, value)
        if value is not None and (value := taken(value)) is not None:
            work.tried[path.text] = None
            if type(value) is not int:
                work.spend(_weight(value))
        else:
            work.tried.setdefault(path.text, sheet)
        return value

    def value(self, key: str) -> object:
        """Of a line. Its remarks join those of whatever asked for it."""
        work = self.work
        if (known := work.known.get(key)) is None:
            if (known := self._known.get(key)) is None:
                return self._worked_out(key)
            work.of_item = True
        if known[1]:
            work.spend(len(known[1]))
            work.remarks += known[1]
        return known[0]

    def _worked_out(self, key: str) -> object:
        work = self.work
        if (line := work.lines.get(key)) is None:
            return None
        work.spend(1)
        outer, work.of_item, start = work.of_item, False, len(work.remarks)
        value = line.get(self)
        remarks = tuple(dict.fromkeys(work.remarks[start:])) if len(work.remarks) > start else ()
        (self._known if work.of_item else work.known)[key] = (value, remarks)
        work.of_item |= outer
        return value

    def quietly(self, get: Getter) -> object:
        """For a test, whose guesses are not those of the value that it guards."""
        start = len(self.work.remarks)
        value = get(self)
        del self.work.remarks[start:]
        return value

    def on_item(self, item: ActorData, get: Getter, where: Callable[["Scope"], bool] | None) -> object:
        """What is found on other items does not depend on the one in hand."""
        scope, outer = Scope(self.work, item), self.work.of_item
        value = get(scope) if where is None or where(scope) else None
        self.work.of_item = outer
        return value


def _weight(value: object) -> int:
    if isinstance(value, list):
        return sum(len(it) // 20 + 1 for it in value)
    return len(value) // 20 if isinstance(value, str) else 0
