"""Finding the place in a rule file's text that a refusal is about, so that an editor can point at it."""

import re

from msgspec import Struct

from fistful.errors import Refusal
from fistful.rules.files.lines import Line, lines_of
from fistful.words import squashed

_OPENING_QUOTE = re.compile(r"""(?:(?:"{3}|'{3})\n?|["'“”])?""")


class Place(Struct, frozen=True):
    """Both count from 0."""

    line: int
    column: int


def place_of(refusal: Refusal, text: str) -> Place | None:
    number, field, position = (refusal.details.get(key) for key in ("line", "field", "position"))
    if isinstance(number, int):
        return Place(number - 1, 0) if text and number <= text.count("\n") + 1 else None
    lines = list(lines_of(text))
    if not isinstance(field, str):
        return _stray_key(refusal, lines)
    # Such as "defense", "options.cap", "then.2.spend.self.luck", or "outcome.2" for the whole of it.
    heading, *keys = field.split(".") if "." in field else ("", field)
    table = _table(lines, heading, keys.pop(0) if keys[0].isdigit() else "1")
    if not keys:
        return _stray_key(refusal, table[1:]) or next((Place(line.number, 0) for line in table), None)
    # The key may stand whole, or under a heading of its own, or inside { } after the start of it.
    table += _table(lines, squashed(heading + keys[0]))
    spellings = [squashed("".join(keys[:length])) for length in range(len(keys), 0, -1)]
    spellings.insert(1, squashed(keys[-1]))
    line = next((line for key in spellings for line in table if line.key == key), None)
    if line is None:
        # What is left out is placed at its heading.
        near = [line for line in table if heading and line.key.startswith(spellings[-1])]
        return next((Place(line.number, 0) for line in near or table if near or not line.key), None)
    position = position if line.key in spellings[:2] else None
    # A formula in triple quotes may go on below.
    rest = text.split("\n", line.number)[-1]
    quote = _OPENING_QUOTE.match(rest, line.value)
    before = rest[: (quote.end() if quote else line.value) + (position if isinstance(position, int) else 0)].split("\n")
    return Place(line.number + len(before) - 1, len(before[-1]))


def with_its_line(refusal: Refusal, source: str, text: str) -> Refusal:
    """For a reader who has no editor to point in. A refusal about another file is left as it is."""
    if not refusal.message.startswith(f"{source}: ") or "add_on" in refusal.details:
        return refusal
    place = place_of(refusal, text)
    message = refusal.message.replace(source, f"{source}, line {place.line + 1}", 1) if place else refusal.message
    return Refusal(refusal.code, message, **refusal.details)


def _table(lines: list[Line], heading: str = "", turn: str = "1") -> list[Line]:
    wanted = (heading.removesuffix("s"), int(turn))
    return [line for line in lines if (line.table.removesuffix("s"), line.turn) == wanted]


def _stray_key(refusal: Refusal, lines: list[Line]) -> Place | None:
    """A key that does not belong is no field of the rule. It is the first thing that its message quotes."""
    quoted = re.search('"([^"]+)"', re.sub('^The add-on "[^"]*"', "", refusal.message))
    key = squashed(quoted[1]) if quoted else ""
    found = [line for line in lines if key and key == (line.key or line.table)]
    found = found or [line for line in lines if key and line.key.startswith(key)]
    return Place(found[0].number, 0) if found else None
