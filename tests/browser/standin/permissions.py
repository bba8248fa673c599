"""Who may write what. Where Foundry's exact rule is not documented, this takes the stricter reading."""

from tests.browser.standin.database import Database, Refused, Source, join

PLAYER, ASSISTANT, GAMEMASTER = 1, 3, 4
OWNER = 3


def authorize(db: Database, user_id: str, write: Source) -> None:
    user = db.read(f"User.{user_id}")
    if user["role"] >= ASSISTANT:
        return
    for data in write["batch"]:
        if not _player_may(db, user, write["action"], write["type"], write["parent"], data):
            raise Refused(f"User {user['name']} lacks permission to {write['action']} {write['type']}")


def _player_may(db: Database, user: Source, action: str, kind: str, parent: str | None, data: Source) -> bool:
    me = user["_id"]
    if parent and kind in ("Item", "ActiveEffect"):
        return _owns(me, db.read(parent.split(".Item.")[0]))
    if action == "create":
        if kind == "Macro" and data.get("type") == "script" and user["permissions"].get("MACRO_SCRIPT") is False:
            return False
        return kind in ("ChatMessage", "Macro") and data.get("author") == me
    target = db.read(join(parent, kind, data["_id"]))
    match action, kind:
        case _, "ChatMessage" | "Macro":
            return target["author"] == me == data.get("author", me)
        case "update", "User":
            return target["_id"] == me and not data.keys() & {"role", "permissions", "name"}
        case "update", "Actor":
            return _owns(me, target) and "ownership" not in data
        case "update", "Token":
            return _owns(me, db.actor_of(target))
    return False


def _owns(user_id: str, actor: Source | None) -> bool:
    levels = actor["ownership"] if actor else {}
    return levels.get(user_id, levels.get("default", 0)) >= OWNER
