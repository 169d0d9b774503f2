/** Finding elements, with their types. */

/**
 * An element that the page is known to have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} [root]
 */
export function find(selector, kind, root = document) {
  const found = root.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`The page has no ${selector}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} [root]
 */
export function all(selector, kind, root = document) {
  return [...root.querySelectorAll(selector)].flatMap((each) =>
    each instanceof kind ? [each] : [],
  );
}

/**
 * Listen on whatever matches the selector, now or later.
 * @template {keyof DocumentEventMap} K
 * @template {Element} T
 * @param {K} type
 * @param {string} selector
 * @param {new () => T} kind
 * @param {(element: T, event: DocumentEventMap[K]) => void} listener
 */
export function delegate(type, selector, kind, listener) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element ? event.target.closest(selector) : null;
    if (element instanceof kind) listener(element, event);
  });
}

/**
 * Whether the key belongs to a word that is being composed. Safari ends the composition before
 * the Enter that confirms it, and only the old key code tells.
 * @param {KeyboardEvent} event
 */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** @param {string} html from the server, which has escaped all that users wrote */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {(Node | string)[]} children
 */
export function create(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}
