/** Drawing what the lab worked out. */

import { renderBlock, renderDocument, renderTable } from "../../shared/document.mjs";
import { el } from "../../shared/dom.mjs";

/** @typedef {{ title: string, svg: string, table: Fistful.Table, legend?: string[], keys?: string[][] }} Chart */

const MOST_COLUMNS_ON_A_PHONE = 4;

/**
 * Curves have their figures in a table below. Other charts carry their own, so only a screen reader gets the table.
 * @param {Chart} chart
 * @param {string} [id]
 */
export function figure({ title, svg, table, legend = [], keys = [] }, id) {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  drawing.setAttribute("aria-hidden", "true");
  const entries = legend.map((name, place) => el("li", {}, swatch(drawing, place), name));
  return el(
    "figure",
    { id },
    el("figcaption", {}, title),
    entries.length > 0 && el("ul", { class: "legend", "aria-hidden": "true" }, entries),
    drawing,
    keys.map((key) =>
      el(
        "ul",
        { class: "legend hint", "aria-hidden": "true" },
        key.map((line) => el("li", {}, line)),
      ),
    ),
    entries.length ? written([table], title) : el("div", { class: "unseen" }, renderTable(table, title)),
  );
}

/**
 * A piece of a curve, with its dashes, so that the legend can be read without color.
 * @param {Element} drawing
 * @param {number} place
 */
function swatch(drawing, place) {
  const piece = /** @type {Element} */ (drawing.cloneNode());
  const line = /** @type {Element | undefined} */ (drawing.querySelector(`.series-${place}`)?.cloneNode());
  for (const [name, value] of Object.entries({ x1: "0", x2: "100%", y1: "50%", y2: "50%", cx: "50%", cy: "50%" })) {
    line?.setAttribute(name, value);
  }
  piece.append(line ?? "");
  return piece;
}

/**
 * @param {Fistful.Document} document
 * @param {import("../../shared/document.mjs").ButtonFor} [buttonFor]
 */
export const writeUp = (document, buttonFor) =>
  el("div", { class: "panel write-up" }, fitForPhones(renderDocument(document, buttonFor)));

/**
 * @param {Fistful.Block[]} blocks
 * @param {string} name What a screen reader calls a table among them.
 * @param {import("../../shared/document.mjs").ButtonFor} [buttonFor]
 */
export function written(blocks, name = "", buttonFor) {
  const drawn = blocks.map((block) => renderBlock(block, name, buttonFor));
  return fitForPhones(el("div", { class: "fistful-document" }, drawn));
}

/**
 * On a phone, each row of a wide table is laid out under its own labels, so that no column is out of sight.
 * @param {HTMLElement} element
 */
function fitForPhones(element) {
  for (const table of element.querySelectorAll("table")) {
    const labels = [...table.querySelectorAll("thead th")].map((head) => head.textContent ?? "");
    if (labels.length <= MOST_COLUMNS_ON_A_PHONE) continue;
    table.classList.add("wide");
    for (const cell of table.querySelectorAll("td")) cell.dataset.label = labels[cell.cellIndex] ?? "";
  }
  return element;
}
