// Tasks that set up the men and the clocks.

import { opened } from "./address.js";
import { homeDiagram, writeDiagram } from "./diagram.js";
import { NO_CLOCKS, newRecord } from "./record.js";

/** @import { State } from "./address.js" */
/** @import { Diagram } from "./diagram.js" */
/** @import { Start } from "./record.js" */
/** @import { Change, Session, Task } from "./session.js" */
/** @import { View } from "./types.js" */

/** @typedef {keyof typeof NO_CLOCKS} Clock */

/**
 * The start with the clocks that its FEN gives moved into their own fields.
 * @param {Session} session
 * @returns {Start}
 */
export function givenStart({ state, written }) {
  const { start } = state.record;
  // Men in hand are in the user's FEN alone.
  if (!written || !(written.used || written.halfmove)) return start;
  return {
    fen: written.fen,
    used: start.used || written.used,
    limit: start.limit || written.limit,
    halfmove: start.halfmove || written.halfmove,
  };
}

/**
 * @param {Session} session
 * @param {State} state a new game
 * @param {Change["undo"]} undo
 * @returns {Change}
 */
function replacing(session, state, undo = true) {
  if (!session.state.record.steps.length) return { state, undo };
  return {
    state,
    undo,
    notice: { text: "A new game starts here.", button: ["Undo", () => session.undo()] },
  };
}

/**
 * @param {boolean} editing
 * @returns {Task}
 */
export const setEditing =
  (editing) =>
  ({ state }) => ({ state: { ...state, editing } });

/**
 * Clocks that were given for the position stay. Those that a game has run up do not.
 * @param {(diagram: Diagram) => Diagram} change
 * @returns {Task}
 */
export const edit =
  (change, { editing = true, keepClocks = true } = {}) =>
  (session) => {
    const { state } = session;
    const before = session.diagram();
    const fen = writeDiagram(change(before));
    if (keepClocks && fen === writeDiagram(before)) return undefined;
    const clocks = keepClocks && !state.ply ? givenStart(session) : NO_CLOCKS;
    const goesOn = state.opening.byEdit && !state.record.steps.length;
    return replacing(session, {
      ...opened(state, newRecord({ ...clocks, fen })),
      editing: editing || state.editing,
      opening: goesOn ? state.opening : { byEdit: true },
    });
  };

export const clear = edit(() => homeDiagram("KvK"), { keepClocks: false });

/**
 * The position in the middle of a game as a start, with what its moves have put on the clocks. A
 * limit that the men show is left to the rules.
 * @param {View} view
 * @param {Start} given for the game's first position
 * @param {boolean} setsCount
 * @returns {Start}
 */
function startHere({ fen, ply, position: judged }, given, setsCount) {
  const position = judged?.judged_ply === ply ? judged : null;
  const count = position?.count?.running ? position.count : null;
  const ownLimit = count?.limit === count?.own_limit && !given.limit;
  const [placement, turn, , , , number] = fen.split(" ");
  return {
    fen: `${placement} ${turn} - - 0 ${number}`,
    used: count && (count.used || given.used) ? `${count.used}` : "",
    limit: count && !ownLimit ? `${count.limit}` : "",
    halfmove: setsCount && !given.halfmove ? "" : `${position?.answer.halfmove ?? ""}`,
  };
}

/**
 * At the first position the moves stay. Later, the clocks belong to the game, so a new one starts.
 * @param {Partial<Record<Clock, string>>} clocks "" for one that is no longer given
 * @param {Change["undo"]} undo
 * @returns {Task}
 */
export const setClocks =
  (clocks, undo = true) =>
  async (session) => {
    const view = session.state.ply || !session.written ? await session.answer() : null;
    const { state } = session;
    const given = givenStart(session);
    if (view && state.ply) {
      const start = { ...startHere(view, given, !("halfmove" in clocks)), ...clocks };
      const next = {
        ...opened(state, newRecord(start)),
        practice: state.practice,
        editing: state.editing,
      };
      return replacing(session, next, undo);
    }
    const start = { ...given, ...clocks };
    if (JSON.stringify(start) === JSON.stringify(given)) return undefined;
    return { state: { ...state, record: { ...state.record, start } }, undo };
  };
