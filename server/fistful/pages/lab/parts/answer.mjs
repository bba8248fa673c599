/** The figures on a tab. They answer what is chosen now, or else they fade and say that they do not. */

import { el } from "../../shared/dom.mjs";
import { redraw } from "../../shared/redraw.mjs";
import { changed } from "../work/work.mjs";
import { Refused } from "../server.mjs";
import { button } from "./notices.mjs";
import { Progress } from "./progress.mjs";

/**
 * @template Question, Result
 * @typedef {object} Source
 * @property {() => Question | null} pose What is chosen, or null if there is nothing to ask. Throws if it is wrong.
 * @property {(question: Question, watch: import("../server.mjs").Watch) => Promise<Result>} ask
 * @property {(result: Result, question: Question) => (HTMLElement | null)[]} show
 * @property {string} doing What the wait is for.
 * @property {string} [again] With this, the work is too slow to follow each keystroke, and waits for this button.
 * @property {() => HTMLElement} [empty] Stands in when there is nothing to ask.
 */

// Stopping a job costs the server a new process, so a quick one is left to finish.
const WORTH_STOPPING_MS = 1500;

/** @template Question, Result */
export class Answer {
  #source;
  #figures = el("div", { class: "figures stack" });
  #problem = el("p", { role: "alert" });
  #old = el("p", {}, "These figures are from before your last change.");
  #again = button("", () => this.askNow(), { class: "primary" });
  #progress = new Progress();
  #status = el("div", { class: "status" }, this.#problem, this.#old, this.#again, this.#progress.element);
  element = el("div", { class: "answer", tabindex: -1 }, this.#figures, this.#status);
  /** The question that is answered on screen, as JSON. */
  #shown = "";
  /** @type {() => (HTMLElement | null)[]} */
  #drawFigures = () => [];
  /** @type {{ question: string, error: Error } | null} */
  #failure = null;
  #wanted = false;
  /** @type {{ question: string, stopper: AbortController } | null} */
  #asking = null;

  /** @param {Source<Question, Result>} source */
  constructor(source) {
    this.#source = source;
    // A drawing waits while the pointer is down, so a button may be stale before it looks so.
    /** @param {Event} event */
    const guard = (event) =>
      this.#posed().key !== this.#shown &&
      this.#shown &&
      /** @type {Element} */ (event.target).closest("button") &&
      event.stopPropagation();
    this.#figures.addEventListener("click", guard, true);
  }

  #posed() {
    try {
      const question = this.#source.pose();
      const key = JSON.stringify(question);
      return { question, key, failure: key === this.#failure?.question ? this.#failure.error : null, wrong: "" };
    } catch (error) {
      return { question: null, key: "wrong", failure: null, wrong: /** @type {Error} */ (error).message };
    }
  }

  /** Why the server would not answer what is chosen, if it would not. */
  refusal() {
    const { failure } = this.#posed();
    return failure instanceof Refused ? failure : null;
  }

  /** For figures that show more than the server's answer. */
  showAgain() {
    redraw(this.#figures, this.#drawFigures);
  }

  draw() {
    const { question, key, failure, wrong } = this.#posed();
    if (!question && !wrong) {
      this.#shown = "";
      redraw(this.#figures, () => this.#source.empty?.());
    }
    const stale = key !== this.#shown && Boolean(question || wrong);
    const waiting = stale && !wrong && !failure && Boolean(this.#wanted || this.#asking || !this.#source.again);
    this.element.ariaBusy = String(waiting);
    this.element.classList.toggle("stale", stale);
    for (const each of this.#figures.querySelectorAll("button")) each.disabled = stale;
    const message = failure?.message ?? wrong;
    // An alert is spoken each time that it is set.
    if (this.#problem.textContent !== message) this.#problem.textContent = message;
    this.#old.hidden = !stale || waiting || !this.#shown;
    this.#again.hidden = !stale || waiting || Boolean(wrong) || failure instanceof Refused;
    this.#again.textContent = failure ? "Try again" : (this.#source.again ?? "");
    this.#progress.element.hidden = !waiting;
  }

  /** The next `follow` does not wait for the button, and tries again what failed. */
  want() {
    this.#failure = null;
    this.#wanted = true;
  }

  /** Keeps a change, and answers it at once. */
  askNow() {
    this.#keepFocus();
    this.want();
    changed();
  }

  /** What follows each keystroke asks one thing at a time. To be called again after the event "answered". */
  follow() {
    const { question, key, failure } = this.#posed();
    if (!question || failure || (this.#source.again ? !this.#wanted : this.#asking)) return;
    this.#wanted = false;
    if (key !== this.#shown && key !== this.#asking?.question) this.#ask(structuredClone(question), key);
  }

  #stop() {
    this.#keepFocus();
    if (!this.#source.again) this.#failure = { question: this.#posed().key, error: new Error("Stopped.") };
    this.#asking?.stopper.abort();
  }

  /** The button that was pressed is about to go. */
  #keepFocus() {
    if (this.element.contains(document.activeElement)) this.element.focus({ preventScroll: true });
  }

  /**
   * @param {Question} question
   * @param {string} key
   */
  async #ask(question, key) {
    this.#asking?.stopper.abort();
    const stopper = new AbortController();
    this.#asking = { question: key, stopper };
    this.#progress.begin(this.#source.doing, () => this.#stop());
    const began = performance.now();
    /** @type {(done: number, total: number) => void} */
    const progress = (done, total) => {
      this.#progress.update(done, total);
      const overtaken = !this.#source.again && (this.#posed().key !== key || !this.element.isConnected);
      if (overtaken && performance.now() - began > WORTH_STOPPING_MS) stopper.abort();
    };
    try {
      const result = await this.#source.ask(question, { signal: stopper.signal, progress });
      if (stopper.signal.aborted) return;
      this.#drawFigures = () => this.#source.show(result, question);
      this.showAgain();
      this.#shown = key;
      this.#failure = null;
    } catch (error) {
      if (!stopper.signal.aborted) this.#failure = { question: key, error: /** @type {Error} */ (error) };
    } finally {
      if (this.#asking?.stopper === stopper) this.#asking = null;
      // A field may be to blame, so more than this is drawn.
      this.element.dispatchEvent(new Event("answered", { bubbles: true }));
    }
  }
}
