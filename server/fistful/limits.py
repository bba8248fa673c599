"""Limits on input.

msgspec enforces a `Meta` whenever it decodes, stored data included, so a tighter one would lock old worlds out.
It ignores a `Limit`, which only `check_limits` enforces. `Meta` is kept for values that could mean nothing, such as
a size of 0.
"""

from functools import cache
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin, get_type_hints

from msgspec import Struct, structs

from fistful.errors import ErrorCode, Refusal, quoted


class Limit(NamedTuple):
    """The range of a whole number, or of the length of a text, list or table."""

    least: int
    most: int


class _Bounds(NamedTuple):
    """The limits within one annotation: on the value by its type, on its keys, and on its entries."""

    own: dict[type, Limit]
    keys: "_Bounds | None" = None
    entries: "_Bounds | None" = None


def check_limits(value: Struct, code: ErrorCode = ErrorCode.BAD_REQUEST) -> None:
    if fault := _fault(value, _Bounds({}), ""):
        raise Refusal(code, fault)


def limit_of(kind: type[Struct], field: str) -> Limit | None:
    """The range of a field that takes a whole number."""
    return _fields(kind)[field][0].own.get(int)


def _fault(value: Any, bounds: _Bounds, name: str) -> str | None:
    if limit := bounds.own.get(type(value)):
        size = value if isinstance(value, int) else len(value)
        if not limit.least <= size <= limit.most:
            return _past(limit, value, name)
    if isinstance(value, Struct):
        for field, (its, default) in _fields(type(value)).items():
            # Most fields are left at their defaults.
            if (part := getattr(value, field)) is not default and (fault := _fault(part, its, field)):
                return fault
    elif bounds.entries and value:
        for part, its, called in _contents(value, bounds.keys, bounds.entries, name):
            if fault := _fault(part, its, called):
                return fault
    return None


def _contents(value: Any, keys: _Bounds | None, entries: _Bounds, name: str) -> list[tuple[Any, _Bounds, str]]:
    if keys and isinstance(value, dict):
        return [(key, keys, name) for key in value] + [(entry, entries, key) for key, entry in value.items()]
    return [(entry, entries, name) for entry in value] if isinstance(value, list | tuple) else []


def _past(limit: Limit, value: Any, name: str) -> str:
    span = f"from {limit.least:,} to {limit.most:,}"
    if isinstance(value, int):
        return f"{quoted(name)} is past its limit. Give a number {span}."
    return f"{quoted(name)} has {len(value):,} {'characters' if isinstance(value, str) else 'entries'}. Give {span}."


@cache
def _fields(kind: type[Struct]) -> dict[str, tuple[_Bounds, object]]:
    hints = get_type_hints(kind, include_extras=True)
    return {it.name: (_bounds(hints[it.name]), it.default) for it in structs.fields(kind)}


def _bounds(annotation: Any) -> _Bounds:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        base = get_origin(parts[0]) or parts[0]
        limits = [part for part in parts[1:] if isinstance(part, Limit)]
        return _bounds(parts[0])._replace(own={base: limits[0]} if limits else {})
    if origin in (Union, UnionType):
        members = [_bounds(part) for part in parts]
        container = next((member for member in members if member.entries), members[0])
        return container._replace(own={kind: limit for member in members for kind, limit in member.own.items()})
    if origin is dict:
        return _Bounds({}, _bounds(parts[0]), _bounds(parts[1]))
    return _Bounds({}, None, _bounds(parts[0]) if origin in (list, tuple) else None)
