import { escapeHTML } from "../objects.mjs";
import { standin, strict } from "../strict.mjs";
import { cleanHTML, element } from "./html.mjs";

const LIFETIME_MS = 5000;
const showing = new Map();
let lastId = 0;

/** The message is HTML. Only the values in `format` are escaped. */
function notify(message, type = "info", { localize = false, format, escape = true, permanent = false } = {}) {
  let html = message instanceof Error ? message.message : String(message);
  if (format) {
    const values = Object.entries(format).map(([key, value]) => [key, escape ? escapeHTML(value) : value]);
    html = game.i18n.format(html, Object.fromEntries(values));
  } else if (localize) html = game.i18n.localize(html);

  const id = ++lastId;
  const remove = () => notifications.remove(id);
  const node = element("li", { class: `notification ${type}`, click: remove });
  node.innerHTML = `<p>${cleanHTML(html)}</p>`;
  document.getElementById("notifications").prepend(node);
  showing.set(id, node);
  standin.notifications.push({ type, text: node.textContent });
  if (!permanent) setTimeout(remove, LIFETIME_MS);
  return strict("Notification", { id, type, message: html, remove });
}

export const notifications = strict("ui.notifications", {
  notify,
  info: (message, options) => notify(message, "info", options),
  warn: (message, options) => notify(message, "warning", options),
  error: (message, options) => notify(message, "error", options),
  success: (message, options) => notify(message, "success", options),
  has: (which) => showing.has(which.id ?? which),
  remove(which) {
    showing.get(which.id ?? which)?.remove();
    showing.delete(which.id ?? which);
  },
  clear: () => [...showing.keys()].forEach(notifications.remove),
});
