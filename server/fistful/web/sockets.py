"""The Socket.IO handlers. Whatever a client sends, it gets an answer."""

import asyncio
from typing import Any

from msgspec import Raw, json
from socketio.exceptions import ConnectionRefusedError as ConnectionRefused

from fistful.dice import Dice
from fistful.errors import Refusal
from fistful.store.committer import Committer
from fistful.store.database import Database
from fistful.store.log import Log
from fistful.store.worlds import WorldRecord
from fistful.web.allowance import Allowance
from fistful.web.commands import run_command
from fistful.web.connection import Connection
from fistful.web.enrollment import authenticate, read_auth, world_to_join
from fistful.web.lab_queries import LAB_QUERIES
from fistful.web.logs import log
from fistful.web.messages import checked, refusal_for, type_of
from fistful.web.query import Query
from fistful.web.room import Room
from fistful.web.scribe_queries import SCRIBE_QUERIES
from fistful.web.table_queries import TABLE_QUERIES
from fistful.web.wire import Line, Wire

QUERY_TYPES: dict[str, type[Query]] = {
    str(kind.__struct_config__.tag): kind for kind in (*TABLE_QUERIES, *SCRIBE_QUERIES, *LAB_QUERIES)
}


class Sockets:
    def __init__(self, database: Database, committer: Committer, dice: Dice, command_rate: int) -> None:
        self._database = database
        self._committer = committer
        self._dice = dice
        self._command_rate = command_rate
        self._rooms: dict[str, Room] = {}
        self._opening = asyncio.Lock()
        self._seated: dict[str, tuple[Room, Connection]] = {}
        self._commands_in_flight = 0
        self._closing = False
        # A player who waits for the GM retries all evening, and a stranger may do worse.
        self._refusals_to_log = Allowance(rate=0.1, burst=100)
        self.wire = Wire()
        self.wire.on("connect", self._connect)
        self.wire.on("disconnect", self._disconnect)
        self.wire.on("*", self._message)

    async def close(self) -> None:
        """Finish the commands in flight, then hang up."""
        self._closing = True
        for _ in range(100):
            if self._commands_in_flight:
                await asyncio.sleep(0.01)
        await self.wire.hang_up(0.3)

    async def _connect(self, sid: str, environ: dict[str, Any], payload: object = None) -> None:
        who: dict[str, str] = {}
        try:
            auth = read_auth(payload)
            who = {"world": auth.world, "user": auth.user}
            room = await self._room(world_to_join(self._database, auth.world, auth.foundry_world))
            # No waiting from here on, so a revocation cannot slip between the check and the joining.
            browser = authenticate(self._database, auth)
            connection = Connection(Line(self.wire, sid), browser, room.seats[browser.user])
            room.join(connection)
        except Exception as error:
            refusal = refusal_for(error)
            if self._refusals_to_log.take():
                log("connection refused", reason=refusal.code, address=environ["aiohttp.request"].remote, **who)
            raise ConnectionRefused(refusal.message, refusal.to_json()) from None
        connection.line.admit()
        self._seated[sid] = room, connection
        # A task starts only after the handshake's own answer is queued.
        connection.catching_up = True
        self.wire.spawn(room.catch_up(connection, room.world.seq if auth.since is None else auth.since))

    async def _disconnect(self, sid: str, *_: object) -> None:
        if seated := self._seated.pop(sid, None):
            room, connection = seated
            room.leave(connection)

    async def _room(self, record: WorldRecord) -> Room:
        if record.id not in self._rooms:
            async with self._opening:
                if record.id not in self._rooms:
                    world = await asyncio.to_thread(Log(self._database, record.id).open)
                    self._rooms[record.id] = Room(record, world, self._database, self._committer, self._command_rate)
        return self._rooms[record.id]

    async def _message(self, name: str, sid: str, *payloads: object) -> Raw | None:
        if sid not in self._seated:
            return None
        room, connection = self._seated[sid]
        try:
            answer = json.encode(await self._answer(room, connection, name, payloads))
        except Exception as error:
            answer = json.encode({"ok": False, "error": refusal_for(error).to_json()})
        return Raw(answer) if connection.line.has_room(len(answer)) else None

    async def _answer(self, room: Room, connection: Connection, name: str, payloads: tuple[object, ...]) -> object:
        if not connection.seat.allowance.take():
            raise Refusal("too_fast", f"More than {self._command_rate} messages a second. Wait, then send it again.")
        if name not in ("command", "query") or len(payloads) != 1:
            raise Refusal("bad_request", 'Emit "command" or "query" with one object of well-formed JSON.')
        if name == "query":
            return await _run_query(room, connection, payloads[0])
        if self._closing:
            raise Refusal("stopping", "The server is stopping, so nothing was done. Send it again once it is back.")
        self._commands_in_flight += 1
        try:
            return await run_command(room, connection, payloads[0], self._dice)
        finally:
            self._commands_in_flight -= 1


async def _run_query(room: Room, connection: Connection, payload: object) -> object:
    name = type_of(payload, QUERY_TYPES, "query")
    if not QUERY_TYPES[name].for_players:
        connection.viewer.must_be_gm(name)
    answer = await checked(payload, QUERY_TYPES[name], name).answer(room, connection)
    return {"ok": True, "seq": room.world.seq, **answer}
