// Building elements. Strings only ever become text.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`#${id} is not a ${kind.name}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * One part of a bar.
 * @param {string} kind
 * @param {number} size
 */
export function segment(kind, size) {
  const part = html("span", { class: kind });
  part.style.flexGrow = `${size}`;
  return part;
}

/**
 * @param {Element} button
 * @param {boolean} pressed
 */
export function press(button, pressed) {
  button.setAttribute("aria-pressed", `${pressed}`);
}

/**
 * Unlike `disabled`, this leaves the keyboard's focus where it is.
 * @param {Element} button
 * @param {boolean} usable
 */
export function enable(button, usable) {
  button.setAttribute("aria-disabled", `${!usable}`);
}

/**
 * Replaces the children. If the focus was among them, it goes to the first match of `selector`.
 * @param {HTMLElement} parent
 * @param {(Node | string)[]} children
 * @param {string} selector
 */
export function refill(parent, children, selector) {
  const focused = parent.contains(document.activeElement);
  parent.replaceChildren(...children);
  const heir = parent.querySelector(selector);
  if (focused && heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}
