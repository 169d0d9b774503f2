/**
 * Turning an element into its new version in place, so that focus, scroll, open groups and
 * half-filled forms stay as they are.
 *
 * Elements are paired by `data-key` or by their command, and otherwise by tag and order. What is
 * inside `data-kept`, and whatever has `data-added`, is the page's own and is left alone.
 */

const OWN_ATTRIBUTES = [
  "open",
  "aria-disabled",
  "data-rank",
  "data-present",
  "data-continued",
  "data-day",
  "data-tucked",
  "data-arriving",
];

/** @param {Node} node */
function keyOf(node) {
  if (!(node instanceof HTMLElement)) return node.nodeName;
  const { key, command, panel, kept } = node.dataset;
  return `${node.nodeName} ${key ?? command ?? panel ?? kept ?? node.classList[0]}`;
}

/** @param {Node} node */
const isAdded = (node) => node instanceof HTMLElement && "added" in node.dataset;

/**
 * @param {Element} parent
 * @param {ParentNode} model it is taken apart
 */
export function morphChildren(parent, model) {
  const old = [...parent.childNodes].filter((node) => !isAdded(node));
  const spare = Map.groupBy(old, keyOf);
  const pairs = [...model.childNodes].map((node) => ({
    node,
    match: spare.get(keyOf(node))?.shift(),
  }));
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const { node, match } of pairs) {
    // Text is moved out of the way instead, since moving an element would take its focus away.
    while (match instanceof Element && next instanceof Text) next = skip(next, match);
    if (match && match === next) next = next.nextSibling;
    else parent.insertBefore(match ?? node, next);
    if (match instanceof Element && node instanceof Element) morph(match, node);
    else if (match) match.nodeValue = node.nodeValue;
  }
}

/**
 * @param {Text} text
 * @param {Element} element
 */
function skip(text, element) {
  const following = text.nextSibling;
  element.after(text);
  return following;
}

/**
 * @param {Element} element
 * @param {Element} model
 */
export function morph(element, model) {
  const refolded = element.hasAttribute("data-folded") !== model.hasAttribute("data-folded");
  if (refolded) element.toggleAttribute("open", model.hasAttribute("open"));
  for (const name of new Set([...element.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    if (OWN_ATTRIBUTES.includes(name) || value === element.getAttribute(name)) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  if (!element.hasAttribute("data-kept")) morphChildren(element, model);
}
