// One file on a server: the pages of it that are here, and which requests to make for more.

import { SitbError } from "./errors.js";
import { recordedSize } from "./prefix.js";

const PAGE_BYTES = 256;
/** Such a file is taken whole, as a probe would take three round trips to read one block of it. */
const SMALL_BYTES = 16 << 10;
/** What a request is taken to cost. Ranges that are no further apart are joined. */
const GAP_PAGES = (16 << 10) / PAGE_BYTES;
/**
 * A whole table ends with its header, and before that has the index of its blocks. One of up to this
 * size comes with the header, which saves a round trip and a request or two.
 */
const MOST_INDEX_BYTES = 24 << 10;
/** What is taken of a table's end when the size of its index is not known. */
const TAIL_BYTES = 8 << 10;
/** So that a request ends in good time on a slow line. A single read may be longer. */
const MOST_JOINED_PAGES = (256 << 10) / PAGE_BYTES;

/** @typedef {{ first: number, end: number }} Pages the numbers from `first`, and short of `end` */

/**
 * @param {number} offset
 * @param {number} count
 * @returns {Pages}
 */
const pagesOf = (offset, count) => ({
  first: Math.floor(offset / PAGE_BYTES),
  end: Math.ceil((offset + count) / PAGE_BYTES),
});

export class RemoteFile {
  /** Only the file's last is not full. @type {Map<number, Uint8Array>} */
  #pages = new Map();
  /** @type {Map<number, Promise<boolean>>} */
  #underWay = new Map();
  /** Where the server has shown that the file ends, or ends before. */
  #end = Infinity;
  #client;
  #listed;
  /** Until the server says, that which is listed or which the file records. */
  size;
  keptBytes = 0;

  /**
   * @param {import("./http.js").Client} client
   * @param {string} url
   * @param {import("./listing.js").Listed} [listed]
   */
  constructor(client, url, listed) {
    this.#client = client;
    this.url = url;
    this.size = listed?.bytes;
    this.#listed = listed;
  }

  /**
   * Those bytes, if index.json has them and the file's own start has not been seen.
   * @param {number} offset
   * @param {number} count
   */
  #listedBytes(offset, count) {
    if (!this.#listed || this.#pages.has(0)) return undefined;
    const { bytes, prefix, header } = this.#listed;
    if (prefix && offset + count <= prefix.length) return prefix.subarray(offset, offset + count);
    return header?.length === count && offset + count === bytes ? header : undefined;
  }

  /**
   * False if those bytes are not here.
   * @param {number} offset
   * @param {Uint8Array} into
   */
  read(offset, into) {
    if (offset + into.length > this.#end) throw new SitbError("corrupt", "the file is cut short");
    const listed = this.#listedBytes(offset, into.length);
    if (listed) {
      into.set(listed);
      return true;
    }
    for (let done = 0; done < into.length;) {
      const page = this.#pages.get(Math.floor((offset + done) / PAGE_BYTES));
      if (!page) return false;
      const start = (offset + done) % PAGE_BYTES;
      const bytes = page.subarray(start, start + into.length - done);
      into.set(bytes, done);
      done += bytes.length;
    }
    return true;
  }

  /**
   * The pages to take for a read.
   * @param {[number, number]} range its offset and count
   * @returns {Pages}
   */
  #widen([offset, count]) {
    const { size } = this;
    const end = offset + count;
    if (size !== undefined && end <= size && size <= SMALL_BYTES) return pagesOf(0, size);
    if (end !== size) return pagesOf(offset, count);
    const index = this.#listed?.indexBytes ?? Math.max(TAIL_BYTES - count, 0);
    const before = index <= MOST_INDEX_BYTES ? Math.min(index, offset) : 0;
    return pagesOf(offset - before, before + count);
  }

  /**
   * Fetches what these reads lack. False if the server has no such file.
   * @param {[number, number][]} ranges
   */
  async fetch(ranges) {
    /** @type {Set<Promise<boolean>>} */
    const requests = new Set();
    /** @type {Pages[]} */
    const runs = [];
    /** @param {number} page */
    const isSeenTo = (page) => {
      const request = this.#underWay.get(page);
      if (request) requests.add(request);
      return request || this.#pages.has(page) || page * PAGE_BYTES >= this.#end;
    };
    const wanted = ranges.map((range) => this.#widen(range)).sort((a, b) => a.first - b.first);
    for (let { first, end } of wanted) {
      while (first < end && isSeenTo(first)) first++;
      while (first < end && isSeenTo(end - 1)) end--;
      const last = runs.at(-1);
      if (first === end || (last && end <= last.end)) continue;
      if (last && first <= last.end + GAP_PAGES && end - last.first <= MOST_JOINED_PAGES)
        last.end = end;
      else runs.push({ first: Math.max(first, last?.end ?? 0), end });
    }
    for (const run of runs) requests.add(this.#share(run));
    return (await Promise.all(requests)).every(Boolean);
  }

  /**
   * Calls that want the same pages at the same time make one request.
   * @param {Pages} run
   */
  #share({ first, end }) {
    const request = this.#request(first * PAGE_BYTES, (end - first) * PAGE_BYTES).finally(() => {
      for (let page = first; page < end; page++) this.#underWay.delete(page);
    });
    for (let page = first; page < end; page++) this.#underWay.set(page, request);
    return request;
  }

  /**
   * @param {number} from
   * @param {number} count
   */
  async #request(from, count) {
    const piece = await this.#client.range(this.url, from, count, this.size);
    if (!piece) return false;
    const { offset, bytes, size } = piece;
    for (let at = 0; at < bytes.length; at += PAGE_BYTES)
      this.#pages.set((offset + at) / PAGE_BYTES, bytes.subarray(at, at + PAGE_BYTES));
    this.keptBytes += bytes.length;
    const end = offset + bytes.length;
    if (end < from + count || end === size) this.#end = Math.min(end, this.#end);
    this.size = size ?? this.size ?? recordedSize(bytes);
    return true;
  }
}
