"""What else a hit does, in the words of the item's description."""

import re
from contextlib import suppress

from fistful.errors import Refusal
from fistful.sheets.systems.actor_data import ActorData
from fistful.sheets.systems.dnd5e.formulas import Wielder
from fistful.sheets.systems.dnd5e.saves import dc_of, plain_number
from fistful.sheets.systems.dnd5e.uses import Use, abilities_of, damage_parts
from fistful.sheets.systems.prose import as_line, without_markup

DESCRIPTION = "system.description.value"
# Where a description starts to say what a hit does. The module reads this pattern too.
ON_A_HIT = r"\[\[/damage[^\]]*extended[^\]]*\]\]|\bHit(?:</\w+>)?:|\bOn a hit\b"
# A GM's own monster may say it with no such start. The module reads this pattern too.
HAS_AN_EFFECT = r"saving throw|\bsave\b|paraly[sz]|poisoned"
_LOOKUPS = ("target.affects.type", "target.affects.special", "activation.condition", "range.value")
RIDER_PATHS = (*(f"system.activities.*.{key}" for key in ("save", "check", *_LOOKUPS)), "system.save")

_ABILITIES = {
    it[:3].lower(): it for it in ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
}
_ENRICHER = re.compile(r"\[\[(?P<kind>/\w+|lookup)(?P<options>[^\[\]]*)\]\](?:\{(?P<label>[^{}]*)\})?")
_AMOUNT = r"(?:[0-9]{1,4} ?)?(?:\(?[0-9]{0,3}d[-+0-9d ]{1,30}\)? ?)?(?:\w{1,20} ){0,3}?damage"
# The attack's own damage, which is no rider.
_DAMAGE = re.compile(
    rf"[ ,]*(?:(?:the target|the creature|it) takes )?(?=[0-9(]){_AMOUNT}(?:,? (?:plus|and) (?=[0-9(]){_AMOUNT})*"
    rf"(?:,? or {_AMOUNT} if used with two hands(?: to make a melee attack)?)?",
    re.IGNORECASE,
)
# The rest of a spell's description is about casting it.
_GROWTH = re.compile(
    r"(?:(?:At )?Higher Levels|Using a Higher|Cantrip Upgrade|Th\w+ spell.s damage increases|Foundry Note)"
)


def read_rider(item: ActorData, use: Use, wielder: Wielder) -> str | None:
    system, description = item.part("system"), item.description(DESCRIPTION)
    # Older monsters have their rules in a section of their own, and then a retelling for the players.
    rules = next((it for it in description.split("</section>") if re.search(ON_A_HIT, it, re.IGNORECASE)), "")
    text = without_markup(rules)
    if hit := re.search(ON_A_HIT, text, re.IGNORECASE):
        rest = _ENRICHER.sub(lambda it: _spelled_out(it, system, wielder), text[hit.end() :])
        damage = _DAMAGE.match(rest)
        rest = _GROWTH.split(rest[damage.end() if damage else 0 :])[0]
        if line := as_line(re.sub(r"^[ .,]*(?:damage[.,] ?)?(?:and )?", "", rest)):
            return line
    elif wielder.actor.text("type") != "character" and item.text("type") != "spell":
        text = _ENRICHER.sub(lambda it: _spelled_out(it, system, wielder), without_markup(description))
        if effect := re.search(HAS_AN_EFFECT, text, re.IGNORECASE):
            return as_line(text[text.rfind(". ", 0, effect.start()) + 1 :])
    save = save_after_a_hit(item, use, wielder)
    words = save and _test(save, wielder)
    return f"{words} saving throw." if words else None


def save_after_a_hit(item: ActorData, use: Use, wielder: Wielder) -> ActorData | None:
    # On a character's weapon a save is another thing to do with it, such as a shove.
    if wielder.actor.text("type") == "character" and not use.legacy:
        return None
    system = item.part("system")
    return (_activity(system, "save") or system).part("save")


def _spelled_out(enricher: re.Match[str], system: ActorData, wielder: Wielder) -> str:
    """What Foundry would show in the place of `[[/save]]` and its kin."""
    kind, words = enricher["kind"].removeprefix("/"), enricher["options"].split()
    options = dict(word.split("=", 1) for word in words if "=" in word)
    bare = [word for word in words if "=" not in word and word not in ("average", "extended", "lowercase")]
    activity = system.entries("activities").get(options.get("activity", "")) or _activity(system, kind) or system
    if kind == "lookup":
        path = bare[0].removeprefix("@") if bare else ""
        if path.startswith("skills."):
            return str(plain_number(f"@{path}", 0, wielder) or "…")
        if path.startswith(("save.dc.", "check.dc.")):
            return str(dc_of(activity.part(path.partition(".")[0]), wielder) or "…")
        # Never the actor's own name, which a disguise may hide.
        known = "creature" if path == "name" else activity.text(path) if path in _LOOKUPS else ""
        return enricher["label"] or known or "…"
    if enricher["label"]:
        return enricher["label"]
    if kind in ("save", "check", "skill"):
        given = [options.get("ability", ""), options.get("skill", ""), options.get("dc", ""), *bare]
        numbers = [f"DC {word}" for word in given if word.isdigit()]
        names = [_ABILITIES[word[:3].lower()] for word in given if word[:3].lower() in _ABILITIES]
        return " ".join(numbers + names[:1]) or _test(activity.part(kind), wielder)
    if kind == "damage":
        given = [options.get("formula", ""), *bare, options.get("type", "")]
        return " ".join(filter(None, given)) or _damage(activity, wielder)
    return "" if kind in ("item", "attack") and not bare else " ".join(word for word in bare if word[0] != ".")


def _activity(system: ActorData, kind: str) -> ActorData | None:
    return next((it for it in system.entries("activities").values() if it.text("type") == kind), None)


def _test(test: ActorData, wielder: Wielder) -> str:
    """Such as "DC 11 Constitution"."""
    names, dc = " or ".join(_ABILITIES[it] for it in abilities_of(test)), dc_of(test, wielder)
    return f"DC {dc} {names}" if dc and names else names


def _damage(activity: ActorData, wielder: Wielder) -> str:
    with suppress(Refusal):
        return " plus ".join(f"{wielder.total([it.formula], 0) or ''} {it.type}" for it in damage_parts(activity))
    return ""
