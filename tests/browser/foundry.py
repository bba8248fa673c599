"""A small, strict stand-in for Foundry VTT, in which the real module runs in real Chromium.

    with Chromium() as chromium, Foundry(chromium, system="ose") as foundry:
        ann = foundry.add_user("Ann")
        bob = foundry.add_token(foundry.add_actor("Bob", owner=ann))
        seat = foundry.join(ann)
        seat.select(bob)

Leaving the block fails if any page logged an error. `standin/` holds the server, and `standin/page/` the client.
It follows Foundry's public types, documentation and bug reports, and was never compared with a running copy.
"""

import json
import socket
from contextlib import ExitStack
from copy import deepcopy
from pathlib import Path
from typing import Any, Self

from tests.browser.lag import add_lag
from tests.browser.standin.chromium import Chromium
from tests.browser.standin.database import SCHEMA, Refused, Source, expand, merge
from tests.browser.standin.handles import Doc, create
from tests.browser.standin.hub import Hub
from tests.browser.standin.permissions import ASSISTANT, GAMEMASTER, OWNER, PLAYER
from tests.browser.standin.seat import Seat
from tests.browser.standin.server import MODULE, Server, tls_context
from tests.browser.standin.sheets import hp_path, plain_sheet

__all__ = [
    "ASSISTANT",
    "GAMEMASTER",
    "HOSTED",
    "PLAYER",
    "Chromium",
    "Doc",
    "Foundry",
    "Refused",
    "Seat",
    "tls_context",
]

# As on The Forge: only a browser whose user allows it can reach a server on loopback.
HOSTED = {"host": "forge.test", "https": True, "public": True}
COLORS = ("#cc7a29", "#4a90d9", "#5cb85c", "#b565c9", "#d9534f", "#3bb6b0")


class Foundry:
    """One running world. It starts with a Gamemaster, `gm`, and an active scene, `scene`.

    To browsers a `public` one is on the internet, and only one can run at a time.
    A test of what a browser says about its permissions needs the `full_browser`.
    One that reads what a page received needs the `wiretap`.
    The module's scripts come as a bundle, unless `bundled` is off.
    """

    def __init__(
        self,
        chromium: Chromium,
        *,
        generation: int = 13,
        system: str = "ose",
        system_version: str | None = None,
        world_id: str = "the-keep",
        title: str = "The Keep",
        theme: str = "dark",
        module_dir: Path = MODULE,
        bundled: bool = True,
        module_version: str | None = None,
        installed_from: str | None = None,
        host: str = "127.0.0.1",
        https: bool = False,
        public: bool = False,
        honors_recipients: bool = True,
        dice_so_nice: bool = False,
        canvas: bool = True,
        full_browser: bool = False,
        wiretap: bool = False,
    ) -> None:
        self._options = {key: value for key, value in locals().items() if key != "self"}
        self.system, self.world_id, self.public = system, world_id, public
        self.seats: list[Seat] = []
        config = {
            "generation": generation,
            "system": system,
            "systemVersion": system_version,
            "world": {"id": world_id, "title": title},
            "theme": theme,
            "moduleVersion": module_version,
            "installedFrom": installed_from,
            "diceSoNice": dice_so_nice,
            "canvas": canvas,
        }
        listener = chromium.public_listener.dup() if public else socket.create_server(("127.0.0.1", 0))
        self._server = Server(config, module_dir, bundled, https, Hub(honors_recipients), listener)
        self._cleanup = ExitStack()
        self._cleanup.enter_context(chromium.in_use())
        self._cleanup.callback(self._server.close)
        self._chromium = chromium
        self.url = self._origin(host)
        self.gm = self.add_user("Gamemaster", role=GAMEMASTER)
        self.scene = self.add_scene("Gatehouse", active=True)

    def add_user(self, name: str, *, role: int = PLAYER, **fields: Any) -> Doc:
        color = COLORS[len(self.documents("User")) % len(COLORS)]
        return self.add("User", {"name": name, "role": role, "color": color, **fields})

    def add_actor(
        self, sheet: str | Path | Source, *, owner: Doc | None = None, hp: int | None = None, **fields: Any
    ) -> Doc:
        """From an exported actor, or from a name alone: a character if it has an owner, else a monster."""
        if isinstance(sheet, str):
            sheet = plain_sheet(self.system, sheet, character=owner is not None)
        elif isinstance(sheet, Path):
            sheet = json.loads(sheet.read_text(encoding="utf-8"))
        data = deepcopy(sheet) | {"_id": None, "ownership": {"default": 0} | ({owner.id: OWNER} if owner else {})}
        if hp is not None:
            merge(data, expand({hp_path(self.system): {"value": hp, "max": hp}}))
        prototype = {"name": fields.get("name", data["name"]), "actorLink": owner is not None}
        merge(data, {"prototypeToken": {**prototype, "disposition": 1 if owner else -1}})
        return self.add("Actor", merge(data, expand(fields)))

    def add_scene(self, name: str, *, active: bool = False) -> Doc:
        scene = self.add("Scene", {"name": name})
        if active:
            self.activate(scene)
        return scene

    def activate(self, scene: Doc) -> None:
        for other in self.documents("Scene"):
            if other["active"]:
                Doc(self._server, f"Scene.{other['_id']}").update({"active": False})
        scene.update({"active": True})

    def add_token(self, actor: Doc, *, linked: bool | None = None, scene: Doc | None = None, **fields: Any) -> Doc:
        """Unless `linked` says otherwise, an actor with an owner is linked and any other is not."""
        scene = scene or self.scene
        prototype = actor.source["prototypeToken"]
        data = {key: value for key, value in prototype.items() if key in SCHEMA["Token"]["fields"]}
        if linked is not None:
            data["actorLink"] = linked
        return scene.add("Token", {**data, "actorId": actor.id, **_free_square(scene), **fields})

    def copy_token(self, token: Doc, scene: Doc | None = None) -> Doc:
        """Copy and paste, which takes the token's delta and flags along."""
        scene = scene or Doc(self._server, token.uuid.split(".Token.")[0])
        return scene.add("Token", {**token.source, "_id": None, **_free_square(scene)})

    def cut_and_paste(self, token: Doc, scene: Doc) -> Doc:
        """To another scene, as a teleport does too: a copy, and then a deletion that names it."""
        moved = self.copy_token(token, scene)
        token.delete(replacements={token.id: moved.uuid})
        return moved

    def add_combat(self, *tokens: Doc, round: int = 1) -> Doc:
        scene_id = tokens[0].uuid.split(".")[1] if tokens else self.scene.id
        combatants = [{"tokenId": t.id, "sceneId": scene_id, "actorId": t.get("actorId")} for t in tokens]
        data = {"scene": scene_id, "active": True, "round": round, "turn": 0, "combatants": combatants}
        return self.add("Combat", data)

    def add_compendium(self, label: str, sources: list[Source], *, kind: str = "Actor", package: str = "world") -> None:
        """Only browsers that join later have it."""
        self._server.call(lambda: self._server.hub.db.add_compendium(package, label, kind, sources))

    def add(self, kind: str, data: Source) -> Doc:
        return create(self._server, kind, None, data)

    def documents(self, kind: str) -> list[Source]:
        return self._server.call(lambda: deepcopy(self._server.hub.db.world[kind]))

    @property
    def messages(self) -> list[Source]:
        return self.documents("ChatMessage")

    @property
    def writes(self) -> list[Source]:
        """Every write so far: `action`, `type`, `parent`, `batch`, `options` and `user`."""
        return self._server.call(lambda: list(self._server.hub.writes))

    @property
    def settings(self) -> Source:
        return {each["key"]: json.loads(each["value"]) for each in self.documents("Setting")}

    def set_setting(self, key: str, value: Any) -> None:
        for each in self.documents("Setting"):
            if each["key"] == key:
                Doc(self._server, f"Setting.{each['_id']}").update({"value": json.dumps(value)})
                return
        self.add("Setting", {"key": key, "value": json.dumps(value)})

    def hp(self, creature: Doc, field: str = "value") -> Any:
        """The stored hit points of a token or an actor; `field` may also be "max" or "temp"."""
        return creature.actor.get(f"{hp_path(self.system)}.{field}")

    def set_hp(self, creature: Doc, value: int, field: str = "value", *, by: Doc | None = None) -> None:
        """An edit by hand."""
        creature.actor.update({f"{hp_path(self.system)}.{field}": value}, by=by)

    def join(
        self,
        user: Doc,
        *,
        host: str | None = None,
        storage: dict[str, str] | None = None,
        allows_loopback: bool = False,
    ) -> Seat:
        """Log in from a new browser, whose client settings start as `storage`.

        `allows_loopback` is its user's answer when it asks whether a public page may reach this computer.
        """
        origin = self._origin(host) if host else self.url
        browser = self._chromium.full_browser if self._options["full_browser"] else self._chromium.browser
        context = browser.new_context(
            viewport={"width": 1366, "height": 768},
            ignore_https_errors=True,
            permissions=["local-network-access"] if allows_loopback else None,
        )
        self._cleanup.callback(context.close)
        add_lag(context)
        seat = Seat(self._server, context, origin, user, self._options["wiretap"])
        # For the first load alone. Playwright's `storage_state` would open another page to set them.
        with seat.page.add_init_script(f"Object.assign(localStorage, {json.dumps(storage or {})})"):
            return self._open(seat)

    def new_tab(self, seat: Seat, user: Doc | None = None) -> Seat:
        """Another tab in that seat's browser, even if the seat has closed. It shares the client settings."""
        return self._open(Seat(self._server, seat.context, seat.origin, user or seat.user, self._options["wiretap"]))

    def duplicate(self, world_id: str) -> "Foundry":
        """A copy of the world under another id, on another port. It closes with this one."""
        copy = self._cleanup.enter_context(Foundry(**{**self._options, "world_id": world_id}))
        world = self._server.call(lambda: deepcopy(self._server.hub.db.world))
        copy._server.call(lambda: copy._server.hub.db.world.update(world))
        copy.gm, copy.scene = copy.doc(self.gm.uuid), copy.doc(self.scene.uuid)
        return copy

    def doc(self, uuid: str) -> Doc:
        return Doc(self._server, uuid)

    def settle(self) -> None:
        """Wait until every page has applied every write that the server has made."""
        self._server.wait(self._server.hub.settled, "every page to catch up")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, failure: BaseException | None, __: object) -> None:
        with self._cleanup:
            errors = [f"{seat.user.uuid}: {error}" for seat in self.seats for error in seat.take_errors()]
        if errors:
            report = "Errors in the browser:\n" + "\n".join(errors)
            if failure is None:
                raise AssertionError(report)
            failure.add_note(report)

    def _open(self, seat: Seat) -> Seat:
        self.seats.append(seat)
        seat.load()
        return seat

    def _origin(self, host: str) -> str:
        return f"{'https' if self._options['https'] else 'http'}://{host}:{self._server.port}"


def _free_square(scene: Doc) -> Source:
    row, column = divmod(len(scene.source["tokens"]), 8)
    return {"x": 200 + 100 * column, "y": 100 + 100 * row}
