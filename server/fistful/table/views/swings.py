"""A row's swings and steps, less whatever they give away that a viewer may not know."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from fistful.rules.parts import (
    ATTACKER_HEALTH,
    MAY_STRIKE_ON,
    TARGET_HEALTH,
    TARGET_STATS,
    Part,
    Phrase,
    StepDone,
    Verdict,
    without_health,
    without_target,
)
from fistful.rules.rolling import Swung
from fistful.table.access import Viewer
from fistful.table.events import Action, Participant, Row
from fistful.table.offers import caused_by

UNSEEN = "Something unseen"


class StepLine(Struct, frozen=True, omit_defaults=True):
    """What a step did, and what came of the swing back that it gave."""

    label: str = ""
    text: str = ""


def sees(viewer: Viewer, participant: Participant | None) -> bool:
    return participant is not None and (not participant.hidden or viewer.controls(participant.owners))


def swings_seen(action: Action, row: Row, viewer: Viewer) -> tuple[tuple[Part, ...], ...]:
    """Each side's sums depend on the other's stats, so with either one hidden there are none."""
    asked, swings = row.asked, row.rolled.wording.swings
    if viewer.gm:
        return swings
    if not (sees(viewer, asked.target) and sees(viewer, asked.participant("self"))):
        return ()
    shown = []
    for parts, made in zip_longest(swings, row.rolled.made[: len(swings)]):
        swinger, struck = _roles(row, made)
        unknown = _unknown(action, swinger, struck, viewer)
        if row.rolled.made or asked.on:
            parts = without_health(parts, unknown)
        if unknown & TARGET_STATS:
            parts = () if asked.on else without_target(parts)
        elif row.rolled.rule_resists and not struck.owners:
            parts = _without_resistance(parts)
        shown.append(parts)
    return tuple(shown)


def steps_seen(action: Action, place: int, viewer: Viewer) -> tuple[StepLine, ...]:
    """A step that changed only what the viewer may not know is left out, since its label alone would tell."""
    lines: list[StepLine] = []
    row = action.rows[place]
    for steps, made in zip_longest(row.rolled.wording.steps, row.rolled.made):
        swinger, struck = _roles(row, made)
        names = [it.name if sees(viewer, it) else UNSEEN for it in (swinger, struck)]
        if made and made.back:
            _tell_swing_back(lines, made, names[1])
        unknown = _unknown(action, swinger, struck, viewer)
        for step in steps or ():
            if UNSEEN in names:
                seen = ["attacker", "target"][names.index(UNSEEN) - 1]
                step = StepDone("", tuple([it for it in step.phrases if it.about == seen]))
            # A strike at the next enemy that has been made has a row to tell of it.
            phrases = [it for it in step.phrases if it != MAY_STRIKE_ON or not _struck_on(action, place, made, step)]
            said = list(_sentences(step.label, phrases, unknown, names, alone=not row.asked.attacker))
            if said or (step.label and not step.phrases):
                lines.append(StepLine(step.label, " ".join(filter(None, said))))
    return tuple(lines)


def _struck_on(action: Action, place: int, made: Swung, step: StepDone) -> bool:
    at = caused_by(action.rows, place, made.number, step.label)
    return at is not None and action.rows[at].aftermath.status != "undone"


def _tell_swing_back(lines: list[StepLine], made: Swung, struck: str) -> None:
    """On the line of the step that gave it, if the viewer has that."""
    came_to = f"takes {made.damage}" if made.damage else "takes no damage" if made.hit else "is missed"
    if places := [place for place, it in enumerate(lines) if it.label == made.cause]:
        lines[places[-1]] = StepLine(made.cause, f"{lines[places[-1]].text} {struck} {came_to}.")
    else:
        lines.append(StepLine(text=f"{struck} {came_to}."))


def _roles(row: Row, made: Swung | None) -> tuple[Participant, Participant]:
    pair = row.asked.participant("self"), row.asked.target
    return pair[::-1] if made and made.back else pair


def _unknown(action: Action, swinger: Participant, struck: Participant, viewer: Viewer) -> int:
    unknown = 0 if viewer.gm or struck.owners or action.show_defense else TARGET_STATS
    for flag, it in ((ATTACKER_HEALTH, swinger), (TARGET_HEALTH, struck)):
        unknown |= 0 if action.show_hit_points or viewer.controls(it.owners) else flag
    return unknown


def _sentences(label: str, phrases: Sequence[Phrase], unknown: int, names: list[str], alone: bool) -> Iterator[str]:
    """A counter's creature is not named twice running. One that a row is about `alone` is named at its top."""
    named = None
    for phrase in phrases:
        known = replace(phrase, text=phrase.instead) if phrase.secrecy & unknown else phrase
        if known.text:
            text = known.text if alone or (known.counter and known.about == named) else known.said(*names)
            if known.counter and known.text == label:
                # The label has said it, and only whose it is remains.
                text = text.removesuffix(label).removesuffix(": ")
            named = known.about
            yield text and text[0].upper() + text[1:] + ("" if text.endswith((".", "!", "?", "…")) else ".")


def _without_resistance(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """A rule that applies one shows it in the damage's sums, which follow the verdict."""
    end = next(place for place, part in enumerate(parts, 1) if isinstance(part, Verdict))
    return (*parts[:end], *without_target(parts[end:]))
