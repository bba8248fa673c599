/** The helpers in `foundry.utils`. */

import { config, deprecated, strict } from "./strict.mjs";

export const isPlain = (value) => value?.constructor === Object;

export function deepClone(value) {
  if (Array.isArray(value)) return value.map(deepClone);
  return isPlain(value) ? Object.fromEntries(Object.entries(value).map(([k, v]) => [k, deepClone(v)])) : value;
}

export function getProperty(object, path) {
  if (!path || !object) return undefined;
  if (path in object) return object[path];
  const step = (value, key) => (value && typeof value === "object" && key in value ? value[key] : undefined);
  return path.split(".").reduce(step, object);
}

export function setProperty(object, path, value) {
  const keys = path.split(".");
  const leaf = keys.pop();
  const target = keys.reduce((parent, key) => (parent[key] ??= {}), object);
  const changed = !(leaf in target) || target[leaf] !== value;
  target[leaf] = value;
  return changed;
}

/** Dotted keys are expanded at every depth, so a UUID cannot be a key inside a flag. */
export function expandObject(value) {
  if (Array.isArray(value)) return value.map(expandObject);
  if (!isPlain(value)) return value;
  const nested = {};
  for (const [path, each] of Object.entries(value)) setProperty(nested, path, expandObject(each));
  return nested;
}

export function mergeObject(original, other = {}, { inplace = true } = {}) {
  const target = inplace ? original : deepClone(original);
  for (const [key, value] of Object.entries(other)) {
    if (isPlain(value) && isPlain(target[key])) mergeObject(target[key], value);
    else target[key] = deepClone(value);
  }
  return target;
}

function equals(a, b) {
  const alike = (isPlain(a) && isPlain(b)) || (Array.isArray(a) && Array.isArray(b));
  if (!alike) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => equals(a[key], b[key]));
}

export function diffObject(original, other) {
  const diff = {};
  for (const [key, value] of Object.entries(other)) {
    if (key.startsWith("-=")) {
      if (key.slice(2) in original) diff[key] = null;
    } else if (isPlain(value) && isPlain(original[key])) {
      const inner = diffObject(original[key], value);
      if (Object.keys(inner).length) diff[key] = inner;
    } else if (!equals(original[key.replace(/^==/, "")], value)) diff[key] = value;
  }
  return diff;
}

export function randomID(length = 16) {
  const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  return Array.from(crypto.getRandomValues(new Uint32Array(length)), (n) => letters[n % 62]).join("");
}

const ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;" };
export const escapeHTML = (value) => String(value).replace(/[&<>"']/g, (character) => ESCAPES[character]);

function debounce(callback, delay) {
  let timer;
  return function (...args) {
    clearTimeout(timer);
    timer = setTimeout(() => callback.apply(this, args), delay);
  };
}

function isNewerVersion(v1, v0) {
  const [ours, theirs] = [v1, v0].map((version) => String(version).split("."));
  for (const [index, part] of ours.entries()) {
    const other = theirs[index];
    if (other === undefined) return true;
    const [a, b] = isNaN(part) || isNaN(other) ? [part, other] : [Number(part), Number(other)];
    if (a !== b) return a > b;
  }
  return false;
}

function saveDataToFile(data, type, filename) {
  const href = URL.createObjectURL(new Blob([data], { type }));
  Object.assign(document.createElement("a"), { href, download: filename }).click();
}

export const utils = strict("foundry.utils", {
  debounce,
  deepClone,
  diffObject,
  escapeHTML,
  expandObject,
  getProperty,
  isNewerVersion,
  mergeObject,
  randomID,
  saveDataToFile,
  setProperty,
  hasProperty: (object, path) => getProperty(object, path) !== undefined,
  equals: config.generation >= 14 ? equals : undefined,
  objectsEqual(a, b) {
    if (config.generation >= 14) deprecated("foundry.utils.objectsEqual");
    return equals(a, b);
  },
});
