"""The way to one client."""

from typing import TYPE_CHECKING

import socketio

from fistful.web.wire.outbox import Outbox
from fistful.web.wire.packets import Packet

if TYPE_CHECKING:
    from fistful.web.wire.server import Wire


class Line:
    """Sending never waits, so nothing can come between two sends."""

    def __init__(self, wire: "Wire", sid: str, engine_sid: str, address: str | None) -> None:
        self.address = address
        self._wire = wire
        self._sid = sid
        self._engine_sid = engine_sid
        self._outbox: Outbox = wire.eio.sockets[engine_sid].queue

    @property
    def busy(self) -> bool:
        return self._outbox.backlog > 0

    def send(self, message: Packet) -> None:
        self._outbox.put_nowait(message)

    async def ask(self, name: str, data: object, seconds: float) -> object:
        """The client's ack, or None if it does not come in time."""
        try:
            return await self._wire.call(name, data, to=self._sid, timeout=seconds)
        except socketio.exceptions.TimeoutError:
            return None

    def dismiss(self) -> None:
        """Disconnect politely, after the acks that are due. A client does not reconnect by itself after this."""
        self._wire.spawn(self._wire.disconnect(self._sid))

    def cut(self, reason: str) -> None:
        self._wire.cut(self._engine_sid, reason)
