"""A stat block and its notes, while they are being read."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from msgspec import convert
from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal
from fistful.limits import check_limits
from fistful.rules import StatBlock
from fistful.rules.fields import Field
from fistful.rules.stats import MAX_ATTACKS, MAX_NAME, MAX_RIDER
from fistful.sheets.fields import ATTACK_FIELDS, CREATURE_FIELDS, SAVE_FIELD, trait_field
from fistful.sheets.reading import Caveat, Reading
from fistful.sheets.riders import rider_in_brief

MAX_NOTES = 60
MAX_NOTE_LENGTH = 500
MAX_CAVEATS = 3 * MAX_ATTACKS
MAX_NOT_COUNTED = 30
# Every trait has the same bounds, and so has every save.
_GROUPS = {"traits": trait_field("trait"), "saves": SAVE_FIELD}


def as_unread(attack: str) -> str:
    return f"{attack} (could not be read)"


def listed_notes(*notes: str) -> tuple[str, ...]:
    return _at_most(MAX_NOTES, [it[:MAX_NOTE_LENGTH] for it in dict.fromkeys(notes)], "There are {} more notes.")


def listed_things(*things: str) -> tuple[str, ...]:
    """Of what is not counted. An ability and a weapon's rider often name the same thing."""
    return _at_most(MAX_NOT_COUNTED, [*{it.casefold(): it[:MAX_RIDER] for it in things}.values()], "{} more things")


def _at_most(most: int, entries: list[str], rest: str) -> tuple[str, ...]:
    return (*entries[: most - 1], rest.format(len(entries) - most + 1)) if len(entries) > most else tuple(entries)


class Draft:
    """Collects stats, and keeps the result within the stat block's limits whatever a sheet holds."""

    def __init__(self, stats: Mapping[str, object]) -> None:
        self.stats: dict[str, Any] = dict(stats)
        self.attacks: list[dict[str, Any]] = []
        self.estimated: list[str] = []
        self.not_counted: list[str] = []
        self._notes: list[str] = []
        self._caveats: list[Caveat] = []
        self._unreadable: dict[str, str] = {}
        self.skipped = 0

    def note(self, *notes: str) -> None:
        self._notes += notes

    def leave_out(self, caveat: Caveat) -> None:
        """For cards to say, as well as the notes."""
        self._caveats.append(replace(caveat, text=caveat.text[:MAX_NOTE_LENGTH]))
        self.note(f"{caveat.attack}: {caveat.text}" if caveat.attack else caveat.text)

    def estimate(self, key: str, value: object, *why: str) -> None:
        self.stats[key] = value
        self.estimated.append(key)
        self.note(*why)

    def estimate_for(self, attack: dict[str, Any], key: str, value: object) -> None:
        attack[key] = value
        self.estimated.append(f"{attack['name']}.{key}")

    def skip_weapon(self, name: str, why: Refusal) -> None:
        self.skipped += 1
        if len(self._unreadable) < MAX_ATTACKS:
            self._unreadable[name] = f"{name} is left out. {why.message}"

    def add_attack(
        self, values: Mapping[str, object], estimated: Iterable[str] = (), caveats: Iterable[str | Caveat] = ()
    ) -> None:
        """A strike names its attack, so a second Dagger becomes "Dagger 2"."""
        taken = {attack["name"].casefold() for attack in self.attacks}
        name = first_choice = str(values["name"])
        numbers = count(2)
        while name.casefold() in taken:
            name = f"{first_choice[: MAX_NAME - 4].rstrip()} {next(numbers)}"
        self.attacks.append({**values, "name": name})
        self.estimated += [f"{name}.{key}" for key in estimated]
        self.not_counted += rider_in_brief(self.attacks[-1])
        for caveat in caveats:
            self.leave_out(Caveat(caveat, name) if isinstance(caveat, str) else replace(caveat, attack=name))

    def finish(self, *, character: bool = False) -> Reading:
        attacks = [self._bounded(attack, ATTACK_FIELDS, f"{attack['name']}.") for attack in self.attacks]
        stats = convert(self._bounded(self.stats, CREATURE_FIELDS, "") | {"attacks": attacks}, StatBlock)
        check_limits(stats, ErrorCode.BAD_STATS)
        notes = listed_notes(*self._unreadable.values(), *self._notes)
        estimated = tuple(dict.fromkeys(self.estimated))
        caveats = tuple(dict.fromkeys(self._caveats))[:MAX_CAVEATS]
        unread = tuple(self._unreadable)
        rest = listed_things(*self.not_counted, *map(as_unread, unread))
        return Reading(stats, estimated, notes, unread, character, caveats=caveats, not_counted=rest)

    def _bounded(self, values: Mapping[str, object], fields: Mapping[str, Field], prefix: str) -> dict[str, object]:
        bounded = dict(values)
        for key, value in values.items():
            if key in _GROUPS and isinstance(value, dict):
                bounded[key] = self._bounded(value, dict.fromkeys(value, _GROUPS[key]), f"{prefix}{key}.")
            if key not in fields or not isinstance(value, int):
                continue
            low, high = fields[key].minimum, fields[key].maximum
            if low is not None and high is not None and not low <= value <= high:
                bounded[key] = low if value < low else high
                self.estimated.append(prefix + key)
                self.note(f"{prefix}{key} is {value:,}, which is past the limit, so it counts as {bounded[key]:,}.")
        return bounded
