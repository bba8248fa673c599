"""The other cards that a correction makes untrue: later hits on the same creature, and questions about the hit."""

from collections.abc import Iterator

from msgspec.structs import replace

from fistful.rules.state import WHO, Who
from fistful.table.combat.actions import corrected_action
from fistful.table.combat.rewind import Rewind
from fistful.table.context import Context
from fistful.table.events import Action, Amendment, Row
from fistful.table.ledger import Track, landings, signed_amount
from fistful.table.state import Health
from fistful.table.sync.questions import asking_about

# Each is stored again whole, so undoing a hit from long ago must not rewrite every card since.
MOST_REVISED = 10
LONGEST_SEARCH = 200


def other_cards(context: Context, rewind: Rewind, before: Action, after: Action) -> tuple[Action, ...]:
    return *_later_hits(context, rewind, after), *_questions(context, before, after)


def _later_hits(context: Context, rewind: Rewind, corrected: Action) -> Iterator[Action]:
    landed = sorted({at for _, at, _ in rewind.left if at < context.seq})[-MOST_REVISED - 1 :]
    began = {action.seq for at in landed if (action := context.past(at).patch.action)}
    for seq in sorted(began - {corrected.seq})[-MOST_REVISED:]:
        action = corrected_action(context.world, context.past, seq)
        rows = rewind.with_what_they_left(action)
        if _endings(rows) != _endings(action.rows):
            yield replace(action, rows=rows)


def _endings(rows: tuple[Row, ...]) -> dict[str, Health | None]:
    return {
        row.target_id: row.aftermath.health
        for row in rows
        if row.aftermath.landed and row.aftermath.status == "applied"
    }


def _who(context: Context, row: Row, who: Who = "target") -> str:
    return row.asked.participant(who).now(context.world) or row.asked.participant(who).combatant


def _was_pending(context: Context, question: Action, row: Row, who: Who) -> bool:
    landed = landings(row).get(Track(who), 0)
    if not 0 < landed < question.seq or _who(context, row, who) != _who(context, question.rows[0]):
        return False
    if question.since:
        return question.since < landed
    # Format 1 did not say what a question covers. A hit was pending if no sheet was reported after it.
    between = range(landed + 1, question.seq)
    reports = (context.past(seq).patch.seen for seq in between)
    return len(between) < LONGEST_SEARCH and not any(it and it.combatant == row.target_id for it in reports)


def _questions(context: Context, before: Action, after: Action) -> Iterator[Action]:
    world = context.world
    asked_since = {seq: world.now(about, seq) or about for seq, about in world.questions.items() if seq > before.seq}
    involved = {_who(context, row, it.who) for row in before.rows for it in landings(row)} if asked_since else ()
    later = [seq for seq, about in asked_since.items() if about in involved]
    for seq in later[:MOST_REVISED]:
        question = corrected_action(context.world, context.past, seq)
        asked = question.rows[0]
        shift = sum(
            signed_amount(new, who) * (landings(new).get(Track(who)) == landings(old)[Track(who)])
            - signed_amount(old, who)
            for old, new in zip(before.rows, after.rows, strict=False)
            for who in WHO
            if _was_pending(context, question, old, who)
        )
        if shift:
            missed = signed_amount(asked.becoming(status="applied")) + shift
            amendment = Amendment("follow", context.sender_name, asked.amount, abs(missed))
            yield asking_about(
                replace(question, rows=(asked.becoming(amendments=(*asked.aftermath.amendments, amendment)),)), missed
            )
