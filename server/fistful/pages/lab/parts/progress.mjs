import { el } from "../../shared/dom.mjs";
import { button } from "./notices.mjs";

/** What is being done, how far it has got, and a way to stop it. */
export class Progress {
  #words = el("span", {}, "Working it out…");
  #bar = el("progress", { "aria-label": "Progress" });
  #stop = button("Stop", () => this.#onStop?.(), { hidden: true });
  /** @type {(() => unknown) | null} */
  #onStop = null;
  element = el("div", { class: "row progress", hidden: true }, this.#words, this.#bar, this.#stop);

  /**
   * @param {string} words
   * @param {() => unknown} onStop
   */
  begin(words, onStop) {
    this.#words.textContent = words;
    this.#bar.removeAttribute("value");
    this.#onStop = onStop;
    this.#stop.hidden = false;
  }

  /** @type {(done: number, total: number) => void} */
  update = (done, total) => {
    if (!total) return;
    this.#bar.max = total;
    this.#bar.value = done;
  };
}
