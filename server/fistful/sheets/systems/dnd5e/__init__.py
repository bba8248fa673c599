"""What the map of D&D Fifth Edition cannot say, in the layouts of 1.x to 6.x."""

import re

from fistful.sheets.reading import Caveat
from fistful.sheets.systems.actor_data import ActorData
from fistful.sheets.systems.actor_draft import ActorDraft
from fistful.sheets.systems.dnd5e.armor import read_armor
from fistful.sheets.systems.dnd5e.attacks import ITEM_FILTERS, read_attacks
from fistful.sheets.systems.dnd5e.features import FEATURE_OUTLINE, FEATURE_STORED
from fistful.sheets.systems.dnd5e.formulas import Wielder
from fistful.sheets.systems.dnd5e.resistances import RESISTANCE_PATHS, read_resistances
from fistful.sheets.systems.dnd5e.riders import DESCRIPTION, HAS_AN_EFFECT, ON_A_HIT, RIDER_PATHS
from fistful.sheets.systems.dnd5e.save_attacks import SAVE_ATTACK_STORED
from fistful.sheets.systems.dnd5e.saves import SAVES_LIVE, SAVES_STORED, read_saves
from fistful.sheets.systems.dnd5e.supply import SLOTS_LIVE, SLOTS_STORED, SUPPLY_LIVE, SUPPLY_STORED
from fistful.sheets.systems.dnd5e.uses import USE_LIVE, USE_STORED
from fistful.sheets.systems.dnd5e.weapons import MASTERED, WEAPON_STORED
from fistful.sheets.systems.profiles import Profile
from fistful.sheets.systems.traits import ABILITIES, ability_traits

_SPEEDS = ("walk", "fly", "swim", "climb", "burrow")
# From 6.0 they are under `speeds`.
_MOVEMENT = (*_SPEEDS, *(f"speeds.{kind}" for kind in _SPEEDS), "units")

_FLAGS = (
    "weaponCriticalThreshold",
    "spellCriticalThreshold",
    "meleeCriticalDamageDice",
    "elvenAccuracy",
)
# The house rule says what a critical hit does, and how many dice advantage rolls.
_NOT_COUNTED = {
    "flags.dnd5e.elvenAccuracy": Caveat("Elven Accuracy's third die is not rolled.", when="advantage"),
    "settings.criticalDamageModifiers": Caveat(
        "dnd5e's setting to multiply modifiers on a critical hit is not counted.", when="critical"
    ),
    "settings.criticalDamageMaxDice": Caveat(
        "dnd5e's setting to maximize dice on a critical hit is not counted.", when="critical"
    ),
}

_CONDITION_IMMUNITIES = "system.traits.ci.value"
_IMMUNITY_TRAITS = {"paralyzed": "immune_to_paralysis", "poisoned": "immune_to_poison"}

_EITHER = (
    "system.attributes.hp.temp",
    *(f"system.attributes.movement.{key}" for key in _MOVEMENT),
    "system.abilities.*.value",
    *(f"system.attributes.ac.{key}" for key in ("calc", "calcs", "flat", "override", "value")),
    "system.bonuses.*.damage",
    "system.rolls.damage.*.bonus",
    *(f"flags.dnd5e.{key}" for key in _FLAGS),
    MASTERED,
    _CONDITION_IMMUNITIES,
    *RESISTANCE_PATHS,
)
PROFILE = Profile(
    temp_path="system.attributes.hp.temp",
    floats_numbers=True,
    stored=(
        *_EITHER,
        "system.attributes.spellcasting",
        "system.details.cr",
        "system.traits.weaponProf.value",
        "system.bonuses.*.attack",
        "system.rolls.attack.*.bonus",
        "system.attributes.ac.formulas",
        "system.attributes.spell.level",
        "system.details.spellLevel",
        "system.skills.ath.value",
        "system.skills.acr.value",
        *SAVES_STORED,
        *SLOTS_STORED,
    ),
    live=(*_EITHER, "system.attributes.prof", *SAVES_LIVE, *SLOTS_LIVE),
    item_types=("weapon", "race", "class", *ITEM_FILTERS),
    item_stored=(
        *WEAPON_STORED,
        *USE_STORED,
        *RIDER_PATHS,
        *SAVE_ATTACK_STORED,
        *SUPPLY_STORED,
        *FEATURE_STORED,
        *(f"system.{key}" for key in ("identifier", "level", "method", "preparation.mode", "target.affects.count")),
        "system.spellcasting.ability",
        "system.armor.type",
        "system.armor.value",
        "system.armor.dex",
        "system.armor.magicalBonus",
        "system.levels",
        *(f"system.movement.{key}" for key in _MOVEMENT),
    ),
    item_live=(*USE_LIVE, *SUPPLY_LIVE, "system.activities.*.save.dc.value", "system.save.dc"),
    settings=("criticalDamageModifiers", "criticalDamageMaxDice"),
    item_filters=ITEM_FILTERS,
    item_outlines={"feat": FEATURE_OUTLINE},
    descriptions={"weapon": f"{ON_A_HIT}|{HAS_AN_EFFECT}", "spell": ON_A_HIT, "feat": ""},
    description_path=DESCRIPTION,
)


def read(draft: ActorDraft, actor: ActorData) -> None:
    scores = {ability: actor.whole(f"system.abilities.{ability}.value") for ability in ABILITIES}
    modifiers = {ability: _modifier(score) for ability, score in scores.items() if score is not None}
    if "dex" in modifiers:
        draft.stats["dex"] = modifiers["dex"]
    if (inches := _inches(actor, draft.character)) is not None:
        draft.stats["move"] = int(inches)
    read_armor(draft, actor, modifiers)
    levels = sum(item.whole("system.levels") or 0 for item in actor.items("class"))
    level = max(levels, actor.whole("system.details.cr") or 0, 1)
    draft.traits |= ability_traits(scores, _modifier)
    if levels or actor.number("system.details.cr") is not None:
        draft.traits["level"] = level
    proficiency = actor.live.whole("system.attributes.prof")
    wielder = Wielder(actor, modifiers, (level + 7) // 4 if proficiency is None else proficiency, levels)
    read_saves(draft, wielder)
    read_attacks(draft, actor, wielder)
    read_resistances(draft, actor)
    draft.traits |= {trait: 1 for it, trait in _IMMUNITY_TRAITS.items() if it in actor.words(_CONDITION_IMMUNITIES)}
    for path, caveat in _NOT_COUNTED.items():
        if actor.switch(path):
            draft.leave_out(caveat)
    if draft.character and proficiency is None:
        draft.note("An exported character lacks what effects, enchantments and class features add in Foundry.")
    draft.skill, draft.hit_dice = wielder.proficiency, level


def _modifier(score: int) -> int:
    return (score - 10) // 2


def _inches(actor: ActorData, character: bool) -> float | None:
    own = actor.part("system.attributes.movement")
    race = [item.part("system.movement") for item in actor.items("race")[:1]]
    sources = [own.stored, *race] if character else [*race, own.stored]
    # Live speeds are the whole truth: a grappled bird has no stored flight to fall back on.
    live = own.live.part("speeds") if own.live.entries("speeds") else own.live
    speeds = [live.number(kind) for kind in _SPEEDS]
    if all(speed is None for speed in speeds):
        speeds = [_stored_speed(sources, kind) for kind in _SPEEDS]
    known = [speed for speed in speeds if speed is not None]
    units = next(filter(None, (source.text("units") for source in (own.live, *sources))), "ft")
    # Miles and kilometers are a vehicle's pace over a day's travel.
    if not known or units not in ("ft", "m"):
        return None
    speed = speeds[0] or max(known)
    return speed * 4 / 3 if units == "m" else speed * 2 / 5


def _stored_speed(sources: list[ActorData], kind: str) -> float | None:
    for source in sources:
        # From 5.2 a speed is a formula.
        parts = (source.text(f"speeds.{kind}") or source.text(kind)).split("+")
        if all(re.fullmatch(r"\s*[0-9]{1,9}(\.[0-9]+)?\s*", part) for part in parts):
            return sum(map(float, parts))
    return None
