import { Strict } from "./strict.mjs";

/** Foundry's Collection: like a Map, but it iterates over values, and `forEach` gives no key. */
export class Collection extends Strict {
  #entries;

  constructor(entries = []) {
    super();
    this.#entries = new Map(entries);
  }

  get size() {
    return this.#entries.size;
  }
  get contents() {
    return [...this.#entries.values()];
  }
  [Symbol.iterator]() {
    return this.#entries.values();
  }
  keys() {
    return this.#entries.keys();
  }
  values() {
    return this.#entries.values();
  }
  entries() {
    return this.#entries.entries();
  }
  has(key) {
    return this.#entries.has(key);
  }
  get(key) {
    return this.#entries.get(key);
  }
  getName(name) {
    return this.find((each) => each.name === name);
  }
  set(key, value) {
    this.#entries.set(key, value);
    return this;
  }
  delete(key) {
    return this.#entries.delete(key);
  }
  find(test) {
    return this.contents.find(test);
  }
  filter(test) {
    return this.contents.filter(test);
  }
  some(test) {
    return this.contents.some(test);
  }
  map(transform) {
    return this.contents.map(transform);
  }
  reduce(step, initial) {
    return this.contents.reduce(step, initial);
  }
  forEach(visit) {
    for (const each of this) visit(each);
  }
  toJSON() {
    return this.contents;
  }
}
