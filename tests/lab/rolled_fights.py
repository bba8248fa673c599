"""Fights played one at a time, swing by swing, through the engine that the table rolls with."""

from math import sqrt
from random import Random
from statistics import fmean, pvariance

from msgspec.structs import replace

from fistful.dice import SeededDice
from fistful.lab.simulate.lineup import STALEMATE_ROUNDS
from fistful.rules import Strike
from fistful.rules.engine.ops import QUEUE
from fistful.rules.engine.saves import BREATH
from fistful.rules.rolling import _Rolling
from fistful.rules.standing import Standing, tick


class Over(Exception):
    pass


class Creature:
    def __init__(self, fight, fighter, side):
        self.fight, self.stats, self.side, self.fell = fight, fighter.stats, side, False
        self.limited = [it for it in self.stats.attacks if it.uses is not None or it.recharge]
        self.uses = {it: float("inf") if it.uses is None else it.uses for it in self.limited}
        self.spent = set()
        self.own = fighter.state

    def become(self, state):
        self.own = replace(state, side=len(self.side))
        standing = Standing(self.fight.rule, self.stats, self.own, self.fight.round)
        self.down, self.idle = standing.down, standing.idle
        self.fell |= self.down

    @property
    def state(self):
        return replace(self.own, allies_down=sum(it.down for it in self.side if it is not self))

    @property
    def able(self):
        return not (self.down or self.idle)


class Fight:
    def __init__(self, rule, lineup, tactics, dice, chance):
        self.rule, self.tactics, self.dice, self.chance, self.round = rule, tactics, dice, chance, 1
        self.party, self.foes = [], []
        for side, fighters in ((self.party, lineup.party), (self.foes, lineup.foes)):
            side += [Creature(self, it, side) for it in fighters]
        for it in self.party + self.foes:
            it.become(it.own)

    def play(self):
        """Whether the party won, the rounds, whether one of the party fell, and then whether each creature did."""
        won = False
        try:
            self.check()
            for self.round in range(1, STALEMATE_ROUNDS + 1):
                self.play_round()
        except Over:
            won = not all(it.down for it in self.party)
        return won, self.round, any(it.fell for it in self.party), *(it.fell for it in self.party + self.foes)

    def check(self):
        if any(all(it.down for it in side) for side in (self.party, self.foes)):
            raise Over

    def play_round(self):
        for step in (self.reset, self.tick):
            for it in self.party + self.foes:
                step(it, "round")
        party_first = self.chance.random() < 0.5 if self.tactics.first == "random" else self.tactics.first == "party"
        for side, enemies in [(self.party, self.foes), (self.foes, self.party)][:: 1 if party_first else -1]:
            for it in side:
                self.reset(it, "turn")
                self.tick(it, "turn")
                if it.able:
                    self.attack(it, enemies)
                self.tick(it, "turn_end")

    def reset(self, creature, when):
        kept = tuple(it for it in creature.own.counters if self.rule.counters[it[0]].reset != when)
        if kept != creature.own.counters or self.rule.reads_round:
            creature.become(replace(creature.own, counters=kept))
            self.check()

    def tick(self, creature, on):
        if any(it.on == on for it in self.rule.steps):
            creature.become(tick(self.rule, on, creature.stats, creature.state, self.round, self.dice).after)
            self.check()

    def pick(self, enemies, kept=None):
        fit = [it for it in enemies if it.able] or [it for it in enemies if not it.down]
        if self.tactics.targets == "focus" or not fit:
            return fit[0] if fit else None
        return kept if kept in fit else self.chance.choice(fit)

    def attack(self, creature, enemies):
        for it in creature.limited:
            if it in creature.spent and self.chance.randint(1, 6) >= it.recharge:
                creature.spent.remove(it)
        free = [it for it in creature.stats.attacks if it not in creature.limited]
        attacks = [it for it in creature.limited if creature.uses[it] and it not in creature.spent][:1]
        for it in attacks:
            creature.uses[it] -= 1
            creature.spent |= {it} if it.recharge else set()
        attacks = attacks or [it for it in free if it is free[0] or (it.routine and it.routine == free[0].routine)]
        target, off_hand = None, True
        for attack in attacks:
            strike = Strike(creature.stats, attack, enemies[0].stats, off_hand=off_hand, round=self.round)
            off_hand &= attack.ranged or bool(attack.on_save)
            for number in range(len(self.rule.ready(strike).swings)):
                if attack.area > 1 and attack.on_save:
                    self.blast(creature, strike, enemies)
                elif creature.able:
                    target, self.caused = self.pick(enemies, target), 0
                    self.chain(creature, strike, number, target, enemies)
                self.check()

    def blast(self, creature, strike, enemies):
        up, kept = [it for it in enemies if not it.down], []
        if self.tactics.targets == "spread":
            self.chance.shuffle(up)
        breath = creature.own.hp
        for target in up[: strike.attack.area]:
            if creature.able:
                kept = [
                    it
                    for it in self.swing(creature, strike, 0, target, kept=kept, breath=breath)[1]
                    if it.purpose == "damage"
                ]

    def chain(self, creature, strike, number, target, enemies):
        for kind, _ in self.swing(creature, strike, number, target)[0]:
            other = self.pick([it for it in enemies if it is not target]) if kind == "next" else target
            swinger, struck = (other, creature) if kind == "back" else (creature, other)
            if not other or not swinger.able or struck.down or self.caused == 10:
                continue
            if kind != "back":
                self.caused += 1
                self.chain(creature, strike, number, other, enemies)
            elif any(not (it.ranged or it.on_save) for it in other.stats.attacks):
                self.caused += 1
                self.swing(creature, strike, number, other, back=True)

    def swing(self, creature, strike, number, target, back=False, kept=(), breath=None):
        """The extra swings that it asks for, and its dice."""
        ready = self.rule.ready(replace(strike, target=target.stats, states=(creature.state, target.state)))
        rolling = _Rolling(ready, self.dice, kept)
        if breath is not None:
            rolling.state[BREATH] = breath
        rolling.swing(number, back=back)
        result = rolling.result()
        creature.become(result.after[0])
        target.become(result.after[1])
        return rolling._runs[0].values[QUEUE], result.rolls


def roll_out(rule, lineup, tactics, fights, seed=3):
    dice, chance = SeededDice(seed), Random(seed)
    return [Fight(rule, lineup, tactics, dice, chance).play() for _ in range(fights)]


def disagreements(odds, rolled, errors=4):
    """The simulated figures that the rolled fights contradict."""
    lengths = {**odds.rounds, STALEMATE_ROUNDS: odds.rounds.get(STALEMATE_ROUNDS, 0) + odds.stalemates}
    shares = [odds.party_wins, odds.someone_drops, *(it.down for it in odds.creatures)]
    figures = [(it, it * (1 - it)) for it in shares]
    figures.insert(1, (odds.mean_rounds, sum(it * (length - odds.mean_rounds) ** 2 for length, it in lengths.items())))
    return [
        (place, mean, fmean(seen))
        for place, ((mean, variance), seen) in enumerate(zip(figures, zip(*rolled, strict=True), strict=True))
        if abs(fmean(seen) - mean) > errors * sqrt(max(variance, pvariance(seen), 1 / len(seen)) / len(seen))
    ]
