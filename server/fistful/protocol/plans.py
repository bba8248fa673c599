"""From a click to the strikes that it stands for. Nothing is rolled, so a client may plan as often as it likes."""

from collections.abc import Sequence

from msgspec.structs import replace

from fistful.protocol.answers import AttackPlan
from fistful.protocol.queries import PlanAttack
from fistful.protocol.reading import read_extra
from fistful.sheets.sheet_rolls import SheetRolls
from fistful.table.access import Viewer
from fistful.table.combat.dealing import aimed_at, deal, split
from fistful.table.commands import StrikeOrder, TokenRef
from fistful.table.state import World
from fistful.table.views.arms import NO_CHOICE, Arms, arms_view


def plan_attack(query: PlanAttack, world: World, viewer: Viewer, no_scribe: bool) -> AttackPlan:
    asked = tuple(map(read_extra, query.extras))
    extras = (*asked, *map(read_extra, query.click.extras() if query.click else ()))
    pairs = deal(query.attackers, query.targets)
    arms = {
        key: arms_view(world, viewer, key, query.weapons.get(key, NO_CHOICE), query.last.get(key, NO_CHOICE))
        for key in dict.fromkeys(ref.combatant for ref in query.attackers)
    }
    swings = max(len(weapon.swings) for weapon in arms[pairs[0].attacker].weapons)
    blasts = {key for key, it in arms.items() if it.chosen is not None and it.weapons[it.chosen].by_save}
    lone = len(query.attackers) == 1 < len(pairs) and not (blasts and query.click)
    in_turn = [swing % len(pairs) for swing in range(swings)] if lone else []
    armed = [_armed(replace(pair, extras=extras), arms[pair.attacker]) for pair in pairs]
    first = armed[0]
    if not all(strike.attack for strike in armed):
        strikes = []
    elif blasts:
        boosts = tuple(query.click.higher_level()) if query.click else ()
        # A save attack catches every target, however many others attack beside it.
        caught = [
            replace(_armed(pair, arms[ref.combatant]), boosts=boosts, extras=asked)
            for ref in dict.fromkeys(query.attackers)
            if ref.combatant in blasts
            for pair in deal([ref], [it for it in _one_each(query.targets) if it not in query.attackers])
        ]
        strikes = [*caught, *(it for it in armed if it.attacker not in blasts)]
    elif click := query.click:
        two_handed = click.two_handed if click.mode else first.two_handed
        one = replace(aimed_at(armed, query.aims[0] if query.aims else 0), boosts=tuple(click.boosts()))
        strikes = [replace(one, routine=False, swings=1, off_hand=False, two_handed=two_handed, ranged=click.ranged)]
        if query.rolls:
            strikes = [_as_rolled(strikes[0], query.rolls, world)]
    elif query.aims is not None and in_turn:
        stats = world.combatant(first.attacker).figure.stats
        attacks = stats.routine(first.attack) if first.routine else [stats.attack(first.attack)]
        strikes = split(armed, attacks, [*query.aims, *in_turn[len(query.aims) :]])
    else:
        strikes = armed
    return AttackPlan(pairs, arms, in_turn, strikes, no_scribe)


def _as_rolled(strike: StrikeOrder, rolls: SheetRolls, world: World) -> StrikeOrder:
    figure = world.combatant(strike.attacker).figure
    played = figure.stats.attack(strike.attack)
    read = next((it for it in figure.reading.stats.attacks if it.name == played.name), played)
    boosts = rolls.boosts(read, played, world.rule.definition.traits)
    return replace(strike, two_handed=False, ranged=rolls.ranged, boosts=tuple(boosts))


def _one_each(targets: Sequence[TokenRef]) -> list[TokenRef]:
    """Two tokens of one linked actor are one creature."""
    return list({ref.combatant: ref for ref in targets}.values())


def _armed(pair: StrikeOrder, arms: Arms) -> StrikeOrder:
    if arms.chosen is None:
        return pair
    weapon = arms.weapons[arms.chosen]
    return replace(pair, attack=weapon.attack, routine=weapon.routine, two_handed=arms.two_handed)
