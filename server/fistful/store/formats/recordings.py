"""A world's log as JSON Lines behind a header. It holds no credentials and needs no other file."""

import io
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from json import detect_encoding
from operator import itemgetter
from typing import Annotated, TypeVar

from msgspec import DecodeError, Meta, Struct, json
from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal
from fistful.lab.report.periods import Moment
from fistful.sheets import decode_text
from fistful.store.formats.ascii_json import ascii_line
from fistful.store.formats.upgrades import read_event, read_opening
from fistful.table.commands import Seq, Text
from fistful.table.events import FORMAT, Event
from fistful.table.history import Opening

# Far above any event. It keeps a file with no line ends from being read whole.
MAX_LINE_CHARACTERS = 30_000_000

_KIND = "fistful-recording"

_T = TypeVar("_T")
_Lines = Iterator[tuple[int, str]]


class _Format(Struct, frozen=True):
    format: str = ""
    version: int = 0


class Header(Struct, frozen=True, omit_defaults=True):
    """`events` is how many follow, which shows a file that was cut short at the end of a line.

    A recording of part of a campaign begins `after` some event, and its second line is its `Opening`.
    """

    format: str
    version: int
    world: Annotated[str, Meta(pattern=r"^[0-9a-f]{12}\Z")]
    name: Text
    events: Seq
    after: Seq = 0


class Recording(Struct, frozen=True):
    header: Header
    opening: Opening
    events: Iterable[Event]


def header_line(world_id: str, name: str, events: int, after: int = 0) -> bytes:
    return ascii_line(Header(_KIND, FORMAT, world_id, name, events, after))


def open_recording(file: io.BufferedReader, source: str) -> Recording:
    """Its events are read as they are asked for, and a fault in one is refused only then."""
    header, opening, lines = _begin(file, source)
    return Recording(header, opening, _rest(partial(read_event, stored_format=header.version), header, lines, source))


def read_recording(data: bytes, source: str) -> Recording:
    """With every event in a list, which suits only a short one."""
    recording = open_recording(io.BufferedReader(io.BytesIO(data)), source)
    return replace(recording, events=list(recording.events))


def read_moments(file: io.BufferedReader, source: str) -> Iterator[Moment]:
    header, _, lines = _begin(file, source)
    return _rest(json.Decoder(Moment).decode, header, lines, source)


def _begin(file: io.BufferedReader, source: str) -> tuple[Header, Opening, _Lines]:
    lines = _lines(file, source)
    try:
        number, first = next(lines, (1, ""))
    except Refusal:
        number, first = 1, ""
    _check_format(first, source)
    header = _decode(json.Decoder(Header).decode, number, first, source)
    if not header.after:
        return header, Opening(), lines
    number, second = next(lines, (number + 1, ""))
    opening = _decode(partial(read_opening, stored_format=header.version), number, second, source)
    if opening.world.seq != header.after or not opening.world.rule_events:
        raise _unreadable(source, number)
    return header, opening, lines


def _rest(read: Callable[[str], _T], header: Header, lines: _Lines, source: str) -> Iterator[_T]:
    count, number = 0, 1
    for number, line in lines:
        count += 1
        value = _decode(read, number, line, source)
        # A line can be megabytes long, so none is held while its event is used.
        del line
        yield value
    if count != header.events:
        raise Refusal(
            ErrorCode.BAD_RECORDING,
            f"{source} ends at line {number} with {count} events, but its header promises {header.events}. "
            "It was cut short or edited: export it again.",
        )


def _lines(file: io.BufferedReader, source: str) -> _Lines:
    """Numbered, with no blank ones. PowerShell may have saved them as UTF-16, and Notepad as Windows-1252."""
    text = io.TextIOWrapper(file, detect_encoding(file.peek(4)[:4]), errors="surrogateescape")
    number = 0

    def numbered(line: str) -> tuple[int, str]:
        nonlocal number
        number += 1
        # Ctrl-Z ends a file that was written by the Windows console.
        return number, _mended(line.strip(" \t\n\x1a"), source)

    try:
        # Not a loop, whose variable would hold on to the line.
        yield from filter(itemgetter(1), map(numbered, iter(partial(text.readline, MAX_LINE_CHARACTERS), "")))
    except UnicodeError:
        raise _unreadable(source, number + 1) from None
    finally:
        # Or it would close the file, which is the caller's.
        if not file.closed:
            text.detach()


def _mended(line: str, source: str) -> str:
    try:
        if not line.isascii():
            line.encode()
    except UnicodeEncodeError:
        return decode_text(line.encode(errors="surrogateescape"), source)
    return line


def _check_format(line: str, source: str) -> None:
    try:
        found = json.decode(line, type=_Format)
    except (DecodeError, RecursionError):
        found = _Format()
    if found.format != _KIND or found.version < 1:
        raise Refusal(
            ErrorCode.BAD_RECORDING,
            f"{source} is not a recording: line 1 is not its header. Make one with `fistful export`.",
        )
    if found.version > FORMAT:
        raise Refusal(
            ErrorCode.NEWER_FORMAT,
            f"{source} was made by a newer Fistful (recording format {found.version}; this one reads up to "
            f"{FORMAT}). Update Fistful.",
        )


def _decode(read: Callable[[str], _T], number: int, line: str, source: str) -> _T:
    try:
        return read(line)
    except (DecodeError, RecursionError, Refusal):
        raise _unreadable(source, number) from None


def _unreadable(source: str, number: int) -> Refusal:
    return Refusal(
        ErrorCode.BAD_RECORDING,
        f"{source}, line {number}, is not as Fistful wrote it. It was cut short or edited: export it again.",
    )
