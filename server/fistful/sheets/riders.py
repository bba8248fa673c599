"""A rider in a word or two, for a list of what a simulated fight leaves out."""

import re
from collections.abc import Mapping
from typing import Any

# The first that fits is named.
_KINDS = {
    "petrification": r"petrif|to stone",
    "energy drain": r"drain|hit point maximum|strength score",
    "swallowing": r"swallow",
    "disease": r"disease",
    "curse": r"curse",
    "poison": r"(?<!death or )poison|poison\.$|venom",
    "grapple": r"grapple|constrict|attach",
    "knockdown": r"\bprone",
    "stun": r"\bstun",
    "fear": r"frighten",
    "charm": r"charm",
    "paralysis": r"paraly[sz](?:ed|es?|ing)\b|^paralysis",
    "restraint": r"restrain",
    "extra damage": r"[0-9)] (\w+ )?damage",
}
# These decide fights, whatever comes with them.
_ALWAYS_NAMED = ("poison", "paralysis")
# An add-on counts each of these, and a simulation knows whether it is on.
_IN_TRAITS = ("paralyzes", "deadly_poison")
# A sheet may only describe its weapon, as in "Lion" or "Range 60'".
_DOES_SOMETHING = re.compile(r"\b(sav(e|ing)|target|creature|victim|it may)\b")


def rider_in_brief(attack: Mapping[str, Any]) -> list[str]:
    rider = (attack.get("rider") or "").lower()
    if not rider or any(attack.get("traits", {}).get(it) for it in _IN_TRAITS):
        return []
    kinds = [name for name, pattern in _KINDS.items() if re.search(pattern, rider)]
    if kinds or attack.get("damage") in (None, "0"):
        return [it for it in kinds if it == kinds[0] or it in _ALWAYS_NAMED] or [attack["name"]]
    return [f"{attack['name']}'s effect"] * bool(_DOES_SOMETHING.search(rider))
