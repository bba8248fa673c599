"""From what a map's line says to how it is worked out. Nothing in it is ever run as code."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from operator import methodcaller
from typing import Any, cast

from msgspec import Struct

from fistful.dice.tree import Exact
from fistful.errors import ErrorCode, Refusal, quoted, suggest
from fistful.sheets.maps.formulas import Blanks, dice_of, read_formula
from fistful.sheets.maps.paths import Path, looks_like_path, read_path
from fistful.sheets.maps.scope import Getter, Line, Remark, Scope
from fistful.sheets.maps.values import (
    first_dice,
    first_number,
    highest_die,
    holds,
    number_of,
    number_or_none,
    taken,
    text_of,
)
from fistful.words import canonical, shown, squashed, tidy

# Each way to give a value, with the keys that may go with it. Any may also have `when` and `note`.
FORMS: dict[str, tuple[str, ...]] = {
    "value": ("table", "has"),
    "guess": (),
    "text": (),
    "number": (),
    "dice": (),
    "highest_die": (),
    "sum": ("items", "where"),
    "max": ("items", "where"),
    "each": ("items", "where"),
    "first": ("items", "where", "named"),
}
_DEEPEST = 6
_MOST_LISTED = 20
_BARE_WORDS = re.compile(r"(?!d%)[^\d@.]+")
_ELSE = "else"


class _Table(Struct, frozen=True):
    """With `steps`, a number takes the last row that it reaches, or the first. Without, a word takes its own."""

    rows: Mapping[Any, Getter]
    steps: tuple[Exact, ...] = ()

    def row(self, value: object) -> Getter:
        if self.steps:
            return self.rows[self.steps[max(bisect_right(self.steps, number_of(value)) - 1, 0)]]
        if row := self.rows.get(_row_key(text_of(value))) or self.rows.get(_ELSE):
            return row
        raise Refusal(ErrorCode.BAD_STATS, f"The map's table has no row for {shown(value)}.")


def bad_map(message: str) -> Refusal:
    return Refusal(ErrorCode.BAD_MAP, message)


def texts(key: str, typed: object) -> tuple[str, ...]:
    """One text, or a list of them."""
    listed = typed if isinstance(typed, list) else [typed]
    if len(listed) > _MOST_LISTED or not all(isinstance(it, str) and len(it) <= 100 and tidy(it) for it in listed):
        raise bad_map(f'"{key}" takes a few words in quotes, or a list of up to {_MOST_LISTED} such.')
    return tuple(tidy(str(it)) for it in listed)


class LineReader:
    """Reads one line. `names` gives the key of the line that each name in a formula stands for."""

    def __init__(self, names: Mapping[str, str], *, words: bool = False) -> None:
        self._known, self._words = names, words
        self._names: set[str] = set()
        self._paths: set[Path] = set()
        self._item_types: set[str] = set()
        self._nesting = self._depth = 0

    def line(self, typed: object, blanks: Blanks = "blank") -> Line:
        return self._finished(self._read(typed, blanks))

    def table_line(self, typed: object) -> Line:
        table = self._table(typed)
        return self._finished(lambda _: table)

    def _finished(self, get: Getter) -> Line:
        return Line(get, frozenset(self._names), frozenset(self._paths), frozenset(self._item_types), self._depth + 1)

    def _read(self, typed: object, blanks: Blanks = "blank") -> Getter:
        if isinstance(typed, str):
            return self._text(typed.strip(), blanks)
        if not isinstance(typed, list | dict):
            if (value := taken(typed)) is None:
                raise bad_map(f"{shown(typed)} is no number, path or formula.")
            return lambda _: value
        self._nesting += 1
        self._depth = max(self._depth, 4 * self._nesting)
        if self._nesting > _DEEPEST:
            raise bad_map("This is nested too deeply. Name a part of it in [values].")
        get = self._first_of(typed, blanks) if isinstance(typed, list) else self._form(typed, blanks)
        self._nesting -= 1
        return get

    def _text(self, text: str, blanks: Blanks) -> Getter:
        if not text:
            return lambda _: None
        if looks_like_path(text):
            return self._path(text)
        if re.fullmatch(r"@[\w.]+", text):
            return self._name(text[1:])
        if self._words and _BARE_WORDS.fullmatch(text):
            return lambda _: tidy(text)
        if re.fullmatch(r"(?!d[0-9])[^\W\d][\w.]*", text):
            meant = f"Did you mean system.{text[:60]}, or @{text[:60]}?"
            raise bad_map(f"{quoted(text)} is neither a path nor a formula. {meant}")
        get, depth = read_formula(text, self._name, blanks)
        self._depth = max(self._depth, 4 * self._nesting + depth)
        return get

    def _path(self, text: str) -> Getter:
        self._paths.add(path := read_path(text))
        return methodcaller("fetch", path)

    def _name(self, name: str) -> Getter:
        if "." in name:
            return self._path(name)
        if canonical(name) == "thrown":
            return Scope.thrown
        if (key := self._known.get(canonical(name))) is None:
            known = [it for it in self._known if "." not in it][:30]
            fix = suggest(name, known) if known else "Give it under [values], or write a path, as in @system.level."
            raise bad_map(f"Nothing is named {quoted('@' + name)}. {fix}")
        self._names.add(key)
        return methodcaller("value", key)

    def _first_of(self, typed: list[object], blanks: Blanks) -> Getter:
        if len(typed) > _MOST_LISTED:
            raise bad_map(f"A list has at most {_MOST_LISTED} entries. Remove some.")
        choices = [self._read(it, blanks) for it in typed]

        def get(scope: Scope) -> object:
            remarks = scope.work.remarks
            start = len(remarks)
            scope.work.spend(len(choices))
            for choice in choices:
                if (value := choice(scope)) is not None:
                    return value
                del remarks[start:]
            return None

        return get

    def _form(self, typed: Mapping[str, object], blanks: Blanks) -> Getter:
        given = {canonical(key): it for key, it in typed.items()}
        forms = [key for key in given if key in FORMS]
        if len(forms) != 1:
            raise bad_map(f"Between {{ }} there must be just one of these: {', '.join(FORMS)}.")
        form = forms[0]
        allowed = (form, *FORMS[form], "when", "note")
        if stray := [key for key in given if key not in allowed]:
            raise bad_map(f'{quoted(stray[0])} does not go with "{form}". {suggest(stray[0], allowed[1:])}')
        inner = self._of_form(form, given, blanks)
        when = self._test(given["when"]) if "when" in given else None
        note = _sentence("note", given["note"]) if "note" in given else ""
        remark = Remark(note, guess=form == "guess") if note or form == "guess" else None

        def get(scope: Scope) -> object:
            value = inner(scope) if when is None or when(scope) else None
            if remark and value is not None:
                scope.work.remarks.append(remark)
            return value

        return get if when or remark else inner

    def _of_form(self, form: str, given: Mapping[str, object], blanks: Blanks) -> Getter:
        if form == "text":
            text = _sentence(form, given[form])
            return lambda _: text
        if form in ("max", "each", "first") or "items" in given:
            return self._over_items(form, given)
        if "where" in given:
            raise bad_map('"where" picks among items. Add "items", as in items = "armor".')
        inner = self._read(given[form], "zero" if form == "sum" else blanks)
        if "has" in given and "table" in given:
            raise bad_map('Give either "has" or "table", and not both.')
        if "has" in given:
            return _having(inner, [it.lower() for it in texts("has", given["has"])])
        change = self._looking_up(given["table"]) if "table" in given else _CHANGES.get(form)
        if change is None:
            return (lambda scope: inner(scope) or 0) if form == "sum" else inner
        return lambda scope: None if (value := inner(scope)) is None else change(value, scope)

    def _test(self, typed: object) -> Callable[[Scope], bool]:
        words, self._words = self._words, False
        get = self._read(typed, "test")
        self._words = words
        return lambda scope: holds(scope.quietly(get))

    def _looking_up(self, typed: object) -> Callable[[object, Scope], object]:
        if not isinstance(typed, str):
            table = self._table(typed)
            return lambda value, scope: table.row(value)(scope)
        if (key := f"tables.{canonical(typed)}") not in self._known:
            raise bad_map(f"There is no table {quoted(typed)}. Give it under [tables], or write it here in {{ }}.")
        self._names.add(key)

        def look_up(value: object, scope: Scope) -> object:
            table = cast("_Table | None", scope.value(key))
            return table and table.row(value)(scope)

        return look_up

    def _table(self, typed: object) -> _Table:
        if not isinstance(typed, dict) or not typed:
            raise bad_map("A table gives a value for each number or word, as in {3 = -3, 9 = 0} or {near = 12}.")
        words, self._words = self._words, True
        rows = {key: self._read(it) for key, it in typed.items()}
        self._words = words
        steps = {step: row for key, row in rows.items() if (step := number_or_none(key)) is not None}
        if len(steps) == len(rows):
            return _Table(steps, tuple(sorted(steps)))
        return _Table({_row_key(key): row for key, row in rows.items()})

    def _over_items(self, form: str, given: Mapping[str, object]) -> Getter:
        if "items" not in given:
            raise bad_map(f'"{form}" needs the type of the items to look at, as in items = "armor".')
        self._item_types.update(types := texts("items", given["items"]))
        inner = self._read(given[form], "zero" if form == "sum" else "blank")
        where = self._test(given["where"]) if "where" in given else None
        named = self._read(given["named"]) if "named" in given else None

        def get(scope: Scope) -> object:
            if named is None:
                items = [item for each in types for item in scope.work.items(each)]
            else:
                name = scope.quietly(named)
                items = [item for each in types if name for item in scope.work.items_named(each, text_of(name))]
            scope.work.spend(len(types) + 3 * len(items))
            values = (value for item in items if (value := scope.on_item(item, inner, where)) is not None)
            if form == "first":
                return next(values, None)
            if form == "each":
                return list(map(text_of, values)) or None
            numbers = list(map(number_of, values))
            return number_of(sum(numbers)) if form == "sum" else max(numbers, default=None)

        return get


def _row_key(text: str) -> object:
    """Signs and dots matter in a number, and not in a word."""
    return squashed(text) if (number := number_or_none(text)) is None else number


def _sentence(key: str, typed: object) -> str:
    if not isinstance(typed, str) or not tidy(typed) or len(typed) > 300:
        raise bad_map(f'"{key}" takes words in quotes, of up to 300 characters.')
    return tidy(typed)


def _having(inner: Getter, words: list[str]) -> Getter:
    def get(scope: Scope) -> bool:
        if (value := scope.quietly(inner)) is None:
            return False
        held = "\n".join(value) if isinstance(value, list) else text_of(value)
        scope.work.spend(len(held) // 100)
        held = held.lower()
        return any(word in held for word in words)

    return get


def _highest_die(value: object, scope: Scope) -> object:
    formula, exact = highest_die(dice_of(value, scope))
    if not exact:
        note = f"Only the highest of {quoted(text_of(value))} counts in this game. It is rolled as {formula}."
        scope.work.remarks.append(Remark(note, guess=True))
    return formula


_CHANGES: dict[str, Callable[[object, Scope], object]] = {
    "number": lambda value, _: first_number(value),
    "dice": lambda value, _: first_dice(value),
    "highest_die": _highest_die,
}
