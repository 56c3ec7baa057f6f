// What is typed in the fields and has not been taken yet. A draft lasts while its field has the
// focus, and after that until the state changes.

/** @import { State } from "./address.js" */
/** @import { Session, Task } from "./session.js" */

export class Drafts {
  /** @type {Map<string, {text: string, state: State}>} By the field's id. */
  #drafts = new Map();
  #session;
  #changed;

  /**
   * @param {Session} session
   * @param {() => void} changed
   */
  constructor(session, changed) {
    this.#session = session;
    this.#changed = changed;
  }

  /** @param {string} id */
  get(id) {
    const draft = this.#drafts.get(id);
    if (draft && document.activeElement?.id === id) draft.state = this.#session.state;
    else if (draft?.state !== this.#session.state) this.#drafts.delete(id);
    return this.#drafts.get(id)?.text;
  }

  /** @param {string} id */
  has(id) {
    return Boolean(this.get(id));
  }

  /**
   * @param {string} id
   * @param {string} [text] none to give the draft up
   */
  set(id, text) {
    if (text === undefined) this.#drafts.delete(id);
    else this.#drafts.set(id, { text, state: this.#session.state });
    this.#changed();
  }

  /**
   * Puts text in a field, to be typed over.
   * @param {string} id
   * @param {string} text
   */
  offer(id, text) {
    this.set(id, text);
    const field = document.activeElement;
    if (field instanceof HTMLInputElement && field.id === id) field.select();
  }

  /**
   * Keeps the text in its field until the task has taken it. If that fails, it is there to mend.
   * @param {string} id
   * @param {string} text
   * @param {Task} task
   */
  submit(id, text, task, { instead = false } = {}) {
    this.set(id, text);
    this.#session[instead ? "runInstead" : "run"](async (session) => {
      const change = await task(session);
      if (this.#drafts.get(id)?.text === text) this.#drafts.delete(id);
      return change;
    });
  }

  /**
   * Listens to a text field's focus, input and keys.
   * @param {Event} event
   */
  handleEvent(event) {
    const field = event.currentTarget;
    if (!(field instanceof HTMLInputElement)) return;
    if (event.type === "focus") return field.select();
    const escapes = event instanceof KeyboardEvent && event.key === "Escape";
    if (event.type !== "input" && !escapes) return;
    this.set(field.id, escapes ? undefined : field.value);
    if (this.#session.notice && !this.#session.notice.button) this.#session.tell();
  }
}
