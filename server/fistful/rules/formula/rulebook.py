"""A base and its add-ons, parsed and put together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from fistful.dice.parser import mistake, parse
from fistful.dice.tree import Call, Name, Node, floored
from fistful.errors import ErrorCode, Refusal, quoted, suggest
from fistful.rules.formula.names import (
    CHANGEABLE,
    COUNTER,
    OF_DIE,
    OF_ROLL,
    TARGET,
    THROUGH_EACH_DIE,
    WEAPON_DICE,
    as_written,
    meaning,
)
from fistful.rules.formula.places import Where, in_field, objection
from fistful.rules.formula.scope import NamedRoll, Scope, blamed, declared, settle_rolls
from fistful.rules.formula.script import Outcome, Script
from fistful.rules.formula.steps import ParsedStep, parse_step
from fistful.rules.options import Number
from fistful.rules.parts import ATTACKER_HEALTH, TARGET_HEALTH, TARGET_STATS
from fistful.rules.state import Counter

# What a die goes through, in order. Empty where it counts for its face.
EachDie = tuple[Node, ...]
# A formula of one creature: the attacker's, and the target's.
Pair = tuple[Node, Node]

_ENGINE_KEYS = {"has_save": "attack:has_save"}
PLAIN_SAVE = parse("if(@has_save, 1d20 >= @save_needed, 0)", (), _ENGINE_KEYS)
_AT_0 = parse("@hp_left == 0"), parse("@target.hp_left == 0")
_ONE_CREATURE = Where("down", dice=False)


class Branch(NamedTuple):
    """An outcome, parsed. The weapon's dice go through `each_die` in `when` too."""

    outcome: Outcome
    when: Node
    damage: Node
    each_die: EachDie


class Adjustment(NamedTuple):
    """`key` is "attack", "defense" or a toggle's. `label` is its file's name."""

    key: str
    label: str
    node: Node


class Rulebook:
    """Refuses a formula that has no meaning, but applies no limit."""

    def __init__(self, base: Script, add_ons: Sequence[Script] = ()) -> None:
        self.base, self.files = base, (base, *add_ons)
        _refuse_clashes(self.files)
        self.options: dict[str, Number] = shared(self.files, "options")
        self.toggles: dict[str, str] = shared(self.files, "toggles")
        self.traits: dict[str, int | None] = shared(self.files, "traits")
        self.counters: dict[str, Counter] = shared(self.files, "counters")
        self.resists = all(file.resistances for file in self.files)
        self.rolls: dict[str, NamedRoll] = {}
        # Each counter's start and max.
        self.limits: dict[str, Pair] = {}
        self.stats: list[dict[str, Pair]] = []
        self.adjustments: list[Adjustment] = []
        self.steps: list[ParsedStep] = []
        self._die_stages: list[Node] = []
        keys = {name: key for file in self.files for name, key in declared(file).items()}
        scopes = [Scope(it, place, keys, base, self.rolls) for place, it in enumerate(self.files, -1)]
        self._parse_rolls(scopes)
        downs, idles = [scopes[0].for_each_side("down", base.down, _ONE_CREATURE) if base.down else _AT_0], list[Pair]()
        for scope in scopes:
            with blamed(scope.place):
                self._parse_file(scope, downs, idles)
        self.base_down, self.down, self.idle = downs[0][0], _any_of(downs), _any_of(idles)
        self.add_on_down = _any_of(downs[1:])[0]
        self._parse_base(scopes[0])
        self.written = [it for scope in scopes for it in scope.written]
        self.names = self.deep(it.node for it in self.written)
        # Which of @natural and its kin are read.
        self.of_roll = self.names & OF_ROLL
        # Whether the verdict turns on the attack against the defense.
        self.compares = not self.branches or bool(self.deep(it.when for it in self.branches) & {"margin", "defense"})
        self._secrecy = self._secrets()
        # The engine keeps here what it works out once for a rule.
        self.cache: dict[object, Any] = {}

    def deep(self, nodes: Iterable[Node], each_die: EachDie = ()) -> frozenset[str]:
        """All that they read, also by way of named rolls and `each_die`."""
        keys = frozenset().union(*(node.names for node in nodes))
        roots = {key.partition("#")[0] for key in keys} & self.rolls.keys()
        keys = keys.union(roots, *(self.rolls[root].names for root in roots))
        return keys | (self.deep(each_die) - OF_DIE) if each_die and keys & THROUGH_EACH_DIE else keys

    def read_by(self, place: int) -> frozenset[str]:
        """All that one add-on reads, or with -1 the base."""
        return self.deep(it.node for it in self.written if it.add_on == place)

    def may_roll(self, node: Node) -> bool:
        """Whether it has dice of its own, or reads a named roll."""
        return node.rolls or not self.deep([node]).isdisjoint(self.rolls)

    def secrecy(self, keys: Iterable[str]) -> int:
        """What a number that is made from these would give away."""
        flags = 0
        for key in keys:
            flags |= self._secrecy.get(key, TARGET_STATS if key.startswith(TARGET) else 0)
        return flags

    def _parse_rolls(self, scopes: list[Scope]) -> None:
        nodes = {"saved": (scopes[0], PLAIN_SAVE)}
        for scope in scopes:
            with blamed(scope.place):
                nodes |= {key: (scope, node) for key, node in scope.parse_rolls().items()}
        if (own := nodes["saved"][1]) is not PLAIN_SAVE and "save_needed" in own.names:
            # With no save, there is no number to reach.
            nodes["saved"] = nodes["saved"][0], Call(0, "if", [PLAIN_SAVE.children[0], own, PLAIN_SAVE.children[2]])
        settle_rolls(nodes, self.rolls)
        for scope in scopes:
            with blamed(scope.place):
                for it in scope.written:
                    scope.check(it.field, it.text, it.node, Where("roll"))

    def _parse_file(self, scope: Scope, downs: list[Pair], idles: list[Pair]) -> None:
        file, limit = scope.script, Where("limit", dice=False)
        for key, it in file.counters.items():
            start = scope.parse(f"counters.{key}.start", it.start, limit)
            self.limits[key] = start, scope.parse(f"counters.{key}.max", it.max, limit)
        if file.down and scope.place >= 0:
            downs.append(scope.for_each_side("down", file.down, _ONE_CREATURE))
        if file.idle:
            idles.append(scope.for_each_side("idle", file.idle, _ONE_CREATURE))
        for key in file.stats.keys() - CHANGEABLE:
            fix = suggest(key, CHANGEABLE)
            raise Refusal(ErrorCode.BAD_RULE, f"[stats] cannot change {quoted(key)}. {fix}", field=f"stats.{key}")
        where = Where("stat", dice=False)
        self.stats.append({key: scope.for_each_side(f"stats.{key}", it, where) for key, it in file.stats.items()})
        for key, text in file.adjust.items():
            self._parse_adjustment(scope, key, text)
        self.steps += [parse_step(scope, number, it, self.counters) for number, it in enumerate(file.steps, 1)]

    def _parse_adjustment(self, scope: Scope, key: str, text: str) -> None:
        field = f"adjust.{key}"
        if key == "each_die":
            self._die_stages.append(scope.parse(field, text, Where("die", 5)))
        elif key in ("attack", "defense") or key in self.toggles:
            where = Where("swing", 2) if key in ("attack", "defense") else Where("swing", 1, dice=False)
            self.adjustments.append(Adjustment(key, scope.script.name, scope.parse(field, text, where)))
        else:
            valid = ", ".join(["attack", "defense", "each_die", *self.toggles])
            fix = f"Choose a base that has one, or write one of: {valid}"
            message = f"[adjust] ticks the toggle {quoted(key)}, and {self.base.name} has none. {fix}."
            if key in ("damage", "hurt", "heal"):
                message = f'[adjust] has no "{key}". Write it below a line [[then]], with a label and a "when".'
            raise Refusal(ErrorCode.BAD_RULE, message, field=field)

    def _parse_base(self, scope: Scope) -> None:
        base, before = self.base, Where("swing", 2)
        self.defense = scope.parse("defense", base.defense, before)
        self.roll = scope.parse("roll", base.roll, before)
        self.bonus = scope.parse("bonus", base.bonus, before)
        own = scope.parse("each_die", base.each_die, Where("die", 5))
        self.each_die = _changing((*self._die_stages, own))
        self.branches = [self._branch(scope, number, it) for number, it in enumerate(base.outcomes, 1)]
        self.through_armor = self._through_armor(scope, _changing((own,)))

    def _branch(self, scope: Scope, number: int, outcome: Outcome) -> Branch:
        field, each_die = f"outcome.{number}", self.each_die
        if outcome.each_die is not None:
            own = scope.parse(f"{field}.each_die", outcome.each_die, Where("die", 5))
            each_die = _changing((*self._die_stages, own))
        when = scope.parse(f"{field}.when", outcome.when, Where("outcome", 3))
        if early := sorted(self.deep([when], each_die) & {"hit", "critical"}):
            with in_field(f"{field}.when", outcome.when):
                raise mistake(0, f"Its dice go through each_die, whose @{early[0]} is not known yet. Remove one.")
        return Branch(outcome, when, scope.parse(f"{field}.damage", outcome.damage, Where("outcome", 5)), each_die)

    def _through_armor(self, scope: Scope, each_die: EachDie) -> tuple[Node, EachDie] | None:
        """Unless the rule says otherwise, a trap's dice go through an `each_die` that reads the target."""
        read, text = self.deep(each_die) - OF_DIE, self.base.through_armor
        absent = sorted(key for key in read if objection(Where("trap"), key, False))
        if text is None:
            softens = any(key.startswith(TARGET) for key in read) and not absent
            return (parse("@weapon", WEAPON_DICE), each_die) if softens else None
        node = scope.parse("through_armor", text, Where("trap"))
        if absent and node.names & WEAPON_DICE:
            with in_field("through_armor", text):
                name = as_written(absent[0])
                raise mistake(0, f"Its dice go through each_die, whose @{name} needs an attacker. Remove one.")
        return node, each_die

    def _secrets(self) -> dict[str, int]:
        self._secrecy = found = {"overkill": TARGET_HEALTH, "saved": TARGET_STATS, "save_needed": TARGET_STATS}
        for side, health in (("", ATTACKER_HEALTH), (TARGET, TARGET_HEALTH)):
            # A side's numbers count its hidden members too.
            found |= {side + key: health for key in ("hp_left", "side_size", "side_down")}
            found |= {side + COUNTER + key: 0 if it.status else health for key, it in self.counters.items()}

        def of(key: str, *nodes: Node) -> int:
            late = [it.formulas[key] for it in self.steps if key in it.formulas]
            return self.secrecy(self.deep([*nodes, *late, *(it.node for it in self.adjustments if it.key == key)]))

        found["natural"] = self.secrecy(self.deep([self.roll]))
        found["total"] = found["natural"] | of("attack", self.bonus)
        found["defense"] = TARGET_STATS | of("defense", self.defense)
        found["margin"] = found["total"] | found["defense"]
        for key in self.names | {"saved"}:
            if roll := self.rolls.get(key.partition("#")[0]):
                found[key] = found.get(key, 0) | self.secrecy(roll.names)
        return found


def shared(files: Iterable[object], heading: str) -> dict[str, Any]:
    """What they declare under a heading. The first to declare a name stands."""
    found: dict[str, Any] = {}
    for file in files:
        found |= {key: it for key, it in getattr(file, heading).items() if key not in found}
    return found


@dataclass(frozen=True)
class _Files:
    encoded: tuple[bytes, ...]
    scripts: tuple[Script, ...] = field(compare=False)


def rulebook(base: Script, add_ons: Sequence[Script] = ()) -> Rulebook:
    """A rule with other options, or read again from the log, is parsed only once."""
    scripts = (base, *add_ons)
    return _parsed(_Files(tuple([it.encoded for it in scripts]), scripts))


@lru_cache(maxsize=256)
def _parsed(files: _Files) -> Rulebook:
    return Rulebook(files.scripts[0], files.scripts[1:])


def _changing(stages: EachDie) -> EachDie:
    return tuple([node for node in stages if not (isinstance(node, Name) and node.key == "face")])


def _any_of(pairs: list[Pair]) -> Pair:
    """A field is rounded down before it is taken for yes or no."""
    sides = [[floored(it[side]) for it in pairs] for side in (0, 1)]
    own, theirs = (reduce(lambda one, other: Call(0, "or", [one, other]), it or [parse("0")]) for it in sides)
    return own, theirs


def _refuse_clashes(files: Sequence[Script]) -> None:
    owners: dict[str, tuple[int, str]] = {}
    for place, file in enumerate(files):
        own = [(f"@{name}", meaning(key)[1][:-1]) for name, key in declared(file).items() if "." not in name]
        own += [("@saved", "roll")] * ("saved" in file.rolls)
        for name, kind in own + [(quoted(step.label), "step") for step in file.steps]:
            if name in owners and not (kind == owners[name][1] and kind in ("trait", "toggle")):
                first = files[owners[name][0]]
                where = f"twice in {quoted(file.name)}" if owners[name][0] == place else ""
                where = where or f"in both {quoted(first.name)} and {quoted(file.name)}"
                fix = "Rename one of them" + ", or leave one add-on out" * (first is not file)
                if file.id and not first.id and owners[name][0]:
                    # Of a bundled add-on and a GM's own, only theirs can be changed.
                    (place, kind), file = owners[name], first
                heading, labels = {"step": "then"}.get(kind, f"{kind}s"), [quoted(step.label) for step in file.steps]
                at = f"{len(labels) - labels[::-1].index(name)}.label" if kind == "step" else name[1:]
                details: dict[str, Any] = {"field": f"{heading}.{at}"} | ({"add_on": place - 1} if place else {})
                raise Refusal(ErrorCode.BAD_RULE, f"The {kind} {name} is {where}. {fix}.", **details)
            owners.setdefault(name, (place, kind))
