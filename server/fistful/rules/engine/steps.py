"""The part of a swing's program that does one `[[then]]`, and the changes that it makes to creatures."""

import operator
from collections.abc import Sequence
from functools import partial

from fistful.dice.parser import parse
from fistful.dice.tree import Addition, Call, Computed, Constant, Node, floored
from fistful.rules.engine.base import LATE, Base
from fistful.rules.engine.damage import Shape, harm
from fistful.rules.engine.ops import (
    AUTO,
    CHOSEN,
    DONE,
    OUTCOME,
    QUEUE,
    Choice,
    Either,
    First,
    Let,
    Op,
    Shortcut,
    compute,
    name,
    when,
)
from fistful.rules.engine.run import Offer, Run, tested
from fistful.rules.formula.names import COUNTER, MOST, SHEET, SIDES, WEAPON_DICE
from fistful.rules.formula.rolled import DAMAGE, whole
from fistful.rules.formula.rulebook import EachDie, Rulebook
from fistful.rules.formula.steps import IN_NOTE, Effect, ParsedStep
from fistful.rules.parts import MAY_STRIKE_ON, TARGET_STATS, About, Phrase, StepDone
from fistful.rules.state import Change, Who

WAS_DOWN = "swing:was_down"
_AMOUNT = "swing:amount"
_ABOUT: dict[Who, About] = {"self": "attacker", "target": "target"}
_SWINGS = {"again": Phrase("swings again", "attacker"), "back": Phrase("strikes back", "target"), "next": MAY_STRIKE_ON}
_AT_LEAST_0 = ("spend", "hurt", "heal")


def following_state(book: Rulebook) -> list[Op]:
    """The names that follow from who is down."""
    ops: list[Op] = []
    for side, down in zip(SIDES.values(), book.down, strict=True):
        if f"{side}side_down" in book.names:
            is_down = Call(0, "!=", [down, Constant(0, 0)])
            ops.append(Let(f"{side}side_down", Addition(0, [(1, name(f"{side}state:allies_down")), (1, is_down)])))
    if "downed" in book.names:
        ops.append(Let("downed", Call(0, "and", [book.down[1], Call(0, "not", [name(WAS_DOWN)])])))
    return ops


def lose(side: str, amount: str) -> list[Op]:
    """Temporary hit points go first."""
    hp, temp = f"{side}hp_left", f"{side}state:temp"
    left = parse("max(min(@hp, @hp + @temp - @amount), 0)", (), {"hp": hp, "temp": temp, "amount": amount})
    return [
        Let(hp, Shortcut(left, _hp_after, hp, temp, amount)),
        when(name(temp), [compute(temp, lambda temp, amount: max(temp - amount, 0), temp, amount)]),
    ]


def _hp_after(hp: int, temp: int, amount: int) -> int:
    return hp if amount <= temp else hp + temp - amount if amount < hp + temp else 0


def step_ops(book: Rulebook, base: Base, parsed: ParsedStep) -> list[Op]:
    """A step that rolls the weapon is written once for each `each_die` that an outcome can bring."""
    each_die = base.each_die() if book.deep(parsed.nodes) & WEAPON_DICE else {-1: ()}
    written = {place: _Writer(book, base, parsed, it).ops() for place, it in each_die.items()}
    others = written.pop(-1)
    choices = [Choice(Computed(partial(operator.eq, place), OUTCOME), ops) for place, ops in written.items()]
    return [First(choices, others)] if choices else others


class _Writer:
    def __init__(self, book: Rulebook, base: Base, parsed: ParsedStep, each_die: EachDie) -> None:
        self._book, self._base, self._parsed, self._each_die = book, base, parsed, each_die
        self._step, self._label = parsed.step, parsed.step.label

    def ops(self) -> list[Op]:
        formulas, body = self._parsed.formulas, self._body()
        if self._step.ask:
            chosen = Computed(lambda labels: self._label in labels, CHOSEN)
            taken = Call(0, "if", [name(AUTO), floored(formulas["take_if"]), chosen])
            body = [First([Choice(taken, body, self._each_die)], [Either(self._offer)])]
        ops: list[Op] = [First([tested(self._book, formulas["when"], body, self._each_die, "when", self._label)])]
        for cost in self._parsed.costs:
            held = name(f"{SIDES[cost.who]}{COUNTER}{cost.counter}")
            ops = [First([Choice(Call(0, ">=", [held, floored(cost.node)]), ops)])]
        return [Either(self._begin), *ops, Either(_end)]

    def _body(self) -> list[Op]:
        step, formulas = self._step, self._parsed.formulas
        ops = [op for cost in self._parsed.costs for op in self._change(cost)]
        if step.reroll:
            ops += [*self._base.reroll(), Either(lambda run: run.phrases.append(Phrase("rolls again", "attacker")))]
        for side in ("attack", "defense"):
            if node := formulas.get(side):
                ops += [Let(LATE, node, (), partial(self._late, side, node))]
                ops += self._base.add(side, self._label, self._book.secrecy(node.names))
        if node := formulas.get("damage"):
            # Once resistances have had their say, the types need no longer be kept apart.
            shape = Shape() if step.ask == "target" else self._base.shape
            ops += harm(self._book, shape, node, self._each_die, partial(self._damage, node))
        ops += [op for effect in self._parsed.effects for op in self._change(effect)]
        if self._parsed.in_note:
            # A note changes nothing, but it may be the first to read a named roll.
            asked = [Let(_AMOUNT, it, self._each_die) for it in self._parsed.in_note]
            ops.append(Either(self._note, lambda live: asked, self._book.deep(self._parsed.in_note, self._each_die)))
        elif step.note:
            ops.append(Either(self._note))
        if step.swing:
            ops.append(compute(QUEUE, lambda queue: (*queue, (step.swing, self._label)), QUEUE))
        bit = 1 << self._book.steps.index(self._parsed)
        ops += [compute(DONE, lambda done: done | bit, DONE), Either(self._finish)]
        return [*ops, *self._base.find()] if step.changes_roll else ops

    def _number(self, key: str, node: Node, run: Run) -> int:
        return run.number(node, key, self._label, self._each_die)

    def _change(self, effect: Effect) -> Sequence[Op]:
        verb, side = effect.verb, SIDES[effect.who]
        show = partial(self._changing, effect)
        ops: list[Op] = [Let(_AMOUNT, effect.node, self._each_die, show, verb in _AT_LEAST_0)]
        if verb == "hurt":
            ops += lose(side, _AMOUNT)
        elif verb == "heal":
            keys = (f"{side}hp_left", _AMOUNT, f"{side}{SHEET}hp")
            ops.append(compute(keys[0], lambda hp, amount, most: max(hp, min(hp + amount, most)), *keys))
        else:
            keys = (f"{side}{COUNTER}{effect.counter}", _AMOUNT, f"{side}{MOST}{effect.counter}")
            ops.append(compute(keys[0], partial(_counted_to, verb), *keys))
        return [*ops, *following_state(self._book)]

    def _changing(self, effect: Effect, run: Run) -> int:
        verb, who, counter, node = effect
        amount = self._number(".".join(filter(None, (verb, who, counter))), node, run)
        amount, about = max(amount, 0) if verb in _AT_LEAST_0 else amount, _ABOUT[who]
        if amount or verb == "set":
            signed = -amount if verb in ("spend", "hurt") else amount
            run.changes.append(
                Change(who, counter, signed, verb == "set", self._label * bool(counter and self._step.ask))
            )
        if counter is None:
            word, vaguely = ("takes", "is hurt") if verb == "hurt" else ("heals", "heals")
            secrecy = self._book.secrecy(node.names) & ~TARGET_STATS
            run.phrases += [Phrase(f"{word} {amount}", about, secrecy, vaguely * bool(secrecy))] * bool(amount)
            return amount
        key = f"{SIDES[who]}{COUNTER}{counter}"
        old, most = run.values[key], run.values[f"{SIDES[who]}{MOST}{counter}"]
        if (new := _counted_to(verb, old, amount, most)) != old:
            kept, secrecy = self._book.counters[counter], self._book.secrecy([key])
            text, instead = kept.worded(old, new, most), ""
            # Anyone can see a monster flee, however secret its counters are.
            if secrecy and self._puts_down(who, key, new, run):
                instead = text if kept.is_condition(most) else "out of the fight"
            run.phrases.append(Phrase(text, about, secrecy, instead, counter=True))
        return amount

    def _puts_down(self, who: str, key: str, new: int, run: Run) -> bool:
        """False if `down` reads a stat that this swing has not looked up, which keeps the secret."""
        down = self._book.down[who == "target"]
        if key not in down.names or not down.names <= run.values.keys():
            return False
        return not down.value(run.values) and bool(down.value(run.values | {key: new}))

    def _late(self, side: str, node: Node, run: Run) -> int:
        amount, secrecy = self._number(side, node, run), self._book.secrecy(node.names)
        run.phrases += [Phrase(f"{amount:+} to the {side}", None, secrecy, f"changes the {side}")] * bool(amount)
        return amount

    def _damage(self, node: Node, run: Run) -> int:
        old, working = run.values["damage"], run.field(node, DAMAGE, self._label, each_die=self._each_die)
        damage = max(whole(working.value), 0)
        if working.dice:
            run.parts.append(working.row(self._label, "attacker", damage))
        if damage != old:
            secrecy = TARGET_STATS | self._book.secrecy(node.names)
            text = f"{damage} damage in place of {old}" if damage else f"stops {old} damage"
            run.phrases.append(Phrase(text, None, secrecy, "changes the damage" if damage else "stops the damage"))
        if self._step.ask == "target":
            run.resisted = 0
        return damage

    def _note(self, run: Run) -> None:
        words, nodes = IN_NOTE.split(self._step.note), self._parsed.in_note
        shown, kept, secrecy = list(words), list(words), 0
        for place, node in enumerate(nodes):
            secrecy |= (its := self._book.secrecy(node.names))
            shown[2 * place + 1] = value = str(self._number("note", node, run))
            kept[2 * place + 1] = "?" if its else value
        run.phrases.append(Phrase("".join(shown), None, secrecy, "".join(kept) if secrecy else ""))

    def _begin(self, run: Run) -> None:
        run.step, run.phrases = f"{self._label}: ", []

    def _offer(self, run: Run) -> None:
        assert self._step.ask
        costs = [Change(it.who, it.counter, -max(whole(it.node.value(run.values)), 0)) for it in self._parsed.costs]
        run.offers.append(Offer(self._label, self._step.ask, tuple(costs), self._step.swing == "next"))

    def _finish(self, run: Run) -> None:
        note = [run.phrases.pop()] if self._step.note else []
        if swing := self._step.swing:
            run.phrases.append(_SWINGS[swing])
        if swing == "next":
            run.offers.append(Offer(self._label, "self", next=True))
        # What happened comes before what it cost, though the cost is paid first.
        run.done.append(StepDone(self._label, (*sorted(run.phrases, key=lambda it: it.counter), *note)))


def _end(run: Run) -> None:
    run.step = ""


def _counted_to(verb: str, old: int, amount: int, most: int) -> int:
    return min(max(amount if verb == "set" else old - amount if verb == "spend" else old + amount, 0), most)


OVERKILL = parse("max(@damage - @hp - @temp, 0)", (), {"hp": "target.hp_left", "temp": "target.state:temp"})
