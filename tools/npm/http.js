// Single requests to a static host, and what its replies mean.

import { SitbError } from "./errors.js";
import { isAllThere, recordedSize } from "./prefix.js";

/** From a server that ignores ranges, a file up to this size is taken whole. */
const MOST_WHOLE_BYTES = 4 << 20;
const MOST_INDEX_BYTES = 64 << 20;
/** More would wait in the browser's queue, with their time running. */
const MOST_REQUESTS = 32;

const COMPRESSES = "the server compresses ranges, so they cannot be read; turn that off for tables";
/** A browser gives one TypeError for all of these. */
const DOUBTS = "the connection failed, or the server compresses ranges, or it bars this origin";

/**
 * Bytes of a file from `offset`, and the file's size if the reply tells it.
 * @typedef {{ offset: number, bytes: Uint8Array, size?: number }} Piece
 */

/** The reply would be right for a file of another size than was expected. */
export class ShortReply extends Error {}

/** S3 answers so for a missing key, unless the bucket may be listed. */
export class Forbidden extends Error {}

/**
 * Null if the body is longer than `most`; the rest is then not downloaded.
 * @param {Response} response
 * @param {number} most
 */
async function readBody(response, most) {
  const reader = response.body?.getReader();
  const chunks = [];
  let length = 0;
  for (let chunk; (chunk = (await reader?.read())?.value); chunks.push(chunk))
    if ((length += chunk.length) > most) {
      await reader?.cancel();
      return null;
    }
  const bytes = new Uint8Array(length);
  for (const chunk of chunks.reverse()) bytes.set(chunk, (length -= chunk.length));
  return bytes;
}

/** @param {Response} response */
const refusal = (response) =>
  `the server answered ${response.status} ${response.statusText}`.trim();

/**
 * Another origin hides Content-Encoding, but not Content-Length, which is that before decoding.
 * @param {Response} response
 * @param {number | undefined} length of the body, if it could be read
 */
function wasCompressed({ headers }, length) {
  const sent = Number(headers.get("Content-Length") ?? length);
  return (
    (headers.get("Content-Encoding") ?? "identity") !== "identity" ||
    (length !== undefined && sent !== length)
  );
}

/**
 * @param {Response} response
 * @param {number} offset
 * @param {number} count
 * @param {number | undefined} expectedSize
 * @returns {Promise<Piece>}
 */
async function readRange(response, offset, count, expectedSize) {
  const told = /^bytes (\d+)-\d+\/(\d+)?/i.exec(response.headers.get("Content-Range") ?? "");
  const size = told?.[2] ? Number(told[2]) : undefined;
  const bytes = await readBody(response, count).catch((cause) => {
    throw wasCompressed(response, undefined) ? new Error(COMPRESSES, { cause }) : cause;
  });
  const wouldFit = Number(response.headers.get("Content-Length") ?? Infinity) <= count;
  if (!bytes && (wouldFit || wasCompressed(response, undefined))) throw new Error(COMPRESSES);
  if (!bytes || (told && Number(told[1]) !== offset))
    throw new Error("the server sent another range than was asked for");
  const end = offset + bytes.length;
  if (wasCompressed(response, bytes.length)) {
    // A range that is compressed after it is cut out can be decoded, and so can one that takes in
    // all of a compressed file.
    if (offset === 0 && isAllThere(bytes)) return { offset, bytes, size: end };
    if (bytes.length === count || end === (size ?? expectedSize)) return { offset, bytes, size };
    throw new Error(COMPRESSES);
  }
  const leastEnd = offset === 0 ? recordedSize(bytes) : (expectedSize ?? Infinity);
  if (bytes.length === count || (size === undefined ? end >= leastEnd : end === size))
    return { offset, bytes, size };
  throw new ShortReply(`the reply is short: ${bytes.length} bytes of ${count}`);
}

/** Its failures are SitbErrors that name the URL, with one of the errors above as their cause. */
export class Client {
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
   * @template T
   * @param {string} url
   * @param {RequestInit} options
   * @param {(response: Response) => Promise<T>} read
   */
  async #request(url, options, read) {
    if (++this.#requests > MOST_REQUESTS) await new Promise((go) => this.#waiting.push(go));
    // A browser's fetch refuses to be called as another object's method.
    const request = this.#fetch;
    const signal = AbortSignal.timeout(this.#timeoutMs);
    try {
      return await read(await request(url, { ...options, signal }));
    } catch (cause) {
      const { message } = /** @type {Error} */ (cause ?? {});
      const doubts = cause instanceof TypeError && options.headers ? `; ${DOUBTS}` : "";
      const why = signal.aborted ? "the server is too slow" : message + doubts;
      throw new SitbError("system", `cannot read ${url}: ${why}`, { cause });
    } finally {
      this.#requests--;
      this.#waiting.shift()?.();
    }
  }

  /**
   * The range, or less of it where the file ends, or all of the file. Null if there is none.
   * @param {string} url
   * @param {number} offset
   * @param {number} count
   * @param {number | undefined} expectedSize
   * @returns {Promise<Piece | null>}
   */
  range(url, offset, count, expectedSize) {
    const headers = { Range: `bytes=${offset}-${offset + count - 1}` };
    // Through its cache, Chromium makes one request for a file at a time.
    return this.#request(url, { headers, cache: "no-store" }, async (response) => {
      if (response.status === 206) return readRange(response, offset, count, expectedSize);
      if (response.status === 200) {
        const bytes = await readBody(response, MOST_WHOLE_BYTES);
        if (bytes) return { offset: 0, bytes, size: bytes.length };
        throw new Error(
          `the server ignores ranges, and the file is over ${MOST_WHOLE_BYTES} bytes`,
        );
      }
      await response.body?.cancel();
      if (response.status === 404 || response.status === 410) return null;
      if (response.status === 416) return { offset, bytes: new Uint8Array() };
      throw new (response.status === 403 ? Forbidden : Error)(refusal(response));
    });
  }

  /**
   * Undefined if the server has no such file, will not show it, or sends something else.
   * @param {string} url
   * @returns {Promise<unknown>}
   */
  json(url) {
    return this.#request(url, { cache: "no-cache" }, async (response) => {
      if (!response.ok) {
        await response.body?.cancel();
        if (response.status < 500 && response.status !== 408 && response.status !== 429) return;
        throw new Error(refusal(response));
      }
      const bytes = await readBody(response, MOST_INDEX_BYTES);
      try {
        return JSON.parse(new TextDecoder().decode(bytes ?? undefined));
      } catch {
        return undefined;
      }
    });
  }
}
