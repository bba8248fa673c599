"""The test actors, and the module's way of trimming one."""

import json
from pathlib import Path

from fistful.sheets import Profile

ACTORS = Path(__file__).parents[1] / "actors"


def load(name: str, changes: dict | None = None) -> dict:
    """A test actor such as "ose/bob", with new values at some dotted paths. Items are named by their names."""
    actor = json.loads((ACTORS / f"{name}.json").read_text(encoding="utf-8"))
    for path, value in (changes or {}).items():
        *parents, last = path.split(".")
        place = actor
        for key in parents:
            if isinstance(place, list):
                place = next(item for item in place if item["name"] == key)
            else:
                place = place.setdefault(key, {})
        place[last] = value
    return actor


def pick(source: object, paths: tuple[str, ...]) -> dict:
    picked: dict = {}
    for path in paths:
        _copy(source, path.split("."), picked)
    return picked


def _copy(source: object, keys: list[str], picked: dict) -> None:
    if not isinstance(source, dict):
        return
    for key in source if keys[0] == "*" else source.keys() & {keys[0]}:
        if len(keys) == 1:
            picked[key] = source[key]
            continue
        inner = picked.get(key, {})
        _copy(source[key], keys[1:], inner)
        if inner:
            picked[key] = inner


def trim(actor: dict, profile: Profile) -> dict:
    """What the module sends, for an actor whose live values, if any, are under "live"."""
    items = [
        pick(item, profile.item_stored) | {"live": pick(item.get("live"), profile.item_live)}
        for item in actor["items"]
        if item["type"] in profile.item_types
    ]
    settings = pick(actor.get("settings"), profile.settings)
    live = pick(actor.get("live"), profile.live)
    return pick(actor, profile.stored) | {"live": live, "settings": settings, "items": items}
