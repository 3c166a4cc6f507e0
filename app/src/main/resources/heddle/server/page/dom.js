// Builds elements. Text only ever becomes text nodes: nothing in this page parses HTML.

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const dialogById = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/**
 * @param {() => void} onclick
 * @param {(Node | string)[]} children
 */
export const button = (onclick, ...children) =>
  make("button", { type: "button", onclick }, ...children);

/** @param {string} text */
export const code = (text) => make("code", {}, text);

/**
 * A sentence of Heddle's, whose code stands between backquotes.
 * @param {string} text
 */
export const prose = (text) => text.split("`").map((part, i) => (i % 2 ? code(part) : part));

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/**
 * Replaces a list of buttons, and keeps the keyboard's place in it.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} items
 */
export function refill(list, items) {
  const focused = list.contains(document.activeElement);
  list.replaceChildren(...items);
  const current = list.querySelector("[aria-current=true]");
  if (!(current instanceof HTMLElement)) return;
  if (focused) current.focus({ preventScroll: true });
  // scrollIntoView would move a phone's whole page too.
  const [inner, outer] = [current.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollBy(
    Math.min(0, inner.left - outer.left) || Math.max(0, inner.right - outer.right),
    Math.min(0, inner.top - outer.top) || Math.max(0, inner.bottom - outer.bottom),
  );
}
