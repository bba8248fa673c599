"""What the readers of every game system share: hit points, blanks, and the order of weapons."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from fistful.dice import Formula
from fistful.errors import ErrorCode, Refusal
from fistful.rules.stats import HP_LEFT, MAX_ATTACKS, MAX_HP, MAX_NAME, MAX_SAVES, MAX_TRAITS
from fistful.sheets.draft import Draft
from fistful.sheets.reading import Caveat, Creature
from fistful.sheets.systems.actor_data import ActorData
from fistful.sheets.systems.traits import conditions
from fistful.words import clamp

# Weapons past this many are not even looked at.
MAX_WEAPONS = 200


class Weapon(Struct):
    """`stats` are an attack's other fields, and `estimated` names those that were guessed.

    `caveats` are notes of what a strike with it leaves out, which its cards repeat.
    """

    damage: Formula | None
    stats: dict[str, Any]
    in_hand: bool = False
    one_handed_melee: bool = False
    # Weapons with the same label here are used together.
    pattern: str = ""
    notes: Sequence[str] = ()
    caveats: Sequence[str | Caveat] = ()
    estimated: Sequence[str] = ()
    not_counted: Sequence[str] = ()
    # It is what the creature usually attacks with, so it comes first.
    preferred: bool = False
    # In its own game system, that is. One that is `automatic` does its damage with neither that roll nor a save.
    rolls_to_hit: bool = True
    by_save: bool = False
    automatic: bool = False
    spell: bool = False
    # Another way to use a weapon that is already listed.
    second_use: bool = False

    @property
    def harmless(self) -> bool:
        return (self.damage is None or str(self.damage) == "0") and self.stats.get("damage") != HP_LEFT

    def guess(self, **stats: object) -> None:
        """Sets these, and marks them as estimated."""
        self.stats |= stats
        self.estimated = (*self.estimated, *stats)

    def give_trait(self, key: str, *, guessed: bool) -> None:
        self.stats["traits"] = self.stats.get("traits", {}) | {key: 1}
        self.estimated = (*self.estimated, *[f"traits.{key}"] * guessed)


class ActorDraft(Draft):
    def __init__(self, actor: ActorData, *, current: int | None, maximum: int | None, temp: int | None = None) -> None:
        name = actor.name("Unnamed")
        super().__init__({"name": name})
        self.traits = conditions(actor)
        self.character = False
        # The attack bonus before abilities and magic, and the hit dice, from which dice pools are estimated.
        self.skill: int | None = None
        self.hit_dice: float | None = None
        self._current = None if current is None else int(clamp(current, -MAX_HP, MAX_HP))
        self._temp = int(clamp(temp or 0, 0, MAX_HP))
        if maximum is not None and maximum > 0:
            self.stats["hp"] = maximum
        elif current is not None and (current > 0 or maximum is None):
            self.estimate("hp", max(current, 1), "The sheet gives no maximum hit points, so the current ones stand in.")
        else:
            raise Refusal(ErrorCode.NO_HIT_POINTS, f"{name} has no hit points. Type them on its sheet.")

    def estimate_trait(self, key: str, value: int) -> None:
        self.traits[key] = value
        self.estimated.append(f"traits.{key}")

    def read_weapon(self, item: ActorData, name: str, read: Callable[[ActorData], Weapon]) -> list[Weapon]:
        """The weapon, or else nothing and a note."""
        try:
            weapon = read(item)
        except Refusal as refusal:
            self.skip_weapon(name, refusal)
            return []
        weapon.stats |= {"name": name, "item": item.text("_id")[:MAX_NAME].strip() or None}
        return [weapon]

    def arm(self, weapons: list[Weapon]) -> None:
        """Those in hand come first, and those with no damage last, but for second uses. Save attacks follow all.

        So a creature's first attack is its breath or a spell only if it has no other.
        """
        for weapon in weapons:
            self.not_counted += weapon.not_counted
            if weapon.automatic:
                self.note(f"{weapon.stats['name']} has no attack roll and no save, so it is left to the game system.")
            if weapon.automatic or (weapon.harmless and not any(map(weapon.stats.get, ("rider", "traits")))):
                self.not_counted.append(weapon.stats["name"])
        weapons = sorted(
            (it for it in weapons if not it.automatic and not it.by_save),
            key=lambda it: (it.second_use, it.harmless, not it.rolls_to_hit, not it.preferred, not it.in_hand),
        ) + sorted((it for it in weapons if it.by_save), key=lambda it: it.harmless)
        if len(weapons) > MAX_ATTACKS or self.skipped > MAX_ATTACKS:
            self.note(f"The sheet has too many weapons, so at most {MAX_ATTACKS} are read.")
            del weapons[MAX_ATTACKS:]
        _group_routines(weapons)
        if not self.stats.get("shield"):
            _choose_off_hand(weapons)
        for weapon in weapons:
            name, damage = weapon.stats["name"], weapon.damage
            self.note(*(f"{name}: {note}" for note in weapon.notes))
            if damage is None and not weapon.rolls_to_hit:
                self.note(f"{name} has no damage on the sheet, and makes no attack roll. It is up to the GM.")
            elif damage is None:
                self.note(f"{name} has no damage on the sheet. Give it some to use it under a d20 variant.")
            weapon.stats["traits"] = self._first_traits(weapon.stats.get("traits", {}), name)
            self.add_attack(
                {"damage": None if damage is None else str(damage)} | weapon.stats, weapon.estimated, weapon.caveats
            )

    def creature(self, *, hp_capped: bool) -> Creature:
        self.stats["traits"] = self._first_traits(self.traits, self.stats["name"])
        if len(saves := list(self.stats.get("saves", {}).items())) > MAX_SAVES:
            self.stats["saves"], lost = dict(saves[:MAX_SAVES]), ", ".join(name for name, _ in saves[MAX_SAVES:])
            self.note(f"A creature has at most {MAX_SAVES} saves, so these are left out: {lost}.")
        reading = replace(self.finish(character=self.character), hp_capped=hp_capped)
        return Creature(reading, self._current, self._temp)

    def _first_traits(self, traits: dict[str, int], owner: str) -> dict[str, int]:
        # The table adds one of its own.
        most = MAX_TRAITS - 1
        if len(traits) > most:
            self.note(f"{owner} has too many numbers and conditions, so rules can read only the first {most}.")
        return dict(list(traits.items())[:most])


def _group_routines(weapons: Sequence[Weapon]) -> None:
    # A weapon with blank damage would get its whole routine refused.
    grouped = [weapon for weapon in weapons if weapon.pattern and weapon.damage is not None]
    sizes = Counter(weapon.pattern for weapon in grouped)
    for weapon in grouped:
        if sizes[weapon.pattern] > 1:
            weapon.stats["routine"] = weapon.pattern


def _choose_off_hand(weapons: Sequence[Weapon]) -> None:
    held = [weapon for weapon in weapons if weapon.in_hand and weapon.one_handed_melee and not weapon.harmless]
    if len(held) > 1:
        held[1].stats["offhand"] = True
        held[1].estimated = (*held[1].estimated, "offhand")
        held[1].notes = (*held[1].notes, "Taken to be in the off hand, should two weapons be switched on.")
