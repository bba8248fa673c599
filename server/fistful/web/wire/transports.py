"""Taking packets from a client, over a WebSocket or by POST."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web
from engineio import packet as engine

from fistful.web.http import body
from fistful.web.wire.packets import MAX_MESSAGE_BYTES

READ_BYTES_A_SECOND = 5_000_000
_UPGRADE_SECONDS = 10

# The library's Engine.IO session.
Socket = Any
Receive = Callable[[Socket, str], Awaitable[None]]


async def read_websocket(socket: Socket, request: web.Request, receive: Receive) -> web.WebSocketResponse:
    # Compression is paid for each recipient, and costs about 100 KB a connection.
    websocket = web.WebSocketResponse(max_msg_size=MAX_MESSAGE_BYTES, compress=False)
    if socket.upgrading:
        raise web.HTTPBadRequest(text="This session is already moving to a WebSocket.")
    await websocket.prepare(request)
    if (socket.connected and not await _upgrade(socket, websocket)) or socket.closing or not request.transport:
        return websocket
    socket.connected = socket.upgraded = True
    socket.queue.switch_to(request.transport)
    with suppress(ConnectionError):
        async for message in websocket:
            # A binary message is an attachment, whose event is refused without it.
            if message.type is WSMsgType.TEXT:
                await receive(socket, message.data)
            if message.type is not WSMsgType.ERROR:
                await _give_way(message.data)
    await socket.close(wait=False, abort=True)
    return websocket


async def read_post(socket: Socket, request: web.Request, receive: Receive) -> web.Response:
    """The library reads only the part of a body that has arrived, and drops any with more than 16 packets."""
    for text in (await body(request, MAX_MESSAGE_BYTES)).decode(errors="surrogateescape").split("\x1e"):
        await receive(socket, text)
        await _give_way(text)
    return web.Response(text="ok")


async def _upgrade(socket: Socket, websocket: web.WebSocketResponse) -> bool:
    """Engine.IO's move from long polling. If it fails, polling goes on."""
    socket.upgrading = True
    try:
        async with asyncio.timeout(_UPGRADE_SECONDS):
            if (await websocket.receive()).data != "2probe":
                return False
            await websocket.send_str("3probe")
            socket.queue.put_nowait(engine.Packet(engine.NOOP))
            return bool((await websocket.receive()).data == "5")
    except (TimeoutError, ConnectionError):
        return False
    finally:
        socket.upgrading = False


def _give_way(message: str | bytes) -> Awaitable[None]:
    """Other clients get a turn after every message, and a longer one after a large message."""
    return asyncio.sleep(len(message) / READ_BYTES_A_SECOND if len(message) > 5_000 else 0)
