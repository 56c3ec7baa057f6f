// Tables on a static host, read by range requests.
//
// WebAssembly cannot wait for a reply. So a read of bytes that are not here yet fails and is noted;
// then all that was noted is fetched at once, and the call is made again from its start. A call
// keeps its replies until it ends, so each try gets further, however small the library's cache is.
// No failure is remembered.

import { SitbError } from "./errors.js";

/** The part of a file that the library reads first. It says where the file ends. */
const PREFIX_BYTES = 32;
const PARTS_VERSION = 3;
/** From a server that ignores ranges, a file up to this size is taken whole, and kept. */
const MOST_WHOLE_BYTES = 4 << 20;
/** More would wait in the browser's queue, with their time running. */
const MOST_REQUESTS = 32;

/**
 * Some bytes of a file and, if the server told it, the file's size. Null if there is no such file.
 * @typedef {{ bytes: Uint8Array, size?: number } | null} Reply
 */

/**
 * Null if the body is longer than `most`; the rest is then not downloaded.
 * @param {Response} response
 * @param {number} most
 */
async function readBody(response, most) {
  const reader = response.body?.getReader();
  const bytes = new Uint8Array(most);
  let length = 0;
  for (let part; (part = (await reader?.read())?.value); length += part.length) {
    if (length + part.length > most) {
      await reader?.cancel();
      return null;
    }
    bytes.set(part, length);
  }
  return bytes.slice(0, length);
}

/**
 * Another origin hides Content-Range unless it is set up not to, so the size is that which the file
 * records. One that is cut short then shows when its header is read.
 * @param {Uint8Array} prefix
 */
function recordedSize(prefix) {
  if (prefix.length < PREFIX_BYTES) return prefix.length;
  const view = new DataView(prefix.buffer, prefix.byteOffset);
  const size = view.getUint32(12, true) + Number(view.getBigUint64(16, true));
  return Math.min(Math.max(size, PREFIX_BYTES), Number.MAX_SAFE_INTEGER);
}

/**
 * Whether these bytes are all of a file. A file of parts records where its committed bytes end.
 * @param {Uint8Array} bytes
 */
function isAllThere(bytes) {
  if (bytes.length < PREFIX_BYTES + 8) return false;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  if (view.getUint32(8, true) !== PARTS_VERSION) return recordedSize(bytes) === bytes.length;
  return view.getBigUint64(PREFIX_BYTES, true) <= bytes.length;
}

export class Server {
  /** @type {Map<string, Promise<Reply>>} */
  #underWay = new Map();
  /** @type {Map<string, Uint8Array>} */
  #wholeFiles = new Map();
  #requests = 0;
  /** @type {((value?: unknown) => void)[]} */
  #waiting = [];
  #fetch;
  #timeoutMs;

  /**
   * @param {typeof fetch} request
   * @param {number} timeoutMs
   */
  constructor(request, timeoutMs) {
    this.#fetch = request;
    this.#timeoutMs = timeoutMs;
  }

  /**
   * Runs `attempt` until it has asked for nothing new.
   * @template T
   * @param {(source: import("./prober.js").Source) => T} attempt
   * @returns {Promise<T>}
   */
  async run(attempt) {
    /** @type {Map<string, Reply>} */
    const replies = new Map();
    /** @type {Map<string, [string, number, number]>} */
    const wanted = new Map();
    /** @type {(url: string, offset: number, count: number) => NonNullable<Reply>} */
    const take = (url, offset, count) => {
      const key = `${offset} ${count} ${url}`;
      const reply = this.#fromWholeFile(url, offset, count) ?? replies.get(key);
      if (reply) return reply;
      if (reply === null) throw new SitbError("missing", "the server has no such file");
      wanted.set(key, [url, offset, count]);
      throw new SitbError("system", "not fetched yet");
    };
    /** @type {import("./prober.js").Source} */
    const source = {
      size(url) {
        const { size, bytes } = take(url, 0, PREFIX_BYTES);
        return size ?? recordedSize(bytes);
      },
      // Asking would cost a request. A file that is replaced shows by failing a checksum.
      stamp: () => 0,
      read(url, offset, into) {
        const { bytes } = take(url, offset, into.length);
        if (bytes.length < into.length) throw new SitbError("corrupt", "the file is cut short");
        into.set(bytes);
      },
      list: () => null,
    };

    for (; ; wanted.clear()) {
      try {
        const value = attempt(source);
        if (wanted.size === 0) return value;
      } catch (error) {
        if (wanted.size === 0) {
          // The server may have a sound copy by the next call.
          if (error instanceof SitbError && error.kind === "corrupt") this.#wholeFiles.clear();
          throw error;
        }
      }
      await Promise.all(
        [...wanted].map(async ([key, range]) => replies.set(key, await this.#share(key, range))),
      );
    }
  }

  /**
   * @param {string} url
   * @param {number} offset
   * @param {number} count
   */
  #fromWholeFile(url, offset, count) {
    const whole = this.#wholeFiles.get(url);
    return whole && { bytes: whole.subarray(offset, offset + count), size: whole.length };
  }

  /**
   * Calls that want the same bytes at the same time make one request.
   * @param {string} key
   * @param {[string, number, number]} range
   */
  #share(key, range) {
    const reply =
      this.#underWay.get(key) ??
      this.#inTurn(() => this.#request(...range))
        .catch((cause) => {
          const why = cause?.name === "TimeoutError" ? "the server is too slow" : cause?.message;
          throw new SitbError("system", `cannot read ${range[0]}: ${why}`, { cause });
        })
        .finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, reply);
    return reply;
  }

  /** @param {() => Promise<Reply>} request */
  async #inTurn(request) {
    if (++this.#requests > MOST_REQUESTS) await new Promise((go) => this.#waiting.push(go));
    try {
      return await request();
    } finally {
      this.#requests--;
      this.#waiting.shift()?.();
    }
  }

  /**
   * @param {string} url
   * @param {number} offset
   * @param {number} count
   * @returns {Promise<Reply>}
   */
  async #request(url, offset, count) {
    // A browser's fetch refuses to be called as another object's method.
    const request = this.#fetch;
    const response = await request(url, {
      headers: { Range: `bytes=${offset}-${offset + count - 1}` },
      // Through its cache, Chromium makes one request for a file at a time.
      cache: "no-store",
      signal: AbortSignal.timeout(this.#timeoutMs),
    });
    if (response.status === 206) return this.#readRange(response, offset, count);
    if (response.status === 200) {
      const whole = await readBody(response, MOST_WHOLE_BYTES);
      if (!whole)
        throw new Error(
          `the server ignores ranges, and the file is over ${MOST_WHOLE_BYTES} bytes`,
        );
      // Nor is a short reply kept, or a page that stands in for every missing file.
      if (isAllThere(whole)) this.#wholeFiles.set(url, whole);
      return { bytes: whole.subarray(offset, offset + count), size: whole.length };
    }
    await response.body?.cancel();
    if (response.status === 404 || response.status === 410) return null;
    if (response.status === 416) return { bytes: new Uint8Array() };
    throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  }

  /**
   * @param {Response} response
   * @param {number} offset
   * @param {number} count
   */
  async #readRange(response, offset, count) {
    const told = /^bytes (\d+)-\d+\/(\d+)?/i.exec(response.headers.get("Content-Range") ?? "");
    const size = told?.[2] ? Number(told[2]) : undefined;
    const bytes = await readBody(response, count);
    if (!bytes || (told && Number(told[1]) !== offset))
      throw new Error("the server sent another range than was asked for");
    if (bytes.length < count && offset + bytes.length !== size)
      throw new Error(`the reply is short: ${bytes.length} bytes of ${count}`);
    return { bytes, size };
  }
}
