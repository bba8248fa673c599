"""Deciding an attack: every strike is checked before any is rolled."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from fistful.dice import Dice
from fistful.errors import ErrorCode, Refusal
from fistful.rules import Attack, Rule, StatBlock, Strike, advice
from fistful.rules.boosts import boosted
from fistful.rules.chances import total_of
from fistful.rules.engine.ready import Ready
from fistful.rules.resisting import resisting
from fistful.rules.rolling import StrikeResult, roll_strike
from fistful.rules.standing import Standing
from fistful.rules.state import FRESH, State
from fistful.rules.stats import HP_LEFT
from fistful.rules.tray import Roll
from fistful.rules.variant import routine_strikes
from fistful.table.combat.caveats import Doubts, for_the_gm, of_attack
from fistful.table.commands import MakeAttack, StrikeOrder
from fistful.table.context import Context
from fistful.table.counters.clock import before_an_attack
from fistful.table.counters.muster import Muster
from fistful.table.counters.tallies import consequence_of
from fistful.table.events import Asked, Participant, Patch, Rolled, Row, Wording

MAX_SWINGS_IN_ACTION = 200


class Aimed(Struct, frozen=True):
    """A strike that lacks no stat. Its swings serve for both the roll and the odds."""

    asked: Asked
    ready: Ready
    # Of the attacker's sheet, and the target's.
    doubts: tuple[Doubts, Doubts] = (Doubts(), Doubts())

    @classmethod
    def under(cls, rule: Rule, attacker: Participant, target: Participant, strike: Strike, **wielded: Any) -> "Aimed":
        """`wielded` says how the strike's attack differs from the one in the stats, as `Asked` does."""
        asked = Asked(
            target,
            attacker,
            strike.attack.name,
            rule.effect_of(strike.attack),
            strike.modifiers,
            strike.off_hand,
            strike.toggles,
            strike.round,
            extras=strike.extras,
            by_save=strike.attack.on_save is not None,
            **wielded,
        )
        return cls(asked, rule.ready(replace(strike, choices=strike.choices or ())))


def decide_attack(context: Context, command: MakeAttack) -> Patch:
    world, rule = context.world, context.world.rule
    world.must_not_be_paused()
    if unplayable := world.unplayable:
        raise unplayable
    muster = Muster(context)
    before_an_attack(context, muster)
    aimed: list[Aimed] = []
    swings = 0
    for index, order in enumerate(command.strikes):
        try:
            for one in _aim(context, muster, order):
                swings += len(one.ready.swings)
                aimed.append(one)
        except Refusal as refusal:
            place = f"Strike {index + 1} of {len(command.strikes)}: " if len(command.strikes) > 1 else ""
            raise Refusal(refusal.code, place + refusal.message, strike=index) from None
        if swings > MAX_SWINGS_IN_ACTION:
            raise Refusal(
                ErrorCode.OVER_LIMIT, f"One action makes at most {MAX_SWINGS_IN_ACTION} swings. Split the group."
            )
    for one in aimed:
        if now := _as_things_stand(rule, muster, one):
            row = roll_row(rule, now, context.dice, _blast(muster.rows, one.asked))
            muster.add(context.holding(row, command.visibility))
    return muster.patch(context.action("attack", rule.title, visibility=command.visibility))


def roll_row(rule: Rule, aimed: Aimed, dice: Dice, kept: Sequence[Roll] = ()) -> Row:
    strike, definition = aimed.ready.strike, rule.definition
    result = roll_strike(aimed.ready, dice, kept)
    resistance, unresisted, rule_resists = resisting(aimed.ready, result)
    try:
        chance = total_of([aimed.ready], None).hit
    except Refusal:
        # Odds that would take too long are left off the card. The strike stands.
        chance = None
    wording = Wording(
        swings=result.swings,
        toggle_labels=tuple([definition.toggles[key] for key in result.toggles if key in definition.toggles]),
        chance=None if chance is None else float(chance),
        advice=None if chance is None else advice(strike, chance, rule, by_name=True),
        resistance=resistance,
        rider=_rider(strike.attack, result),
        caveats=of_attack(aimed.ready, result, aimed.doubts[0], aimed.asked.boosts),
        gm_caveats=for_the_gm(aimed.ready, result, *aimed.doubts),
    )
    rolled = Rolled(result.rolls, result.hits, result.damage, result.points, None, unresisted, rule_resists, wording)
    row = Row(aimed.asked, replace(rolled, states=strike.states) if reads_state(rule, strike.attack) else rolled)
    return with_swings(rule, row, aimed.ready, result) if rule.has_state else row


def with_swings(rule: Rule, row: Row, ready: Ready, result: StrikeResult) -> Row:
    """With what each swing of `result` did."""
    strike = ready.strike
    stats = {"self": strike.attacker, "target": strike.target}
    choices = {(it.swing, it.step): it.event for it in row.asked.choices}
    consequences = tuple(
        consequence_of(rule, it, stats[it.who], strike.round, choices.get((swing.number, it.chosen), 0))
        for swing in result.made
        for it in swing.changes
    )
    down = Standing(rule, strike.target, result.after[1], strike.round).down if rule.judges_standing else None
    steps = result.steps if any(result.steps) else ()
    wording = replace(row.rolled.wording, swings=result.swings, steps=steps, rider=_rider(strike.attack, result))
    made = tuple([replace(it, changes=()) for it in result.made])
    rolled = replace(row.rolled, rolls=result.rolls, made=made, wording=wording)
    return Row(row.asked, rolled, replace(row.aftermath, consequences=consequences, down=down))


def _rider(attack: Attack, result: StrikeResult) -> str | None:
    """It may call for the very save that the rule has rolled, and say more besides."""
    if not (attack.rider and result.hits):
        return None
    return f"Save already rolled: {attack.rider}" if attack.save and result.save_rolled else attack.rider


def reads_state(rule: Rule, attack: Attack) -> bool:
    return rule.has_state or attack.damage == HP_LEFT


def must_be_able(context: Context, standing: Standing, name: str) -> None:
    if not context.sender.gm and (standing.down or standing.idle):
        why = "is down" if standing.down else "cannot attack now"
        raise Refusal(ErrorCode.DOWN, f"{name} {why}. Only the GM can strike with them.")


def strike_of(
    asked: Asked, attacker: StatBlock, target: StatBlock, states: tuple[State, State] = (FRESH, FRESH)
) -> Strike:
    """A row's strike again. Give it each figure's `played_stats`."""
    attack = boosted(
        _as_wielded(attacker.attack(asked.attack), asked.count, asked.two_handed, asked.ranged), asked.boosts
    )
    choices = tuple([(it.swing, it.step) for it in asked.choices])
    how = asked.modifiers, asked.off_hand, asked.toggles, asked.round, asked.extras
    return Strike(attacker, attack, target, *how, states, choices)


def has_dealt_extras(asked: Asked, rows: Iterable[Row]) -> bool:
    """An attacker's extra damage goes to the first row that does any. A save attack's is part of its one roll."""
    own = (it for it in rows if it.asked.attacker == asked.attacker and it.aftermath.status != "undone")
    return bool(asked.extras) and not asked.by_save and any(it.asked.extras and it.rolled.damage for it in own)


def attacker_as_found(asked: Asked, first: State, now: State) -> State:
    """A save attack strikes all at once, so a breath's size does not follow what its rows do to the dragon."""
    return replace(now, hp=first.hp) if asked.by_save else now


def _as_things_stand(rule: Rule, muster: Muster, aimed: Aimed) -> Aimed | None:
    """After the card's rows so far. None if they have put its attacker out of the fight."""
    asked, strike = aimed.asked, aimed.ready.strike
    if has_dealt_extras(asked, muster.rows):
        asked, strike = replace(asked, extras=()), replace(strike, extras=())
    if muster.rows and rule.has_state:
        own = attacker_as_found(asked, strike.states[0], muster.state(asked.participant("self").combatant))
        strike = replace(strike, states=(own, muster.state(asked.target.combatant)))
    if strike == aimed.ready.strike:
        return aimed
    ready = rule.ready(strike)
    stopped = rule.has_state and not asked.by_save and ready.is_out(ready.start) and not ready.is_out(aimed.ready.start)
    return None if stopped else Aimed(asked, ready, aimed.doubts)


def _blast(rows: Iterable[Row], asked: Asked) -> list[Roll]:
    """A save attack's damage is rolled once, for all its targets."""
    same = (it for it in rows if (it.asked.attacker, it.asked.attack) == (asked.attacker, asked.attack))
    first = next(same, None) if asked.by_save else None
    return [it for it in first.rolled.rolls if it.purpose == "damage"] if first else []


def _as_wielded(attack: Attack, count: int | None, two_handed: bool, ranged: bool) -> Attack:
    if ranged:
        attack = replace(attack, ranged=True)
    if two_handed:
        attack = replace(attack, damage=attack.two_handed_damage)
    return replace(attack, count=count) if count else attack


def _chosen_attack(stats: StatBlock, order: StrikeOrder) -> str | None:
    if order.item and (attack := stats.attack_on(order.item, order.activity)):
        return attack.name
    if order.item and order.attack is None:
        raise Refusal(
            ErrorCode.UNKNOWN_ATTACK, f"That is not among {stats.name}'s attacks. Its Fistful stats say what was read."
        )
    return order.attack


def _aim(context: Context, muster: Muster, order: StrikeOrder) -> list[Aimed]:
    context.sender.must_own(context.world, order.attacker)
    attacker, attacker_stats = context.participant(order.attacker, order.attacker_token)
    target, target_stats = context.participant(order.target, order.target_token)
    if not context.sender.gm:
        must_be_able(context, muster.standing(order.attacker), attacker.name)
    if order.effect and not context.world.rule.definition.effects:
        raise Refusal(ErrorCode.NO_EFFECTS, f"{context.world.rule.title} has no effects. Strike for damage instead.")
    name = _chosen_attack(attacker_stats, order)
    attacks = attacker_stats.routine(name) if order.routine else (attacker_stats.attack(name),)
    if order.effect is not None:
        attacks = tuple(replace(attack, effect=order.effect or None) for attack in attacks)
    toggles = context.world.rule.read_toggles(order.toggles) if order.toggles else ()
    strikes = routine_strikes(attacker_stats, attacks, target_stats, order.modifiers, toggles, context.world.round)
    aimed, doubts = [], (Doubts.of(context.world, order.attacker), Doubts.of(context.world, order.target))
    for strike in strikes:
        fewer = order.swings if order.swings and order.swings < strike.attack.count else None
        two_handed = order.two_handed and strike.attack.two_handed_damage is not None
        off_hand = strike.off_hand and order.off_hand and not two_handed
        attack = boosted(_as_wielded(strike.attack, fewer, two_handed, order.ranged), order.boosts)
        made = replace(strike, attack=attack, off_hand=off_hand, extras=order.extras)
        if reads_state(context.world.rule, attack):
            made = replace(made, states=(muster.state(order.attacker), muster.state(order.target)))
        wielded = {"count": fewer, "two_handed": two_handed, "ranged": order.ranged, "boosts": order.boosts}
        aimed.append(replace(Aimed.under(context.world.rule, attacker, target, made, **wielded), doubts=doubts))
    return aimed
