// The page's state, the only ways to change it, and what the server says of it. Nothing here knows
// of the browser.
//
// - The state is the user's alone. It changes at once, and no failed or late reply undoes a change.
// - What the server says is kept beside it, in feeds that follow it.
// - Tasks run in the order asked for, each on what the one before it left. A task changes nothing
//   itself: it returns a change, which is dropped if Undo or another game has come between.

import { Failure, request, urlOf, viewUrl } from "./api.js";
import { diagramAfter, homeDiagram, turnOf, writeDiagram } from "./diagram.js";
import { Feed } from "./feed.js";
import { afterMove, lineOf, withSpellings } from "./record.js";
import { bestMove, longestMate, sentence } from "./verdict.js";

/** @import { State } from "./address.js" */
/** @import { Fetch } from "./api.js" */
/** @import { RuleSet, Stats, Tables, View, Written } from "./types.js" */

/**
 * @typedef {object} Notice
 * @property {string} text
 * @property {[label: string, action: () => void]} [button]
 * @property {Failure} [failure] behind it
 */

/**
 * @typedef {object} Change
 * @property {State} [state]
 * @property {boolean | object} [undo] whether it is a step to undo. Changes in a row that give the
 *   same object are one step
 * @property {Notice} [notice]
 * @property {boolean} [replay] whether the moves ahead are now to be played through
 */

/** @typedef {(session: Session) => Change | void | Promise<Change | void>} Task */

export class Session {
  /** @type {State[]} */
  past = [];
  /** @type {State[]} */
  future = [];
  /** @type {Notice | undefined} */
  notice;
  replaying = false;
  /** @type {Task[]} The first is running. */
  #queue = [];
  /** @type {Change["undo"]} */
  #lastUndo;
  /** @type {(() => void)[]} */
  #waiting = [];
  /** @type {Map<string, Written>} What each FEN says, so that the board needs no server twice. */
  #written = new Map();
  #polling = false;
  #fetch;
  #changed;

  /**
   * @param {State} state
   * @param {Fetch} fetch
   * @param {() => void} changed
   */
  constructor(state, fetch, changed) {
    this.state = state;
    this.#fetch = fetch;
    this.#changed = changed;
    const replied = () => this.#update();
    /** @type {Feed<View>} */
    this.view = new Feed(fetch, replied);
    /** @type {Feed<View>} For the review of the main line. */
    this.game = new Feed(fetch, replied);
    /** @type {Feed<Stats>} */
    this.stats = new Feed(fetch, replied);
    /** @type {Feed<Tables>} */
    this.tables = new Feed(fetch, replied);
    /** @type {Feed<{default: string, rule_sets: RuleSet[]}>} */
    this.ruleSets = new Feed(fetch, replied);
    this.#follow();
  }

  get #feeds() {
    return [this.view, this.game, this.stats, this.tables, this.ruleSets];
  }

  /** Whether the user is waiting for something. */
  get waiting() {
    return this.#queue.length > 0 || (!this.view.current && !this.failure);
  }

  get busy() {
    return this.#queue.length > 0 || this.#feeds.some((feed) => feed.busy);
  }

  /** Why there is no answer about the position. */
  get failure() {
    return this.state.ending ? this.stats.failure : this.view.failure;
  }

  /** What the first FEN says, once the server has read it. */
  get written() {
    return this.#written.get(this.state.record.start.fen);
  }

  diagram(ply = this.state.ply) {
    const moves = lineOf(this.state)
      .slice(0, ply)
      .map(({ move }) => move);
    return diagramAfter(this.written?.fen ?? this.state.record.start.fen, moves);
  }

  /**
   * @param {string} url
   * @param {Blob} [body]
   */
  ask(url, body) {
    return request(this.#fetch, url, { body });
  }

  /**
   * The answer about the state, which in practice may move on meanwhile.
   * @returns {Promise<View>}
   */
  async answer() {
    if (this.view.failure && !this.view.failure.isRefusal) await this.view.reload();
    while (!this.view.current) {
      if (this.failure) throw this.failure;
      await new Promise((wake) => this.#waiting.push(() => wake(null)));
    }
    return this.view.current;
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

  /** @param {Notice} [notice] */
  tell(notice) {
    this.notice = notice;
    this.#changed();
  }

  /** With nothing to undo, as after a reload, a move is taken back. */
  get canUndo() {
    return this.past.length > 0 || this.state.ply >= this.turnPlies;
  }

  /** The plies back to the user's last turn. */
  get turnPlies() {
    const { practice, ply, editing } = this.state;
    return ply && !editing && practice === this.diagram().turn ? 2 : 1;
  }

  undo() {
    const { state } = this;
    if (this.#queue.length) this.#restore(state);
    else if (this.canUndo) {
      this.future.push(state);
      this.#restore(this.past.pop() ?? { ...state, ply: state.ply - this.turnPlies });
    }
  }

  redo() {
    const next = this.future.pop();
    if (!next) return;
    this.past.push(this.state);
    this.#restore(next);
  }

  /** Asks again for what failed, and for what a table that has since been made would change. */
  async poll() {
    for (const feed of this.#feeds)
      if (feed.failure && !feed.failure.isRefusal && !feed.busy) feed.reload();
    if (this.#polling) return;
    this.#polling = true;
    // A request that fails here is made again at the next poll.
    await Promise.allSettled([this.#pollNotice(), this.#pollTables()]);
    this.#polling = false;
  }

  async #pollNotice() {
    const { notice } = this;
    if (!notice?.failure?.isSilence) return;
    await this.ask("sittuyin/rules");
    if (notice === this.notice) this.tell();
  }

  async #pollTables() {
    const view = this.view.current;
    if (!view?.position?.command) return;
    const { missing } = await this.ask(viewUrl(this.state, "page/missing"));
    if (view !== this.view.current) return;
    if (JSON.stringify(missing) !== JSON.stringify(view.position.answer.missing))
      for (const feed of this.#feeds) feed.reload();
    // The server leaves the cost out when it has been asked for many.
    else if (!view.position.cost) this.view.reload();
  }

  /** @param {State} state */
  #restore(state) {
    const { editing, flipped, practice } = this.state;
    this.#queue = [];
    this.#lastUndo = undefined;
    this.#apply({
      state: { ...state, editing, flipped: practice === state.practice ? flipped : state.flipped },
    });
    this.#update();
  }

  /** @param {Change} change */
  #apply({ state, undo, notice, replay = false }) {
    if (undo) {
      if (undo === true || undo !== this.#lastUndo) this.past.push(this.state);
      this.future = [];
      this.#lastUndo = undo;
    }
    this.state = state ?? this.state;
    this.notice = notice;
    this.replaying = replay;
  }

  /** @param {Task[]} queue */
  async #work(queue) {
    while (queue.length) {
      const [task] = queue;
      const running = (async () => task(this))();
      this.#changed();
      const change = await running.catch((error) => ({ notice: this.#noticeOf(error, task) }));
      if (queue !== this.#queue) return;
      queue.shift();
      if (change) this.#apply(change);
      this.#update();
    }
  }

  /**
   * @param {Error} error
   * @param {Task} task
   * @returns {Notice}
   */
  #noticeOf(error, task) {
    const text = sentence(error.message);
    if (!(error instanceof Failure) || error.isRefusal) return { text };
    return { text, failure: error, button: ["Retry", () => this.run(task)] };
  }

  #follow() {
    const { state } = this;
    const { record, rules, ending } = state;
    this.view.follow(ending ? "" : viewUrl(state));
    this.game.follow(
      !ending && record.steps.length ? viewUrl({ ...state, branch: [], ply: 0 }) : "",
    );
    const material = ending || this.view.last?.position?.ending?.material;
    this.stats.follow(material ? urlOf("sittuyin/stats", { material, rules }) : "");
    this.tables.follow(urlOf("sittuyin/tables", { rules }));
    this.ruleSets.follow("sittuyin/rules");
  }

  /** The state with what a link left open, and with the tables' move in practice. */
  #completed() {
    const { state, stats } = this;
    const view = this.view.current;
    if (state.ending && (stats.current || stats.failure?.status === 404)) {
      const fen =
        (stats.current && longestMate(stats.current)?.fen) ||
        writeDiagram(homeDiagram(state.ending));
      return {
        ...state,
        ending: "",
        record: { ...state.record, start: { ...state.record.start, fen } },
      };
    }
    if (!view) return state;
    this.#written.set(state.record.start.fen, view.written);
    const record = withSpellings(state, view.line);
    if (record !== state.record || view.ply !== state.ply)
      return { ...state, record, ply: view.ply };
    const tablesTurn = state.practice && !state.editing && state.practice !== turnOf(view.fen);
    const reply = tablesTurn && bestMove(view);
    return reply ? { ...state, ...afterMove(state, reply) } : state;
  }

  #update() {
    for (let before = null; before !== this.state; this.state = this.#completed()) {
      before = this.state;
      this.#follow();
    }
    for (const wake of this.#waiting.splice(0)) wake();
    this.#changed();
  }
}
