"""Taking a world out of the database as a recording, and putting one in."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal
from fistful.lab.report.periods import WHOLE_CAMPAIGN, Period
from fistful.lab.report.session import read_session
from fistful.store.database import Database, Statement
from fistful.store.formats.ascii_json import ascii_line
from fistful.store.formats.recordings import Recording, header_line
from fistful.store.formats.references import References
from fistful.store.histories import world_history
from fistful.store.layout import locked
from fistful.store.log import Log, keeps_snapshot
from fistful.store.worlds import WorldRecord, find_world, new_world_id
from fistful.table.apply import play_back
from fistful.table.events import Event

# Little enough that a running server hardly waits for the database, and that memory stays small.
_EVENTS_AT_ONCE, _BYTES_AT_ONCE = 200, 500_000


def export_lines(database: Database, world: WorldRecord, period: Period = WHOLE_CAMPAIGN) -> Iterator[bytes]:
    log = Log(database, world.id)
    head, after, through = recording_head(log, world, period, log.last_seq())
    yield head
    yield from map(ascii_line, log.events(after, through))


def recording_head(log: Log, world: WorldRecord, period: Period, through: int) -> tuple[bytes, int, int]:
    """The lines before a recording's events, and which events follow: after the first number, through the second."""
    history, through = world_history(log, world.name, period, through)
    after = history.opening.world.seq
    head = header_line(world.id, world.name, through - after, after)
    if not after:
        return head, after, through
    earlier: dict[int, Event] = {}

    def past(seq: int) -> Event:
        return earlier.setdefault(seq, log.event(seq)) if seq <= after else log.event(seq)

    # The surest way to learn what a replay and a report look back to is to run them.
    replace(history, past=past).replay()
    read_session(replace(history, events=log.events(after, through), past=past))
    opening = replace(history.opening, earlier=tuple(earlier[seq] for seq in sorted(earlier)))
    return head + ascii_line(opening), after, through


def import_recording(database: Database, recording: Recording) -> WorldRecord:
    """All of it or nothing. It keeps its world's id if that is free, so that Foundry finds it after a move."""
    header = recording.header
    if header.after:
        raise Refusal(
            ErrorCode.BAD_RECORDING,
            "This recording is only part of a campaign, which can be replayed, reported on and compared. "
            "To move the world, export all of it.",
        )
    with locked(database.path.with_name("import.lock"), "Another import is under way. Try again when it has ended."):
        _discard_unlisted(database)
        world_id = new_world_id() if find_world(database, header.world) else header.world
        # Its cards are in the chat log that it came from.
        record = WorldRecord(world_id, header.name, posted=header.events)
        log = Log(database, world_id)
        try:
            _append(database, log, recording)
            # Only now does the world exist. One long transaction would have held up everyone's play.
            database.write([record.save_sql()])
        finally:
            with suppress(Refusal):
                _discard_unlisted(database)
    return record


def _append(database: Database, log: Log, recording: Recording) -> None:
    waiting: dict[int, Event] = {}
    commands: set[tuple[str, str]] = set()
    rows: list[Statement] = []
    references, size = References(lambda seq: waiting.get(seq) or log.event(seq)), 0
    for before, event, after in play_back(recording.events):
        command = event.user, event.command.id
        waiting[event.seq] = event
        references.check(before, event, repeated=command in commands or log.answer_to(*command) is not None)
        commands.add(command)
        rows.append(log.append_sql(event))
        size += sum(len(value) for value in rows[-1][1] if isinstance(value, bytes))
        if keeps_snapshot(event.seq, recording.header.events):
            rows.append(log.snapshot_sql(after))
        if len(waiting) == _EVENTS_AT_ONCE or size >= _BYTES_AT_ONCE:
            database.write(rows)
            waiting.clear()
            commands.clear()
            rows, size = [], 0
    database.write(rows)


def _discard_unlisted(database: Database) -> None:
    """What an import left that failed or was killed, which belongs to no world."""
    for (world_id,) in database.read("SELECT DISTINCT world FROM events EXCEPT SELECT id FROM worlds"):
        database.write([("DELETE FROM snapshots WHERE world = ?", (world_id,))])
        log = Log(database, world_id)
        while last := log.last_seq():
            kept = last - log.fitting_at_end(_BYTES_AT_ONCE)
            database.write([("DELETE FROM events WHERE world = ? AND seq > ?", (world_id, kept))])
