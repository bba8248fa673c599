"""The first baseline: python-socketio as it comes, acking and broadcasting 1.5 KB with no rules and no storage."""

import asyncio
from typing import Any

import socketio
from aiohttp import web

DICE = [{"face": face, "sides": 10, "mark": "success"} for face in range(1, 9)]
ROWS = [{"label": f"Row {number} of a card", "about": "attacker", "total": 7, "dice": DICE} for number in range(4)]


async def main() -> None:
    server, app = socketio.AsyncServer(async_mode="aiohttp"), web.Application()
    worlds: dict[str, str] = {}

    async def connect(sid: str, environ: object, auth: dict[str, Any]) -> None:
        worlds[sid] = auth["world"]
        await server.enter_room(sid, auth["world"])

    async def command(sid: str, payload: object) -> dict[str, object]:
        await server.emit("event", {"seq": 1, "type": "attack", "rows": ROWS}, room=worlds[sid])
        return {"ok": True, "seq": 1}

    server.on("connect", connect)
    server.on("command", command)
    server.attach(app)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print(f"Listening on port {runner.addresses[0][1]}", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main())
