"""Reading and writing Socket.IO's packets."""

import re
from types import SimpleNamespace
from typing import Any

import socketio
from engineio import packet as engine
from msgspec import DecodeError, json

MAX_MESSAGE_BYTES = 1_000_000
MAX_DEPTH = 64

# An event, plain or binary: the number to ack it by, if the client wants an ack, and then its JSON.
EVENT = re.compile(r"4(?:2|5[0-9]+-)([0-9]{0,30})(.*)", re.DOTALL)

Packet = Any


def packet(name: str, data: object) -> Packet:
    """Encoded once, for any number of lines."""
    return engine.Packet(engine.MESSAGE, "2" + json.encode((name, data)).decode())


def ack(number: str, answer: bytes) -> Packet:
    return engine.Packet(engine.MESSAGE, f"3{number}[{answer.decode()}]")


def read_json(text: str) -> object:
    """None if it is malformed or too deep. NaN, lone surrogates and numbers out of range count as malformed."""
    try:
        data = json.decode(text)
    except (DecodeError, RecursionError, UnicodeError):
        return None
    may_be_deep = text.count("[") + text.count("{") > MAX_DEPTH
    return None if may_be_deep and _too_deep(data) else data


def _too_deep(data: object) -> bool:
    level: list[Any] = [[data]]
    for _ in range(MAX_DEPTH + 1):
        inside = (value for outer in level for value in (outer.values() if type(outer) is dict else outer))
        level = [value for value in inside if type(value) in (dict, list)]
    return bool(level)


class LibraryPacket(socketio.packet.Packet):  # type: ignore[misc]
    """A subclass, so that other Socket.IO users in this process keep their own JSON."""

    uses_binary_events = False
    allow_binary_packets = False
    json = SimpleNamespace(dumps=lambda data, **_: json.encode(data).decode(), loads=read_json)
