// Tasks that move along the game or add to it.

import { Failure, urlOf, viewUrl } from "./api.js";
import { writeDiagram } from "./diagram.js";
import { afterMove, atPly, lineOf } from "./record.js";
import { bestMove, hasBestLine } from "./verdict.js";

/** @import { State } from "./address.js" */
/** @import { Diagram } from "./diagram.js" */
/** @import { Branch } from "./record.js" */
/** @import { Change, Session, Task } from "./session.js" */
/** @import { View } from "./types.js" */

/** @param {State} state */
const movesPlayed = (state) =>
  lineOf(state)
    .slice(0, state.ply)
    .map(({ move }) => move);

/**
 * The position as the public routes take it, which know no men in hand.
 * @param {State} state
 * @param {View} view
 */
export const publicParameters = (state, { origin }) => ({
  fen: origin?.fen ?? "",
  halfmove: origin?.halfmove ?? "",
  moves: movesPlayed(state).slice(origin?.ply).join(" "),
  rules: state.rules,
});

/**
 * @param {State} state
 * @param {{uci: string, san: string}} move
 * @returns {Change}
 */
const moved = (state, move) => ({
  state: { ...state, ...afterMove(state, move), editing: false },
  undo: true,
});

/**
 * @param {string} squares where the move starts and ends, such as "a1a8"
 * @param {Diagram} seen where it was chosen. If the men have moved since, it is dropped
 * @returns {Task}
 */
export const play = (squares, seen) => async (session) => {
  const { position } = await session.answer();
  const move = position?.answer.moves.find(({ uci }) => uci.slice(0, 4) === squares.slice(0, 4));
  if (move && writeDiagram(session.diagram()) === writeDiagram(seen))
    return moved(session.state, move);
};

/**
 * @param {string} text a move in any notation that the server reads
 * @returns {Task}
 */
export const playTyped = (text) => async (session) => {
  const { position } = await session.answer();
  if (position?.answer.game_over) throw new Failure("the game is over");
  const { state } = session;
  /** @type {View} */
  const tried = await session.ask(viewUrl(state, "page/view", [...movesPlayed(state), text]));
  if (tried.stopped) throw new Failure(tried.stopped);
  if (tried.line.length !== state.ply + 1) throw new Failure("type one move, such as Ra7 or e5=F");
  return moved(state, tried.line[state.ply]);
};

/**
 * @param {Branch} branch
 * @param {number} ply
 * @param {State["opening"]} opening of the game in which it was chosen
 * @returns {Task}
 */
export const goTo =
  (branch, ply, opening) =>
  ({ state }) => {
    if (opening !== state.opening) return undefined;
    return {
      state: { ...state, ...atPly({ record: state.record, branch, ply: 0 }, ply), editing: false },
    };
  };

/**
 * @param {State} state
 * @param {number} ply
 * @returns {Change}
 */
const stepped = (state, ply) => ({ state: { ...state, ...atPly(state, ply), editing: false } });

/** @type {Task} */
export const toStart = ({ state }) => stepped({ ...state, branch: [] }, 0);

/** @type {Task} */
export const toEnd = ({ state }) => (state.practice ? undefined : stepped(state, Infinity));

/** @type {Task} In practice, to the player's own turn. */
export const stepBack = ({ state, turnPlies }) => stepped(state, state.ply - turnPlies);

/** @param {State} state */
export const hasMovesAhead = (state) => Boolean(lineOf(state)[state.ply]?.san);

/**
 * Past the last move, and in practice, the best one.
 * @param {Session} session
 * @returns {Promise<Change | void>}
 */
export async function stepForward(session) {
  if (hasMovesAhead(session.state) && !session.state.practice)
    return stepped(session.state, session.state.ply + 1);
  const view = await session.answer();
  const { state } = session;
  if (hasMovesAhead(state) && !state.practice) return stepped(state, state.ply + 1);
  const best = bestMove(view);
  return best && moved(state, best);
}

/** @type {Task} */
export const replayNext = ({ state, replaying }) => {
  if (!replaying) return undefined;
  const next = { ...state, ...atPly(state, state.ply + 1) };
  return { state: next, replay: hasMovesAhead(next) };
};

/**
 * Adds the best line and plays through it, or stops doing so.
 * @param {Session} session
 * @returns {Promise<Change | void>}
 */
export async function toggleBestLine(session) {
  if (session.replaying) return {};
  const view = await session.answer();
  const { state } = session;
  if (!hasBestLine(view)) return undefined;
  /** @type {{mainline: {uci: string, san: string}[]}} */
  const { mainline } = await session.ask(urlOf("sittuyin/mainline", publicParameters(state, view)));
  if (!mainline.length) return undefined;
  const { record, branch } = mainline.reduce(afterMove, state);
  const next = { ...state, record, branch, ply: state.ply + 1, editing: false };
  return { state: { ...next, practice: "" }, undo: true, replay: mainline.length > 1 };
}

/** @type {Task} */
export const flip = ({ state, replaying }) => ({
  state: { ...state, flipped: !state.flipped },
  replay: replaying,
});

/**
 * @param {string} rules
 * @returns {Task}
 */
export const chooseRules =
  (rules) =>
  ({ state, view }) =>
    rules === (view.current?.rules ?? state.rules)
      ? undefined
      : { state: { ...state, rules }, undo: true };
