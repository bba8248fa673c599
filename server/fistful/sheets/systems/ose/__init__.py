"""What the map of Old-School Essentials cannot say: weapons, abilities and spells, which are partly prose."""

import re

from fistful.rules.stats import DamageKind
from fistful.sheets.systems.actor_data import ActorData
from fistful.sheets.systems.actor_draft import ActorDraft
from fistful.sheets.systems.ose.abilities import IMMUNITY, IN_A_FIGHT
from fistful.sheets.systems.ose.saves import BLAST_NAME, DESCRIPTION, HALF_DAMAGE
from fistful.sheets.systems.ose.weapons import read_weapons
from fistful.sheets.systems.profiles import Profile

_TWEAKS = ("system.thac0.mod.melee", "system.thac0.mod.missile")
_ITEM_KEYS = "equipped damage bonus melee missile slow counter.max pattern save roll memorized"
PROFILE = Profile(
    stored=("system.config.ignoreBonusDamage", *_TWEAKS),
    live=_TWEAKS,
    item_types=("weapon", "ability", "spell"),
    item_stored=tuple(f"system.{key}" for key in _ITEM_KEYS.split()),
    item_filters={
        "ability": {"name": IMMUNITY, DESCRIPTION: IN_A_FIGHT, "system.save": "."},
        "spell": {"name": BLAST_NAME, DESCRIPTION: HALF_DAMAGE},
    },
    item_outlines={"spell": ("type",)},
    descriptions=dict.fromkeys(("weapon", "ability", "spell"), ""),
    description_path=DESCRIPTION,
    settings=("ignoreAttackBonusOnDamageRoll",),
)


def read(draft: ActorDraft, actor: ActorData) -> None:
    read_weapons(draft, actor)
    draft.skill = draft.skill or 0
    draft.stats["immunities"] = tuple(dict.fromkeys(filter(None, map(_immunity, actor.items("ability")))))
    if any(it.type == "poison" for it in draft.stats["immunities"]):
        draft.traits["immune_to_poison"] = 1


def _immunity(ability: ActorData) -> DamageKind | None:
    """The system has no field for these, but its compendium names them in one way."""
    named = re.match(IMMUNITY, ability.name("").lower())
    if not named or named[1] != "mundane":
        return DamageKind(named[1]) if named else None
    silver = "silver" in ability.description(DESCRIPTION).lower()
    return DamageKind("all", ("magical", "silvered") if silver else ("magical",))
