"""A card as one viewer may see it."""

from collections.abc import Sequence

from msgspec import Struct

from fistful.rules import Extra, Part
from fistful.rules.state import WHO
from fistful.table.access import Viewer
from fistful.table.commands import Visibility
from fistful.table.events import Action, ActionKind, Amendment, Row, Status
from fistful.table.offers import offers_of
from fistful.table.views.swings import StepLine, sees, steps_seen, swings_seen


class Cost(Struct, frozen=True):
    combatant: str
    counter: str
    amount: int


class OfferView(Struct, frozen=True, omit_defaults=True):
    """The fields of a `choose`. `chooser` is whose choice it is, and `which` tells a strike's swings apart.

    With `next`, it needs a target, which is none of the combatants in `passes`.
    """

    step: str
    strike: int
    swing: int
    chooser: str
    next: bool = False
    costs: tuple[Cost, ...] = ()
    which: str = ""
    passes: tuple[str, ...] = ()


class ChosenView(Struct, frozen=True):
    """An `undo` of `event` takes it back."""

    step: str
    event: int


class CardRow(Struct, frozen=True, omit_defaults=True):
    """A name is None when the viewer may not see that token. `amount` is the damage or healing after any correction."""

    attacker: str | None
    target: str | None
    hits: int
    amount: int
    status: Status
    attack: str | None = None
    toggles: tuple[str, ...] = ()
    healing: bool = False
    effect: str | None = None
    points: int = 0
    swings: tuple[tuple[Part, ...], ...] = ()
    down: bool = False
    # It is down with hit points left, as when it has fled.
    out: bool = False
    hp: int | None = None
    temp: int = 0
    max_hp: int | None = None
    notes: tuple[str, ...] = ()
    # By a GM. To apply it or to take a choice has a note too, and corrects nothing.
    corrected: bool = False
    # Its latest correction or choice left the hit points that someone had typed.
    overtaken: bool = False
    chance: float | None = None
    advice: str | None = None
    two_handed: bool = False
    extras: tuple[Extra, ...] = ()
    boosts: tuple[str, ...] = ()
    rider: str | None = None
    caveats: tuple[str, ...] = ()
    # The GM's alone: what the target resists, and the amount with that or without, if it is not the amount now.
    resistance: str | None = None
    resisted: int | None = None
    unresisted: int | None = None
    # On a "move", the token that is asked about.
    token: str | None = None
    # With no roll to hit, a hit is a failed save.
    by_save: bool = False
    # Its dice are those of the card's other rows.
    once: bool = False
    # The step that gave this strike, and the one that gave each swing, if any did.
    cause: str | None = None
    causes: tuple[str, ...] = ()
    # The places of the swings that the target made.
    swings_back: tuple[int, ...] = ()
    steps: tuple[StepLine, ...] = ()
    offers: tuple[OfferView, ...] = ()
    # The GM's alone.
    chosen: tuple[ChosenView, ...] = ()
    outdated: tuple[str, ...] = ()


class Card(Struct, frozen=True, omit_defaults=True):
    """`id` is its chat message's. With `corrects`, the viewer is a GM and has every row, in order."""

    id: str
    event: int
    kind: ActionKind
    title: str
    visibility: Visibility
    rows: tuple[CardRow, ...]
    notes: tuple[str, ...] = ()
    corrects: bool = False


def card_view(action: Action, viewer: Viewer) -> Card | None:
    rows = tuple([_card_row(action, place, viewer) for place in visible_rows(action, viewer)])
    if not rows and (action.rows or not _is_open_to(action, viewer)):
        return None
    return Card(action.id, action.seq, action.kind, action.title, action.visibility, rows, action.notes, viewer.gm)


def visible_rows(action: Action, viewer: Viewer) -> list[int]:
    rows = list(enumerate(action.rows))
    if not _is_open_to(action, viewer):
        return [place for place, row in rows if viewer.user in asked_on(action, row)]
    seen = [place for place, row in rows if sees(viewer, row.asked.target) or sees(viewer, row.asked.attacker)]
    # Where steps are all that a row has, that it is there at all would tell of a secret one.
    return [
        place
        for place in seen
        if viewer.gm or action.kind not in ("clock", "rest") or steps_seen(action, place, viewer)
    ]


def asked_on(action: Action, row: Row) -> tuple[str, ...]:
    """The users who see this row of a private card, because it gives their creature a choice."""
    choosers = [*(it.who for made in row.rolled.made for it in made.offers), *(it.who for it in row.asked.choices)]
    return row.asked.target.owners if "target" in choosers and action.visibility != "blind" else ()


def offers_to(action: Action, place: int, viewer: Viewer) -> tuple[OfferView, ...]:
    if not viewer.gm and (action.lapsed or action.visibility == "blind"):
        return ()
    row, found = action.rows[place], []
    for _, swing, offer, chooser in offers_of(action.rows, place):
        payers = [(row.asked.participant(it.who), it) for it in offer.costs]
        costs = [Cost(who.combatant, it.track or "", -it.amount) for who, it in payers if viewer.controls(who.owners)]
        if viewer.controls(chooser.owners):
            which, passes = _which(action, row, swing, viewer), _passed_over(action, row, viewer) if offer.next else ()
            found.append(OfferView(offer.step, place, swing, chooser.name, offer.next, tuple(costs), which, passes))
    return tuple(found)


def _which(action: Action, row: Row, swing: int, viewer: Viewer) -> str:
    if len(row.rolled.made) == 1:
        return ""
    made = next(it for it in row.rolled.made if it.number == swing)
    cause = made.cause if _is_open_to(action, viewer) and swings_seen(action, row, viewer) else ""
    return (cause or f"Swing {swing + 1}") + f", {made.damage} damage" * bool(made.damage)


def _passed_over(action: Action, row: Row, viewer: Viewer) -> tuple[str, ...]:
    """Foundry keeps old targets. These are the row's own, and those that its card has left down."""
    struck = [it.asked.target for it in action.rows if it is row or it.leaves_down]
    return tuple(dict.fromkeys([it.combatant for it in struck if sees(viewer, it)]))


def _is_open_to(action: Action, viewer: Viewer) -> bool:
    return viewer.gm or action.visibility == "public" or (viewer.user == action.user and action.visibility != "blind")


def _card_row(action: Action, place: int, viewer: Viewer) -> CardRow:
    row = action.rows[place]
    asked, rolled, aftermath, wording = row.asked, row.rolled, row.aftermath, row.rolled.wording
    attacker = asked.attacker if sees(viewer, asked.attacker) else None
    target = asked.target if sees(viewer, asked.target) else None
    # Someone who is only asked to choose learns what befell their creature, and not how it was rolled.
    whole = _is_open_to(action, viewer)
    swings = swings_seen(action, row, viewer) if whole else ()
    steps = steps_seen(action, place, viewer) if whole and wording.steps else ()
    causes = tuple([it.cause for it in rolled.made]) if swings and any(it.cause for it in rolled.made) else ()
    outdated = [f"Rolled before a correction changed {it}. It stands as rolled." for it in aftermath.outdated]
    health = aftermath.health if target and aftermath.status == "applied" else None
    counted = health if action.show_hit_points or viewer.controls(asked.target.owners) else None
    # A monster's rider and caveats are from its sheet, which may give away a curse.
    open_sheet = viewer.gm or bool(attacker and attacker.owners)
    down = bool(target) and row.leaves_down
    return CardRow(
        attacker=attacker.name if attacker else None,
        target=target.name if target else None,
        hits=rolled.hits,
        amount=row.amount,
        status=aftermath.status,
        attack=asked.attack if attacker else None,
        toggles=wording.toggle_labels if attacker and target and whole else (),
        healing=asked.healing,
        effect=asked.effect if attacker else None,
        points=rolled.points,
        swings=swings,
        down=down,
        out=down and _has_hit_points(row),
        hp=counted.hp if counted else None,
        temp=counted.temp if counted else 0,
        max_hp=aftermath.max_hp if counted else None,
        notes=tuple([_amendment(action, row, it, steps, viewer) for it in aftermath.amendments]),
        corrected=any(it.kind not in ("confirm", "choose", "take_back") for it in aftermath.amendments),
        overtaken=any(it.overtaken for it in aftermath.amendments[-1:]),
        chance=wording.chance if viewer.gm else None,
        advice=wording.advice if viewer.gm else None,
        two_handed=asked.two_handed and attacker is not None,
        extras=asked.extras if attacker and rolled.damage else (),
        boosts=tuple(dict.fromkeys([it.label for it in asked.boosts])) if open_sheet else (),
        rider=wording.rider if open_sheet else None,
        caveats=wording.caveats * open_sheet + wording.gm_caveats * viewer.gm,
        outdated=tuple(outdated) if viewer.gm and aftermath.status != "undone" else (),
        resistance=wording.resistance if viewer.gm else None,
        token=row.target_id if action.gone else None,
        resisted=row.if_set_to("resisted") if viewer.gm else None,
        unresisted=row.if_set_to("unresisted") if viewer.gm else None,
        by_save=asked.by_save,
        once=asked.once,
        cause=asked.cause.step if asked.cause and attacker else None,
        causes=causes,
        swings_back=tuple([at for at, it in enumerate(rolled.made) if it.back]) if causes else (),
        steps=steps,
        offers=offers_to(action, place, viewer) if rolled.made else (),
        chosen=tuple([ChosenView(it.step, it.event) for it in asked.choices]) if viewer.gm else (),
    )


def _has_hit_points(row: Row) -> bool:
    """A row that changed none has no record of them but what it read."""
    return (row.aftermath.health or row.rolled.states[1]).hp != 0


def _step_named(action: Action, row: Row, step: str, lines: Sequence[StepLine], viewer: Viewer) -> str:
    """With no line for it on the card, a monster's step may be a secret, which its name would tell."""
    offered = {it.who for made in row.rolled.made for it in made.offers if it.step == step}
    choosers = map(row.asked.participant, offered | {it.who for it in row.asked.choices if it.step == step} or WHO)
    nothing_kept = viewer.gm or (action.show_hit_points and _is_open_to(action, viewer))
    known = all(sees(viewer, it) and (it.owners or nothing_kept) for it in choosers)
    return step if known or any(it.label == step for it in lines) else "A step"


def _amendment(action: Action, row: Row, amendment: Amendment, lines: Sequence[StepLine], viewer: Viewer) -> str:
    by, old_target = amendment.by, amendment.old_target
    if action.gone:
        return f"Answered by {by}."
    if old_target:
        name = old_target.name if sees(viewer, old_target) else "someone unseen"
        text = f"Moved by {by} from {name}, where it did {amendment.before}."
    elif amendment.kind == "set_damage":
        verb = {"half": "Halved", "double": "Doubled"}.get(str(amendment.damage), "Changed")
        text = f"{verb} from {amendment.before} to {amendment.after} by {by}."
    elif amendment.kind in ("choose", "take_back"):
        step = _step_named(action, row, amendment.step, lines, viewer)
        text = f"{step}: {'chosen' if amendment.kind == 'choose' else 'taken back'} by {by}."
    elif amendment.kind == "confirm":
        text = f"Applied by {by}."
    elif amendment.kind == "follow":
        changed = f"Changed from {amendment.before} to {amendment.after}" if amendment.after else "Withdrawn"
        text = f"{changed}, because {by} corrected the hit."
    else:
        text = f"{'Dismissed' if action.kind == 'question' else 'Undone'} by {by}."
    if amendment.gone:
        return f"{text} {'The first' if old_target else 'That'} token is gone, so its hit points did not change."
    return f"{text} The sheet was edited since, and its hit points stand." if amendment.overtaken else text
