// One thing that the page needs from the server, such as the answer about the position on show. It
// follows a URL, and a reply to any earlier one is dropped.

import { request } from "./api.js";

/** @import { Failure, Fetch } from "./api.js" */

/** @template T */
export class Feed {
  #url = "";
  /** @type {AbortController | null} */
  #pending = null;
  #fetch;
  #replied;
  /** @type {T | null} The last reply, which stays on show until the next has come. */
  last = null;
  /** @type {T | null} The reply to the present URL. */
  current = null;
  /** @type {Failure | null} */
  failure = null;

  /**
   * @param {Fetch} fetch
   * @param {() => void} replied
   */
  constructor(fetch, replied) {
    this.#fetch = fetch;
    this.#replied = replied;
  }

  get busy() {
    return this.#pending !== null;
  }

  /** @param {string} url "" if nothing is needed */
  follow(url) {
    if (url === this.#url) return;
    this.#url = url;
    this.current = this.failure = null;
    if (!url) this.last = null;
    this.reload();
  }

  async reload() {
    this.#pending?.abort();
    const control = (this.#pending = this.#url ? new AbortController() : null);
    if (!control) return;
    const [reply, failure] = await request(this.#fetch, this.#url, { control }).then(
      (json) => [json, null],
      (error) => [null, error],
    );
    if (control !== this.#pending) return;
    this.#pending = null;
    this.last = this.current = reply;
    this.failure = failure;
    this.#replied();
  }
}
