"""The language of map files, for an editor: their headings and keys, each with a line of help."""

from collections.abc import Iterable, Iterator

from fistful.rules.assist.help import FUNCTIONS, OF_NAMED_ROLLS
from fistful.rules.assist.language import Completion, File, Key
from fistful.sheets.fields import ATTACK_FIELDS, CREATURE_FIELDS
from fistful.sheets.maps.files import BUNDLED, bundled_map
from fistful.sheets.maps.layouts import GROUPS
from fistful.sheets.maps.paths import looks_like_path
from fistful.typed.outline import Path, Piece

HEADINGS = {
    "[attacks.weapon]": "The attacks that items give. After the dot comes their type",
    "[for.npc]": "Lines for some actors only. After the dot comes their type",
    "[traits]": "Numbers that rules can read, such as level",
    "[saves]": "Its saving throws, each by its name",
    "[values]": "Names for other lines to read",
    "[tables]": "Tables for other lines to look a value up in",
    "[notes]": "Notes on the creature",
    "[struck]": "Notes on the cards that strike the creature",
    "[not_counted]": "What a simulated fight should say that it leaves out",
    "[options]": "The options of the rule that a new world is offered",
}
ABOUT = {
    "name": Key("The game system's name"),
    "hp_path": Key("The path to current hit points, which Fistful writes to"),
    "from": Key("A bundled map to start from"),
    "rule": Key("The rule that a new world is offered"),
    "add_ons": Key("The bundled add-ons that go with that rule", "[]"),
    "shape": Key("The keys by which an actor is known to be of this system", "[]"),
    "newest": Key("The newest major version of the system that it knows", ""),
}
OF_SECTION = {
    "types": Key("The types of actor that this section is for", "[]"),
    "when": Key("A test that its actors pass"),
}
OF_CREATURE = {key: Key(it.help) for key, it in CREATURE_FIELDS.items() if key not in ("name", "two_weapons")} | {
    "resistances": Key("The types of damage that it halves"),
    "immunities": Key("The types of damage that do nothing to it"),
    "vulnerabilities": Key("The types of damage that it doubles"),
    "damage_threshold": Key("A swing that does less does nothing"),
    "lucky": Key("Whether it rerolls a 1 to hit"),
    "character": Key("Whether it is a character, who gets no dead marker"),
    "hp_capped": Key("With false, a sheet takes more hit points than its maximum", ""),
    "more_attacks": Key("Whether it may make more attacks in a turn than are read"),
    "skill": Key("Its bonus to hit, for estimating dice pools"),
    "hit_dice": Key("Its hit dice or level, for estimating dice pools"),
}
OF_ATTACK = {key: Key(it.help) for key, it in ATTACK_FIELDS.items() if key != "offhand"} | {
    "items": Key("The types of item that give it, or [] for the actor itself", "[]"),
    "where": Key("A test that picks among the items"),
    "equipped": Key("A test of which items come first"),
    "thrown": Key("A test. The weapon is read again as a throw, with @thrown as 1"),
    "two_handed_damage": Key("Its damage in both hands"),
    "damage_types": Key("Its types of damage, the main one first"),
    "properties": Key("What gets past a resistance: magical, silvered or adamantine"),
    "critical_dice": Key("More of the weapon's first die on a critical hit"),
    "critical_damage": Key("A formula to add on a critical hit"),
    "rider": Key("What else a hit does, in words"),
}
# Between a line's { }.
OF_LINE = {
    "value": Key('A path or a formula, to go through "table" or "has"'),
    "table": Key("The value for each number or word, or the name of a table under [tables]", "{}"),
    "has": Key("Gives 1 if the text has one of these words in it", "[]"),
    "guess": Key("A value that is marked as estimated"),
    "text": Key("Words, as they stand"),
    "number": Key("The first number in a text"),
    "dice": Key("The first dice in a text"),
    "highest_die": Key("Reads d8+d8 as the higher of the two"),
    "sum": Key('A formula in which blanks are 0. With "items", its sum over those'),
    "max": Key('The highest among "items"'),
    "first": Key('The first among "items" that is not blank'),
    "each": Key('A list of the texts among "items"'),
    "items": Key("The types of item to look at"),
    "where": Key("A test that picks among the items"),
    "named": Key("Only the item of this name or id"),
    "when": Key("A test. If it fails, the value is blank"),
    "note": Key("Words for the GM, for when this value is used"),
}
_IN_WORDS = ("types", "items", "has", "text", "note")


class MapLanguage:
    def headings(self, file: File) -> dict[str, str]:
        return HEADINGS

    def keys(self, file: File, table: Path) -> dict[str, Key]:
        match _in_section(table):
            case () if table:
                return OF_SECTION | OF_CREATURE
            case ():
                bundled = {system: bundled_map(system).name for system in BUNDLED}
                return ABOUT | {"from": ABOUT["from"]._replace(choices=bundled)} | OF_CREATURE
            case ("attacks", _):
                return OF_ATTACK
            case ("attacks", _, *line) | (*line,) if "table" not in line:
                is_line = len(line) > 1 if line[0] in GROUPS else line[0] not in ("for", "attacks", "options")
                return OF_LINE if is_line and line[0] != "tables" else {}
        return {}

    def is_path(self, typed: str) -> bool:
        return looks_like_path(typed)

    def formulas(self, file: File, value: Piece) -> Iterable[tuple[int, int]]:
        typed = file.typed(value)
        is_words = not value.path or value.path[0] in ABOUT or value.path[-1] in _IN_WORDS
        is_formula = "@" in typed or typed[:1].isdigit()
        return [(value.start, value.end)] if value.quoted and is_formula and not is_words else []

    def words(self, file: File, value: Piece) -> Iterator[Completion]:
        named = {}
        for piece in file.pieces:
            match _in_section(piece.path):
                case ("values" | "traits" as group, name, *_):
                    named[name] = f"From [{group}]"
                case (name, *_) if name in OF_CREATURE:
                    named.setdefault(name, OF_CREATURE[name].help)
        yield from (Completion(f"@{name}", "name", line) for name, line in named.items())
        for name, line in FUNCTIONS.items():
            if name not in OF_NAMED_ROLLS:
                yield Completion(name, "function", line.partition(", as in")[0], before="(")


def _in_section(path: Path) -> Path:
    return path[2:] if path[:1] == ("for",) and len(path) > 1 else path
