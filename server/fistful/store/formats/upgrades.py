"""Reading an event of any format. Nothing else in Fistful sees the shape of an earlier one.

Each step takes an event's JSON from one format to the next. A released step is never edited: add another.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import ValidationError, convert, json

from fistful.table.events import FORMAT, Event
from fistful.table.history import Opening

_CURRENT = json.Decoder(Event)


def read_event(body: bytes | str, stored_format: int) -> Event:
    """Raises msgspec's DecodeError if it is not one."""
    if stored_format == FORMAT:
        return _CURRENT.decode(body)
    return convert(_upgraded(json.decode(body), stored_format), Event, str_keys=True)


def read_opening(body: str, stored_format: int) -> Opening:
    opening = json.decode(body, type=dict[str, Any])
    earlier = convert(opening.get("earlier", []), list[Any])
    if stored_format < 3:
        with _as_format(stored_format):
            _world_to_format_3(opening.get("world", {}))
    return convert(
        opening | {"earlier": [_upgraded(event, stored_format) for event in earlier]}, Opening, str_keys=True
    )


def _upgraded(event: Any, stored_format: int) -> Any:
    with _as_format(stored_format):
        for step in _STEPS[stored_format - 1 :]:
            step(event)
    return event


@contextmanager
def _as_format(stored_format: int) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, AttributeError):
        raise ValidationError(f"It is not of format {stored_format}") from None


# Format 1 stored only the options that differed from the variant's own, which were these. It had no criticals.
_D20 = {
    "defense": "movement",
    "base": 10,
    "faster": 0,
    "nimbler": 0,
    "armor": "per_die",
    "ties": "defender",
    "naturals": False,
    "offhand": True,
    "max_to_hit": None,
    "criticals": False,
}
_CLASSIC = _D20 | {"defense": "armor_class", "armor": "none", "ties": "attacker", "naturals": True, "offhand": False}
_OPTIONS_IN_FORMAT_1: dict[str, Any] = {
    "wilder": {"pool": "ability", "ties": "defender"},
    "movement": _D20,
    "sized": _D20 | {"defense": "sized"},
    "agility": _D20 | {"defense": "agility"},
    "comparison": _D20 | {"defense": "flat", "faster": 1, "nimbler": 1, "armor": "cap"},
    "tactical": _CLASSIC | {"faster": 2},
    "classic": _CLASSIC,
}


def _to_format_2(event: Any) -> None:
    command, outcome, in_force = event["command"], event["outcome"], event.pop("rule")
    event |= {"variant": in_force["variant"], "decided_in": 1}
    if event["seq"] == 1:
        outcome.setdefault("rule", in_force)
    if rule := outcome.get("rule"):
        rule["options"] = _OPTIONS_IN_FORMAT_1.get(rule["variant"], {}) | rule.get("options", {})
    if command["type"] == "set_rule":
        # The command was stored as typed, and format 2 stores it as read.
        command |= {"variant": rule["variant"], "options": rule["options"]}
    if command["type"] == "adjust":
        command["targets"] = [{"combatant": command.pop("combatant"), "token": command.pop("token", None)}]


_ROLLED = ("rolls", "hits", "damage", "points", "resisted", "rule_resists")
_WORDING = ("swings", "toggle_labels", "chance", "advice", "resistance", "rider")
_AFTERMATH = ("dealt", "status", "landed", "health", "max_hp", "amendments")


def _to_format_3(event: Any) -> None:
    patch = event["patch"] = event.pop("outcome")
    if (command := event["command"])["type"] == "set_rule":
        event["command"] = {"type": command.pop("type"), "id": command.pop("id"), "rule": command}
    for action in filter(None, [patch.get("action"), *patch.get("revised", ())]):
        action["rows"] = list(map(_in_three_parts, action.get("rows", ())))
    for change in patch.get("changes", {}).values():
        change["shifts"] = change.pop("steps", [])
    for figure in patch.get("figures", {}).values():
        _with_former_ids(figure)


def _with_former_ids(figure: Any) -> int:
    """Gives the event at which it got its present id, or 0 if it never had another."""
    arrived, figure["former"] = 0, []
    for it in figure.pop("predecessors", ()):
        left = it.pop("arrival")
        figure["former"].append(it | {"arrived": arrived, "left": left})
        arrived = left
    return arrived


def _world_to_format_3(world: Any) -> None:
    for combatant in world.get("combatants", {}).values():
        combatant |= {"arrived": _with_former_ids(combatant["figure"]), "on_a_card": combatant.pop("awaited", False)}
    for it in world.get("departed", {}).values():
        stats = {"name": "A deleted token", "hp": 1}
        figure = {"reading": {"stats": stats}, "family": it.pop("family"), "predecessors": it.pop("predecessors")}
        it |= {"figure": figure, "version": it["last_change"], "arrived": _with_former_ids(figure)}


def _in_three_parts(row: Any) -> Any:
    rolled, wording, aftermath = (
        {key: row.pop(key) for key in keys if key in row} for keys in (_ROLLED, _WORDING, _AFTERMATH)
    )
    return {"asked": row, "rolled": rolled | {"wording": wording}, "aftermath": aftermath}


_STEPS = (_to_format_2, _to_format_3)
