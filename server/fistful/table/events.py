"""What happened, as it is stored in the log and in recordings. A change to a struct here is a new format."""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from fistful.rules import Extra, Modifier, Part, Rule
from fistful.rules.boosts import Boost
from fistful.rules.parts import StepDone
from fistful.rules.rolling import Swung
from fistful.rules.state import FRESH, Clock, State, Who
from fistful.rules.stats import MAX_HP
from fistful.rules.tray import Roll
from fistful.table.commands import Command, Index, Scaling, Seq, Visibility
from fistful.table.state import (
    Counters,
    Deadline,
    Encounter,
    Figure,
    Health,
    Overrides,
    Settings,
    SheetHealth,
    Stored,
    World,
)

# The version of everything that is stored. store/formats/upgrades.py reads the earlier ones.
FORMAT = 3

ActionKind = Literal["attack", "adjust", "question", "move", "rule", "clock", "rest"]
AmendmentKind = Literal["undo", "confirm", "set_damage", "retarget", "follow", "choose", "take_back"]
Status = Literal["applied", "held", "undone"]


class Participant(Stored, frozen=True):
    """A combatant as it appeared at the time. Event number `version` holds the stats that it had."""

    combatant: str
    name: str
    version: Seq
    hidden: bool = False
    owners: tuple[str, ...] = ()

    def now(self, world: World) -> str | None:
        """Its id today, wherever it has moved. None if it is gone."""
        return world.now(self.combatant, self.version)


class Amendment(Stored, frozen=True):
    """A correction to a row. A question gets a "follow" when a hit that it asks about is corrected."""

    kind: AmendmentKind
    by: str
    before: int
    after: int
    old_target: Participant | None = None
    # The sheet was edited since, and what was typed stands.
    overtaken: bool = False
    # Its token is gone, so no hit points moved.
    gone: bool = False
    # How the amount was set, which a later retarget repeats.
    damage: int | Scaling | None = None
    # The damage as it was rolled at the time. A number that was set for it says nothing of another.
    rolled: int = 0
    # The label of the step that was chosen, or taken back.
    step: str = ""


class Chosen(Stored, frozen=True):
    """A step that was taken in one swing of row `strike`, by the `choose` that is event `event`."""

    event: Seq
    strike: Index
    swing: Index
    step: str
    who: Who = "self"


class Asked(Stored, frozen=True):
    """Who struck whom, and how. `count` is the number of swings, if fewer than the attack's own.

    A strike at the next enemy has the step that gave it as its `cause`. A row of the clock's says what it is `on`.
    With `once`, all the rows of an adjustment share one roll.
    """

    target: Participant
    attacker: Participant | None = None
    attack: str | None = None
    effect: str | None = None
    modifiers: tuple[Modifier, ...] = ()
    off_hand: bool = True
    toggles: tuple[str, ...] = ()
    round: int = 1
    count: Annotated[int, Meta(ge=1)] | None = None
    two_handed: bool = False
    ranged: bool = False
    extras: tuple[Extra, ...] = ()
    healing: bool = False
    boosts: tuple[Boost, ...] = ()
    by_save: bool = False
    choices: tuple[Chosen, ...] = ()
    cause: Chosen | None = None
    on: Clock | None = None
    once: bool = False

    def participant(self, who: Who) -> Participant:
        return self.target if who == "target" else self.attacker or self.target


class Wording(Stored, frozen=True):
    """Replay does not compare it. It is stored so that an old card never changes."""

    swings: tuple[tuple[Part, ...], ...] = ()
    toggle_labels: tuple[str, ...] = ()
    chance: float | None = None
    advice: str | None = None
    resistance: str | None = None
    rider: str | None = None
    # What was left out of the attack; and for the GM alone, what was left out of the target, or estimated.
    caveats: tuple[str, ...] = ()
    gm_caveats: tuple[str, ...] = ()
    # For each swing.
    steps: tuple[tuple[StepDone, ...], ...] = ()


class Rolled(Stored, frozen=True):
    """What the rule made of the dice.

    Resistances have had their say in `damage`, which would be `unresisted` without. With `rule_resists`, the rule's
    own formulas saw to some. A row of format 2 left them to the GM, and has what they would leave in `resisted`.
    If the rule reads or changes more than stats and damage, it has the `states` that it read, and each swing `made`.
    """

    rolls: tuple[Roll, ...] = ()
    hits: int = 0
    damage: int = 0
    points: int = 0
    resisted: int | None = None
    unresisted: int | None = None
    rule_resists: bool = False
    wording: Wording = Wording()
    states: tuple[State, State] = (FRESH, FRESH)
    made: tuple[Swung, ...] = ()


class Consequence(Stored, frozen=True, array_like=True):
    """A change to a counter, or with none to hit points. A counter's `start` and `most` are as they were then.

    `choice` is the event that chose its step, if one did.
    """

    who: Who
    counter: str | None
    amount: int
    how: Literal["add", "set", "reset"] = "add"
    start: int = 0
    most: int = 0
    choice: Seq = 0


class Landing(Stored, frozen=True, array_like=True):
    """The event at which a row, or one `choice` in it, changed a counter, or with none hit points."""

    who: Who
    counter: str | None
    at: Seq
    choice: Seq = 0


class Aftermath(Stored, frozen=True):
    """`dealt` is what the GM made of the damage.

    `landed` is the event at which it changed the target's hit points, which were then `health` of `max_hp`.
    `consequences` are all that it changes, unless that is just its amount, and `landings` say when the rest did.
    """

    dealt: int | None = None
    status: Status = "applied"
    landed: Seq = 0
    health: Health | None = None
    max_hp: int = 0
    amendments: tuple[Amendment, ...] = ()
    consequences: tuple[Consequence, ...] | None = None
    landings: tuple[Landing, ...] = ()
    # Whether it leaves its target down, under a rule for which that is not the same as 0 hit points.
    down: bool | None = None
    # What it read, and a correction to an earlier row has changed since.
    outdated: tuple[str, ...] = ()


class Row(Stored, frozen=True):
    """One strike, or with no attacker, one adjustment: what was asked, what was rolled, and what became of it."""

    asked: Asked
    rolled: Rolled = Rolled()
    aftermath: Aftermath = Aftermath()

    @property
    def target_id(self) -> str:
        return self.asked.target.combatant

    def becoming(self, **aftermath: object) -> "Row":
        return Row(self.asked, self.rolled, replace(self.aftermath, **aftermath))

    @property
    def amount(self) -> int:
        """The damage or healing after any correction."""
        return self.rolled.damage if self.aftermath.dealt is None else self.aftermath.dealt

    @property
    def leaves_down(self) -> bool:
        aftermath = self.aftermath
        if aftermath.status != "applied" or not self.consequences:
            return False
        return aftermath.health is not None and aftermath.health.hp == 0 if aftermath.down is None else aftermath.down

    @property
    def consequences(self) -> tuple[Consequence, ...]:
        """What it changes while it is applied, in order."""
        if self.aftermath.consequences is not None:
            return self.aftermath.consequences
        return (Consequence("target", None, self.amount if self.asked.healing else -self.amount),) * bool(self.amount)

    def consequences_for(self, combatant_id: str) -> list[Consequence]:
        """One that strikes itself has those of both sides."""
        return [it for it in self.consequences if self.asked.participant(it.who).combatant == combatant_id]

    def if_set_to(self, resistances: str) -> int | None:
        """The amount if "resisted" or "unresisted", halved or doubled as it has been. None if that changes nothing."""
        rolled = self.rolled
        amount = rolled.unresisted if resistances == "unresisted" else rolled.resisted
        if resistances == "resisted" and rolled.unresisted is not None:
            amount = rolled.damage
        for how in (amendment.damage for amendment in self.aftermath.amendments):
            if amount is not None and how in ("half", "double"):
                amount = scaled(amount, how)
            elif isinstance(how, int):
                amount = None
        return None if amount == self.amount else amount


def scaled(amount: int, how: object) -> int:
    return amount // 2 if how == "half" else min(amount * 2, MAX_HP)


class Action(Stored, frozen=True):
    """Whatever gets a card. `seq`, `id` and `user` are of the event that began it, also after a correction."""

    seq: Seq
    id: str
    user: str
    kind: ActionKind
    rows: tuple[Row, ...] = ()
    visibility: Visibility = "public"
    show_defense: bool = True
    show_hit_points: bool = False
    # A question asks about what landed after this event.
    since: Seq = 0
    # Wording.
    title: str = ""
    notes: tuple[str, ...] = ()
    # A "move" asks whether one of its rows' targets is this deleted token.
    gone: Participant | None = None
    # Its offers are now the GM's alone.
    lapsed: bool = False


class Shift(Stored, frozen=True, array_like=True):
    """Row `row` that landed at event `at` moves hit points by `amount`. A later entry's replace an earlier's."""

    at: Seq
    row: Index
    amount: int


class Entry(Stored, frozen=True):
    """One change in a combatant's ledger of hit points, which `previous` chains to the one before.

    With no `before`, they were set outright. With `fixed`, that one of the two numbers was.
    """

    after: Health
    before: Health | None = None
    shifts: tuple[Shift, ...] = ()
    max_hp: int = 0
    previous: Seq = 0
    fixed: Literal["hp", "temp"] | None = None


class Count(Stored, frozen=True, array_like=True):
    """What row `row` that landed at event `at` does to a counter. A later tally's replace an earlier's.

    If it `expires` the counter, it is a reset by the clock, which comes before that row and is no part of it.
    """

    at: Seq
    row: Index
    counter: str
    changes: tuple[Consequence, ...] = ()
    expires: bool = False


class Tally(Stored, frozen=True):
    """One change in a combatant's counters, which `previous` chains to the one before."""

    after: Counters = {}
    before: Counters = {}
    counts: tuple[Count, ...] = ()
    previous: Seq = 0


class SheetSeen(Stored, frozen=True):
    """`dead` is the marker to set, when the sheet has just reached 0 or left it."""

    combatant: str
    sheet: SheetHealth
    synced: Seq
    dead: bool | None = None
    owes_marker: bool = False


class Move(Stored, frozen=True):
    """Combatant `to` is the departed `source`, and takes all that it had but its figure and its sheet.

    With `played_on`, it keeps its own hit points and counters too.
    """

    source: str
    to: str
    played_on: bool = False


class Patch(Stored, frozen=True):
    """What an event changes. `apply` copies it into the world and works nothing out."""

    rule: Rule | None = None
    settings: Settings | None = None
    map: str | None = None
    names: dict[str, str] | None = None
    figures: dict[str, Figure] = {}
    removed: str | None = None
    moved: Move | None = None
    overrides: dict[str, Overrides] = {}
    action: Action | None = None
    # Other cards that a correction makes untrue, as they now read.
    revised: tuple[Action, ...] = ()
    changes: dict[str, Entry] = {}
    seen: SheetSeen | None = None
    encounter: Encounter | None = None
    ends_encounter: bool = False
    # The encounters that have ended while `encounter` goes on.
    ended: tuple[str, ...] = ()
    tallies: dict[str, Tally] = {}
    # Until when players may take the offers of `action`, and the cards whose offers they no longer may.
    offered: Deadline | None = None
    lapsed: tuple[Seq, ...] = ()

    @property
    def actions(self) -> tuple[Action, ...]:
        return (self.action, *self.revised) if self.action else ()


class Event(Stored, frozen=True):
    """`id` is random, because numbers repeat after a restore. `at` is Unix time in milliseconds.

    `variant` only names the rule in force, which is stored once, in the patch of the event that brought it in.
    """

    seq: Seq
    id: str
    at: Seq
    user: str
    gm: bool
    command: Command
    variant: str
    faces: tuple[int, ...]
    patch: Patch
    # The format of the release that decided it, which an upgrade keeps.
    decided_in: int
    # A digest of the command as it was sent, which tells a retry from another command under the same id.
    sent_as: str = ""


# Looks up an earlier event by its number. State stays small because corrections read the log instead.
Past = Callable[[int], Event]
