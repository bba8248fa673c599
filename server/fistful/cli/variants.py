"""`fistful variants`."""

from typing import Annotated

from typer import Argument

from fistful.cli.arguments import AsJson
from fistful.cli.card import draw_card
from fistful.cli.output import console, print_json, safe, table
from fistful.dice import ScriptedDice
from fistful.rules import Choice, Number, Rule, Strike, Variant, find_variant, resolve
from fistful.rules import variants as registered
from fistful.rules.options import Option, Value


def variants(
    variant: Annotated[str | None, Argument(help="Explain only this one.", show_default=False)] = None,
    as_json: AsJson = False,
) -> None:
    """Explain each variant and option, with a worked example.

    Example: fistful variants wilder
    """
    chosen = [find_variant(variant)] if variant else registered()
    if as_json:
        print_json([one.declaration() for one in chosen])
        return
    # Variants that share their options have them explained once.
    families: dict[tuple[str, ...], list[Variant]] = {}
    for one in chosen:
        families.setdefault(tuple(one.options), []).append(one)
    for family in families.values():
        for one in family:
            _explain(one)
        if family[0].options:
            _explain_options(family)


def _explain(variant: Variant) -> None:
    console.print(safe(f"{variant.id}: {variant.name}", "bold"), safe(variant.summary), sep="\n")
    console.print(safe(f"Source: {variant.source}", "dim"))
    if variant.options:
        defaults = " ".join(f"{name}={_typed(option.default)}" for name, option in variant.options.items())
        console.print(safe(f"Options: {defaults}", "dim"))
    if example := variant.example:
        rule, strike = Rule(variant.id), Strike(example.attacker, example.attacker.attack(), example.target)
        draw_card(rule, strike, resolve(rule, strike, ScriptedDice(example.faces)))
    console.print()


def _explain_options(family: list[Variant]) -> None:
    names = ", ".join(variant.id for variant in family)
    console.print(safe(f"Options of {names} (change one with --set OPTION=VALUE)", "bold"))
    rows = table("", "")
    for name, option in family[0].options.items():
        rows.add_row(safe(name, "cyan"), safe(option.help))
        for line in _values(option):
            rows.add_row("", safe(f"  {line}", "dim"))
    console.print(rows, "")


def _values(option: Option) -> list[str]:
    if isinstance(option, Choice):
        return [f"{value}: {meaning}" for value, meaning in option.choices.items()]
    if isinstance(option, Number):
        return [f"{option.minimum} to {option.maximum}" + (", or none" if option.default is None else "")]
    return ["true or false"]


def _typed(value: Value) -> str:
    return str(value).lower()
