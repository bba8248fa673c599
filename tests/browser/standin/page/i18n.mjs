import { expandObject, getProperty, mergeObject } from "./objects.mjs";
import { fail, strict } from "./strict.mjs";

const translations = {};
let loaded = false;

/** Foundry loads these after `init`, so a key localized there comes back as itself. */
export function addTranslations(files) {
  for (const file of files) mergeObject(translations, expandObject(file));
  loaded = true;
}

export const i18n = strict("game.i18n", {
  lang: "en",
  translations,

  has: (key) => typeof getProperty(translations, key) === "string",

  localize(key) {
    if (i18n.has(key)) return getProperty(translations, key);
    if (key?.startsWith("FISTFUL."))
      fail(loaded ? `No translation for ${key}.` : `${key} was localized before i18nInit.`);
    return key;
  },

  format(key, data = {}) {
    const fill = (_, name) => (data[name] === undefined ? fail(`${key} needs a value for {${name}}.`) : data[name]);
    return i18n.localize(key).replace(/{([^}]+)}/g, fill);
  },

  getListFormatter: ({ style = "long", type = "conjunction" } = {}) => new Intl.ListFormat("en", { style, type }),
});
