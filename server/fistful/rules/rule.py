"""The rule in force: a variant, and the options that a GM changed."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from fistful.errors import Refusal, quoted, suggest
from fistful.rules.options import Value
from fistful.rules.registry import find_variant
from fistful.rules.stats import Name
from fistful.rules.variant import Strike, Swing


class Rule(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Build one with `make_rule`, which checks it.

    `options` holds only what differs from the variant, so a stored rule stays whole when an option is added.
    """

    variant: str
    options: dict[str, Value] = {}
    name: Name | None = None

    @property
    def title(self) -> str:
        return self.name or find_variant(self.variant).name + (" (house rule)" if self.options else "")

    def all_options(self) -> dict[str, Value]:
        declared = find_variant(self.variant).options
        return {name: option.default for name, option in declared.items()} | self.options

    def swings(self, strike: Strike) -> Sequence[Swing]:
        """The swings of a strike, ready to roll. Refuses one that lacks a stat."""
        return find_variant(self.variant).swings(strike, self.all_options())


def make_rule(variant_id: str, options: Mapping[str, object] | None = None, name: str | None = None) -> Rule:
    """A checked rule. Names and values may be as people type them: "Armour", "yes", "+2"."""
    variant = find_variant(variant_id)
    given: dict[str, Value] = {}
    for typed, value in (options or {}).items():
        key = typed.strip().lower().replace("-", "_").replace(" ", "_")
        key = key.replace("armour", "armor").replace("defence", "defense")
        if key not in variant.options:
            valid = suggest(key, variant.options) if variant.options else "It has none."
            raise Refusal("bad_option", f'The variant "{variant.id}" has no option {quoted(typed)}. {valid}')
        if key in given:
            raise Refusal("bad_option", f'The option "{key}" is given twice. Keep one of them.')
        given[key] = variant.options[key].read(key, value)
    changed = {key: value for key, value in given.items() if value != variant.options[key].default}
    return Rule(variant.id, changed, name)
