"""D&D Fifth Edition, in the layouts of 3.x to 5.x. Its weapons are in dnd5e_weapons.py."""

import re

from fistful.rules.stats import ARMOR_POINTS, Armor, Load
from fistful.sheets.actor_draft import ActorDraft
from fistful.sheets.pools import estimate_pools
from fistful.sheets.reading import Creature
from fistful.sheets.sheet import Profile, Sheet
from fistful.sheets.systems.dnd5e_weapons import WEAPON_LIVE, WEAPON_STORED, Wielder, read_weapon

_ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
_SPEEDS = ("walk", "fly", "swim", "climb", "burrow")

_EITHER = (
    *(f"system.attributes.hp.{key}" for key in ("value", "max", "temp")),
    *(f"system.attributes.movement.{key}" for key in (*_SPEEDS, "units")),
    "system.abilities.*.value",
    "system.attributes.ac.calc",
    "system.attributes.ac.flat",
    "system.traits.size",
)
PROFILE = Profile(
    known=True,
    hp_path="system.attributes.hp.value",
    temp_path="system.attributes.hp.temp",
    floats_numbers=True,
    stored=(
        "name",
        "type",
        *_EITHER,
        "system.attributes.hp.tempmax",
        "system.attributes.spellcasting",
        "system.details.cr",
        "system.traits.weaponProf.value",
        "system.bonuses.mwak",
        "system.bonuses.rwak",
    ),
    live=(*_EITHER, "system.attributes.hp.effectiveMax", "system.attributes.ac.value", "system.attributes.prof"),
    item_types=("weapon", "equipment", "race", "class"),
    item_stored=(
        *WEAPON_STORED,
        "system.armor.value",
        "system.armor.dex",
        "system.armor.magicalBonus",
        "system.levels",
        *(f"system.movement.{key}" for key in (*_SPEEDS, "units")),
    ),
    item_live=WEAPON_LIVE,
)

_SIZES = {"lg": 2, "huge": 3, "grg": 4}
_SUITS: dict[str, Armor] = {
    "padded": "leather",
    "leather": "leather",
    "studded": "leather",
    "hide": "leather",
    "chainshirt": "chain",
    "scalemail": "chain",
    "breastplate": "chain",
    "ringmail": "chain",
    "chainmail": "chain",
    "halfplate": "platemail",
    "splint": "platemail",
    "plate": "plate",
}
# The same suits by their armor class, since the compendium leaves some unnamed and gives others the wrong weight.
_SUITS_BY_AC: dict[int, Armor] = {13: "chain", 14: "chain", 15: "platemail", 16: "chain", 17: "platemail"}
# Armor slows nobody in dnd5e, and the house rule depends on its doing so.
_LOADS: dict[Armor, Load] = {"chain": "light", "platemail": "heavy", "plate": "heavy"}
# The base, and the ability that is added along with Dexterity.
_UNARMORED = {
    "mage": (13, ""),
    "draconic": (13, ""),
    "unarmoredMonk": (10, "wis"),
    "unarmoredBarb": (10, "con"),
    "unarmoredBard": (10, "cha"),
}


def recognizes(actor: Sheet) -> bool:
    marks = ("system.attributes.ac.calc", "system.attributes.movement")
    return bool(actor.entries("system.abilities")) and any(actor.get(path) is not None for path in marks)


def read(actor: Sheet) -> Creature:
    character = actor.text("type") == "character"
    hp = actor.part("system.attributes.hp")
    maximum = hp.whole("effectiveMax")
    if maximum is None and (maximum := hp.whole("max")):
        maximum += hp.whole("tempmax") or 0
    draft = ActorDraft(actor, current=hp.whole("value"), maximum=maximum, temp=hp.whole("temp"))
    scores = {ability: actor.whole(f"system.abilities.{ability}.value") for ability in _ABILITIES}
    modifiers = {ability: (score - 10) // 2 for ability, score in scores.items() if score is not None}
    draft.set_dex(modifiers.get("dex"))
    draft.set_move(_inches(actor, character))
    draft.stats["size"] = _SIZES.get(actor.text("system.traits.size"), 1)
    _defend(draft, actor, modifiers)
    levels = sum(item.whole("system.levels") or 0 for item in actor.items("class"))
    level = max(levels, actor.whole("system.details.cr") or 0, 1)
    proficiency = actor.live.whole("system.attributes.prof")
    wielder = Wielder(actor, modifiers, (level + 7) // 4 if proficiency is None else proficiency)
    draft.arm(actor.items("weapon"), lambda item: read_weapon(item, wielder))
    if character and proficiency is None:
        draft.note("An exported character lacks what effects, enchantments and class features add in Foundry.")
    estimate_pools(draft, skill=wielder.proficiency, hit_dice=level)
    return draft.creature(character=character)


def _inches(actor: Sheet, character: bool) -> float | None:
    own = actor.part("system.attributes.movement")
    race = [item.part("system.movement") for item in actor.items("race")[:1]]
    sources = [own.stored, *race] if character else [*race, own.stored]
    # Live speeds are the whole truth: a grappled bird has no stored flight to fall back on.
    if any(own.live.number(kind) is not None for kind in _SPEEDS):
        speeds = [own.live.number(kind) for kind in _SPEEDS]
    else:
        speeds = [_stored_speed(sources, kind) for kind in _SPEEDS]
    known = [speed for speed in speeds if speed is not None]
    units = next(filter(None, (source.text("units") for source in (own.live, *sources))), "ft")
    # Miles and kilometers are a vehicle's pace over a day's travel.
    if not known or units not in ("ft", "m"):
        return None
    speed = speeds[0] or max(known)
    return speed * 4 / 3 if units == "m" else speed * 2 / 5


def _stored_speed(sources: list[Sheet], kind: str) -> float | None:
    for source in sources:
        # From 5.2 a speed is a formula.
        terms = source.text(kind).split("+")
        if all(re.fullmatch(r"\s*[0-9]{1,9}(\.[0-9]+)?\s*", term) for term in terms):
            return sum(map(float, terms))
    return None


def _defend(draft: ActorDraft, actor: Sheet, modifiers: dict[str, int]) -> None:
    worn = [item.stored.part("system") for item in actor.items("equipment") if item.switch("system.equipped")]
    shield = next((item for item in worn if item.text("type.value") == "shield"), None)
    suit = next((item for item in worn if item.text("type.value") in ("light", "medium", "heavy", "natural")), None)
    ac, dex = actor.part("system.attributes.ac"), draft.stats["dex"]
    calc, flat = ac.text("calc"), ac.whole("flat")
    shielding = _protection(shield, 2) if shield else 0
    if calc in ("natural", "flat") and flat is not None:
        body = flat - shielding if calc == "flat" else flat
    elif calc in _UNARMORED:
        base, ability = _UNARMORED[calc]
        body = base + dex + modifiers.get(ability, 0)
    elif suit:
        cap = suit.whole("armor.dex")
        body = _protection(suit, 10) + (
            0 if suit.text("type.value") == "heavy" else min(dex, dex if cap is None else cap)
        )
    else:
        body = 10 + dex

    live = ac.live.whole("value")
    draft.stats |= {"shield": shield is not None, "ac": body + shielding if live is None else live}
    if live is None and calc not in ("default", *_UNARMORED) and (calc not in ("natural", "flat") or flat is None):
        draft.estimate("ac", body + shielding, "Only Foundry can work out this armor class, so it follows the armor.")

    natural = min(max(-((10 + dex - body) // 2), 0), ARMOR_POINTS["plate"])
    if suit and suit.text("type.value") != "natural":
        armor = _suit(suit)
        draft.stats |= {"armor": armor, "load": _LOADS.get(armor, "none")}
    elif natural and (suit or calc == "natural"):
        draft.stats["armor"] = list(ARMOR_POINTS)[natural]
    elif natural and calc == "flat":
        draft.estimate("armor", list(ARMOR_POINTS)[natural], "Its flat armor class is taken to be natural armor.")


def _protection(item: Sheet, usual: int) -> int:
    value = item.whole("armor.value")
    return (usual if value is None else value) + (item.whole("armor.magicalBonus") or 0)


def _suit(item: Sheet) -> Armor:
    ac = item.whole("armor.value") or 0
    return _SUITS.get(item.text("type.baseItem")) or _SUITS_BY_AC.get(ac, "plate" if ac > 17 else "leather")
