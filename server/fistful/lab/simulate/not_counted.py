"""What the creatures do, or the rule offers, that a simulated fight leaves out."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from msgspec import Struct

from fistful.errors import Refusal
from fistful.lab.left_out import unticked_toggles
from fistful.lab.simulate.lineup import Fighter, Lineup, is_limited, limited_strikes, turn_of, turn_strikes
from fistful.rules import Rule, StatBlock
from fistful.rules.bearing import giving_toggle, left_unplayed
from fistful.rules.registry import is_registered
from fistful.rules.uncounted import save_waits_on, uncounted_stats

# The variants have these boxes for rulings. They are nobody's house rule, and a warning on every fight would go unread.
# The small print on tactics speaks of them instead.
_ON_EVERY_D20 = ("advantage", "disadvantage")


class NotCounted(Struct, frozen=True):
    """`what` is a few words. A bundled `add_on` would count it, or ticking a `toggle`, which is nobody's."""

    creature: str
    what: str
    add_on: str | None = None
    toggle: str | None = None


def not_counted(rule: Rule, lineup: Lineup, toggles: Collection[str] = ()) -> list[NotCounted]:
    """`toggles` are ticked for everyone. What an add-on would count comes first."""
    creatures = list(dict.fromkeys(it.stats for it in lineup.fighters))
    found = [
        NotCounted(creature, it.name.lower(), it.add_on or None)
        for it in left_unplayed(rule, creatures)
        for creature in it.creatures
    ]
    for side, enemies in ((lineup.party, lineup.foes), (lineup.foes, lineup.party)):
        found += [it for fighter in dict.fromkeys(side) for it in _of_fighter(rule, fighter, enemies[0].stats)]
    ticked = {*toggles, *(key for it in creatures for key in it.toggles), *_ON_EVERY_D20 * is_registered(rule.variant)}
    found += [
        NotCounted("", label, toggle=key)
        for key, label in unticked_toggles(rule, rule.definition.toggles, ticked).items()
    ]
    # A sheet's words and its traits may name the same thing.
    first: dict[tuple[str, str], NotCounted] = {}
    for it in found:
        first.setdefault((it.creature, it.what.casefold()), it)
    return list(first.values())


def _of_fighter(rule: Rule, fighter: Fighter, enemy: StatBlock) -> Iterator[NotCounted]:
    stats, routine = fighter.stats, turn_of(fighter.stats)
    for key in stats.toggles:
        if key not in rule.definition.toggles:
            yield NotCounted(stats.name, key.replace("_", " "), giving_toggle(rule, key))
    things = list(fighter.not_counted)
    # Any other attack is only another way to do what its routine does.
    saves, unused = {None, *(it.save for it in routine)}, [it for it in stats.attacks if it not in routine]
    things += [it.name for it in unused if not is_limited(it) and (it.on_save or it.save not in saves)]
    for strike in (*limited_strikes(stats, enemy), *turn_strikes(stats, enemy)):
        with suppress(Refusal):
            ready, attack = rule.ready(strike), strike.attack
            things += [] if attack.on_save else [it.removeprefix("a ") for it in uncounted_stats(ready)]
            unrolled = attack.save and not (attack.on_save or "saved" in ready.book.names)
            things += [f"{attack.name}'s saving throw"] * bool(unrolled and not (attack.traits or attack.rider))
            if trait := save_waits_on(ready):
                things.append(f"{attack.name}'s saving throw (rolled only with the trait {trait})")
    yield from (NotCounted(stats.name, it) for it in things)
