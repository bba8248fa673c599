"""What changes in a creature during a fight: its hit points and its counters."""

from typing import Literal

from msgspec import Struct

Who = Literal["self", "target"]
WHO: tuple[Who, Who] = ("self", "target")
Clock = Literal["round", "turn", "turn_end"]
Reset = Literal["turn", "round", "fight", "rest"]

# What a change is to, if it is not to a counter.
HIT_POINTS = "hp_left"

# The counters that each of these puts back to their start.
RESETS: dict[Reset, tuple[Reset, ...]] = {
    "turn": ("turn",),
    "round": ("round",),
    "fight": ("turn", "round", "fight"),
    "rest": ("turn", "round", "fight", "rest"),
}


class Counter(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One of a rule's `[counters]`. `start` and `max` are formulas."""

    label: str
    start: str = "0"
    max: str = "1"
    reset: Reset | None = None
    status: str | None = None

    def is_condition(self, most: int) -> bool:
        """One that a creature has or has not, where a number would say nothing."""
        return most == 1 and self.start == "0"

    def worded(self, old: int, new: int, most: int) -> str:
        if self.is_condition(most):
            return self.label if new else f"{self.label} ends"
        return f"{self.label} {old} → {new}"


class State(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An `hp` of None is the maximum, and a counter that is not listed follows its start.

    `side` is how many of its side are in the fight, itself included, and `allies_down` how many of the others are down.
    """

    hp: int | None = None
    temp: int = 0
    counters: tuple[tuple[str, int], ...] = ()
    side: int = 1
    allies_down: int = 0


FRESH = State()


class Change(Struct, frozen=True, array_like=True):
    """`track` is a counter's key, or None for hit points. `amount` is added to it, unless it `sets` it.

    `chosen` is the label of the step that changed a counter, if that step asks.
    """

    who: Who
    track: str | None
    amount: int
    sets: bool = False
    chosen: str = ""


def shifted(hp: int, temp: int, amount: int, maximum: int) -> tuple[int, int]:
    """Hit points and temporary ones after healing, or damage if negative. Temporary ones go first."""
    if amount >= 0:
        return max(hp, min(hp + amount, maximum)), temp
    return max(min(hp, hp + temp + amount), 0), max(temp + amount, 0)
