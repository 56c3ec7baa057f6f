// The game on show, and the only way to change it.
//
// - A game is replaced only together with the server's answer about it. So a request that fails or
//   is overtaken changes nothing, and what is on show always belongs together.
// - Tasks run in the order asked for, each on what the one before it left.

/** @import { Game } from "./address.js" */
/** @import { Entry } from "./history.js" */
/** @import { Notice } from "./notice.js" */
/** @import { View } from "./types.js" */

/** @typedef {{halfmove: string, count: {limit: number, used: number} | null}} Clocks */

/**
 * @typedef {object} Shown
 * @property {Game} game
 * @property {View | null} view null where the server refuses the position, as one half set up
 * @property {[title: string, detail: string]} [refusal] why it does
 * @property {Clocks} [clocks] those that the position will have once it is legal
 */

/** @typedef {Shown & {entry: Entry, notice?: Notice, next?: Task}} Change `next` runs at once */
/** @typedef {(shown: Shown) => Promise<Change | undefined>} Task */

export class Session {
  /** @type {Task[]} The first is running. */
  #queue = [];
  #calls;

  /**
   * @param {Shown} shown
   * @param {object} calls
   * @param {(change: Change) => void} calls.changed
   * @param {(error: unknown, retry: () => void) => void} calls.failed
   * @param {() => void} calls.started
   * @param {() => void} calls.finished no task is left
   */
  constructor(shown, calls) {
    this.shown = shown;
    this.#calls = calls;
  }

  get busy() {
    return this.#queue.length > 0;
  }

  /** @param {Task} task */
  run(task) {
    if (this.#queue.push(task) === 1) this.#work(this.#queue);
  }

  /** @param {Task} task one that makes those before it pointless */
  runInstead(task) {
    this.#queue = [];
    this.run(task);
  }

  /** @param {Task[]} queue */
  async #work(queue) {
    this.#calls.started();
    while (queue.length) {
      const [task] = queue;
      try {
        const change = await task(this.shown);
        if (queue !== this.#queue) return;
        queue.splice(0, 1, ...(change?.next ? [change.next] : []));
        if (change) this.#calls.changed((this.shown = change));
      } catch (error) {
        if (queue !== this.#queue) return;
        queue.length = 0;
        this.#calls.failed(error, () => this.run(task));
      }
    }
    this.#calls.finished();
  }
}
