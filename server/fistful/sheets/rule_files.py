"""A house rule as a small file that a GM can read, edit and pass on."""

from collections.abc import Mapping

import tomli_w

from fistful.errors import Refusal
from fistful.rules import Rule, make_rule, variants
from fistful.sheets.documents import read_document
from fistful.sheets.keys import read_keys, within
from fistful.sheets.loose import as_number, shown, squashed, tidy
from fistful.sheets.values import read_name

_KEYS = ("name", "variant", "options")


def read_rule(data: bytes, source: str) -> Rule:
    document = read_document(data, source)
    with within(source):
        options = {option for variant in variants() for option in variant.options}
        hints = dict.fromkeys(options, "It is an option: put it below a line [options].")
        given = read_keys(document, _KEYS, "bad_rule", hints)
        changes = _read_options(given.get("options", {}), options)
        if "variant" not in given:
            raise Refusal("bad_rule", 'A house rule needs "variant". Add it, as in variant = "movement".')
        name = read_name("name", given["name"]) if "name" in given else None
        return make_rule(read_name("variant", given["variant"]), changes, name)


def write_rule(rule: Rule) -> str:
    """The variant and the options that differ from it. TOML has no null, so an unset option is "none"."""
    options = {key: "none" if value is None else value for key, value in rule.options.items()}
    name = {"name": rule.name} if rule.name else {}
    return tomli_w.dumps({**name, "variant": rule.variant, "options": options})


def _read_options(table: object, known: set[str]) -> dict[str, object]:
    """Options as plain values, for `make_rule` to check against the variant."""
    if not isinstance(table, Mapping):
        raise Refusal("bad_rule", f'"options" cannot be {shown(table)}. Put each option below a line [options].')
    proper = {squashed(key): key for key in known}
    options: dict[str, object] = {}
    for typed, value in table.items():
        key = proper.get(squashed(typed)) or typed
        if squashed(typed) in _KEYS:
            fix = "In TOML, every line below [options] is an option, so move this one above it"
            raise Refusal("bad_rule", f"{shown(typed)} is not an option. {fix}.")
        if key in options:
            raise Refusal("bad_option", f'The option "{key}" is given twice. Keep one of them.')
        options[key] = _plain_value(key, value)
    return options


def _plain_value(key: str, value: object) -> object:
    number = as_number(value)
    if number is not None:
        return int(number) if number.is_integer() else number
    if isinstance(value, list | Mapping):
        raise Refusal("bad_option", f"The option {shown(key)} cannot be {shown(value)}. Give it one word or number.")
    return tidy(value[:200]) if isinstance(value, str) else value
