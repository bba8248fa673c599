import { fail } from "../strict.mjs";
import { Document } from "./document.mjs";

const AsyncFunction = (async () => {}).constructor;

export class Macro extends Document {
  static documentName = "Macro";

  get isAuthor() {
    return this.author === game.user;
  }

  get canExecute() {
    return this.testUserPermission(game.user, "LIMITED") && (this.type !== "script" || game.user.can("MACRO_SCRIPT"));
  }

  _prepare() {
    this.author = game.users.get(this._source.author) ?? null;
  }

  execute(scope = {}) {
    if (this.type !== "script") fail("Chat macros are not modeled by the Foundry stand-in.");
    if (!this.canExecute) return void ui.notifications.warn(`You do not have permission to execute "${this.name}".`);
    const token = canvas.tokens?.controlled[0] ?? null;
    const names = {
      speaker: ChatMessage.getSpeaker(),
      actor: token?.actor,
      token,
      character: game.user.character,
      scope,
      ...scope,
    };
    return new AsyncFunction(...Object.keys(names), this.command).apply(this, Object.values(names));
  }

  static _preCreate(source) {
    source.author ??= game.user.id;
    source.ownership = { ...source.ownership, [game.user.id]: CONST.DOCUMENT_OWNERSHIP_LEVELS.OWNER };
  }
}
