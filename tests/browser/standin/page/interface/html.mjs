/** Building, filtering and enriching HTML. The lists are CONST.ALLOWED_HTML_*, less media and custom elements. */

const TAGS = new Set(
  `header main section article aside nav footer div address h1 h2 h3 h4 h5 h6 hr br p blockquote summary
  details span code pre a label abbr cite mark q ruby rp rt small time var kbd samp dfn sub sup strong em b i
  u s del ins ol ul li dl dd dt menu table thead tbody tfoot tr th td col colgroup form input select option
  button datalist fieldset legend meter optgroup progress textarea output figure figcaption caption img iframe`.split(
    /\s+/,
  ),
);
const ANY_TAG =
  /^(data-.*|aria-.*|class|id|title|style|draggable|tabindex|dir|hidden|inert|role|lang|popover|autocapitalize|autofocus|spellcheck|translate)$/;
const ATTRIBUTES = {
  a: "href name target rel",
  button: "disabled name type value",
  col: "span",
  colgroup: "span",
  details: "open",
  fieldset: "disabled",
  form: "name",
  iframe: "src srcdoc name height width loading sandbox",
  img: "height src width usemap sizes srcset alt",
  input: "checked disabled name value placeholder type alt height list max min readonly size src step width required",
  label: "for",
  li: "value",
  meter: "value min max low high optimum",
  ol: "reversed start type",
  optgroup: "disabled label",
  option: "disabled selected label value",
  output: "for form name",
  progress: "max value",
  select: "name disabled multiple size required",
  td: "colspan headers rowspan",
  textarea: "rows cols disabled name readonly wrap required",
  th: "abbr colspan headers rowspan scope sorted",
  time: "datetime",
};
const ENRICHED =
  /\[\[(?:\/[a-z]+\s)?(.*?)\]{2,3}(?:{([^}]+)})?|@(?:UUID|Actor|Item|Scene|Macro|Compendium|Embed)\[([^\]]+)\](?:{([^}]+)})?/gi;

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child != null));
  return node;
}

export const icon = (classes) => element("i", { class: classes, inert: "" });

export function cleanHTML(html) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  for (const node of template.content.querySelectorAll("*")) {
    if (node.matches("script, style")) node.remove();
    else if (!TAGS.has(node.localName)) node.replaceWith(...node.childNodes);
    for (const { name, value } of [...node.attributes]) {
      const listed = ANY_TAG.test(name) || ATTRIBUTES[node.localName]?.split(" ").includes(name);
      const badScheme = ["href", "src"].includes(name) && /^\s*(?!https?:|data:|mailto:)[\w-]+:/i.test(value);
      if (!listed || badScheme) node.removeAttribute(name);
    }
  }
  return template.innerHTML;
}

/** This works on text nodes, so writing a bracket as an entity does not stop it. */
export function enrich(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    for (const match of [...node.data.matchAll(ENRICHED)].reverse()) {
      const [whole, formula, rollLabel, uuid, linkLabel] = match;
      const found = node.splitText(match.index);
      found.splitText(whole.length);
      const kind = uuid
        ? { class: "content-link", "data-uuid": uuid }
        : { class: "inline-roll", "data-formula": formula };
      found.replaceWith(element("a", kind, linkLabel ?? rollLabel ?? uuid ?? formula));
    }
  }
}
