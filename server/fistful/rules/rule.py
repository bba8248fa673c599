"""A rule: a base, its add-ons, and the values of their options."""

from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal, quoted, suggest
from fistful.rules.engine.adapter import NO_FORMULAS
from fistful.rules.engine.ready import Ready, is_state
from fistful.rules.engine.swing import Engine
from fistful.rules.formula.names import SIDES
from fistful.rules.formula.rulebook import rulebook, shared
from fistful.rules.formula.script import Script, Step
from fistful.rules.options import Value
from fistful.rules.preset import Preset
from fistful.rules.registry import find_preset, find_variant, is_registered, variants
from fistful.rules.shelf import ADD_ONS, SHELF, bundled, is_bundled, is_bundled_add_on
from fistful.rules.state import Counter
from fistful.rules.stats import Attack, Name
from fistful.rules.variant import Definition, Strike, Variant
from fistful.words import canonical, find_word

# The `variant` of a rule that a GM wrote as formulas.
CUSTOM = "custom"
_OF_SIDES = [side + key for side in SIDES.values() for key in ("side_size", "side_down")]


class Rule(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, dict=True):
    """Build one with `make_rule`, which checks it.

    What it leaves out, an option or the script, follows its variant. A world's rule leaves nothing out: see `whole`.
    """

    variant: str
    options: dict[str, Value] = {}
    name: Name | None = None
    script: Script | None = None
    add_ons: tuple[Script, ...] = ()

    @cached_property
    def definition(self) -> Definition:
        """What the base and the add-ons declare together."""
        base, files = self._own_definition, (self._own_definition, *self.add_ons)
        if not self.add_ons:
            return base
        modifiers = tuple(dict.fromkeys([*base.modifiers, *(it for file in self.add_ons for it in file.modifiers)]))
        kept = {key: getattr(base, key) for key in ("id", "name", "summary", "source", "effects")}
        kept |= {key: shared(files, key) for key in ("options", "toggles", "traits")}
        return Definition(**kept, modifiers=modifiers)

    @cached_property
    def _own_definition(self) -> Definition:
        if not (script := self.script) or self._preset:
            return find_variant(self.variant)
        keys = ("name", "summary", "source", "options", "modifiers", "toggles", "traits")
        return Definition(id=self.variant, effects=bool(script.pools), **{key: getattr(script, key) for key in keys})

    @cached_property
    def engine(self) -> Engine:
        """Refuses files that do not go together."""
        own, options = self._own_definition, self.all_options()
        if isinstance(own, Variant):
            if self.add_ons:
                message = f"{own.name} is written in Python, and takes no add-ons. Choose another base."
                raise Refusal(ErrorCode.BAD_RULE, message)
            return Engine(rulebook(NO_FORMULAS), options, own)
        for place, add_on in enumerate(self.add_ons):
            for key in add_on.options.keys() & own.options.keys():
                both = f"both {quoted(own.name)} and {quoted(add_on.name)}"
                message = f"The option @{key} is in {both}. Rename one of them, or leave the add-on out."
                raise Refusal(ErrorCode.BAD_RULE, message, add_on=place, field=f"options.{key}")
        # A recording can give an option any value.
        options |= {
            key: it.read(key, options[key]) for key, it in self.definition.options.items() if key in self.options
        }
        script = self.script or cast(Preset, own).script({key: options[key] for key in own.options})
        return Engine(rulebook(script, self.add_ons), options)

    @property
    def played_script(self) -> Script | None:
        """The base's. None only for a variant in Python."""
        if self.script or not isinstance(preset := self._own_definition, Preset):
            return self.script
        return preset.script(
            {key: it.read(key, self.options.get(key, it.default)) for key, it in preset.options.items()}
        )

    @property
    def base(self) -> "Rule":
        """Without its add-ons, and their options."""
        options = {key: it for key, it in self.options.items() if key in self._own_definition.options}
        return replace(self, options=options, add_ons=()) if self.add_ons else self

    @property
    def _preset(self) -> Preset | None:
        return find_preset(self.variant)

    @property
    def installed(self) -> bool:
        """An old event may name a variant that is no longer here, and must still be shown."""
        return self.script is not None or is_registered(self.variant)

    @cached_property
    def shipped(self) -> bool:
        """Whether its id and options alone give its base. A world may hold one as an earlier release had it."""
        if self.script and self._preset:
            return self.script == replace(self, script=None).played_script
        return not self.script or is_bundled(self.variant, self.script)

    @property
    def own_text(self) -> str | None:
        """The file that it was read from, unless its id is enough to play it again."""
        return self.script.text or None if self.script and not self.shipped else None

    @property
    def id(self) -> str:
        """Such as "shock", "movement[armor=per_hit]", or for a file of formulas "custom-3fa4c2d19b07"."""
        base = f"{self.variant}-{self.script.digest}" if self.script and not self.shipped else self.variant
        base += "".join(f"+{it.id if is_bundled_add_on(it) else it.digest}" for it in self.add_ons)
        changes = ", ".join(f"{name}={str(value).lower()}" for name, value in sorted(self.options.items()))
        return f"{base}[{changes}]" if changes else base

    @cached_property
    def title(self) -> str:
        return self.name or self.definition.name + (" (house rule)" if self.base.changes else "") + self.add_on_words

    @property
    def add_on_words(self) -> str:
        """To follow its base's name."""
        names = [it.name for it in self.add_ons]
        return f" + {len(names)} add-ons" if len(names) > 2 else "".join(f" + {name}" for name in names)

    @property
    def changes(self) -> dict[str, Value]:
        """The options that differ from the variant's own."""
        declared = self.definition.options if self.installed else {}
        return {key: it for key, it in self.options.items() if key not in declared or it != declared[key].default}

    @property
    def editable(self) -> bool:
        """Whether it can be written as formulas."""
        return bool((script := self.played_script) and not script.pools)

    @property
    def compares(self) -> bool:
        """Whether the verdict turns on the attack against a defense, so that both hits and misses are meant."""
        return self.engine.book.compares

    @property
    def reads_round(self) -> bool:
        """A variant in Python does not say, so it is taken to."""
        return bool(self.engine.variant) or "round" in self.engine.book.names

    @cached_property
    def timed(self) -> tuple[str, ...]:
        """The files that play as written only while rounds and turns are counted."""
        book, names = self.engine.book, []
        for place, file in enumerate(book.files, -1):
            reads = "round" in book.read_by(place)
            lapses = any(it.reset in ("turn", "round") for it in file.counters.values())
            names += [file.name] * (reads or lapses or any(it.on for it in file.steps))
        return tuple(names)

    @cached_property
    def remembering(self) -> list[str]:
        """The files by which one swing can change how a later one goes, or when a creature is out of the fight."""
        book, names = self.engine.book, []
        for place, file in enumerate(book.files, -1):
            keys = book.read_by(place)
            reads = any(map(is_state, keys)) or not keys.isdisjoint([*_OF_SIDES, "downed", "overkill"])
            lasting = any(it.spend or it.set or it.add or it.hurt or it.heal or it.swing for it in file.steps)
            names += [file.name] * bool(reads or lasting or file.down or file.idle)
        return names

    @property
    def remembers(self) -> bool:
        return bool(self.remembering)

    @cached_property
    def has_state(self) -> bool:
        """Whether there is more to its swings than stats and damage."""
        return self.installed and (self.remembers or bool(self.engine.book.steps or self.counters))

    @property
    def dies_at_0(self) -> bool:
        """Unless its base has a `down` of its own."""
        return not (self.judges_standing and self.engine.book.base.down)

    @cached_property
    def judges_standing(self) -> bool:
        """Whether it has a say of its own in who is down or idle."""
        return self.installed and any(file.down or file.idle for file in self.engine.book.files)

    @cached_property
    def reads_sides(self) -> bool:
        return self.installed and not self.engine.book.names.isdisjoint(_OF_SIDES)

    @property
    def counters(self) -> dict[str, Counter]:
        return self.engine.book.counters

    @property
    def steps(self) -> list[Step]:
        return [it.step for it in self.engine.book.steps]

    def effect_of(self, attack: Attack) -> str | None:
        """Under a rule with no effects, an attack that has one is a plain attack."""
        return attack.effect if self.definition.effects else None

    def whole(self) -> "Rule":
        """With its script and every option spelled out, so that a later change to its variant cannot reach it."""
        return replace(self, options=self.all_options(), script=self.played_script)

    def all_options(self) -> dict[str, Value]:
        return {name: option.default for name, option in self.definition.options.items()} | self.options

    def ready(self, strike: Strike) -> Ready:
        """A strike, ready to roll or to count. Refuses one that lacks a stat."""
        if own := [key for key in strike.attacker.toggles if key in self.definition.toggles]:
            strike = replace(strike, toggles=tuple(dict.fromkeys([*strike.toggles, *own])))
        return Ready(self.engine, strike)

    def changed(self, options: Mapping[str, object]) -> "Rule":
        """This rule with other options. They may be as people type them: "Armour", "yes", "+2"."""
        declared = self.definition.options
        given: dict[str, Value] = {}
        for typed, value in options.items():
            key = canonical(typed)
            if key not in declared:
                valid = suggest(key, declared) if declared else "It has none."
                written = self.script and not self._preset
                owner = f"The rule {quoted(self.definition.name)}" if written else f'The variant "{self.variant}"'
                raise Refusal(ErrorCode.BAD_OPTION, f"{owner} has no option {quoted(typed)}. {valid}")
            if key in given:
                raise Refusal(ErrorCode.BAD_OPTION, f'The option "{key}" is given twice. Keep one of them.')
            given[key] = declared[key].read(key, value)
        changes = replace(self, options=self.options | given).changes
        return replace(self, options=changes, script=None if self._preset else self.script)

    def checked(self) -> "Rule":
        """A rule from a recording, which can say anything, as `make_rule` would give it. No limit applies."""
        rule = replace(self, variant=self.definition.id, options={}).changed(self.options)
        return rule if self.shipped else replace(rule, script=self.script)

    def read_toggles(self, typed: Iterable[str]) -> tuple[str, ...]:
        """The keys for a strike's `toggles`, in the rule's own order. Refuses one that this rule lacks."""
        declared, keys = self.definition.toggles, set()
        for word in typed:
            if (key := find_word(word, declared)) is None:
                valid = suggest(word, declared) if declared else "It has none."
                raise Refusal(ErrorCode.BAD_OPTION, f"{self.title} has no toggle {quoted(word)}. {valid}")
            keys.add(key)
        return tuple([key for key in declared if key in keys])


def rule_ids() -> list[str]:
    return [*(variant.id for variant in variants()), *SHELF]


def rule_meant(typed: str) -> str:
    """What to tell someone who named a base that there is not."""
    if find_word(typed, ADD_ONS):
        return "That is an add-on: tick it over a base, or give it to --add-on."
    return suggest(typed, rule_ids())


def make_rule(variant_id: str, options: Mapping[str, object] | None = None, name: str | None = None) -> Rule:
    """A checked rule: a variant or a bundled rule, with these options changed."""
    found = variant_id if is_registered(variant_id) else find_word(variant_id, rule_ids())
    if found is None:
        raise Refusal(ErrorCode.UNKNOWN_VARIANT, f"There is no variant {quoted(variant_id)}. {rule_meant(variant_id)}")
    return Rule(found, name=name, script=None if is_registered(found) else bundled(found)).changed(options or {})


def variant_rules() -> list[Rule]:
    return [as_it_comes(it) for it in variants()]


def bundled_rules() -> tuple[Rule, ...]:
    """The shelf of rules written as formulas, to be listed after `variants()`."""
    return tuple(Rule(rule_id, script=bundled(rule_id)) for rule_id in SHELF)


@cache
def as_it_comes(variant: Definition) -> Rule:
    return Rule(variant.id)
