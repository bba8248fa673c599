"""What the map of Simple Worldbuilding cannot say: the GM names every attribute."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from fistful.errors import ErrorCode, Refusal
from fistful.sheets.damage import read_sheet_damage, read_sum
from fistful.sheets.details import ATTACK_DETAILS, CREATURE_DETAILS, Reader
from fistful.sheets.fields import CREATURE_FIELDS, WEAPON_FIELDS
from fistful.sheets.stat_files import LOOKS_LIKE_A_SCORE
from fistful.sheets.systems.actor_data import MAX_ENTRIES, ActorData
from fistful.sheets.systems.actor_draft import MAX_WEAPONS, ActorDraft, Weapon
from fistful.sheets.systems.profiles import Profile
from fistful.sheets.systems.traits import trait_key
from fistful.words import as_number, as_switch, is_blank, squashed

PROFILE = Profile(
    stored=("system.attributes",),
    live=("system.attributes.*.value", "system.attributes.*.*.value"),
    item_types=("item",),
    item_stored=("system.attributes",),
)

_CREATURE_FIELDS = {key: it.read for key, it in CREATURE_FIELDS.items() if key not in ("name", "hp")} | {
    # An attribute is one number, and so can only be a trait of that name.
    key: it
    for key, it in CREATURE_DETAILS.items()
    if key not in ("saves", "toggles")
}
_ATTACK_FIELDS = {key: it.read for key, it in WEAPON_FIELDS.items() if key not in ("name", "damage")} | {
    key: ATTACK_DETAILS[key]
    for key in ("damage_types", "properties", "two_handed_damage", "to_hit_dice", "critical_damage", "rider")
}
_NAMES = {squashed(key): key for key in (*_CREATURE_FIELDS, *_ATTACK_FIELDS, "damage", "equipped")} | {
    "movement": "move",
    "speed": "move",
    "dexterity": "dex",
    "armorclass": "ac",
    "dmg": "damage",
    "damagetype": "damage_types",
    "attackbonus": "to_hit",
}
_OTHER_ABILITY = re.compile(r"\b(str(ength)?|con(stitution)?|int(elligence)?|wis(dom)?|cha(risma)?)(score)?\b")
_LOWEST_SCORE, _HIGHEST_MODIFIER = 3, 5
# The highest score of each modifier from -3 to +2.
_SCORE_STEPS = (3, 5, 8, 12, 15, 17)


def read(draft: ActorDraft, actor: ActorData) -> None:
    own = _named(actor)
    stats, notes = _checked(own, _CREATURE_FIELDS)
    draft.stats |= stats
    draft.note(*notes)
    draft.traits |= _traits(actor)
    _judge_dex(draft, actor, stats.get("dex", 0))
    if stats.get("shield") and stats.get("two_weapons"):
        draft.estimate("two_weapons", False, "The sheet has both a shield and two weapons, so the shield counts.")
    # An actor with a damage attribute of its own needs no item.
    natural = ActorData({"name": "Attack", "system": actor.stored.get("system")}, {"system": actor.live.get("system")})
    armed = [item for item in (*actor.items("item"), natural) if "damage" in _named(item)]
    skill = _checked(own, {"to_hit": _ATTACK_FIELDS["to_hit"]})[0].get("to_hit", 0)
    numbers = {path.lower(): attribute.whole("value") for path, attribute in _attributes(actor).items()}

    def weapon_of(item: ActorData) -> Weapon:
        return _weapon(_named(item), {} if item is natural else _traits(item), skill, numbers)

    draft.arm(
        [it for item in armed[: MAX_WEAPONS + 1] for it in draft.read_weapon(item, item.name("Weapon"), weapon_of)]
    )
    draft.skill = skill


def _judge_dex(draft: ActorDraft, actor: ActorData, dex: int) -> None:
    """From 3 to 7 it could be a score or a modifier. Its own name may tell, or else the other abilities."""
    named = [
        (f"{squashed(path.rpartition('.')[2])} {squashed(it.get('label'))}", it.whole("value"))
        for path, it in _attributes(actor).items()
    ]
    own = next((names for names, value in named if value == dex and re.search(r"\bdex", names)), "")
    others = [value for names, value in named if _OTHER_ABILITY.search(names) and value is not None]
    if dex < _LOWEST_SCORE or ("mod" in own and "score" not in own):
        return
    if dex >= LOOKS_LIKE_A_SCORE or "score" in own:
        is_score = True
    elif others:
        is_score = max(others) >= LOOKS_LIKE_A_SCORE
    else:
        is_score = dex > _HIGHEST_MODIFIER or "dexterity" in own
    if is_score:
        draft.traits.setdefault("dex_score", dex)
        modifier = bisect_left(_SCORE_STEPS, dex) - 3
        draft.estimate("dex", modifier, f"Dex {dex} is taken to be a score, with a modifier of {modifier:+}.")
    elif dex > _LOWEST_SCORE and not others:
        draft.estimate("dex", dex, f'Dex {dex} is taken to be a modifier. If it is a score, label it "Dex score".')


def _attributes(sheet: ActorData) -> dict[str, ActorData]:
    """Each attribute by the path that a formula would use: `key`, or `group.key`."""
    found: dict[str, ActorData] = {}
    for key, entry in sheet.entries("system.attributes").items():
        if len(found) >= MAX_ENTRIES:
            break
        if entry.get("dtype") is not None or not isinstance(entry.get("value"), Mapping | None):
            found[key] = entry
        else:
            found |= {f"{key}.{name}": member for name, member in entry.entries().items()}
    return found


def _named(sheet: ActorData) -> dict[str, object]:
    """The values of the attributes that have one of our names as key or label."""
    values: dict[str, object] = {}
    for path, attribute in _attributes(sheet).items():
        names = squashed(path.rpartition(".")[2]), squashed(attribute.get("label"))
        key = _NAMES.get(names[0]) or _NAMES.get(names[1]) or ("attack" if "attack" in names else None)
        if key and not is_blank(attribute.get("value")):
            values.setdefault(key, attribute.get("value"))
    return values


def _traits(sheet: ActorData) -> dict[str, int]:
    """Each other number or tick box, by its key. A key that is taken gets its group's in front."""
    traits: dict[str, int] = {}
    for path, attribute in _attributes(sheet).items():
        name, ticked = path.rpartition(".")[2], attribute.get("value")
        number = int(ticked) if isinstance(ticked, bool) else attribute.whole("value")
        key = trait_key(path) if trait_key(name) in traits else trait_key(name)
        if key and number is not None and squashed(name) not in _NAMES:
            traits.setdefault(key, number)
    return traits


def _checked(values: Mapping[str, object], fields: Mapping[str, Reader]) -> tuple[dict[str, Any], list[str]]:
    """A value that cannot be read costs only itself."""
    stats, notes = {}, []
    for key, read_value in fields.items():
        if key in values:
            try:
                stats[key] = read_value(key, values[key])
            except Refusal as refusal:
                notes.append(f"An attribute is left out. {refusal.message}")
    return stats, notes


def _weapon(
    values: Mapping[str, object], traits: dict[str, int], skill: int, numbers: Mapping[str, int | None]
) -> Weapon:
    damage, damage_notes = read_sheet_damage(_filled(values["damage"], numbers, "damage"))
    if roll := re.fullmatch(r"\s*1?d20\b(.*)", str(values.get("to_hit", values.get("attack"))), re.IGNORECASE):
        # A button rolls the whole attack, so the bonus is what it adds to the d20. One that is no number gets a note.
        values = {**values, "to_hit": roll[0]}
        with suppress(Refusal):
            added = read_sum(f"1d20{_filled(roll[1], numbers, 'attack')}", roll[0])
            values = {**values, "to_hit": added.number, "to_hit_dice": "+".join(map(str, added.terms[1:]))}
            values = {key: it for key, it in values.items() if it != ""}
    stats, notes = _checked(values, _ATTACK_FIELDS)
    in_hand = as_switch(values.get("equipped")) is not False
    return Weapon(damage, {"to_hit": skill, "traits": traits} | stats, in_hand=in_hand, caveats=(*damage_notes, *notes))


def _filled(written: object, numbers: Mapping[str, int | None], what: str) -> object:
    """With the actor's numbers in place of their names."""

    def fill(reference: re.Match[str]) -> str:
        number = numbers.get(reference[1].lower().removeprefix("attributes.").removesuffix(".value"))
        if number is None:
            raise Refusal(
                ErrorCode.BAD_FORMULA, f"Its {what} needs {reference[0][:60]}, which is not a number on the actor."
            )
        return str(number)

    if isinstance(written, str) and as_number(written) is None:
        return re.sub(r"@([\w.]+)", fill, written[:1_000], flags=re.ASCII)
    return written
