"""What a GM is asked about a creature, how each answer is guessed, and the lines of a map that it makes."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from fistful.sheets.maps.values import first_number
from fistful.sheets.pointing import offers
from fistful.sheets.pointing.offers import Offer
from fistful.sheets.pointing.values import Carried, Held

# A line's place in its section, such as ("attacks", "weapon", "damage").
Key = tuple[str, ...]
Lines = dict[Key, object]
Answers = Sequence[Offer | None]

HP_PATH = ("hp_path",)
_MOST_OFFERS = 300
_HIT_POINTS = "hit points|health|hit protection|life|life points|vitality"
_NOT_CURRENT = r"^(?!.*\b(maximum|temp|temporary|bonus|base)\b).*"
LIKE_HIT_POINTS = (
    rf"{_NOT_CURRENT}\b({_HIT_POINTS})( current| now)?$",
    rf"{_NOT_CURRENT}\b(hits|stamina|endurance|vigor|body)( current| now)?$",
)
_LIKE_MAXIMUM = (rf"\b(({_HIT_POINTS}) (maximum|total)|maximum ({_HIT_POINTS}))$", rf"\b({_HIT_POINTS}) base$")
# However deep a sheet keeps it, but not a part of it, or one against a single kind of attack.
_WHOLE = r"^(?!armor armor|.*\b(shield|natural|bonus|modifier|temp|temporary|touch|flat|ranged|magic|spell|mental)\b).*"
_TOTAL = "(total|final|current)"
_LIKE_AC = (
    rf"{_WHOLE}\bascending armor class( {_TOTAL})?$",
    rf"{_WHOLE}\barmor class( normal| melee)? {_TOTAL}$",
    rf"{_WHOLE}\b(armor class|kac)( normal| melee)?$",
    rf"{_WHOLE}\b(defense|evasion|defenses? (armor|physical|melee))( {_TOTAL})?$",
    r"^armor (points|class bonus) of .*\barmor\b",
    rf"{_WHOLE}\barmor class base$",
)
_LIKE_ARMOR = (
    "^(armor|armor name|protection)$",
    r"\b(armor rating|damage reduction|soak)( total)?$",
    r"^(armor|rating|tier|damage reduction|soak|protection) of .*\barmor\b",
)
_LIKE_SPEED = (r"\b(speed|move|movement|pace)$", r"\b(speed|move|movement) (walk|land|base|rate)$")
_LIKE_DAMAGE = ("^damage( roll| dice| die| formula)?$", r"\b(damage|attack)\b(?!.* (bonus|size|amount|reduction))")
_LIKE_BONUS = (r"\b(attack bonus|to hit|hit bonus|attack modifier)$", "^(bonus|attack)$")
_LIKE_AIM = ("^(dexterity|agility)( modifier)?$",)
_LIKE_RANGED = ("^says ranged$", r"^(is )?(ranged|missile)$", "^not (is )?melee$", "^long range$")
_LIKE_COUNT = (r"^(attack (amount|count|num|number)|attacks|number of attacks)$",)
_LIKE_WEAPON = re.compile(r"\b(weapons?|attacks?)\b")
# An ability's bonus is no more than this, and its score seldom as little.
_LARGEST_BONUS = 5


def _ways(*ways: tuple[str, str]) -> list[Offer]:
    return [Offer(formula, label, formula) for formula, label in ways]


_DIRECTIONS = _ways(
    ("{}", "Ascending: higher is better"),
    ("19 - {}", "Descending: 9 is unarmored"),
    ("10 + {}", "Added to 10"),
    ("11 + {}", "Added to 11"),
)
_MODIFIERS = _ways(
    ("{}", "A modifier, such as +1"),
    ("({} - 10) / 2", "A score: 12 gives +1"),
    ("({0} > 12) + ({0} > 15) + ({0} > 17) - ({0} < 9) - ({0} < 6) - ({0} < 4)", "A score: 13 gives +1"),
)
# Each unit gives inches, by the speed of an unburdened human. Inches themselves are too rare to be guessed.
_HUMAN_SPEEDS = (30, 40, 120, 10, 6)
_UNITS = _ways(
    ("{} * 0.4", "Feet: a human has 30"),
    ("{} * 0.3", "Feet: a human has 40"),
    ("{} / 10", "Feet: a human has 120"),
    ("{} * 1.2", "Meters: a human has 10"),
    ("{} * 2", "Squares: a human has 6"),
    ("{}", "Inches: a human has 12"),
)


class Slot(Struct, frozen=True):
    """One list to pick from. The first `likely` offers are guesses, best first.

    One with a `way` says how to take the value that was picked before it, and can never be blank.
    """

    name: str
    label: str
    offers: list[Offer]
    likely: int = 0
    way: Callable[[Offer], Offer] | None = None
    blank: str = "None"


class Question(Struct, frozen=True):
    """Its answers `write` the line at `key`, and perhaps the `helpers` that it reads. Blank ones write nothing."""

    key: Key
    slots: list[Slot]
    write: Callable[[Answers], Lines]
    helpers: tuple[Key, ...] = ()
    help: str = ""


class Kind(Struct, frozen=True):
    """A kind of attack, made of these types of item, or with none, of the actor's own values."""

    name: str
    item_types: tuple[str, ...]
    values: Mapping[str, Sequence[Held]]

    def helper(self, name: str) -> Key:
        slug = re.sub("[^a-z0-9]+", "_", offers.words_of(self.name)).strip("_")[:20]
        return ("values", f"{slug if slug[:1].isalpha() else 'its' + slug}_{name}")

    @property
    def is_all_weapons(self) -> bool:
        return all(_LIKE_WEAPON.search(offers.words_of(it)) for it in self.item_types)


def hit_points(values: Sequence[Held], in_use: str, on_the_bar: str) -> Question:
    """A path that is `in_use` is the best guess. What the token's bar shows is a fair one, in any language."""
    stored = offers.numbers(it for it in values if it.stored)
    known, bar = (
        [f"^{re.escape(it.words)}$" for it in stored if it.path in (path, f"{path}.value")]
        for path in (in_use, f"system.{on_the_bar}")
    )
    slot = _slot("", "Hit points", stored, (*known, LIKE_HIT_POINTS[0], *bar, LIKE_HIT_POINTS[1]))
    return Question(HP_PATH, [slot], partial(_as_it_is, HP_PATH), help="The same for every type of actor.")


def about_the_creature(values: Sequence[Held], carried: Mapping[str, Carried]) -> Iterator[Question]:
    numbers, measures, totals = offers.numbers(values), offers.measures(values), offers.totals(carried)
    yield _plain(("hp",), _slot("", "Maximum hit points", numbers, _LIKE_MAXIMUM))
    direction = Slot("way", "counts as", _DIRECTIONS, way=_direction)
    yield _scaled("ac", "armor_value", _slot("", "Armor class", measures + totals, _LIKE_AC), direction)
    armor = _slot("", "Armor off damage", numbers + offers.armor_dice(values) + totals, _LIKE_ARMOR)
    yield _plain(("armor",), armor)
    unit = Slot("way", "measured in", _UNITS, way=_unit)
    yield _scaled("move", "sheet_speed", _slot("", "Speed", measures, _LIKE_SPEED), unit)
    modifier = Slot("way", "counts as", _MODIFIERS, way=_modifier)
    yield _scaled("dex", "sheet_dexterity", _slot("", "Dexterity", numbers, _LIKE_AIM), modifier)
    morale = _plain(("traits", "morale"), _slot("", "Morale", numbers, (r"\bmorale$",), _is_morale))
    yield replace(morale, help="From 2 to 12, for the add-on Morale.")


def about_attacks(kind: Kind, extras: list[Offer], *, sifts: bool, knows_range: bool) -> Iterator[Question]:
    """`extras` are the creature's own numbers and dice, which it may add to a weapon's.

    With `sifts`, only items that have damage count. `knows_range` says that ranged ones have been pointed out.
    """
    place = ("attacks", kind.name)
    its = [next((it for it in each if it.mentions_dice), each[0]) for each in kind.values.values()]
    plus = extras if kind.item_types else []
    own = [it for it in plus if it.typed == it.path]
    extra, where = kind.helper("extra"), ((*place, "where"),) * sifts

    def damage(answers: Answers) -> Lines:
        if answers[0] is None:
            return {}
        lines: Lines = dict.fromkeys(where, answers[0].path)
        terms = [(kind.helper("dice"), answers[0]), *((extra, it) for it in answers[1:] if it)]
        line = " + ".join(_term(*it, lines) for it in terms) if terms[1:] else answers[0].typed
        return lines | {(*place, "damage"): line}

    # In any language, an item's dice may well be its damage.
    formulas = [f"^{re.escape(offers.words_of(it.path))}$" for it in its if it.is_dice and kind.item_types]
    rolled = _slot("", "Damage", offers.dice(its) + offers.numbers(its), (*_LIKE_DAMAGE, *formulas[:3]), _is_damage)
    added = _slot("plus", "plus the creature's", plus, ("^damage bonus( strength)?$",))
    yield Question((*place, "damage"), [rolled, added][: 1 + bool(plus)], damage, (kind.helper("dice"), extra, *where))

    shoots, parts = kind.helper("is_ranged"), [kind.helper(it) for it in ("bonus", "melee_bonus", "ranged_bonus")]

    def ranged(answers: Answers) -> Lines:
        return {shoots: answers[0].typed if answers[0] else False, (*place, "ranged"): f"@{shoots[1]}"}

    def to_hit(answers: Answers) -> Lines:
        lines: Lines = {}
        picked = [it for it in answers if it]
        weapon, near, far = (_term(key, it, lines) if it else "" for key, it in zip_longest(parts, answers))
        if len(picked) < 2 and not far:
            return {(*place, "to_hit"): picked[0].typed} if picked else {}
        creature = f"if(@{shoots[1]}, {far}, {near or 0})" if far else near
        return lines | {(*place, "to_hit"): {"sum": " + ".join(filter(None, (weapon, creature)))}}

    if kind.item_types:
        signs = _slot("", "Ranged if", list(offers.signs_of_range(kind.values)), _LIKE_RANGED)
        yield Question((*place, "ranged"), [replace(signs, blank="Never")], ranged, (shoots,))
    bonuses = [
        _slot("", "Attack bonus", offers.numbers(its), _LIKE_BONUS),
        _slot("plus", "plus the creature's", own, (_LIKE_BONUS[0], "^strength( modifier)?$", "^level$"), _is_bonus),
        replace(_slot("far", "or at range, its", own, _LIKE_AIM, _is_bonus), blank="The same"),
    ]
    yield Question((*place, "to_hit"), bonuses[: 2 + knows_range if own else 1], to_hit, tuple(parts))
    yield _plain((*place, "count"), replace(_slot("", "Swings", offers.numbers(its), _LIKE_COUNT), blank="One"))


def _slot(
    name: str, label: str, given: list[Offer], like: Sequence[str], fits: Callable[[Offer], bool] = lambda _: True
) -> Slot:
    """`like` has patterns for the words of a guess, best first. Of two that match one, the plainer wins."""
    matches = (sorted((it for it in given if re.search(each, it.words)), key=lambda it: len(it.words)) for each in like)
    likely = {it.id: it for found in matches for it in found if fits(it)}
    listed = [*likely.values(), *(it for it in given if it.id not in likely)][:_MOST_OFFERS]
    return Slot(name, label, listed, len(likely))


def _is_damage(offer: Offer) -> bool:
    return isinstance(offer.value, str) or offer.words == "damage"


def _is_bonus(offer: Offer) -> bool:
    is_ability = offer.words in ("strength", "dexterity", "agility")
    return not is_ability or (isinstance(offer.value, int) and offer.value <= _LARGEST_BONUS)


def _is_morale(offer: Offer) -> bool:
    return 2 <= (first_number(offer.value) or 0) <= 12


def _modifier(picked: Offer) -> Offer:
    return _MODIFIERS[(first_number(picked.value) or 0) > _LARGEST_BONUS]


def _direction(picked: Offer) -> Offer:
    if picked.value is None:
        return _DIRECTIONS[2]
    return _DIRECTIONS["ascending" not in picked.words and (first_number(picked.value) or 0) < 10]


def _unit(picked: Offer) -> Offer:
    speed = max(first_number(picked.value) or 30, 1)
    return min(zip(_HUMAN_SPEEDS, _UNITS, strict=False), key=lambda it: max(speed / it[0], it[0] / speed))[1]


def _as_it_is(key: Key, answers: Answers) -> Lines:
    return {key: answers[0].typed} if answers[0] else {}


def _plain(key: Key, slot: Slot) -> Question:
    return Question(key, [slot], partial(_as_it_is, key))


def _scaled(stat: str, helper: str, value: Slot, way: Slot) -> Question:
    def write(answers: Answers) -> Lines:
        picked, formula = answers
        if picked is None or formula is None or formula.id == "{}":
            return _as_it_is((stat,), answers)
        lines: Lines = {}
        line = formula.id.format(_term(("values", helper), picked, lines))
        return {(stat,): line} | lines

    return Question((stat,), [value, way], write, (("values", helper),))


def _term(helper: Key, offer: Offer, lines: Lines) -> str:
    """For a formula, which can hold only a plain path. Anything else gets a name in `lines`."""
    if offer.typed == offer.path and re.fullmatch(r"[\w.]+", offer.path, re.ASCII):
        return f"@{offer.path}"
    lines[helper] = offer.typed
    return f"@{helper[1]}"
