"""Headless clients that speak the published protocol over real sockets."""

import asyncio
import hashlib
import secrets
from types import SimpleNamespace

import socketio

from tests.support.creatures import BOB, GOBLIN


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error)
        self.error = error


def fingerprint(secret):
    return hashlib.sha256(secret.encode()).hexdigest()


async def until(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.005)


class Client:
    def __init__(self, url, auth):
        self.url, self.auth = url, auth
        self.events, self.messages = [], []
        self.sio = socketio.AsyncClient(reconnection=False, handle_sigint=False)
        self.sio.on("event", self.events.append)
        self.sio.on("*", lambda name, data: self.messages.append((name, data)))

    async def connect(self, transports=("websocket",), **more_auth):
        errors = []
        self.sio.on("connect_error", errors.append)
        try:
            await self.sio.connect(self.url, auth=self.auth | more_auth, transports=list(transports), wait_timeout=30)
        except socketio.exceptions.ConnectionError:
            await self.close()
            if errors and isinstance(errors[0], dict):
                raise Refused(errors[0]["data"]) from None
            raise
        return self

    async def close(self):
        # Or the client would sit out a long poll.
        await self.sio.eio.disconnect(abort=self.sio.eio.current_transport == "polling")
        if self.sio.eio.http:
            await self.sio.eio.http.close()

    async def command(self, type, id=None, **fields):
        """The ack, whatever it says."""
        return await self.sio.call("command", {"id": id or secrets.token_hex(8), "type": type, **fields}, timeout=30)

    async def query(self, type, **fields):
        return await self.sio.call("query", {"type": type, **fields}, timeout=30)

    async def do(self, type, **fields):
        """The ack of a command that must succeed."""
        ack = await self.command(type, **fields)
        assert ack["ok"], ack
        return ack

    async def attack(self, attacker, target, **fields):
        return await self.command("attack", strikes=[{"attacker": attacker, "target": target}], **fields)

    async def hp(self, combatant):
        return (await self.query("state"))["combatants"][combatant]["hp"]

    async def event(self, seq):
        await until(lambda: any(event["seq"] == seq for event in self.events))
        return next(event for event in self.events if event["seq"] == seq)


class Clients:
    """Makes clients, and closes them all at the end."""

    def __init__(self):
        self._made = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await asyncio.gather(*(client.close() for client in self._made))

    async def connect(self, server, auth, **options):
        self._made.append(Client(server.url, auth))
        return await self._made[-1].connect(**options)

    async def table(self, server):
        server.load_dice()
        gm = await self.connect(server, server.pair())
        auths = {user: gm.auth | {"user": user, "secret": secrets.token_hex(16)} for user in ("ann", "ben")}
        roster = [
            {"id": user, "name": user.title(), "fingerprints": [fingerprint(auth["secret"])]}
            for user, auth in auths.items()
        ]
        await gm.do("set_roster", users=roster)
        await gm.do("put_combatant", combatant="bob", stats=BOB, owners=["ann"])
        await gm.do("put_combatant", combatant="goblin", stats=GOBLIN)
        players = {user: await self.connect(server, auth) for user, auth in auths.items()}
        return SimpleNamespace(server=server, world=gm.auth["world"], gm=gm, roster=roster, **players)
