"""Foundry's web server: the page, the module's files and one WebSocket, on a thread of its own."""

import asyncio
import contextlib
import functools
import json
import mimetypes
import socket
import ssl
import subprocess
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from aiohttp import web

from tests.browser.standin.bundles import bundle
from tests.browser.standin.database import Source
from tests.browser.standin.hub import Client, Hub

T = TypeVar("T")

PAGE = Path(__file__).parent / "page"
MODULE = Path(__file__).parents[3] / "foundry-module"
PATIENCE = 20
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8" fill="#999">'
    '<circle cx="4" cy="3" r="1.6"/><path d="M1 8a3 3 0 0 1 6 0z"/></svg>'
)

# Windows takes these from its registry, where they are often wrong.
mimetypes.add_type("text/javascript", ".mjs")
mimetypes.add_type("text/javascript", ".js")


@functools.cache
def tls_context() -> ssl.SSLContext:
    """A self-signed certificate, which the seats accept for any host."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with tempfile.TemporaryDirectory() as folder:
        command = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=foundry.test -keyout key -out cert"
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        context.load_cert_chain(Path(folder, "cert"), Path(folder, "key"))
    return context


class Server:
    def __init__(
        self, config: Source, module_dir: Path, bundled: bool, https: bool, hub: Hub, listener: socket.socket
    ) -> None:
        self.hub = hub
        self.config = config
        self._module_dir, self._bundled = module_dir, bundled
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.port: int = self._run(self._start(tls_context() if https else None, listener))

    def call(self, function: Callable[[], T]) -> T:
        """Run a function on the server's thread, where alone the hub may be touched."""

        async def call() -> T:
            return function()

        return self._run(call())

    def wait(self, condition: Callable[[], object], what: str) -> None:
        async def poll() -> None:
            deadline = self._loop.time() + PATIENCE
            while not condition():
                if self._loop.time() > deadline:
                    raise TimeoutError(f"Waited {PATIENCE} s for {what}.")
                await asyncio.sleep(0.003)

        self._run(poll())

    def close(self) -> None:
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self, tls: ssl.SSLContext | None, listener: socket.socket) -> int:
        app = web.Application()
        app.router.add_get("/game", self._page)
        app.router.add_get("/socket", self._socket)
        app.router.add_get("/icons/{path:.*}", self._icon)
        app.router.add_get("/systems/{path:.*}", self._icon)
        app.router.add_get("/standin/{path:.*}", functools.partial(_file, PAGE, True))
        app.router.add_get("/vendor/{path:.*}", functools.partial(_file, MODULE / "node_modules", False))
        app.router.add_get("/modules/fistful/{path:.*}", functools.partial(_file, self._module_dir, self._bundled))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.SockSite(self._runner, listener, ssl_context=tls).start()
        return self._runner.addresses[0][1]

    async def _page(self, _: web.Request) -> web.Response:
        manifest = json.loads((self._module_dir / "module.json").read_text(encoding="utf-8"))
        manifest["version"] = self.config["moduleVersion"] or manifest["version"]
        manifest["manifest"] = self.config["installedFrom"]
        config = json.dumps({**self.config, "manifest": manifest}).replace("<", "\\u003c")
        html = (PAGE / "game.html").read_text(encoding="utf-8").replace('"CONFIG"', config)
        return web.Response(text=html, content_type="text/html")

    async def _icon(self, _: web.Request) -> web.Response:
        return web.Response(text=ICON, content_type="image/svg+xml")

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        line = web.WebSocketResponse(compress=False, max_msg_size=0)
        await line.prepare(request)
        client = self.hub.connect(request.query["seat"], request.query["user"])
        sender = asyncio.create_task(_drain(client, line))
        try:
            async for frame in line:
                if frame.type is web.WSMsgType.TEXT:
                    self.hub.receive(client, frame.json())
        finally:
            sender.cancel()
            self.hub.disconnect(client)
        return line


async def _file(folder: Path, bundled: bool, request: web.Request) -> web.Response:
    path = folder / request.match_info["path"]
    if ".." in request.url.parts or not path.is_relative_to(folder):
        raise web.HTTPNotFound
    body = bundle(path) if bundled and path.suffix == ".mjs" else path.is_file() and path.read_bytes()
    if not body:
        raise web.HTTPNotFound
    return web.Response(body=body, content_type=mimetypes.guess_type(path)[0])


async def _drain(client: Client, line: web.WebSocketResponse) -> None:
    with contextlib.suppress(ConnectionError):
        while True:
            await line.send_str(await client.outbox.get())
