// The browser's history. It has an entry for each position or game that was opened, and the entry's
// address follows what is done there.

import { writeAddress } from "./address.js";

/** @import { State } from "./address.js" */

/** Browsers refuse to change the address more than some ten times a second. */
const PAUSE_MILLISECONDS = 120;

export class History {
  /** @type {State | null} What the browser's entry holds; null on arrival at one. */
  #written = null;
  /** @type {State | null} What it is to hold once the pause is over. */
  #owed = null;
  /** @type {State | null} The state that is still on show, though the browser has left its entry. */
  #left = null;
  #pausing = false;
  #caughtUp;

  /**
   * @param {(address: string) => void} arrived on Back or Forward
   * @param {() => void} caughtUp
   */
  constructor(arrived, caughtUp) {
    this.#caughtUp = caughtUp;
    addEventListener("popstate", () => {
      this.#left = this.#owed ?? this.#written;
      this.#owed = this.#written = null;
      arrived(location.href);
    });
  }

  get lags() {
    return this.#owed !== null;
  }

  /** @param {State} state */
  follow(state) {
    if (state === this.#left || state === (this.#owed ?? this.#written)) return;
    this.#left = null;
    if (this.#written && state.opening !== this.#written.opening) {
      if (this.#owed) this.#write(this.#owed, "replaceState");
      this.#write(state, "pushState");
    } else if (this.#pausing && this.#written) {
      this.#owed = state;
    } else {
      this.#write(state, "replaceState");
    }
  }

  /**
   * @param {State} state
   * @param {"pushState" | "replaceState"} how
   */
  #write(state, how) {
    this.#written = state;
    this.#owed = null;
    const address = writeAddress(state);
    // Firefox takes no address of over a mebibyte, and the query alone still has the line on show.
    history[how](null, "", address.length < 1_000_000 ? address : address.split("#")[0]);
    if (this.#pausing) return;
    this.#pausing = true;
    setTimeout(() => {
      this.#pausing = false;
      if (!this.#owed) return;
      this.#write(this.#owed, "replaceState");
      this.#caughtUp();
    }, PAUSE_MILLISECONDS);
  }
}
