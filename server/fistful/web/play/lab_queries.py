"""Answering the queries by which a GM takes their own world to the lab."""

from msgspec import Struct
from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal
from fistful.lab.progress import Progress
from fistful.lab.report.periods import WHOLE_CAMPAIGN, Period
from fistful.lab.simulate.lineup import Fighter, Lineup, Plan
from fistful.protocol import answers, queries
from fistful.protocol.audits import AuditWriteUp, ReadCreatures
from fistful.protocol.messages import LabProgress
from fistful.store.formats.ascii_json import ascii_line
from fistful.store.formats.recordings import header_line
from fistful.table.commands import TokenRef
from fistful.table.counters.muster import own_state
from fistful.table.state import World
from fistful.web.lab import audits, jobs
from fistful.web.lab.limits import worker
from fistful.web.play.answering import answers_to
from fistful.web.play.connection import Connection
from fistful.web.play.room import Room
from fistful.web.wire.packets import packet

_PAGE_EVENTS = 200
_PAGE_BYTES = 500_000


@answers_to(queries.GetReport, lane="lab")
async def _report(query: queries.GetReport, room: Room, connection: Connection) -> answers.Report:
    with worker("worlds").place():
        job = worker("worlds").watch(_teller(query, connection), jobs.world_report, _log_of(room, query.period))
        return answers.Report(*await job)


@answers_to(queries.Compare, lane="lab")
async def _compare(query: queries.Compare, room: Room, connection: Connection) -> answers.WriteUp:
    # The lab names a rule by how it differs from its variant.
    log, rule = _log_of(room, query.period), room.world.rule.checked()
    with worker("worlds").place():
        return answers.WriteUp(
            await worker("worlds").watch(_teller(query, connection), jobs.world_comparison, log, rule)
        )


@answers_to(queries.GetEncounterOdds, lane="odds")
async def _encounter_odds(query: queries.GetEncounterOdds, room: Room, connection: Connection) -> answers.WriteUp:
    if set(query.party) & set(query.foes):
        raise Refusal(ErrorCode.BAD_REQUEST, "A combatant is on both sides. Put it among the party or the foes.")
    await room.scribe.must_fetch(room.world, connection.viewer, map(TokenRef, query.party + query.foes))
    party = tuple(it.ticked(query.toggles) for it in _able(room.world, query.party))
    lineup = Lineup(party, _able(room.world, query.foes))
    jobs.must_be_simple_enough(lineup)
    # The answer names the rule as the world's cards do.
    rule = replace(room.world.rule.checked(), name=room.world.rule.title)
    tell, plan = _teller(query, connection), Plan(tactics=query.tactics)
    with worker("fights").place():
        job = worker("fights").watch(tell, jobs.world_encounter_odds, rule, query.add_ons, lineup, plan)
        return answers.WriteUp(await job)


@answers_to(queries.ReadBestiary, lane="lab")
async def _read_bestiary(query: queries.ReadBestiary, room: Room, connection: Connection) -> ReadCreatures:
    return await room.reading.run(audits.read_sheets, room.world, query)


@answers_to(queries.GetAudit, lane="lab")
async def _audit(query: queries.GetAudit, room: Room, connection: Connection) -> AuditWriteUp:
    with worker("worlds").place():
        return await worker("worlds").watch(_teller(query, connection), audits.write_up, room.world.rule, query)


@answers_to(queries.GetRecording, lane="lab")
async def _recording(query: queries.GetRecording, room: Room, connection: Connection) -> answers.RecordingPage:
    through = room.world.seq if query.through is None else query.through
    if not query.after <= through <= room.world.seq:
        raise Refusal(ErrorCode.BAD_REQUEST, f"This world has events 1 to {room.world.seq}. Start the download again.")
    head, after = b"", query.after
    if not after and query.period == WHOLE_CAMPAIGN:
        head = header_line(room.record.id, room.record.name, through)
    elif not after:
        with worker("worlds").place():
            job = worker("worlds").run(jobs.world_recording_head, replace(_log_of(room, query.period), through=through))
            head, after, through = await job
    return await room.reading.run(_page, room, head, after, through)


@answers_to(queries.Stop)
async def _stop(query: queries.Stop, room: Room, connection: Connection) -> answers.Empty:
    connection.stop_work(query.query)
    return answers.Empty()


def _teller(query: Struct, connection: Connection) -> Progress:
    name = f"{query.__struct_config__.tag}_progress"
    return lambda done, total: connection.line.send(packet(name, LabProgress(done, total)))


def _page(room: Room, head: bytes, after: int, through: int) -> answers.RecordingPage:
    text = bytearray(head)
    for event in room.log.page(after, through, _PAGE_EVENTS, _PAGE_BYTES):
        text += ascii_line(event)
        after = event.seq
    return answers.RecordingPage(text.decode(), after, through)


def _log_of(room: Room, period: Period) -> jobs.WorldLog:
    return jobs.WorldLog(room.database.path.parent, room.record, period, room.world.seq)


def _able(world: World, combatant_ids: tuple[str, ...]) -> tuple[Fighter, ...]:
    """Those who can fight, as they are now. Two tokens of one linked actor are one fighter."""
    if any(key not in world.combatants for key in combatant_ids):
        raise Refusal(
            ErrorCode.UNKNOWN_COMBATANT, "Fistful has not received the sheet of one of these. Readiness shows which."
        )
    return tuple(
        Fighter(
            replace(combatant.figure.played_stats, name=combatant.figure.appearance().name),
            combatant.health.hp,
            combatant.health.temp,
            own_state(combatant.health, combatant.counters).counters,
            combatant.figure.reading.not_counted,
        )
        for combatant in map(world.combatant, dict.fromkeys(combatant_ids))
        if combatant.health.hp > 0 and not combatant.figure.left_out
    )
