"""The lines of a map that hold for one kind of actor, sorted by what they give."""

import math
from collections.abc import Callable, Iterable
from functools import partial

from msgspec import Struct

from fistful.sheets.details import ATTACK_DETAILS, CREATURE_DETAILS, Reader, read_save
from fistful.sheets.fields import ATTACK_FIELDS, CREATURE_FIELDS
from fistful.sheets.maps.scope import Line
from fistful.sheets.maps.values import holds, number_of, number_or_none, text_of

# The stats that a map can give, each with the reader of its words. No sheet records `two_weapons`.
STATS: dict[str, Reader] = {
    key: it.read for key, it in CREATURE_FIELDS.items() if key not in ("name", "two_weapons")
} | {key: it for key, it in CREATURE_DETAILS.items() if key not in ("saves", "toggles")}
ATTACK_STATS: dict[str, Reader] = {key: it.read for key, it in ATTACK_FIELDS.items() if key != "offhand"} | {
    "save": read_save,
    **{key: it for key, it in ATTACK_DETAILS.items() if key not in ("item", "activity", "damage_parts", "to_hit_dice")},
}
# These are no stats. They say what kind of creature it is, and guide the estimates of dice pools.
TESTS = ("character", "hp_capped", "more_attacks")
GUIDES = ("skill", "hit_dice")
ATTACK_TESTS = ("where", "equipped", "thrown")
# Headings whose lines have names of the map's own.
GROUPS = ("values", "tables", "saves", "traits", "notes", "struck", "not_counted")
KINDS = {key: it.kind for key, it in (CREATURE_FIELDS | ATTACK_FIELDS).items()}


class Section(Struct, frozen=True):
    """Lines by their dotted keys, for actors of these `types` that pass `when`. With neither, for every actor.

    `weapons` gives the item types of each kind of attack. With none, the attack is the actor's own. The `implied`
    kinds are made of the items that they are named for, unless another section for the same actor has said otherwise.
    """

    name: str
    lines: dict[str, Line]
    weapons: dict[str, tuple[str, ...]] = {}
    types: tuple[str, ...] = ()
    when: Line | None = None
    implied: tuple[str, ...] = ()


class Stat(Struct, frozen=True):
    """A line's `key`, and where its value goes: under `name`, in a `group` such as "traits" or in none."""

    key: str
    group: str
    name: str
    convert: Callable[[object], object]


class Block(Struct, frozen=True):
    """The lines of a creature, or of one kind of attack, whose keys start with `prefix`."""

    prefix: str
    stats: list[Stat]
    notes: list[str]
    item_types: tuple[str, ...] = ()


class Layout:
    """Where sections give the same line, the later one counts."""

    def __init__(self, sections: Iterable[Section]) -> None:
        self.lines: dict[str, Line] = {}
        weapons: dict[str, tuple[str, ...]] = {}
        for section in sections:
            self.lines |= section.lines
            weapons |= {kind: (kind,) for kind in section.implied if kind not in weapons} | section.weapons
        self.creature = self._block("", STATS, "hp")
        self.struck = [key for key in self.lines if key.startswith("struck.")]
        self.not_counted = [key for key in self.lines if key.startswith("not_counted.")]
        self.attacks = [
            self._block(f"attacks.{kind}.", ATTACK_STATS, "name", "damage", "to_hit", item_types=types)
            for kind, types in weapons.items()
        ]

    def _block(self, prefix: str, readers: dict[str, Reader], *apart: str, item_types: tuple[str, ...] = ()) -> Block:
        block = Block(prefix, [], [], item_types)
        for key in self.lines:
            group, _, name = key.removeprefix(prefix).rpartition(".") if key.startswith(prefix) else ("", "", "")
            if group == "notes":
                block.notes.append(key)
            elif group in ("saves", "traits"):
                block.stats.append(Stat(key, group, name, whole))
            elif not group and name in readers and name not in apart:
                block.stats.append(Stat(key, group, name, _converter(name, readers[name])))
        return block


def whole(value: object) -> int:
    """One past its limit is left for the draft, which holds it to the limit and says so."""
    return value if type(value) is int else math.floor(number_of(value))


def _converter(name: str, read: Reader) -> Callable[[object], object]:
    kind = KINDS.get(name)
    return holds if kind == "switch" else whole if kind == "number" else partial(_in_words, name, read)


def _in_words(name: str, read: Reader, value: object) -> object:
    if name == "armor" and number_or_none(value) is not None:
        return whole(value)
    return read(name, value if isinstance(value, bool) else text_of(value))
