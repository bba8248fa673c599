"""The kinds of damage that a dnd5e actor resists, ignores or fears."""

from fistful.rules.stats import MAX_BONUS, MAX_KINDS, DamageKind, Property
from fistful.sheets.reading import Caveat
from fistful.sheets.systems.actor_data import ActorData
from fistful.sheets.systems.actor_draft import ActorDraft
from fistful.sheets.systems.traits import trait_key
from fistful.words import clamp

_LISTS = {"dr": "resistances", "di": "immunities", "dv": "vulnerabilities"}
RESISTANCE_PATHS = (
    *(f"system.traits.{key}.{part}" for key in _LISTS for part in ("value", "bypasses", "custom")),
    "system.traits.dm.amount",
    "system.attributes.hp.dt",
)

_PROPERTIES: dict[str, Property] = {"mgc": "magical", "sil": "silvered", "ada": "adamantine"}
_PHYSICAL = ("bludgeoning", "piercing", "slashing")
_OTHERS = ("acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic", "radiant", "thunder")


def read_properties(keys: set[str]) -> tuple[Property, ...]:
    return tuple(name for key, name in _PROPERTIES.items() if key in keys)


def read_resistances(draft: ActorDraft, actor: ActorData) -> None:
    for key, stat in _LISTS.items():
        listed = actor.part(f"system.traits.{key}")
        types = {word for value in listed.words("value") if (word := trait_key(value))}
        bypasses = read_properties(listed.words("bypasses"))
        # Before 2.1, one entry stood for all weapons that are not magical.
        if "physical" in types:
            types, bypasses = types - {"physical"} | set(_PHYSICAL), bypasses or ("magical",)
        # A bypass lets only physical damage past All Damage.
        if "all" in types and bypasses:
            types |= set(_OTHERS)
        kinds = [DamageKind(word, bypasses if word in (*_PHYSICAL, "all") else ()) for word in sorted(types)]
        draft.stats[stat] = tuple(kinds[:MAX_KINDS])
        if lost := kinds[MAX_KINDS:]:
            draft.leave_out(Caveat(f"It has too many {stat}, so {len(lost)} are up to the GM.", when="struck"))
        if custom := listed.text("custom"):
            draft.leave_out(Caveat(f"Of its {stat}, this is in words, and up to the GM: {custom}", when="struck"))
    draft.stats["damage_threshold"] = int(clamp(actor.whole("system.attributes.hp.dt") or 0, 0, MAX_BONUS))
    amounts = actor.part("system.traits.dm.amount")
    if changed := [f"{key} {by}" for key in amounts.entries() if (by := amounts.text(key)) not in ("", "0")]:
        draft.leave_out(Caveat(f"Its damage modification is up to the GM: {', '.join(changed)}.", when="struck"))
