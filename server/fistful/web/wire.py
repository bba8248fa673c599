"""python-socketio, with its traps closed. Every use of its internals is in this file."""

import asyncio
from collections.abc import Coroutine
from types import SimpleNamespace
from typing import Any

import socketio
from aiohttp import web
from engineio import packet as engine_packet
from engineio.async_drivers.aiohttp import WebSocket
from msgspec import DecodeError, json

from fistful.web.logs import log

MAX_MESSAGE_BYTES = 1_000_000
MAX_BACKLOG_BYTES = 16_000_000
MAX_STRANGERS = 1_000
HANDSHAKE_SECONDS = 10
# A scribe whose laptop was shut is replaced after at most twice this.
HEARTBEAT_SECONDS = 10

UNREADABLE = "unreadable message"

Packet = Any


def _loads(text: str) -> object:
    try:
        data = json.decode(text)
    except (DecodeError, RecursionError, UnicodeError):
        # The library would drop it with no ack. Under this name it reaches the catch-all handler.
        return [UNREADABLE]
    named = isinstance(data, list) and data and isinstance(data[0], str) and data[0] not in ("connect", "disconnect")
    return data if named or isinstance(data, dict) else [UNREADABLE, data]


class _Packet(socketio.packet.Packet):  # type: ignore[misc]
    """A subclass, so that other Socket.IO users in this process keep their own JSON."""

    uses_binary_events = False
    json = SimpleNamespace(dumps=lambda data, **_: json.encode(data).decode(), loads=_loads)


class _WebSocket(WebSocket):  # type: ignore[misc]
    async def __call__(self, environ: dict[str, Any]) -> web.WebSocketResponse:
        request = environ["aiohttp.request"]
        # Compression is paid for each recipient, and costs about 100 KB a connection.
        self._sock = web.WebSocketResponse(max_msg_size=MAX_MESSAGE_BYTES, compress=False)
        await self._sock.prepare(request)
        self.handler.__self__.transport = request.transport
        await self.handler(self)
        return self._sock


def packet(name: str, data: object) -> Packet:
    """Encoded once, for any number of lines."""
    return engine_packet.Packet(engine_packet.MESSAGE, "2" + json.encode((name, data)).decode())


class Line:
    """The way to one client. Sending never waits, so nothing can come between two sends."""

    def __init__(self, wire: "Wire", sid: str) -> None:
        self.sid = sid
        self._wire = wire
        self._engine_sid = wire.manager.eio_sid_from_sid(sid, "/")
        self._socket = wire.eio.sockets[self._engine_sid]
        self._backlog = 0

    @property
    def busy(self) -> bool:
        return not self._socket.queue.empty()

    def admit(self) -> None:
        self._wire.stop_waiting_for(self._engine_sid)

    def send(self, message: Packet) -> None:
        if self.has_room(len(message.data)):
            self._socket.queue.put_nowait(message)

    def has_room(self, size: int) -> bool:
        """The library's queue has no bound, so a client that stops reading is cut off. It can catch up."""
        if self._backlog > MAX_BACKLOG_BYTES:
            return False
        self._backlog = self._backlog + size if self.busy else 0
        if self._backlog > MAX_BACKLOG_BYTES:
            self._wire.cut(self._engine_sid, "it stopped reading")
        return self._backlog <= MAX_BACKLOG_BYTES

    async def ask(self, name: str, data: object, seconds: float) -> object:
        """The client's ack, or None if it does not come in time."""
        try:
            return await self._wire.call(name, data, to=self.sid, timeout=seconds)
        except socketio.exceptions.TimeoutError:
            return None

    def dismiss(self) -> None:
        """Disconnect politely, after the acks that are due."""
        self._wire.spawn(self._wire.disconnect(self.sid))
        self._wire.wait_for_handshake(self._engine_sid)


class Wire(socketio.AsyncServer):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(
            async_mode="aiohttp",
            serializer=_Packet,
            # Foundry's origin differs for every table. No cookie is used, so an origin proves nothing.
            cors_allowed_origins="*",
            cors_credentials=False,
            max_http_buffer_size=MAX_MESSAGE_BYTES,
            ping_interval=HEARTBEAT_SECONDS,
            ping_timeout=HEARTBEAT_SECONDS,
        )
        self.eio._async = {**self.eio._async, "websocket": _WebSocket}
        self._strangers: dict[str, asyncio.TimerHandle] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def wait_for_handshake(self, engine_sid: str) -> None:
        """A peer may stay unauthenticated only briefly. With too many, the oldest goes, so newcomers get in."""
        if len(self._strangers) >= MAX_STRANGERS:
            self.cut(next(iter(self._strangers)), "too many connections are unauthenticated")
        self._strangers[engine_sid] = asyncio.get_running_loop().call_later(
            HANDSHAKE_SECONDS, self.cut, engine_sid, "it did not authenticate in time"
        )

    def stop_waiting_for(self, engine_sid: str) -> None:
        if deadline := self._strangers.pop(engine_sid, None):
            deadline.cancel()

    def cut(self, engine_sid: str, reason: str | None = None) -> None:
        """Break the transport. A client takes that for a network fault, and reconnects."""
        self.stop_waiting_for(engine_sid)
        if socket := self.eio.sockets.pop(engine_sid, None):
            if reason:
                log("connection cut", reason=reason)
            if transport := getattr(socket, "transport", None):
                transport.abort()
            socket.queue.put_nowait(None)
            self.spawn(socket.close(wait=False, abort=True))

    async def hang_up(self, seconds: float) -> None:
        """Give queued acks a moment to leave, then cut everyone."""
        for _ in range(int(seconds / 0.05)):
            await asyncio.sleep(0.05)
            if all(socket.queue.empty() for socket in self.eio.sockets.values()):
                break
        for engine_sid in list(self.eio.sockets):
            self.cut(engine_sid)
        await self.shutdown()

    async def _handle_eio_connect(self, eio_sid: str, environ: dict[str, Any]) -> None:
        await super()._handle_eio_connect(eio_sid, environ)
        self.wait_for_handshake(eio_sid)

    async def _handle_eio_disconnect(self, eio_sid: str, reason: str) -> None:
        self.stop_waiting_for(eio_sid)
        await super()._handle_eio_disconnect(eio_sid, reason)
