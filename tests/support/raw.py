"""A bare WebSocket, for sending what no Socket.IO client would."""

import json
from contextlib import asynccontextmanager

import aiohttp


class Raw:
    def __init__(self, socket):
        self.socket = socket

    async def expect(self, start):
        """The rest of the next packet that starts so, or None if the server hangs up first."""
        async for message in self.socket:
            if message.data == "2":
                await self.socket.send_str("3")
            elif isinstance(message.data, str) and message.data.startswith(start):
                return message.data.removeprefix(start)
        return None

    async def ack(self, text):
        """The ack of an event whose JSON is `text`."""
        await self.socket.send_str(f"427{text}")
        return json.loads(await self.expect("437"))[0]

    async def closed(self):
        """Answers every ping, as a peer that means to stay would, until the server hangs up."""
        return await self.expect("never") is None


@asynccontextmanager
async def raw(server, auth=None, **options):
    address = f"{server.url}/socket.io/?EIO=4&transport=websocket"
    async with aiohttp.ClientSession() as session, session.ws_connect(address, **options) as socket:
        client = Raw(socket)
        await client.expect("0")
        if auth:
            await socket.send_str("40" + json.dumps(auth))
            assert await client.expect("40")
        yield client
