// Tasks that start and end practice. The session plays the tables' moves.

import { opened } from "./address.js";
import { Failure, urlOf } from "./api.js";
import { opponent, turnOf, writeDiagram } from "./diagram.js";
import { NO_CLOCKS, newRecord } from "./record.js";
import { bestMove, counted, outcome, stronger } from "./verdict.js";

/** @import { State } from "./address.js" */
/** @import { Diagram } from "./diagram.js" */
/** @import { Change, Session, Task } from "./session.js" */
/** @import { Side } from "./types.js" */

/** As SIT_MAX_LIMIT_MOVES. No mate is longer. */
export const LONGEST = 4000;

/**
 * @param {State} state
 * @param {Side} side
 * @returns {State}
 */
const practising = (state, side) => ({
  ...state,
  practice: side,
  flipped: side === "b",
  editing: false,
});

/**
 * A win for `winner` with the same men, or null if there is none.
 * @param {Session} session
 * @param {Diagram} diagram
 * @param {Side} winner
 * @param {number} length in moves
 */
async function findWin(session, { men }, winner, length) {
  const { state } = session;
  const asked = {
    fen: writeDiagram({ men, turn: winner }),
    length: `${length}`,
    rules: state.rules,
  };
  /** @type {{fen: string | null, moves: number}} */
  const { fen, moves } = await session.ask(urlOf("page/practice", asked));
  return fen ? { state: opened(state, newRecord({ fen, ...NO_CLOCKS })), moves } : null;
}

/**
 * @param {Side} side
 * @returns {Task}
 */
export const takeSide =
  (side) =>
  ({ state }) =>
    side === state.practice ? undefined : { state: practising(state, side), undo: true };

/**
 * The player takes the side that wins or, in a draw, the side to move.
 * @param {Session} session
 * @returns {Promise<Change | void>}
 */
export async function togglePractice(session) {
  if (session.state.practice) return { state: { ...session.state, practice: "" }, undo: true };
  const view = await session.answer();
  if (!view.position || !bestMove(view)) return undefined;
  const { answer, ending } = view.position;
  const result = outcome(answer);
  if (result !== "draw") return takeSide(stronger(answer))(session);

  // There is nothing to hold against a lone king, or against a defender whom only a limit saves.
  const attacker =
    answer.category !== "draw"
      ? stronger(answer)
      : ending?.material.endsWith("vK") && ending.first_side;
  if (!attacker) return takeSide(turnOf(view.fen))(session);
  const defence = practising(session.state, opponent(attacker));
  const win = await findWin(session, session.diagram(), attacker, LONGEST);
  if (!win) return { state: defence, undo: true };
  const text = "That position is a draw, so here is a win with the same men.";
  return {
    state: practising(win.state, attacker),
    undo: true,
    notice: {
      text,
      button: ["Defend it", () => session.run(() => ({ state: defence, undo: true }))],
    },
  };
}

/**
 * Another position with the men that practice began with. The player keeps the same side.
 * @param {number} length of the mate, in moves
 * @returns {Task}
 */
export const practiseLength = (length) => async (session) => {
  await session.answer();
  const { state } = session;
  const side = state.practice || "w";
  const diagram = session.diagram(state.record.tags.length ? state.ply : 0);
  const win =
    (await findWin(session, diagram, side, length)) ??
    (await findWin(session, diagram, opponent(side), length));
  if (!win) throw new Failure("the tables here have no win with these men");
  const text = `The nearest that was found is a mate in ${counted(win.moves)}.`;
  const exact = win.moves === length || length === LONGEST;
  return { state: practising(win.state, side), undo: true, notice: exact ? undefined : { text } };
};
