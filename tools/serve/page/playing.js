// Tasks that move along a game or add to it.

import { getBestLine, look } from "./api.js";
import { turnOf } from "./diagram.js";
import { lookOrRefusal } from "./starting.js";
import { mistakeWords, outcome } from "./verdict.js";

/** @import { Game } from "./address.js" */
/** @import { Change, Shown, Task } from "./session.js" */
/** @import { View } from "./types.js" */

/** @param {View | null} view */
export function bestMove(view) {
  const answer = view?.answer;
  return answer?.category === "unknown" || answer?.claim_draw ? undefined : answer?.moves.at(0);
}

/** @param {View | null} view */
export const hasBestLine = (view) => Boolean(bestMove(view)) && view?.answer.category !== "draw";

/** @param {View | null} view */
export const hasMovesAhead = (view) =>
  Boolean(view && view.ply < view.line.length && !view.answer.game_over);

/**
 * Plays the first of `added` and keeps the rest ahead, as are the game's own moves if they agree.
 * @param {Game} game
 * @param {number} ply
 * @param {string[]} added
 * @returns {Promise<Change>}
 */
async function continued(game, ply, added) {
  const moves = [...game.moves.slice(0, ply), ...added];
  if (moves.every((uci, i) => uci === game.moves[i]))
    return { ...(await look({ ...game, ply: ply + 1 })), entry: "same-line" };
  const entry = game.moves.every((uci, i) => uci === moves[i]) ? "longer-line" : "new-line";
  return { ...(await look({ ...game, moves, ply: ply + 1 })), entry };
}

/** @type {Task} In practice, the tables' answer. It shares an Undo with the move before it. */
async function reply({ game, view }) {
  const best = bestMove(view);
  if (!view || !best) return undefined;
  const change = await continued(game, view.ply, [best.uci]);
  return change.entry === "longer-line" ? { ...change, entry: "same-line" } : change;
}

/**
 * @param {Shown} shown
 * @param {string} uci
 */
async function moved({ game, view }, uci) {
  if (!view?.answer.moves.some((move) => move.uci === uci)) return undefined;
  const change = await continued(game, view.ply, [uci]);
  const step = change.view?.line[view.ply];
  if (step?.side !== game.practice) return change;
  // A mistake is left on the board, to be seen and taken back.
  return step.mistake
    ? { ...change, notice: { text: mistakeWords(step) } }
    : { ...change, next: reply };
}

/** @param {View | null} view */
const placement = (view) => view?.answer.fen.split(" ", 2).join(" ");

/**
 * @param {string} uci
 * @param {View | null} seen where it was chosen. If the men have moved since, it is dropped
 * @returns {Task}
 */
export const play = (uci, seen) => async (shown) =>
  placement(shown.view) === placement(seen) ? moved(shown, uci) : undefined;

/**
 * @param {string} text a move in any notation that the server reads
 * @returns {Task}
 */
export const playTyped = (text) => async (shown) => {
  /** @param {string} cause */
  const refusal = (cause) => new Error(cause, { cause: 400 });
  const { game, view } = shown;
  if (!view) throw refusal("this position has no moves");
  if (view.answer.game_over) throw refusal("the game is over");
  const tried = await look({
    ...game,
    moves: [...game.moves.slice(0, view.ply), text],
    ply: view.ply,
  });
  if (tried.view.stopped) throw refusal(tried.view.stopped);
  const typed = tried.game.moves.slice(view.ply);
  if (typed.length !== 1) throw refusal("type one move, such as Ra7 or e5=F");
  return moved(shown, typed[0]);
};

/**
 * @param {number} ply
 * @returns {Task}
 */
export const goTo =
  (ply) =>
  async ({ game, view }) => {
    const within = Math.max(0, Math.min(ply, game.moves.length));
    if (!view || within === view.ply) return undefined;
    return { ...(await look({ ...game, ply: within })), entry: "same-line" };
  };

/** @type {Task} In practice, to the player's own turn. */
export function stepBack(shown) {
  const { game, view } = shown;
  const own = view && game.practice === turnOf(view.answer.fen) && view.ply > 1;
  return goTo((view?.ply ?? 0) - (own ? 2 : 1))(shown);
}

/** @type {Task} Past the last move, the best one. */
export async function stepForward(shown) {
  const { game, view } = shown;
  const uci = game.moves[view?.ply ?? 0] ?? bestMove(view)?.uci;
  return uci ? moved(shown, uci) : undefined;
}

/** @type {Task} */
export async function startBestLine({ game, view }) {
  if (!view || !hasBestLine(view)) return undefined;
  const { mainline } = await getBestLine({ ...game, ply: view.ply });
  const moves = mainline.map(({ uci }) => uci);
  return moves.length ? continued({ ...game, practice: "" }, view.ply, moves) : undefined;
}

/**
 * @param {(game: Game) => Partial<Game>} settings that leave the start and the moves as they are
 * @returns {Task}
 */
export const adjust =
  (settings) =>
  async ({ game, view, clocks }) => {
    const adjusted = await (view ? look : lookOrRefusal)({ ...game, ...settings(game) });
    return { ...adjusted, clocks, entry: "same-line" };
  };

/** @type {Task} The player takes the side that wins or, in a draw, the side to move. */
export async function togglePractice(shown) {
  const { game, view } = shown;
  if (game.practice) return adjust(() => ({ practice: "" }))(shown);
  if (!view || !bestMove(view)) return undefined;
  const result = outcome(view.answer);
  const turn = turnOf(view.answer.fen);
  const practice = result === "w" || result === "b" ? result : turn;
  const moves = game.moves.slice(0, view.ply);
  const started = await look({
    ...game,
    moves,
    ply: view.ply,
    practice,
    flipped: practice === "b",
  });
  return { ...started, entry: "new-line", next: practice === turn ? undefined : reply };
}
