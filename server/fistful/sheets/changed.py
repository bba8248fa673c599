"""A stat file that starts from another creature, and says only what differs."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal
from fistful.rules.fields import read_name
from fistful.sheets.details import CREATURE_DETAILS
from fistful.sheets.draft import as_unread, listed_notes, listed_things
from fistful.sheets.reading import Reading
from fistful.sheets.riders import rider_in_brief
from fistful.sheets.stat_files import attack_keys, creature_keys, listed_attacks, read_stats, read_traits
from fistful.typed.documents import within

_ADDED_TO: dict[str, Callable[[object], Any]] = {
    "traits": read_traits,
    "saves": partial(CREATURE_DETAILS["saves"], "saves"),
}


def read_changed(base: Reading, changes: Mapping[str, object]) -> Reading:
    """Keys replace, traits and saves add, and an attack changes the one of its name. Its notes are kept."""
    given, stats = creature_keys(changes), to_builtins(base.stats)
    before = stats.pop("attacks", ())
    attacks, touched = {it["name"].casefold(): it for it in before}, set[str]()
    # Riders are looked at afresh, since a trait may now count one. An attack that is typed in is no longer left out.
    settled = {it.casefold() for attack in before for it in rider_in_brief(attack)}
    for number, typed in enumerate(listed_attacks(given.pop("attacks", ())), 1):
        with within(f"Attack {number}"):
            own = attack_keys(typed)
            old = attacks.get(key := read_name("name", own["name"]).casefold(), {"name": own["name"]})
            settled |= {key, as_unread(key)}
            if "damage" in own:
                old = {field: it for field, it in old.items() if field not in ("damage_parts", "two_handed_damage")}
            attacks[key] = _merged(old, own | {"name": old["name"]}, touched, f"{old['name']}.")
    read = read_stats(_merged(stats, given, touched, "") | {"attacks": list(attacks.values())})
    return replace(
        base,
        stats=read.stats,
        estimated=tuple(it for it in base.estimated if it not in touched),
        notes=listed_notes(*read.notes, *base.notes),
        unreadable=(*read.unreadable, *(it for it in base.unreadable if it.casefold() not in attacks)),
        not_counted=listed_things(*(it for it in base.not_counted if it.casefold() not in settled), *read.not_counted),
    )


def preferring(reading: Reading, name: object) -> Reading:
    """With that attack first."""
    if not isinstance(name, str):
        raise Refusal(ErrorCode.BAD_STATS, '"prefers" names one attack, as in prefers = "Rapier".')
    first = reading.stats.attack(name.strip())
    attacks = (first, *(it for it in reading.stats.attacks if it is not first))
    return replace(reading, stats=replace(reading.stats, attacks=attacks))


def _merged(old: Mapping[str, Any], new: Mapping[str, object], touched: set[str], prefix: str) -> dict[str, Any]:
    added = {key: read(new[key]) for key, read in _ADDED_TO.items() if key in new}
    touched |= {prefix + key for key in new} | {f"{prefix}{key}.{name}" for key in added for name in added[key]}
    return {**old, **new, **{key: old.get(key, {}) | it for key, it in added.items()}}
