"""The saves that a dnd5e item calls for: in place of a roll to hit, or after a hit."""

import re

from fistful.dice import Formula
from fistful.errors import ErrorCode, Refusal
from fistful.sheets.systems.actor_data import ActorData
from fistful.sheets.systems.actor_draft import Weapon
from fistful.sheets.systems.areas import caught_in
from fistful.sheets.systems.dnd5e.formulas import Wielder
from fistful.sheets.systems.dnd5e.riders import DESCRIPTION, save_after_a_hit
from fistful.sheets.systems.dnd5e.saves import ability_behind, dc_of
from fistful.sheets.systems.dnd5e.supply import Grant
from fistful.sheets.systems.dnd5e.uses import Use, abilities_of
from fistful.sheets.systems.dnd5e.weapons import damage_of
from fistful.sheets.systems.prose import without_markup

_TARGET = ("template.type", "template.size", "template.units", "affects.count")
SAVE_ATTACK_STORED = (
    *(f"system.{owner}target.{key}" for owner in ("", "activities.*.") for key in _TARGET),
    "system.activities.*.target.override",
    "system.activities.*.damage.onSave",
    # Before 4.0.
    *(f"system.target.{key}" for key in ("type", "value", "units")),
    "effects.*.statuses",
)

_SHAPES = ("circle", "cone", "cube", "cylinder", "line", "radius", "sphere", "square", "wall")
_FEET_IN_A_METER = 10 / 3
_SAVE = re.compile(r"\bdc (?P<dc>[0-9]{1,2}) (?P<ability>str|dex|con|int|wis|cha)\w* sav")
_CONDITIONS = "blinded|charmed|deafened|frightened|grappled|paralyzed|petrified|poisoned|prone|restrained|stunned"
_INFLICTS = re.compile(
    rf"\b(?:or (?:be|become|fall|is)|and (?:be|is)|(?<!already )has the|becomes?|knocked)(?: also)? ({_CONDITIONS})\b"
)
# Not a spider's poison, which paralyzes only at 0 hit points.
_PARALYZES = re.compile(
    r"\bor (?:be|become) paraly[sz]ed\b|failure: (?:[^.]*, and )?the target has the paralyzed\b"
    r"|\bon a (?:failure|failed save),? (?:it|the \w+) (?:is|becomes) paraly[sz]ed\b"
    r"|\bor (?:be|become) poisoned for 1 minute\. [^.]*\bis paraly[sz]ed\b"
)


def read_save_attack(item: ActorData, use: Use, wielder: Wielder, grant: Grant | None) -> Weapon:
    test, spell = use.source.part("save"), item.text("type") == "spell"
    save, *others = abilities_of(test)
    casting = (grant and grant[1].text("spell.ability")) or (spell and item.text("system.ability"))
    casting = casting or wielder.spellcasting
    ability = casting if spell and test.text("dc.calculation") == "initial" else ability_behind(test, casting)
    given = grant and grant[1].switch("spell.challenge.override") and grant[1].whole("spell.challenge.save")
    dc, said = test.live.whole("dc.value") or given or dc_of(test, wielder, ability), _SAVE.search(_words(item))
    if not dc and not said:
        raise Refusal(ErrorCode.BAD_STATS, "It has no DC that Fistful can read. Give it a number on the sheet.")
    modifier = wielder.modifiers.get((use.legacy and use.ability) or ability or save, 0)
    damage, stats, caveats = damage_of(item, use, wielder, modifier)
    if others:
        caveats.append(f"A target may save with {' or '.join(map(str.title, others))} instead, which is not rolled.")
    stats |= {"save": save, "dc": dc, "ranged": True}
    weapon = Weapon(damage or Formula(), stats, caveats=caveats, by_save=True, spell=spell)
    if not dc and said:
        weapon.guess(dc=int(said["dc"]))
    _read_on_save(weapon, item, use)
    _read_area(weapon, item, use)
    if sum(it.text("type") == "save" for it in item.entries("system.activities").values()) > 1:
        weapon.caveats = (*caveats, "It calls for other saves too, which are on the sheet.")
        weapon.not_counted = (f"other effects of {item.name('an attack')}",) * (not weapon.harmless and not spell)
        return weapon
    _read_paralysis(weapon, item)
    conditions = dict.fromkeys([*_statuses(item), *_INFLICTS.findall(_words(item))])
    if known := [it for it in conditions if re.fullmatch(_CONDITIONS, it)]:
        stats["rider"] = f"It may also be {' or '.join(known)}, as the sheet says."
    return weapon


def read_riders_save(weapon: Weapon, item: ActorData, use: Use, wielder: Wielder) -> None:
    test = save_after_a_hit(item, use, wielder)
    if test and (saves := abilities_of(test)) and (dc := dc_of(test, wielder)):
        weapon.stats |= {"save": saves[0], "dc": dc}
    elif said := _SAVE.search((weapon.stats["rider"] or "").lower()):
        weapon.guess(save=said["ability"], dc=int(said["dc"]))
    if "save" in weapon.stats:
        _read_paralysis(weapon, item)


def _read_on_save(weapon: Weapon, item: ActorData, use: Use) -> None:
    """Data from before 4.0 does not say, and all of it was given "half" when it was brought up to date."""
    words, said = _words(item), use.source.text("damage.onSave")
    all_or_nothing = re.search(r"\bor takes? |failure: ", words) and not re.search(r"half (?!its)|onsave", words)
    if weapon.harmless or said == "none" or (said == "half" and not all_or_nothing):
        weapon.stats["on_save"] = "none" if weapon.harmless else said
    else:
        cantrip = weapon.spell and item.whole("system.level") == 0
        weapon.guess(on_save="none" if all_or_nothing or cantrip else "half")


def _read_area(weapon: Weapon, item: ActorData, use: Use) -> None:
    of_item = item.text("type") == "spell" and not use.source.switch("target.override")
    target = (item.part("system") if of_item else use.source).part("target")
    template, size = (target, "value") if use.legacy else (target.part("template"), "size")
    if template.text("type") in _SHAPES and (length := template.number(size)):
        feet = length * _FEET_IN_A_METER if template.text("units") == "m" else length
        weapon.guess(area=caught_in(template.text("type"), feet))
    elif count := target.whole("affects.count", "value"):
        weapon.stats["area"] = count
    elif around := re.search(r"each creature[^.]* within ([0-9]{1,3}) f", _words(item)):
        weapon.guess(area=caught_in("radius", int(around[1])))


def _read_paralysis(weapon: Weapon, item: ActorData) -> None:
    words = _words(item)
    if _PARALYZES.search(words) or ("paralyzed" in _statuses(item) and not words):
        weapon.give_trait("paralyzes", guessed="paralyzed" not in _statuses(item))


def _statuses(item: ActorData) -> list[str]:
    return [status for effect in item.members("effects") for status in sorted(effect.words("statuses"))]


def _words(item: ActorData) -> str:
    """A spell's description is long, and is not sent for this."""
    return "" if item.text("type") == "spell" else without_markup(item.description(DESCRIPTION)).lower()
