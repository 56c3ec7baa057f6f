// The page's session without a browser, on a link to a real server whose replies the test lets
// through, holds back or loses.

import assert from "node:assert/strict";
import { setImmediate as nextTurn } from "node:timers/promises";
import { readAddress } from "../../../tools/serve/page/address.js";
import { Session } from "../../../tools/serve/page/session.js";

export class Link {
  /** The requests that have had no reply yet. */
  held = [];
  #known = new Map();
  #server;

  constructor(server) {
    this.#server = server;
  }

  /** A request that is called off is still answered, as if its reply were already on the way. */
  fetch = (url, { method, body }) =>
    new Promise((resolve, reject) => this.held.push({ url, method, body, resolve, reject }));

  /** Lets the page do all that it can without a reply. */
  async rest() {
    await nextTurn();
    await nextTurn();
  }

  /** `fault` is "lost", or the status of an error. */
  async reply(index, fault) {
    const [{ url, method, body, resolve, reject }] = this.held.splice(index, 1);
    if (fault === "lost") reject(new TypeError("Failed to fetch"));
    else if (fault) resolve({ ok: false, status: fault, json: async () => ({ error: "a fault" }) });
    else {
      const key = `${url} ${await body?.text()}`;
      if (!this.#known.has(key)) {
        const response = await fetch(this.#server.url + url, { method, body });
        this.#known.set(key, [response.ok, response.status, await response.text()]);
      }
      const [ok, status, text] = this.#known.get(key);
      resolve({ ok, status, json: async () => JSON.parse(text) });
    }
    await this.rest();
  }

  async replyToAll() {
    await this.rest();
    for (let replies = 0; this.held.length; replies++) {
      assert.ok(replies < 200, "the page never stops asking");
      await this.reply(0);
    }
  }
}

export function newShelf() {
  const files = [];
  return { get: (id) => files[id], add: (file) => `${files.push(file) - 1}` };
}

/** A session that has its first answer. `act` runs tasks, and lets all their replies through. */
export async function sessionAt(server, query = {}) {
  const link = new Link(server);
  const session = new Session(readAddress(`?${new URLSearchParams(query)}`), link.fetch, () => {});
  await link.replyToAll();
  async function act(...tasks) {
    for (const task of tasks) {
      if (task === "undo") session.undo();
      else session.run(task);
      await link.replyToAll();
    }
    return session.view.current;
  }
  return { session, link, act };
}
