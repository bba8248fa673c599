/** What Foundry keeps for us. Every player can read world settings, so secrets stay in this browser. */

const KEYED = /** @type {const} */ (["secrets", "weapons", "extras", "drafts", "addOns", "offered"]);

/** @param {() => void} onMoved Called on every client when the server's address or world changes. */
export function registerSettings(onMoved) {
  const hidden = { config: false, type: String, default: "" };
  game.settings.register("fistful", "address", { ...hidden, scope: "world", onChange: onMoved });
  game.settings.register("fistful", "world", { ...hidden, scope: "world", onChange: onMoved });
  // Kept by Foundry and not by the server, since it must be known while the server is down.
  game.settings.register("fistful", "sheetButtons", { ...hidden, scope: "world" });
  game.settings.register("fistful", "home", { ...hidden, scope: "world" });
  // The server has this too, but may be restored from before it.
  game.settings.register("fistful", "shutOut", { ...hidden, scope: "world" });
  for (const key of KEYED) game.settings.register("fistful", key, { ...hidden, scope: "client" });
}

export const serverAddress = () => game.settings.get("fistful", "address");
export const worldKey = () => game.settings.get("fistful", "world");
export const sheetButtons = () => game.settings.get("fistful", "sheetButtons") === "on";
export const moduleVersion = () => game.modules.get("fistful").version;

/**
 * A client setting that holds one string under each key.
 * @param {(typeof KEYED)[number]} setting
 */
function keyedSetting(setting) {
  /** @returns {Record<string, string | undefined>} */
  const all = () => JSON.parse(game.settings.get("fistful", setting) || "{}");
  return {
    /** @param {string} key */
    get: (key) => all()[key],
    /** @type {(key: string, value: string | undefined) => Promise<unknown>} */
    set: (key, value) => game.settings.set("fistful", setting, JSON.stringify({ ...all(), [key]: value })),
  };
}

export const secrets = keyedSetting("secrets");
export const lastWeapons = keyedSetting("weapons");
export const knownExtras = keyedSetting("extras");
export const drafts = keyedSetting("drafts");
export const ownAddOns = keyedSetting("addOns");
export const offeredAddOns = keyedSetting("offered");

/** A secret is filed under its address, so an address that someone else sets never receives an old one. */
export const secretKey = (address = serverAddress(), world = worldKey()) => `${address} ${world} ${game.user.id}`;

/** Of the game system. Undefined for one that this version lacks. @type {(key: string) => unknown} */
export function systemSetting(key) {
  const [scope, name, whole] = /** @type {any[]} */ ([game.system.id, key, `${game.system.id}.${key}`]);
  return game.settings.settings.has(whole) ? game.settings.get(scope, name) : undefined;
}

/** The roll mode chosen under the chat box, by its v14 name. */
export function rollMode() {
  // The types stop at v13, and on v14 the old setting reads null.
  const key = /** @type {"rollMode"} */ (game.release.generation >= 14 ? "messageMode" : "rollMode");
  return String(game.settings.get("core", key)).replace(/roll$/, "");
}

/**
 * @param {string} chosen Under the chat box, or in a game system's dialog.
 * @returns {Fistful.Visibility}
 */
export function chosenVisibility(chosen = rollMode()) {
  const mode = chosen.replace(/roll$/, "");
  if (mode === "public" || mode === "ic") return "public";
  // A mode that we do not know is kept private: that mistake can be mended.
  return mode === "blind" || mode === "self" ? mode : "gm";
}
