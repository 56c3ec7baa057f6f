// open(), and what it returns: checks the arguments, and joins a prober to files or to a server.
// index.d.ts is the reference.

import { SitbError } from "./errors.js";
import { Client } from "./http.js";
import { Prober } from "./prober.js";
import { Server } from "./server.js";

/**
 * @import * as api from "./index.d.ts"
 * @import { Game, Source } from "./prober.js"
 * @typedef {{ run<T>(attempt: (source: Source) => T): Promise<T> }} Place
 */

const DEFAULT_CACHE_BYTES = 64 << 20;
/** So that every pointer is a positive 32-bit number. */
const MOST_CACHE_BYTES = 1 << 30;
const MOST_LINE_PLIES = 4096;
const MOST_INT = 2 ** 31 - 1;

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const modules = new Map();

/** @param {URL} url */
async function compile(url) {
  if (url.protocol === "file:")
    return WebAssembly.compile(await (await import("./files.js")).readFile(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @param {URL} url */
function loadModule(url) {
  const module =
    modules.get(url.href) ??
    compile(url).catch((cause) => {
      modules.delete(url.href);
      throw new SitbError("system", `cannot load ${url}: ${cause.message}`, { cause });
    });
  modules.set(url.href, module);
  return module;
}

/**
 * @param {number} number
 * @param {string} name
 * @param {number} least
 * @param {number} most
 */
function inRange(number, name, least, most) {
  if (Number.isInteger(number) && number >= least && number <= most) return number;
  throw new SitbError("bad-argument", `${name} must be a whole number from ${least} to ${most}`);
}

/**
 * @param {unknown} text
 * @param {string} name
 * @param {api.ErrorKind} kind
 */
function checkedText(text, name, kind) {
  if (typeof text !== "string") throw new SitbError("bad-argument", `${name} must be a string`);
  if (text.includes("\0")) throw new SitbError(kind, `there is a zero byte in ${name}`);
  return text;
}

/** @param {string | URL} given */
function absoluteUrl(given) {
  try {
    return new URL(given, globalThis.document?.baseURI ?? globalThis.location?.href);
  } catch (cause) {
    throw new SitbError("bad-argument", `'${given}' is not a URL`, { cause });
  }
}

/** @param {string | URL} given */
function folderUrl(given) {
  const url = absoluteUrl(given);
  if (url.protocol === "file:" || url.search || url.hash)
    throw new SitbError("bad-argument", `${url} is not that of a server's folder, with no ? or #`);
  return url.href.replace(/\/+$/, "");
}

/**
 * @param {api.OpenOptions} options
 * @param {string} rules
 * @param {boolean} rememberMisses
 * @returns {Promise<{ directories: string[], place: Place }>}
 */
async function findPlace(options, rules, rememberMisses) {
  const { path, url, fetch = globalThis.fetch, timeoutMs = 30_000 } = options;
  if (url !== undefined && path === undefined) {
    const client = new Client(fetch, inRange(timeoutMs, "timeoutMs", 1, MOST_INT));
    const directories = [url].flat().map(folderUrl);
    return { directories, place: new Server(client, directories, rules, rememberMisses) };
  }
  if (path === undefined || url !== undefined)
    throw new SitbError("bad-argument", "give either `path` or `url`");
  if (!globalThis.process?.versions?.node)
    throw new SitbError("bad-argument", "a browser cannot read `path`; give `url`");
  const { directories, files } = await import("./files.js");
  return { directories: directories(path), place: { run: async (attempt) => attempt(files) } };
}

/** @param {string} word */
function shellWord(word) {
  return /^[\w+.,:/@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @implements {api.Tables} */
class Tables {
  /** @type {Prober | null} */
  #prober;
  #place;
  #generate;

  /**
   * @param {Prober} prober
   * @param {Place} place
   * @param {string} rules
   * @param {string[]} directories
   */
  constructor(prober, place, rules, directories) {
    this.#prober = prober;
    this.#place = place;
    this.rules = rules;
    const words = ["sitb", "generate", ...(rules === "classic" ? [] : ["--rules", rules])];
    if (!(place instanceof Server)) words.push("--dir", directories.join(":"));
    this.#generate = words.map(shellWord).join(" ");
  }

  #openProber() {
    if (!this.#prober) throw new SitbError("bad-argument", "the tables have been closed");
    return this.#prober;
  }

  /**
   * @template T
   * @param {(prober: Prober) => T} work
   */
  #run(work) {
    const prober = this.#openProber();
    return this.#place.run((source) => prober.using(source, work));
  }

  /**
   * @param {api.Position} position
   * @param {api.GameOptions} options
   * @returns {Game}
   */
  #game(position, { halfmove, moves = "" }) {
    const isBoard = typeof position !== "string" && typeof position?.fen === "function";
    const list = Array.isArray(moves) ? moves.map((move) => move?.uci ?? move).join(" ") : moves;
    return {
      fen: checkedText(isBoard ? position.fen() : position, "the FEN", "illegal-position"),
      halfmove: halfmove?.toString(),
      moves: checkedText(list, "the moves", "illegal-move") || undefined,
      generate: this.#generate,
    };
  }

  /**
   * @param {api.Position} position
   * @param {api.GameOptions & { brief?: boolean }} [options]
   */
  async probe(position, options = {}) {
    const game = this.#game(position, options);
    const answer = await this.#run((prober) => prober.probe(game, Boolean(options.brief)));
    return /** @type {api.Answer} */ (answer);
  }

  /**
   * @param {api.Position} position
   * @param {api.GameOptions} [options]
   */
  async result(position, options = {}) {
    const game = this.#game(position, options);
    return this.#run((prober) => prober.result(game));
  }

  /**
   * @param {api.Position} position
   * @param {api.GameOptions & { maxPlies?: number }} [options]
   */
  async line(position, options = {}) {
    const game = this.#game(position, options);
    const maxPlies = inRange(options.maxPlies ?? MOST_LINE_PLIES, "maxPlies", 0, MOST_LINE_PLIES);
    return this.#run((prober) => prober.line(game, maxPlies));
  }

  async available() {
    const listed = await this.#run((prober) => prober.list(0));
    return this.#place instanceof Server ? this.#place.available() : listed;
  }

  /** @param {number} men */
  async missing(men) {
    inRange(men, "men", 2, 64);
    // The library sees none of a server's files, and so gives all that are needed.
    const needed = await this.#run((prober) => prober.list(men));
    const held = new Set(this.#place instanceof Server ? await this.#place.available() : []);
    return needed.filter((name) => !held.has(name));
  }

  async lookAgain() {
    await this.#run((prober) => prober.lookAgain());
    if (!(this.#place instanceof Server)) return;
    this.#place.forget();
    await this.#place.lookAhead();
  }

  get mostMen() {
    const listed = this.#place instanceof Server ? this.#place.mostMen : 0;
    return Math.max(this.#openProber().mostMen(), listed);
  }

  close() {
    this.#prober = null;
  }
}

/** @type {typeof api.open} */
export async function open(options) {
  options ??= {};
  const rules = checkedText(options.rules ?? "classic", "the rule set's name", "bad-argument");
  const { cacheBytes = DEFAULT_CACHE_BYTES, rememberMisses = options.url !== undefined } = options;
  const { directories, place } = await findPlace(options, rules, rememberMisses);
  inRange(cacheBytes, "cacheBytes", 1, MOST_CACHE_BYTES);
  const wasmUrl = absoluteUrl(options.wasmUrl ?? new URL("./sitb.wasm", import.meta.url));
  const prober = await Prober.create(await loadModule(wasmUrl));
  const remote = place instanceof Server;
  const name = await place.run((source) =>
    prober.using(source, () => prober.open(directories, rules, cacheBytes, rememberMisses, remote)),
  );
  if (remote) await place.lookAhead();
  return new Tables(prober, place, name, directories);
}
