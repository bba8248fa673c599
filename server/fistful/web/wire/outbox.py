"""What waits to be sent to one client."""

import asyncio
import struct
from collections.abc import Callable

from fistful.web.wire.packets import Packet

MAX_BACKLOG_BYTES = 16_000_000


class Outbox(asyncio.Queue[Packet]):
    """Stands in for the library's queue. Packets wait here for a long poll, and go straight out on a WebSocket."""

    on_overflow: Callable[[], None]

    def __init__(self) -> None:
        super().__init__()
        self._transport: asyncio.Transport | None = None
        self._queued_bytes = 0
        self._closed = False

    @property
    def backlog(self) -> int:
        """Bytes that the client has yet to take."""
        if self._transport is None:
            return self._queued_bytes
        return 0 if self._transport.is_closing() else self._transport.get_write_buffer_size()

    def put_nowait(self, item: Packet) -> None:
        if self._closed:
            return
        if self.backlog > MAX_BACKLOG_BYTES:
            self.on_overflow()
        elif self._transport is None:
            self._queued_bytes += len(item.encode())
            super().put_nowait(item)
        elif not self._transport.is_closing():
            self._transport.write(_frame(item.encode().encode()))

    def get_nowait(self) -> Packet:
        item = super().get_nowait()
        self._queued_bytes -= len(item.encode()) if item else 0
        return item

    async def join(self) -> None:
        """The library waits here before closing, which with a client that never polls again is forever."""

    def switch_to(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        while not self.empty():
            self.put_nowait(self.get_nowait())

    def close(self) -> None:
        self._closed = True
        if self._transport:
            self._transport.abort()
        while not self.empty():
            self.get_nowait()
        # Ends a long poll.
        super().put_nowait(None)


def _frame(text: bytes) -> bytes:
    """A whole, unmasked text frame (RFC 6455, section 5.2). aiohttp's own writer could only be awaited."""
    if len(text) < 126:
        return struct.pack("!BB", 0x81, len(text)) + text
    if len(text) < 2**16:
        return struct.pack("!BBH", 0x81, 126, len(text)) + text
    return struct.pack("!BBQ", 0x81, 127, len(text)) + text
