// A field that the page fills and the user types in. What is being typed is never overwritten.

import { byId, find } from "./dom.js";

export class Field {
  #typedIn = false;
  #shown = "";
  #group;

  /**
   * @param {string} id
   * @param {string} group the element that the focus must leave for the typing to be given up
   */
  constructor(id, group = id) {
    this.input = find(id, HTMLInputElement);
    this.#group = byId(group);
    this.input.addEventListener("input", () => (this.#typedIn = true));
    this.input.addEventListener("focus", () => this.input.select());
    this.input.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      this.#typedIn = false;
      this.show(this.#shown);
    });
  }

  /** @param {string} text as if the user had typed it */
  type(text) {
    this.input.value = text;
    this.#typedIn = true;
  }

  /** @param {string} text that has been acted on, so that the page may fill the field again */
  accept(text = this.input.value) {
    if (text === this.input.value) this.#typedIn = false;
  }

  /** @param {string} text */
  show(text) {
    this.#shown = text;
    if (this.#typedIn && this.#group.contains(document.activeElement)) return;
    this.#typedIn = false;
    if (this.input.value === text) return;
    this.input.value = text;
    if (document.activeElement === this.input) this.input.select();
  }
}

// A number is taken when its field loses the focus, which a tap on plain text need not bring about.
document.addEventListener("pointerdown", ({ target }) => {
  const field = document.activeElement;
  const onControl = target instanceof Element && target.closest("input, label");
  if (field instanceof HTMLInputElement && !onControl) field.blur();
});
