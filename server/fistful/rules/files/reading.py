"""From a rule file to a rule, and from an add-on's file to its script."""

import re
from collections.abc import Collection, Mapping, Sequence

import tomlkit
from msgspec.structs import replace
from tomlkit.exceptions import TOMLKitError

from fistful.errors import ErrorCode, Refusal, quoted
from fistful.rules.fields import read_name
from fistful.rules.files.places import place_of, with_its_line
from fistful.rules.files.slips import explained
from fistful.rules.formula.checks import changes_unrolled_dice, check_formulas
from fistful.rules.formula.reading import OF_BASE, TABLES, TOP_KEYS, read_script
from fistful.rules.formula.script import Script
from fistful.rules.keys import read_keys
from fistful.rules.registry import variants
from fistful.rules.rule import CUSTOM, Rule, make_rule
from fistful.rules.shelf import ADD_ONS, bundled_add_on
from fistful.typed.documents import MAX_TYPED_LENGTH, mend_toml, parse_document, read_text, within
from fistful.words import shown, squashed

MAX_ADD_ONS = 20
# A base that holds the text of each of its add-ons, with room for quoting.
MAX_RULE_LENGTH = (MAX_ADD_ONS + 5) * MAX_TYPED_LENGTH

_KEYS = ("name", "variant", "options", "add_ons")
# For a file that cannot be read.
_NAME = re.compile(r"""(?im)(?:^|[{,]) *+"?name"? *+[=:] *+['“"]([^"”\n]{1,200})['”"]""")
_OF_FORMULAS = [key for key in (*TOP_KEYS, *TABLES, "then") if key not in _KEYS]


def read_rule(data: bytes, source: str, more: Sequence[Script] = ()) -> Rule:
    """A variant with changed options, or a base written as formulas, with its own add-ons and then `more`.

    A refusal's details may have the `field` at fault, the `position` in its formula, and which `add_on` it is in.
    """
    text = read_text(data, source)
    with explained(text, source, base=True):
        return _read_rule(text, source, more)


def _read_rule(text: str, source: str, more: Sequence[Script]) -> Rule:
    document = parse_document(text, source, MAX_RULE_LENGTH if "add_ons" in text else MAX_TYPED_LENGTH)
    keys = {squashed(key): key for key in document}
    with within(source):
        listed = _listed(document.pop(keys["addons"])) if "addons" in keys else []
        add_ons = [*listed, *more]
        if "variant" in keys and keys.keys().isdisjoint(["outcome", "outcomes"]):
            return _read_variant(document, add_ons)
        if keys.keys().isdisjoint(["outcome", "outcomes", *map(squashed, OF_BASE)]):
            raise _no_base(keys)
        own = _without_add_ons(text, keys["addons"]) if "addons" in keys else text
        return with_add_ons(Rule(CUSTOM, script=read_script(document, _short_enough(own), base=True)), add_ons)


def read_add_on(data: bytes, source: str) -> Script:
    """Its formulas are checked when it is put over a base."""
    text = read_text(data, source)
    with explained(text, source, base=False):
        document = parse_document(text, source)
        with within(source):
            return read_script(document, _short_enough(text), base=False)


def read_file(data: bytes, source: str) -> Rule | Script:
    """A file that a GM loads into the list: a whole rule, or one add-on."""
    try:
        rule = read_rule(data, source)
    except Refusal as refusal:
        if not refusal.details.get("is_add_on"):
            raise
        try:
            return _as_bundled(add_on := read_add_on(data, source), {}) or add_on
        except Refusal as mistake:
            raise Refusal(mistake.code, mistake.message, **mistake.details, is_add_on=True) from None
    # A saved file holds a bundled add-on's whole text where one of its options was changed.
    add_ons = [_as_bundled(it, it.options) or it for it in rule.add_ons]
    return replace(rule, add_ons=tuple(add_ons), options={}).changed(rule.all_options()) if add_ons else rule


def _as_bundled(add_on: Script, may_differ: Collection[str]) -> Script | None:
    for it in map(bundled_add_on, ADD_ONS):
        values = {
            key: replace(own, default=it.options[key].default)
            for key, own in add_on.options.items()
            if key in may_differ and key in it.options
        }
        if it.says_the_same(replace(add_on, id=it.id, options=add_on.options | values)):
            return it
    return None


def add_on_of(entry: str, source: str = "The add-on") -> Script:
    """A bundled add-on's name, or a file's whole text."""
    is_text = any(sign in entry for sign in "=:\n")
    return read_add_on(entry.encode(errors="replace"), source) if is_text else bundled_add_on(entry)


def read_add_ons(entries: Sequence[str]) -> list[Script]:
    """A refusal says which of them it is about, and the line."""
    add_ons = []
    for number, entry in enumerate(entries):
        name = _NAME.search(entry[:MAX_TYPED_LENGTH].partition("\n[")[0])
        source = f"The add-on {quoted(name[1])}" if name else f"Add-on {number + 1}"
        try:
            add_ons.append(add_on_of(entry, source))
        except Refusal as refusal:
            message = with_its_line(refusal, source, entry).message
            raise Refusal(refusal.code, message, **refusal.details, add_on=number, add_on_text=entry) from None
    return add_ons


def with_add_ons(rule: Rule, add_ons: Sequence[Script], options: Mapping[str, object] = {}) -> Rule:
    """The rule with these add-ons after its own, and these options, checked as a whole. One that it has counts once."""
    every = list(rule.add_ons)
    for add_on in add_ons:
        every += [] if any(map(add_on.says_the_same, every)) else [add_on]
    if len(every) > MAX_ADD_ONS:
        raise Refusal(ErrorCode.OVER_LIMIT, f"A rule has at most {MAX_ADD_ONS} add-ons. Leave some out.")
    # Before the check, since a variant's options decide its formulas.
    whole = replace(rule, add_ons=tuple(every))
    whole = whole.changed(options) if options else whole
    try:
        check_formulas(whole.engine.book)
    except Refusal as refusal:
        if not isinstance(number := refusal.details.get("add_on"), int):
            raise
        if every[number].id and refusal.code != ErrorCode.OVER_LIMIT and "position" in refusal.details:
            need = "a roll to hit" if whole.definition.effects else "dice pools"
            raise _unfit(whole, number, need) from None
        place = place_of(refusal, every[number].text) if not every[number].id else None
        where = f"The add-on {quoted(every[number].name)}" + (f", line {place.line + 1}" if place else "")
        raise Refusal(
            refusal.code, f"{where}: {refusal.message}", **refusal.details, add_on_text=every[number].text
        ) from None
    for number, add_on in enumerate(every):
        if add_on.id and changes_unrolled_dice(whole.engine.book, add_on):
            raise _unfit(whole, number, "the weapon's dice")
    return whole


def _unfit(rule: Rule, number: int, need: str) -> Refusal:
    """Whoever ticks a bundled add-on has not seen its formulas, so this names none."""
    fix = f"Leave it out, or choose a base other than {rule.definition.name}."
    message = f"The add-on {quoted(rule.add_ons[number].name)}: It needs {need}. {fix}"
    return Refusal(ErrorCode.BAD_RULE, message, add_on=number, add_on_text=rule.add_ons[number].text)


def _listed(typed: object) -> list[Script]:
    entries = [typed] if isinstance(typed, str) else typed
    if not isinstance(entries, list) or not all(isinstance(it, str) for it in entries):
        fix = 'List their names in quotes, as in add_ons = ["cleave", "luck"].'
        raise Refusal(ErrorCode.BAD_RULE, f'"add_ons" cannot be {shown(typed)}. {fix}', field="add_ons")
    if len(entries) > MAX_ADD_ONS:
        raise Refusal(ErrorCode.OVER_LIMIT, f"A rule has at most {MAX_ADD_ONS} add-ons. Leave some out.")
    try:
        return read_add_ons(entries)
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message, field="add_ons") from None


def _without_add_ons(text: str, key: str) -> str:
    """The base's own text. A rule keeps its add-ons beside that, so that one can be ticked off."""
    try:
        document = tomlkit.parse(mend_toml(text))
    except TOMLKitError:
        return ""
    del document[key]
    return tomlkit.dumps(document)


def _short_enough(text: str) -> str:
    if len(text) > MAX_TYPED_LENGTH:
        raise Refusal(ErrorCode.OVER_LIMIT, f"A rule has at most {MAX_TYPED_LENGTH:,} characters. Shorten it.")
    return text


def _no_base(keys: Mapping[str, str]) -> Refusal:
    if keys.keys() & {"then", "adjust", "counters", "stats", "rolls", "down", "idle"}:
        fix = "Put it over a base: tick it among the add-ons, or give it to --add-on."
        return Refusal(ErrorCode.BAD_RULE, f"This is an add-on, since it has no [[outcome]]. {fix}", is_add_on=True)
    fix = 'Add it at the top, as in variant = "movement". Or write formulas, with at least one [[outcome]].'
    return Refusal(ErrorCode.BAD_RULE, f'A house rule needs "variant". {fix}')


def _read_variant(document: Mapping[str, object], add_ons: Sequence[Script]) -> Rule:
    hints = dict.fromkeys(_OF_FORMULAS, 'It belongs to an add-on, or to a rule with [[outcome]] and no "variant".')
    options = {option for variant in variants() for option in variant.options}
    hints |= dict.fromkeys(options, "It is an option: put it below a line [options].")
    given = read_keys(document, _KEYS, ErrorCode.BAD_RULE, hints)
    if "variant" not in given:
        raise _no_base({})
    typed = read_name("variant", given["variant"], ErrorCode.BAD_RULE)
    name = read_name("name", given["name"], ErrorCode.BAD_RULE) if "name" in given else None
    rule, table = with_add_ons(make_rule(typed, name=name), add_ons), given.get("options", {})
    if not isinstance(table, Mapping):
        fix = "Put each option below a line [options]."
        raise Refusal(ErrorCode.BAD_RULE, f'"options" cannot be {shown(table)}. {fix}')
    hints = dict.fromkeys(_KEYS, "In TOML, every line below [options] is an option, so move this one above it.")
    return rule.changed(read_keys(table, rule.definition.options, ErrorCode.BAD_OPTION, hints))
