"""How often a dnd5e attack can be made in one fight: its uses, its recharge, or its caster's slots."""

from collections.abc import Sequence

from fistful.dice import Formula
from fistful.sheets.systems.actor_data import ActorData
from fistful.sheets.systems.actor_draft import Weapon
from fistful.sheets.systems.dnd5e.formulas import Wielder
from fistful.sheets.systems.dnd5e.saves import plain_number
from fistful.sheets.systems.dnd5e.uses import Use
from fistful.sheets.systems.pool_estimates import mean_damage
from fistful.words import clamp

_GRANTED_BY = "flags.dnd5e.cachedFor"
_USES = ("uses.max", "uses.recovery")
SUPPLY_STORED = (
    _GRANTED_BY,
    *(f"system.{key}" for key in (*_USES, "recharge.value", "activation.type", "prepared", "preparation.prepared")),
    *(f"system.activities.*.{key}" for key in (*_USES, "activation.type", "activation.override")),
    *(f"system.activities.*.spell.{key}" for key in ("level", "ability", "challenge")),
    "system.activities.*.consumption.targets.*.type",
)
SUPPLY_LIVE = ("system.uses.max", "system.activities.*.uses.max")
SLOTS_STORED = ("system.spells.*.value", "system.spells.*.override")
SLOTS_LIVE = ("system.spells.*.max",)

Grant = tuple[ActorData, ActorData]


def grants(actor: ActorData) -> dict[str, Grant]:
    """Each activity that casts a spell, with its item, under the name by which that spell refers to it."""
    return {
        f".Item.{item.text('_id')}.Activity.{key}": (item, activity)
        for kind in ("feat", "weapon", "equipment", "consumable")
        for item in actor.items(kind)
        for key, activity in item.entries("system.activities").items()
        if activity.text("type") == "cast"
    }


def grant_of(item: ActorData, known: dict[str, Grant]) -> Grant | None:
    return known.get(item.text(_GRANTED_BY))


def read_supply(item: ActorData, use: Use, wielder: Wielder, grant: Grant | None) -> dict[str, int]:
    """Its `uses` or its `recharge`, if it has either.

    The lab spends a whole turn on whatever has them. So it gets no uses of a save attack that is not an action of its
    own, or that would use up treasure.
    """
    of_item = item.text("type") == "spell" and not use.source.switch("activation.override")
    takes = (item.part("system") if of_item else use.source).text("activation.type")
    # What follows a summons or an earlier roar cannot open a fight.
    first = next((key for key, it in item.entries("system.activities").items() if it.text("type") != "damage"), "")
    if use.activity != first or takes != "action" or (grant and grant[0].text("type") != "feat"):
        return {"uses": 0} if use.by_save else {}
    holder, activity = grant or (item, use.source)
    spends = {it.text("type") for it in activity.members("consumption.targets")}
    if not (use.legacy or spends & {"itemUses", "activityUses"}):
        return {}
    owner = activity if "activityUses" in spends else holder.part("system")
    recharges = (it.whole("formula") or 6 for it in owner.members("uses.recovery") if it.text("period") == "recharge")
    if recharge := next(recharges, None) or owner.whole("recharge.value"):
        return {"recharge": int(clamp(recharge, 1, 6))}
    uses = owner.whole("uses.max") or plain_number(owner.text("uses.max"), 0, wielder)
    return {"uses": uses} if uses else {}


def slot_of(spell: ActorData, actor: ActorData) -> str | None:
    """The kind of slot that it spends, which is "" if it is not prepared."""
    system = spell.part("system")
    method, level = system.text("method") or system.text("preparation.mode"), system.whole("level")
    if spell.text("type") != "spell" or not level or method in ("innate", "atwill"):
        return None
    unprepared = system.whole("prepared") == 0 or system.switch("preparation.prepared") is False
    if unprepared and method in ("spell", "prepared") and actor.text("type") == "character":
        return ""
    return "pact" if method == "pact" else f"spell{level}"


def share_slots(spells: Sequence[tuple[str, Weapon]], weapons: Sequence[Weapon], actor: ActorData) -> None:
    """All the slots of a kind go to the spell that does most with them, if that beats the best weapon."""
    usual = max((_worth(it) for it in weapons if not it.spell), default=0)
    taken = {""}
    for slot, spell in sorted(spells, key=lambda it: -_worth(it[1])):
        slots = actor.part(f"system.spells.{slot}").whole("max", "override", "value") or 0
        spell.stats["uses"] = slots if slot not in taken and _worth(spell) > usual else 0
        spell.estimated = (*spell.estimated, "uses")
        taken.add(slot)


def _worth(weapon: Weapon) -> float:
    """Its damage in a turn, if nothing misses."""
    mean = mean_damage(weapon.damage or Formula())
    return float(mean * weapon.stats.get("count", 1) * weapon.stats.get("area", 1))


def strongest_first(weapons: Sequence[Weapon]) -> list[Weapon]:
    """The lab uses the first that is ready. What recharges goes before the rest, so that it can come back."""
    return sorted(weapons, key=lambda it: ("recharge" not in it.stats, not it.stats.get("uses"), -_worth(it)))
