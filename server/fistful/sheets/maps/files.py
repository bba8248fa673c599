"""Reading a map file. A mistake in it is refused with its line."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from graphlib import CycleError, TopologicalSorter
from importlib.resources import files
from typing import Any

from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal, quoted, suggest
from fistful.rules import make_rule
from fistful.rules.files import bundled_add_on, with_add_ons
from fistful.rules.files.lines import lines_of
from fistful.sheets.details import read_save
from fistful.sheets.maps.layouts import ATTACK_STATS, ATTACK_TESTS, GROUPS, GUIDES, KINDS, STATS, TESTS, Section
from fistful.sheets.maps.lines import LineReader, bad_map, texts
from fistful.sheets.maps.paths import HP_EXAMPLE, hp_path_of_map, hp_path_of_setting, plain_path
from fistful.sheets.maps.scope import Line
from fistful.sheets.maps.system_map import SystemMap
from fistful.sheets.systems.profiles import SuitedRule
from fistful.sheets.systems.traits import trait_key
from fistful.typed.documents import parse_document, read_text
from fistful.words import canonical, find_word, shown, squashed

# Each is a file on the shelf, named by its game system's id. Where an actor has the shape of two, the first counts.
BUNDLED = ("shadowdark", "dcc", "basicfantasyrpg", "wwn", "cairn", "ose", "dnd5e", "worldbuilding")

_ABOUT = ("name", "from", "hp_path", "rule", "add_ons", "options", "shape", "newest", "for")
_SECTION_KEYS = (*STATS, *TESTS, *GUIDES, *GROUPS, "attacks")
_ATTACK_KEYS = (*ATTACK_STATS, *ATTACK_TESTS, "items", "traits", "notes")
# In these, words with no quotes of their own are a text.
_IN_WORDS = {key for key, kind in KINDS.items() if kind in ("text", "choice")} | {
    *("resistances", "immunities", "vulnerabilities", "damage_types", "properties", "rider")
}
_MOST_LINES = 400
_MOST_SECTIONS = 20
_MOST_RULES = 3
# Of lines that read each other. It keeps working one out within Python's stack.
_DEEPEST = 100


@cache
def bundled_text(system: str) -> str:
    return files(__package__).joinpath("shelf", f"{system}.toml").read_text(encoding="utf-8")


@cache
def bundled_map(system: str) -> SystemMap:
    return replace(_MapFile(bundled_text(system), system, bundled=True).read(), base=system)


@lru_cache(maxsize=64)
def read_map(text: str, source: str = "The map") -> SystemMap:
    """`source` names the file in messages. A refusal has the `line` of its mistake, from 1, if it is on one."""
    return _MapFile(read_text(text.encode(errors="replace"), source), source).read()


def map_of_setting(hp_path: str) -> SystemMap:
    """The shortest map there is, which says only where hit points are."""
    return SystemMap("Hit points only", plain_path(hp_path_of_setting(hp_path)))


class _MapFile:
    def __init__(self, text: str, source: str, *, bundled: bool = False) -> None:
        self._source, self._bundled = source, bundled
        self._document = parse_document(text, source)
        self._numbers = {} if bundled else {it.table + it.key: it.number + 1 for it in reversed([*lines_of(text)])}

    def read(self) -> SystemMap:
        given = self._keys((), self._document, (*_ABOUT, *_SECTION_KEYS))
        base = self._base(given)
        with self._at("hp_path"):
            if "hp_path" in given:
                hp_path = hp_path_of_map(given["hp_path"])
            elif base:
                hp_path = base.hp_path
            else:
                raise bad_map(f'A map needs "hp_path", the path to current hit points, {HP_EXAMPLE}.')
        with self._at("name"):
            (name, *_) = (*texts("name", given.get("name", [])), base.name if base else "Your own")
        with self._at("newest"):
            if not isinstance(newest := given.get("newest"), int | None):
                raise bad_map('"newest" is the first number of a version, such as 4.')
        with self._at("shape"):
            listed = given.get("shape", [])
            shapes = tuple(
                tuple(map(plain_path, texts("shape", it))) for it in (listed if isinstance(listed, list) else [listed])
            )
        rules = self._rules(given) or (base.suited_rules if base else ())
        sections = self._sections(given, base)
        return SystemMap(name, hp_path, sections, base.base if base else "", not self._bundled, rules, shapes, newest)

    def _base(self, given: Mapping[str, object]) -> SystemMap | None:
        if "from" not in given:
            return None
        with self._at("from"):
            typed = given["from"]
            if not (found := isinstance(typed, str) and find_word(typed, BUNDLED)):
                raise bad_map(f"There is no bundled map {shown(typed)}. {suggest(str(typed), BUNDLED)}")
        return bundled_map(found)

    def _rules(self, given: Mapping[str, Any]) -> tuple[SuitedRule, ...]:
        """Only what is bundled can be named, so a map brings no formulas into play."""
        with self._at("add_ons"):
            add_ons = texts("add_ons", given.get("add_ons", []))
            if ("add_ons" in given or "options" in given) and "rule" not in given:
                raise bad_map('Add-ons and options need a base to go on. Add one, as in rule = "classic".')
            more = [] if self._bundled else list(map(bundled_add_on, add_ons))
        if "rule" not in given:
            return ()
        options = self._table(("options",), given.get("options", {}))
        with self._at("rule"):
            variants = texts("rule", given["rule"])
            if len(variants) > _MOST_RULES:
                raise bad_map(f"A map suggests at most {_MOST_RULES} rules. Remove some.")
            if self._bundled:
                return tuple(SuitedRule(it, add_ons, options) for it in variants)
            rules = list(map(make_rule, variants))
        with self._at("options" if options else "add_ons"):
            if not all(isinstance(it, bool | int | str) for it in options.values()):
                raise bad_map("An option is a whole number, a word, true or false.")
            for rule in rules:
                with_add_ons(rule, more, options)
        return tuple(SuitedRule(it.variant, tuple(each.id or "" for each in more), options) for it in rules)

    def _sections(self, given: Mapping[str, object], base: SystemMap | None) -> tuple[Section, ...]:
        typed = {(): {key: it for key, it in given.items() if key not in _ABOUT}} | {
            ("for", name): self._keys(("for", name), it, (*_SECTION_KEYS, "types", "when"))
            for name, it in self._table(("for",), given.get("for", {})).items()
        }
        entries = {place: dict(self._entries(place, it)) for place, it in typed.items()}
        if len(typed) > _MOST_SECTIONS or sum(map(len, entries.values())) > _MOST_LINES:
            limits = f"a map has at most {_MOST_SECTIONS} sections and {_MOST_LINES} lines"
            raise Refusal(ErrorCode.OVER_LIMIT, f"{self._source} is too big: {limits}. Remove some.")
        sections = list(base.sections if base else ())
        names = _names([key for it in sections for key in it.lines] + [key for it in entries.values() for key in it])
        inherited = {it.name: it for it in sections}
        for place, table in typed.items():
            lines: dict[str, Line] = {}
            weapons: dict[str, tuple[str, ...]] = {}
            for key, (at, value) in entries[place].items():
                with self._at(*at):
                    if key.startswith("attacks.") and key.split(".")[2:] == ["items"]:
                        weapons[key.split(".")[1]] = texts("items", value)
                    else:
                        lines[key] = replace(_line(key, value, names), number=self._number(at))
            # A kind of attack is named for its type of item, unless it says otherwise.
            known = {kind for it in sections for kind in it.weapons}
            kinds = [key.split(".")[1] for key in entries[place] if key.startswith("attacks.")]
            weapons = {kind: weapons.get(kind, (kind,)) for kind in kinds if kind in weapons or kind not in known}
            # The section that a kind is known from may be for other actors. These lines can stand without it.
            whole = {kind: None for kind in kinds for key in ("damage", "where") if f"attacks.{kind}.{key}" in lines}
            section = Section(
                place[1] if place else "", lines, weapons, implied=tuple(it for it in whole if it not in weapons)
            )
            sections.append(self._limited(section, table, inherited.get(section.name), names) if place else section)
        self._check_depth(sections)
        return tuple(sections)

    def _limited(
        self, section: Section, table: Mapping[str, object], inherited: Section | None, names: Mapping[str, str]
    ) -> Section:
        """To the actors that it is for: those of the type that it is named for, unless it says otherwise."""
        if "types" not in table and "when" not in table:
            types, when = (inherited.types, inherited.when) if inherited else ((squashed(section.name),), None)
            return replace(section, types=types, when=when)
        with self._at("for", section.name, "types"):
            types = tuple(map(squashed, texts("types", table.get("types", []))))
        with self._at("for", section.name, "when"):
            when = LineReader(names).line(table["when"], "test") if "when" in table else None
            if when and when.names:
                raise bad_map("A section's test comes before any value. Use only paths in it, as in @system.level > 0.")
        return replace(section, types=types, when=when)

    def _entries(
        self, place: tuple[str, ...], table: Mapping[str, object], prefix: str = ""
    ) -> Iterator[tuple[str, tuple[tuple[str, ...], object]]]:
        """Each line by its dotted key, with its place in the file and what it says."""
        for key, value in table.items():
            if key == "attacks":
                for kind, attack in self._table((*place, key), value).items():
                    at = (*place, key, kind)
                    given = self._keys(at, attack, _ATTACK_KEYS)
                    with self._at(*at):
                        if "." in texts("items", kind)[0] or not given:
                            raise bad_map(
                                'Name it with no dot, and give it a line, such as damage = "item.system.dice".'
                            )
                    yield from self._entries(at, given, f"attacks.{kind}.")
            elif key in GROUPS:
                for name, line in self._table((*place, key), value).items():
                    with self._at(*place, key, name):
                        own = _member(key, name)
                    yield f"{prefix}{key}.{own}", ((*place, key, name), line)
            elif key not in ("types", "when"):
                yield prefix + key, ((*place, key), value)

    def _check_depth(self, sections: list[Section]) -> None:
        lines = [(key, line) for section in sections for key, line in section.lines.items()]
        reads: dict[str, set[str]] = {}
        own, numbers = dict[str, int](), {key: line.number for key, line in lines if line.number}
        for key, line in lines:
            reads.setdefault(key, set()).update(line.names)
            own[key] = max(own.get(key, 0), line.depth + 2)
        depths: dict[str, int] = {}
        try:
            for key in TopologicalSorter(reads).static_order():
                depths[key] = own[key] + max((depths[it] for it in reads[key]), default=0)
                if depths[key] > _DEEPEST:
                    raise self._refusal(bad_map("Too many lines read each other. Simplify this."), numbers.get(key))
        except CycleError as error:
            circle = error.args[1][::-1]
            cause = bad_map(f"These lines read each other in a circle: {', '.join(circle[:8])}. Give one a path.")
            raise self._refusal(cause, next(filter(None, map(numbers.get, circle)), None)) from None

    def _table(self, place: tuple[str, ...], typed: object) -> dict[str, Any]:
        with self._at(*place):
            if not isinstance(typed, dict):
                raise bad_map(f"{quoted(place[-1])} is a heading. Write [{'.'.join(place)[:80]}], with lines below it.")
        return typed

    def _keys(self, place: tuple[str, ...], typed: object, valid: tuple[str, ...]) -> dict[str, Any]:
        given = {}
        for key, value in self._table(place, typed).items():
            with self._at(*place, key):
                if (known := find_word(key, valid)) is None:
                    above = place and find_word(key, (*_ABOUT, *_SECTION_KEYS))
                    fix = "Move it above the first heading." if above else suggest(canonical(key), valid)
                    raise bad_map(f"{quoted(key)} does not belong here. {fix}")
                if known in given:
                    raise bad_map(f'"{known}" is given twice. Keep one of them.')
            given[known] = value
        return given

    def _number(self, place: tuple[str, ...]) -> int | None:
        """A key may stand on a line of its own, or inside the { } of an earlier part of its place."""
        starts = ("".join(map(squashed, place[:length])) for length in range(len(place), 0, -1))
        return next(filter(None, map(self._numbers.get, starts)), None) if self._numbers else None

    @contextmanager
    def _at(self, *place: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            raise self._refusal(refusal, self._number(place)) from None

    def _refusal(self, cause: Refusal, number: int | None) -> Refusal:
        if number is None:
            return Refusal(cause.code, f"{self._source}: {cause.message}")
        return Refusal(cause.code, f"{self._source}, line {number}: {cause.message}", line=number)


def _member(group: str, name: str) -> str:
    if group == "saves":
        return read_save(group, name)
    key = trait_key(name) if group == "traits" else canonical(name)
    if not key or not re.fullmatch("[a-z][a-z0-9_]{0,39}", key) or (group, key) == ("values", "thrown"):
        raise bad_map(f"{quoted(name)} cannot be a name under [{group}]. Use one word that is not a stat's or thrown.")
    return key


def _names(keys: list[str]) -> dict[str, str]:
    """A formula reads a value, a stat or a trait by its name, in that order."""
    names = {key.removeprefix("traits."): key for key in keys if key.startswith("traits.")}
    names |= {key: key for key in keys if "." not in key or key.startswith("tables.")}
    return names | {key.removeprefix("values."): key for key in keys if key.startswith("values.")}


def _line(key: str, typed: object, names: Mapping[str, str]) -> Line:
    *_, group, last = ("", *key.split("."))
    is_stat = key.count(".") == 2 * key.startswith("attacks.")
    if group == "tables" and not is_stat:
        return LineReader(names).table_line(typed)
    if group in ("notes", "struck", "not_counted") and not is_stat and isinstance(typed, str) and typed:
        typed = {"text": typed}
    reader = LineReader(names, words=is_stat and last in _IN_WORDS and last != "damage")
    is_test = is_stat and (last in (*TESTS, *ATTACK_TESTS) or KINDS.get(last) == "switch")
    return reader.line(typed, "test" if is_test else "blank")
