// One instance of sitb.wasm with one set of tables in it. This is the only file that knows the
// calls and structs of tools/binding/binding.h, and the imports of host.c. Nothing here waits.

import { SitbError } from "./errors.js";

/** @import { Answer, Category, DrawRule, ErrorKind, Move, Values } from "./index.d.ts" */

/**
 * Where the bytes come from. A failure is thrown, as a SitbError if it has a kind.
 * @typedef {object} Source
 * @property {(path: string) => number} size
 * @property {(path: string) => number} stamp a whole number that changes with the file, if it can tell
 * @property {(path: string, offset: number, into: Uint8Array) => void} read
 * @property {(path: string) => string[] | null} list
 *
 * @typedef {{ fen: string, halfmove?: string, moves?: string, generate: string }} Game
 */

const NULL = 0x7fffffff;
const ERROR = { bytes: 1056, message: 4 };
const MOVE = { bytes: 32, san: 16 };
const ENTRY = { bytes: 220, move: 60, fen: 92 };
const REPORT = { bytes: 3080 + 129 * ENTRY.bytes, missing: 8, command: 1032, entries: 3080 };
/** @type {Partial<Record<ErrorKind, number>>} */
const OUTCOMES = { missing: 1, corrupt: 2 };
const FAILED = 3;

/** The library splits its path at colons, so this stands for one in a URL or after a drive. */
const COLON = "\ue000";

/** snprintf() brings libc's standard streams with it. They are never used; 8 is EBADF. */
const NO_STREAMS = { fd_close: () => 8, fd_seek: () => 8, fd_write: () => 8 };

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** @param {number} number */
const orNull = (number) => (number === NULL ? null : number);

export class Prober {
  /** @type {Record<string, (...words: number[]) => number>} */
  #c = {};
  #memory = new WebAssembly.Memory({ initial: 0 });
  /** The source of the call under way. @type {Source | undefined} */
  #source;
  /** What that call has allocated. @type {number[]} */
  #scratch = [];
  #set = 0;

  /** @param {WebAssembly.Module} module */
  static async create(module) {
    const prober = new Prober();
    const imports = { env: prober.#imports(), wasi_snapshot_preview1: NO_STREAMS };
    const { exports } = await WebAssembly.instantiate(module, imports);
    ({ memory: prober.#memory, ...prober.#c } = /** @type {any} */ (exports));
    prober.#c._initialize();
    return prober;
  }

  /** @returns {Record<string, (...words: number[]) => number>} */
  #imports() {
    return {
      host_size: (path, size, cause, causeBytes) =>
        this.#outcome(cause, causeBytes, () => {
          const bytes = this.#source?.size(this.#text(path)) ?? 0;
          new DataView(this.#memory.buffer).setFloat64(size, bytes, true);
        }),
      host_stamp: (path, stamp, cause, causeBytes) =>
        this.#outcome(cause, causeBytes, () => {
          const found = this.#source?.stamp(this.#text(path)) ?? 0;
          new DataView(this.#memory.buffer).setFloat64(stamp, found, true);
        }),
      host_read: (path, offset, into, count, cause, causeBytes) =>
        this.#outcome(cause, causeBytes, () =>
          this.#source?.read(this.#text(path), offset, this.#bytes(into, count)),
        ),
      host_list: (path) => {
        const names = this.#source?.list(this.#text(path));
        if (!names) return 0;
        const bytes = encoder.encode(`${names.join("/")}\0`);
        const pointer = this.#c.malloc(bytes.length);
        if (pointer) this.#bytes(pointer).set(bytes);
        return pointer;
      },
    };
  }

  /**
   * No exception may pass through the library, which would then not clean up.
   * @param {number} cause
   * @param {number} causeBytes
   * @param {() => void} work
   */
  #outcome(cause, causeBytes, work) {
    try {
      work();
      return 0;
    } catch (error) {
      const { kind, message } = /** @type {SitbError} */ (error);
      encoder.encodeInto(message, this.#bytes(cause, causeBytes).fill(0).subarray(0, -1));
      return OUTCOMES[kind] ?? FAILED;
    }
  }

  /**
   * A view is good only until the memory next grows.
   * @param {number} pointer
   * @param {number} [count]
   */
  #bytes(pointer, count) {
    return new Uint8Array(this.#memory.buffer, pointer, count);
  }

  /**
   * @param {number} pointer
   * @param {number} count
   */
  #words(pointer, count) {
    return new Int32Array(this.#memory.buffer, pointer, count);
  }

  /** @param {number} pointer */
  #text(pointer) {
    const bytes = this.#bytes(pointer);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0))).replaceAll(COLON, ":");
  }

  /** @param {number} bytes */
  #allocate(bytes) {
    const pointer = this.#c.malloc(bytes);
    if (!pointer) throw new SitbError("no-memory", `no memory for ${bytes} bytes`);
    this.#scratch.push(pointer);
    return pointer;
  }

  /** @param {string | undefined} text */
  #putText(text) {
    if (text === undefined) return 0;
    const bytes = encoder.encode(`${text}\0`);
    const pointer = this.#allocate(bytes.length);
    this.#bytes(pointer).set(bytes);
    return pointer;
  }

  /** @param {Game} game */
  #putGame({ fen, halfmove, moves, generate }) {
    const words = [fen, halfmove, moves, generate].map((text) => this.#putText(text));
    const pointer = this.#allocate(4 * words.length);
    this.#words(pointer, words.length).set(words);
    return pointer;
  }

  /**
   * Calls a function whose last argument is a sitb_error.
   * @param {string} name
   * @param {number[]} words
   */
  #call(name, ...words) {
    const error = this.#allocate(ERROR.bytes);
    const status = this.#c[name](...words, error);
    if (status === 0) return;
    const kind = /** @type {ErrorKind} */ (this.#text(this.#c.sitb_status_name(status)));
    throw new SitbError(kind, this.#text(error + ERROR.message));
  }

  /**
   * The methods below are called only from `work`.
   * @template T
   * @param {Source} source
   * @param {(prober: Prober) => T} work
   */
  using(source, work) {
    this.#source = source;
    try {
      return work(this);
    } finally {
      this.#source = undefined;
      for (const pointer of this.#scratch.splice(0)) this.#c.free(pointer);
    }
  }

  /**
   * Returns the rule set's name.
   * @param {string[]} directories
   * @param {string} rules
   * @param {number} cacheBytes
   * @param {boolean} rememberMisses
   * @param {boolean} remote
   */
  open(directories, rules, cacheBytes, rememberMisses, remote) {
    const path = this.#putText(directories.map((dir) => dir.replaceAll(":", COLON)).join(":"));
    const set = this.#allocate(4);
    const flags = [rememberMisses, remote].map(Number);
    this.#call("binding_open", path, this.#putText(rules), cacheBytes, ...flags, set);
    [this.#set] = this.#words(set, 1);
    return this.#rules();
  }

  #rules() {
    return this.#text(this.#c.sitb_rules_name(this.#set));
  }

  mostMen() {
    return this.#c.sitb_most_men(this.#set);
  }

  lookAgain() {
    this.#call("sitb_look_again", this.#set);
  }

  /** @param {number} men as binding_list() takes it */
  list(men) {
    const output = this.#allocate(4);
    this.#call("binding_list", this.#set, men, output);
    const [names] = this.#words(output, 1);
    this.#scratch.push(names);
    return this.#names(names);
  }

  /** @param {number} pointer */
  #names(pointer) {
    return this.#text(pointer).split(" ").filter(Boolean);
  }

  /**
   * @param {number} pointer
   * @returns {Move}
   */
  #move(pointer) {
    return { uci: this.#text(pointer), san: this.#text(pointer + MOVE.san) };
  }

  /** @param {number} pointer */
  #entry(pointer) {
    const [category, drawnBy, dtm, dtmAtClocks, dtz, limit, ply, halfmove, ...flags] = this.#words(
      pointer,
      ENTRY.move / 4,
    );
    const [checkmate, stalemate, gameOver, claimDraw, insufficient, zeroing, repeats] =
      flags.map(Boolean);
    /** @type {Values} */
    const values = {
      fen: this.#text(pointer + ENTRY.fen),
      category: /** @type {Category} */ (this.#text(category)),
      dtm: orNull(dtm),
      dtm_at_clocks: orNull(dtmAtClocks),
      dtz: orNull(dtz),
      precise_dtz: orNull(dtz),
      checkmate,
      stalemate,
      variant_win: false,
      variant_loss: false,
      insufficient_material: insufficient,
      game_over: gameOver,
      claim_draw: claimDraw,
      drawn_by: drawnBy ? /** @type {DrawRule} */ (this.#text(drawnBy)) : null,
      count: limit ? { limit, ply } : null,
      halfmove: orNull(halfmove),
    };
    return { values, zeroing, repeats };
  }

  /**
   * @param {Game} game
   * @param {boolean} brief
   * @returns {Omit<Answer, "moves"> & Partial<Answer>}
   */
  probe(game, brief) {
    const report = this.#allocate(REPORT.bytes);
    this.#call("binding_probe", this.#set, this.#putGame(game), Number(brief), report);
    const [length, complete] = this.#words(report, 2);
    const moves = Array.from({ length }, (_, i) => {
      const entry = report + REPORT.entries + (1 + i) * ENTRY.bytes;
      const { values, zeroing, repeats } = this.#entry(entry);
      return { ...this.#move(entry + ENTRY.move), zeroing, ...values, ...(repeats && { repeats }) };
    });
    const command = this.#text(report + REPORT.command);
    return {
      rules: this.#rules(),
      ...this.#entry(report + REPORT.entries).values,
      ...(!complete && { missing: this.#names(report + REPORT.missing) }),
      ...(command && { advice: { command, seconds: null, bytes: null, memory_bytes: null } }),
      ...(!brief && { moves }),
    };
  }

  /** @param {Game} game */
  result(game) {
    const category = this.#allocate(4);
    this.#call("binding_result", this.#set, this.#putGame(game), category);
    return /** @type {Category} */ (this.#text(this.#words(category, 1)[0]));
  }

  /**
   * @param {Game} game
   * @param {number} maxPlies
   */
  line(game, maxPlies) {
    const moves = this.#allocate((maxPlies + 1) * MOVE.bytes);
    const output = this.#allocate(4);
    this.#call("binding_line", this.#set, this.#putGame(game), moves, maxPlies, output);
    const [length] = this.#words(output, 1);
    return Array.from({ length }, (_, i) => this.#move(moves + i * MOVE.bytes));
  }
}
