// Tables on static hosts, as a source for the prober.
//
// WebAssembly cannot wait for a reply. So a read of bytes that are not here yet fails and is noted;
// then all that was noted is fetched at once, and the call is made again from its start. A call
// keeps the view that it began with, from which no page is dropped, so each try gets further,
// however small the library's cache is. No failure is remembered.

import { SitbError } from "./errors.js";
import { Forbidden, ShortReply } from "./http.js";
import { findListing, menOf } from "./listing.js";
import { startsTable } from "./prefix.js";
import { RemoteFile } from "./remote_file.js";

/**
 * @import { Client } from "./http.js"
 * @import { Listing } from "./listing.js"
 * @import { Source } from "./prober.js"
 */

/** Once a view holds more, the next call starts an empty one. */
const MOST_KEPT_BYTES = 16 << 20;

/** What is known of the hosts since some moment. */
class View {
  /** @type {Map<string, RemoteFile>} */
  #files = new Map();
  #client;

  /**
   * @param {Client} client
   * @param {Listing[]} listings
   * @param {boolean} wary an index is believed only on which files there are
   */
  constructor(client, listings, wary) {
    this.#client = client;
    this.listings = listings;
    this.wary = wary;
  }

  get keptBytes() {
    return [...this.#files.values()].reduce((sum, file) => sum + file.keptBytes, 0);
  }

  /**
   * The library looks in each URL, and in the rule set's folder there.
   * @param {string} url of a file
   */
  placeOf(url) {
    const cut = url.lastIndexOf("/");
    const [folder, name] = [url.slice(0, cut), url.slice(cut + 1)];
    const above = folder.slice(0, folder.lastIndexOf("/"));
    const own = this.listings.find((one) => one.folder === folder);
    const listing = own ?? this.listings.find((one) => one.url === folder || one.url === above);
    const listed = own?.files?.get(name);
    return {
      listed,
      isRuledOut: Boolean(listing?.files) && !listed,
      isBelowOwnFolder: !own && listing?.folder === above,
    };
  }

  /**
   * Null if an index shows that there is none.
   * @param {string} url
   */
  file(url) {
    let file = this.#files.get(url);
    if (file) return file;
    const { listed, isRuledOut } = this.placeOf(url);
    if (isRuledOut) return null;
    file = new RemoteFile(this.#client, url, this.wary ? undefined : listed);
    this.#files.set(url, file);
    return file;
  }

  /**
   * False if the server has no such file. In fairy/fairy/, whatever is not a table counts as none.
   * @param {RemoteFile} file
   * @param {[number, number][]} ranges
   */
  async fetch(file, ranges) {
    const { listed, isBelowOwnFolder } = this.placeOf(file.url);
    try {
      if (!(await file.fetch(ranges))) return false;
    } catch (error) {
      const { cause, message } = /** @type {SitbError} */ (error);
      if (!(cause instanceof Forbidden) || listed) throw error;
      if (isBelowOwnFolder) return false;
      const advice = "if that is its answer for a missing file, run `sitb publish` on the tables";
      throw new SitbError("system", `${message}; ${advice}`, { cause });
    }
    const start = new Uint8Array(Math.min(file.size ?? 0, 8));
    if (!isBelowOwnFolder || !file.read(0, start) || startsTable(start)) return true;
    this.#files.delete(file.url);
    return false;
  }

  /**
   * Runs `attempt` until it has asked for nothing new.
   * @template T
   * @param {(source: Source) => T} attempt
   * @returns {Promise<{ value: T, missed: boolean } | { error: unknown, missed: boolean }>}
   */
  async run(attempt) {
    /** @type {Map<RemoteFile, [number, number][]>} */
    const wanted = new Map();
    const absent = new Set();
    let missed = false;
    /** @param {string} url */
    const find = (url) => {
      const file = absent.has(url) ? null : this.file(url);
      if (file) return file;
      missed = true;
      throw new SitbError("missing", "the server has no such file");
    };
    /** @type {(file: RemoteFile, offset: number, count: number) => never} */
    const want = (file, offset, count) => {
      if (!wanted.get(file)?.push([offset, count])) wanted.set(file, [[offset, count]]);
      throw new SitbError("system", "not fetched yet");
    };
    /** @type {Source} */
    const source = {
      size(url) {
        const file = find(url);
        return file.size ?? want(file, 0, 1);
      },
      // Asking would cost a request. A file that is replaced shows by failing a checksum.
      stamp: () => 0,
      read(url, offset, into) {
        const file = find(url);
        if (!file.read(offset, into)) want(file, offset, into.length);
      },
      // Given a list, the library would read the start of every file in it.
      list: () => null,
    };

    for (; ; wanted.clear())
      try {
        try {
          const value = attempt(source);
          if (wanted.size === 0) return { value, missed };
        } catch (error) {
          if (wanted.size === 0) throw error;
        }
        await Promise.all(
          [...wanted].map(async ([file, ranges]) => {
            if (!(await this.fetch(file, ranges))) absent.add(file.url);
          }),
        );
      } catch (error) {
        return { error, missed };
      }
  }
}

/**
 * What needs no file works while the hosts cannot be reached. Undefined if it needs one.
 * @template T
 * @param {(source: Source) => T} attempt
 */
function tryWithoutFiles(attempt) {
  let needsFile = false;
  const refuse = () => {
    needsFile = true;
    throw new SitbError("system", "not fetched yet");
  };
  try {
    const value = attempt({ size: refuse, stamp: () => 0, read: refuse, list: () => null });
    return needsFile ? undefined : { value };
  } catch (error) {
    if (needsFile) return undefined;
    throw error;
  }
}

/**
 * Whether it may come of a file that has been replaced or removed, or of an index that is out of date.
 * @param {unknown} error
 */
const mayBeStale = (error) =>
  error instanceof SitbError &&
  (["corrupt", "wrong-rules"].includes(error.kind) ||
    error.cause instanceof ShortReply ||
    error.cause instanceof Forbidden);

export class Server {
  /** @type {Promise<View> | undefined} */
  #view;
  /** That view, once it has come. @type {View | undefined} */
  #latest;
  #client;
  #urls;
  #rules;
  #remembersMisses;
  /** The most men of a complete table that an index has listed. */
  mostMen = 0;

  /**
   * @param {Client} client
   * @param {string[]} urls
   * @param {string} rules
   * @param {boolean} remembersMisses
   */
  constructor(client, urls, rules, remembersMisses) {
    this.#client = client;
    this.#urls = urls;
    this.#rules = rules;
    this.#remembersMisses = remembersMisses;
  }

  /** The next call asks the hosts afresh. */
  forget() {
    this.#view = this.#latest = undefined;
  }

  /** @param {boolean} wary */
  async #makeView(wary) {
    const listings = await Promise.all(
      this.#urls.map((url) => findListing(this.#client, url, this.#rules)),
    );
    for (const name of completeTables(listings)) this.mostMen = Math.max(this.mostMen, menOf(name));
    return new View(this.#client, listings, wary);
  }

  /** Fetches the indexes before they are needed. A failure is left for a call to meet. */
  async lookAhead() {
    await this.#look().catch(() => {});
  }

  /** Fetches each URL's index, unless that has been done. */
  #look(wary = false) {
    const latest = this.#latest;
    if (latest && latest.keptBytes > MOST_KEPT_BYTES) {
      this.#latest = new View(this.#client, latest.listings, latest.wary);
      this.#view = Promise.resolve(this.#latest);
    }
    if (this.#view) return this.#view;
    const view = (this.#view = this.#makeView(wary));
    view.then(
      (made) => this.#view === view && (this.#latest = made),
      () => this.#view === view && this.forget(),
    );
    return view;
  }

  /**
   * A call is tried once more if what it met may come of a view that is out of date.
   * @template T
   * @param {(source: Source) => T} attempt
   * @returns {Promise<T>}
   */
  async run(attempt) {
    const earlier = this.#latest;
    const alone = earlier ? undefined : tryWithoutFiles(attempt);
    if (alone) return alone.value;
    let view = await this.#look();
    let outcome = await view.run(attempt);
    const isStale = "error" in outcome && mayBeStale(outcome.error);
    if (isStale || (outcome.missed && earlier && !this.#remembersMisses)) {
      if (view === this.#latest) this.forget();
      view = await this.#look(isStale);
      outcome = await view.run(attempt);
    }
    if ("value" in outcome) return outcome.value;
    // The server may have a sound copy by the next call.
    if (mayBeStale(outcome.error) && view === this.#latest) this.forget();
    throw outcome.error;
  }

  /** The names of the files that have all the positions of their ending. */
  async available() {
    if (!this.#remembersMisses) this.forget();
    const { listings } = await this.#look();
    const bare = listings.find((listing) => !listing.files);
    if (!bare) return completeTables(listings);
    const why = "it has no index.json, which `sitb publish` writes";
    throw new SitbError("bad-argument", `the tables at ${bare.url} cannot be listed: ${why}`);
  }
}

/** @param {Listing[]} listings */
function completeTables(listings) {
  const files = listings.flatMap((listing) => [...(listing.files ?? [])]);
  const names = new Set(files.filter(([, file]) => file.complete).map(([name]) => name));
  return [...names].sort((a, b) => menOf(a) - menOf(b));
}
