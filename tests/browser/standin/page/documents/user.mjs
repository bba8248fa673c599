import { userId } from "../socket.mjs";
import { fail } from "../strict.mjs";
import { Document } from "./document.mjs";

/** The lowest role that has each permission by default. */
const PERMISSIONS = {
  MACRO_SCRIPT: 1,
  MESSAGE_WHISPER: 1,
  ACTOR_CREATE: 3,
  TOKEN_CREATE: 3,
  SETTINGS_MODIFY: 3,
};

class UserTargets extends Set {
  get ids() {
    return [...this].map((token) => token.id);
  }
  first() {
    return this.values().next().value;
  }
}

export class User extends Document {
  static documentName = "User";

  active = false;
  viewedScene = null;
  targets = new UserTargets();

  get isGM() {
    return this.hasRole("ASSISTANT");
  }
  get isSelf() {
    return this.id === userId;
  }
  get isActiveGM() {
    return this === game.users.activeGM;
  }

  _prepare() {
    this.character = game.actors.get(this._source.character) ?? null;
  }

  getUserLevel(user) {
    return user === this ? CONST.DOCUMENT_OWNERSHIP_LEVELS.OWNER : 0;
  }

  hasRole(role) {
    return this.role >= (typeof role === "string" ? CONST.USER_ROLES[role] : role);
  }

  can(action) {
    if (!(action in PERMISSIONS)) fail(`The permission "${action}" is not modeled by the Foundry stand-in.`);
    return this.permissions[action] ?? this.hasRole(PERMISSIONS[action]);
  }

  async assignHotbarMacro(macro, slot) {
    slot ??= Array.from({ length: 50 }, (_, index) => index + 1).find((each) => !this.hotbar[each]);
    if (!(slot >= 1 && slot <= 50)) fail("Invalid Hotbar slot requested");
    return this.update({ hotbar: macro ? { [slot]: macro.id } : { [`-=${slot}`]: null } });
  }
}
