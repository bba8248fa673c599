/**
 * The one way to change what is on screen: draw it all again from the state, and the page is brought into line.
 *
 * An element that is still wanted stays, and takes the attributes, value and handlers of its new drawing. So a handler
 * finds its element through its event, and never keeps the one that it was drawn with. Controls are told apart by
 * `name`, or else by their label. An element whose `data-key` differs is another thing, and starts afresh.
 * One that has a method `redrawAs` is given its new drawing, and sees to the rest itself.
 */

import { el, handOver } from "./dom.mjs";
import { isInHand, whenReleased } from "./hands.mjs";

/**
 * @import { Child } from "./dom.mjs"
 * @typedef {{ focused?: Element, successor?: Element, catchUp: () => void }} Pass `successor` is drawn for `focused`.
 */

export const CONTROLS = ["input", "select", "textarea", "button", "summary", "a"];

/** @type {WeakMap<Element, () => Child | (Child | Child[])[]>} */
const latest = new WeakMap();

/**
 * @param {Element} root
 * @param {() => Child | (Child | Child[])[]} draw Gives new elements. While a pointer is down, it is called later.
 */
export function redraw(root, draw) {
  latest.set(root, draw);
  whenReleased(root, () => {
    const drawing = el("div", {}, ...[draw()].flat());
    const active = root.ownerDocument.activeElement;
    const focused = active && active !== root && root.contains(active) ? active : undefined;
    const place = focused ? alike(root, focused).findIndex((each) => each === focused) : -1;
    /** @param {Element} within */
    const nearest = (within) => focused && (alike(within, focused)[place] ?? alike(within, focused).at(-1));
    const catchUp = () => redraw(root, latest.get(root) ?? draw);
    updateChildren(root, drawing, { focused, successor: nearest(drawing), catchUp });
    if (focused && !focused.isConnected) nearest(root)?.focus();
  });
}

/** @param {Node | null} node */
function identityOf(node) {
  if (node?.nodeType !== Node.ELEMENT_NODE) return node?.nodeName;
  const element = /** @type {HTMLInputElement} */ (node);
  const kind = `${element.localName} ${element.getAttribute("data-key")}`;
  if (!CONTROLS.includes(element.localName)) return kind;
  const label = element.ariaLabel ?? (["button", "a"].includes(element.localName) && element.textContent);
  return `${kind} ${element.type} ${element.getAttribute("name") ?? label} ${element.type === "radio" && element.value}`;
}

/** @type {(within: Element, element: Element) => HTMLElement[]} */
const alike = (within, element) =>
  /** @type {HTMLElement[]} */ ([...within.querySelectorAll(element.localName)]).filter(
    (other) => identityOf(other) === identityOf(element),
  );

/**
 * Which node on screen each drawn one stands for. The surest likeness goes first, and equals go in order.
 * @param {ChildNode[]} shown
 * @param {ChildNode[]} drawn
 * @param {Pass} pass
 */
function pair(shown, drawn, { focused, successor }) {
  /** @type {((node: any) => unknown)[]} */
  const likenesses = [
    (node) => node.contains(focused ?? null) || node.contains(successor ?? null),
    (node) => `${node.getAttribute?.("class")} ${identityOf(node.querySelector?.(CONTROLS.join()))}`,
    () => true,
  ];
  /** @type {Map<ChildNode, ChildNode>} */
  const pairs = new Map();
  // Most elements have one child or none, and so no choice to make.
  for (const likeness of likenesses.slice(shown.length > 1 || drawn.length > 1 ? 0 : -1)) {
    if (pairs.size === Math.min(shown.length, drawn.length)) break;
    /** @param {ChildNode} node */
    const mark = (node) => `${identityOf(node)} ${likeness(node)}`;
    const taken = new Set(pairs.values());
    const free = Map.groupBy(
      shown.filter((node) => !taken.has(node) && likeness(node)),
      mark,
    );
    for (const node of free.size ? drawn : []) {
      const match = !pairs.has(node) && free.get(mark(node))?.shift();
      if (match) pairs.set(node, match);
    }
  }
  return pairs;
}

/**
 * @param {Element} parent
 * @param {Element} drawing
 * @param {Pass} pass
 */
function updateChildren(parent, drawing, pass) {
  // Half of all elements hold nothing, or only words that have not changed.
  const [only, wanted] = [parent.firstChild, drawing.firstChild];
  if (only === parent.lastChild && wanted === drawing.lastChild && isSameText(only, wanted)) return;
  const [shown, drawn, focused] = [[...parent.childNodes], [...drawing.childNodes], pass.focused ?? null];
  const pairs = pair(shown, drawn, pass);
  const kept = new Set(pairs.values());
  for (const node of shown.filter((each) => !kept.has(each))) {
    // Chromium commits what is half typed in a field as it is removed.
    if (focused && node.contains(focused)) handOver(null, focused);
    node.remove();
  }
  let next = parent.firstChild;
  for (const node of drawn) {
    const match = pairs.get(node);
    // Moving it would take the focus away, so the others go around it.
    if (match && (match === next || match.contains(focused))) next = match.nextSibling;
    else parent.insertBefore(match ?? node, next);
    if (match?.nodeType === Node.ELEMENT_NODE) update(/** @type {any} */ (match), /** @type {any} */ (node), pass);
    else if (match && match.nodeValue !== node.nodeValue) match.nodeValue = node.nodeValue;
  }
}

/**
 * @param {HTMLInputElement} element Or any other.
 * @param {HTMLInputElement} drawing
 * @param {Pass} pass
 */
function update(element, drawing, pass) {
  if ("redrawAs" in element) return void (/** @type {any} */ (element).redrawAs(drawing));
  const isField = element.matches("input:not([type=file]), select, textarea");
  const [before, { value, checked }] = [element.value, drawing];
  const inHand = isField && isInHand(element, pass.catchUp);
  handOver(drawing, element);
  for (const name of new Set([...element.getAttributeNames(), ...drawing.getAttributeNames()])) {
    const wanted = drawing.getAttribute(name);
    if (wanted === element.getAttribute(name) || (inHand && ["value", "checked"].includes(name))) continue;
    if (wanted === null && isTheUsers(element, name)) continue;
    if (wanted === null) element.removeAttribute(name);
    // Not as an attribute, which the lab page's content security policy forbids.
    else if (name === "style") element.style.cssText = drawing.style.cssText;
    else element.setAttribute(name, wanted);
  }
  if (inHand) return;
  if (element.localName !== "textarea") updateChildren(element, drawing, pass);
  if (!isField) return;
  if (element.checked !== checked) element.checked = checked;
  if (element.value !== value) element.value = value;
  // Tab selects a field's text so that typing replaces it, and a new value would end that.
  if (value !== before && element === pass.focused && element.localName === "input") element.select();
}

/** Nothing counts as text too. @type {(shown: Node | null, drawn: Node | null) => boolean} */
const isSameText = (shown, drawn) => (shown ? shown.nodeType === Node.TEXT_NODE && shown.isEqualNode(drawn) : !drawn);

/** A fold that they opened, a box that they resized, a button that is at work. @type {(element: Element, name: string) => boolean} */
const isTheUsers = ({ localName }, name) =>
  name === "open" || name === "aria-busy" || (name === "style" && localName === "textarea");
