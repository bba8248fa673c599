"""What a new rule's formulas are held to, and a stored rule's are not: limits, and slips that would play wrongly."""

from math import floor

from fistful.dice.formula import MAX_DICE, MAX_SIDES
from fistful.dice.notation import check_notation
from fistful.dice.parser import mistake
from fistful.dice.tree import Addition, Call, Constant, DiceNode, Labeled, Name, Node
from fistful.errors import ErrorCode, Refusal
from fistful.rules.formula.names import COUNTER, OF_STATE, SIDES, STAGES, TARGET, WEAPON_DICE, meaning
from fistful.rules.formula.places import in_field
from fistful.rules.formula.rulebook import Rulebook
from fistful.rules.formula.scope import Written, blamed
from fistful.rules.formula.script import Script
from fistful.rules.formula.slips import spoken_test, top_roll
from fistful.rules.stats import MAX_TRAIT

MAX_LABEL = 60
# Written in the rule itself. With a weapon's, they stay within what one swing may roll.
MAX_OWN_DICE = 300
# Of all that a rule has besides its base's roll and outcomes. A swing may work out every one of them.
MAX_FORMULAS = 500
MAX_PARTS = 5_000
_OF_MIX = ("then.", "counters.", "rolls.", "stats.", "adjust.", "down", "idle")
# Only one of these is rolled in a swing.
_OF_DAMAGE = ("damage", "armor", "die")
_CHANGING = {*STAGES, *WEAPON_DICE, *(side + key for side in SIDES.values() for key in OF_STATE)}


def check_formulas(book: Rulebook) -> None:
    _check_size(book)
    before_damage, top = 0, top_roll(book.base.roll)
    for written in sorted(book.written, key=lambda it: it.field.endswith(_OF_DAMAGE)):
        add_on, field, text, tree = written
        with blamed(add_on), in_field(field, text):
            check_notation(text, tree)
            for node in tree.walk():
                _check_spoken(node, written, top)
            dice = before_damage + sum(_checked_dice(node) for node in tree.walk())
            if dice > MAX_OWN_DICE:
                raise mistake(
                    0, f"A swing may roll {MAX_OWN_DICE} dice of the rule's own. Use fewer.", ErrorCode.OVER_LIMIT
                )
        if not field.endswith(_OF_DAMAGE):
            before_damage = dice
    _check_chains(book)


def _check_chains(book: Rulebook) -> None:
    """An extra swing does the same steps, so whatever called for it must be able to stop."""
    changed = {side + key for stats in book.stats for key in stats for side in SIDES.values()}
    numbered = [(place, number) for place, it in enumerate(book.files, -1) for number in range(1, len(it.steps) + 1)]
    for (place, number), (step, _, formulas, costs, *_) in zip(numbered, book.steps, strict=True):
        if step.swing not in ("again", "next") or step.ask or costs:
            continue
        when, read = formulas["when"], book.deep([formulas["when"]])
        rolls = when.rolls or any(book.rolls[key].dice for key in read & book.rolls.keys())
        changes = read & (changed | _CHANGING) or any(meaning(key)[1] == COUNTER for key in read)
        # The next enemy is another creature.
        changes = changes or (step.swing == "next" and any(key.startswith(TARGET) for key in read))
        if not (rolls or changes) and (read or when.value({}) // 1):
            fix = 'Add a test such as when = "@critical", or a cost such as spend.self.extra = 1'
            counter = 'with extra = {start = 1, reset = "turn"} under [counters]'
            message = f"Step {number}: Each swing would cause another, without end. {fix}, {counter}."
            with blamed(place):
                raise Refusal(ErrorCode.BAD_RULE, message, field=f"then.{number}.swing")


def changes_unrolled_dice(book: Rulebook, file: Script) -> bool:
    in_a_swing = (it.node for it in book.written if it.field != "through_armor")
    return "each_die" in file.adjust and book.deep(in_a_swing).isdisjoint(WEAPON_DICE)


def _check_size(book: Rulebook) -> None:
    sizes = [it.node.size for it in book.written if it.field.startswith(_OF_MIX)]
    for found, most, things, fix in (
        (len(sizes), MAX_FORMULAS, "formulas", "fewer steps"),
        (sum(sizes), MAX_PARTS, "numbers, names and signs", "shorter formulas"),
    ):
        if found > most:
            raise Refusal(
                ErrorCode.OVER_LIMIT,
                f"This rule's steps, counters and other tables have {found:,} {things} in all, and may have {most:,}. "
                f"Leave out some add-ons, or write {fix}.",
            )


def _checked_dice(node: Node) -> int:
    """How many dice this node is known to roll."""
    if isinstance(node, Constant) and node.number > MAX_TRAIT:
        raise mistake(node.start, f"A number is at most {MAX_TRAIT:,}. Use a smaller one.", ErrorCode.OVER_LIMIT)
    if isinstance(node, Labeled) and len(node.label) > MAX_LABEL:
        raise mistake(node.start, f"A [label] has at most {MAX_LABEL} characters. Shorten it.", ErrorCode.OVER_LIMIT)
    if not isinstance(node, DiceNode):
        return 0
    count, sides = (1 if part.names else floor(part.value({})) for part in (node.count, node.sides))
    if count > MAX_DICE or sides > MAX_SIDES:
        limit = f"A term has at most {MAX_DICE} dice of {MAX_SIDES} sides. Use fewer or smaller dice."
        raise mistake(node.start, limit, ErrorCode.OVER_LIMIT)
    return max(count, 0)


def _check_spoken(node: Node, written: Written, top: int | None) -> None:
    """Tests that are written as people say them. As formulas, one always holds and the other never does."""
    match node:
        case Call(operation="or", children=[Call(operation="=", children=[Name(key="natural"), _]), Constant() as at]):
            advice = f'Each side of "or" needs a whole test. Write @natural == {at.number} here.'
        case Call(
            operation="=",
            children=[Name(key="natural"), Addition(terms=[(1, Constant() as at), (-1, Constant() as high)])],
        ) if at.number < high.number:
            advice = f"This subtracts. For a range, write @natural >= {at.number} and @natural <= {high.number}."
        case _:
            return
    slip = spoken_test(written.text, at.start, written.field, top)
    fix = slip.swap(at.start) if slip else {}
    raise Refusal(ErrorCode.BAD_FORMULA, slip.message if slip else advice, position=at.start, **fix)
