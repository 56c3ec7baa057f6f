// Tasks that put another game on the board: from an address, a FEN, a PGN, an edit or a clock.

import { readAddress, startingAt, writeAddress } from "./address.js";
import { getCountedFen, getPgnGame, isRefusal, look } from "./api.js";
import { hasCount, withoutClocks, writeDiagram } from "./diagram.js";
import { fenOfEnding } from "./ending.js";
import { sentence } from "./verdict.js";

/** @import { Game } from "./address.js" */
/** @import { Diagram } from "./diagram.js" */
/** @import { Change, Clocks, Shown, Task } from "./session.js" */

/**
 * As look(), but a position that the server refuses is shown with the reason.
 * @param {Game} game
 * @returns {Promise<Shown>}
 */
export const lookOrRefusal = (game) =>
  look(game).catch((error) => {
    if (!isRefusal(error)) throw error;
    const title = "This position cannot be looked up";
    return { game, view: null, refusal: [title, sentence(error.message)] };
  });

/**
 * @param {Shown} next
 * @param {Shown} before
 * @param {string} remark
 * @returns {Change | undefined}
 */
function replacing(next, before, remark = "") {
  if (!remark && writeAddress(next.game) === writeAddress(before.game)) return undefined;
  const dropped = before.game.moves.length > 0;
  const text = `${remark} ${dropped ? "A new game starts here." : ""}`.trim();
  /** @type {[string, () => void] | undefined} */
  const button = dropped ? ["Undo", () => history.back()] : undefined;
  return { ...next, entry: "new-line", notice: text ? { text, button } : undefined };
}

/**
 * @param {number} plies that could be played
 * @param {string | null | undefined} cause
 */
const stopRemark = (plies, cause) =>
  cause ? `The game stops before ply ${plies + 1}: ${cause}.` : "";

/** @param {string} search an address, which names a game or an ending */
async function gameAt(search) {
  const game = readAddress(search);
  const ending = new URLSearchParams(search).get("ending");
  return ending ? { ...game, fen: await fenOfEnding(game.rules, ending) } : game;
}

/** @type {Task} Shows what the browser's address names. */
export async function arrive() {
  const { search } = location;
  try {
    const shown = await lookOrRefusal(await gameAt(search));
    const text = stopRemark(shown.game.moves.length, shown.view?.stopped);
    return { ...shown, entry: "arrival", notice: text ? { text } : undefined };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const game = {
      ...readAddress(search),
      fen: "",
      ending: new URLSearchParams(search).get("ending") ?? "",
    };
    const title = "This ending cannot be opened";
    return { game, view: null, refusal: [title, sentence(error.message)], entry: "arrival" };
  }
}

/**
 * Arrives at another entry of the line on show. The page's buttons may have stepped past it, so it
 * is moved to lie in the direction of travel.
 * @param {number} direction
 * @returns {Task}
 */
export const arriveInLine =
  (direction) =>
  async ({ game, view }) => {
    const entry = readAddress(location.search);
    const moves = entry.moves.length > game.moves.length ? entry.moves : game.moves;
    const next = (view?.ply ?? game.ply) + direction;
    const ply =
      direction < 0
        ? Math.max(0, Math.min(entry.ply, next))
        : Math.min(moves.length, Math.max(entry.ply, next));
    return { ...(await lookOrRefusal({ ...game, moves, ply })), entry: "arrival" };
  };

/**
 * @param {string} search
 * @returns {Task}
 */
export const follow = (search) => async (shown) =>
  replacing(await look(await gameAt(search)), shown);

/**
 * @param {string} text
 * @returns {Task}
 */
export const openFen = (text) => async (shown) => {
  const fen = text.replaceAll("_", " ").trim();
  if (!fen || fen === shown.view?.answer.fen) return undefined;
  return replacing(await look(startingAt(shown.game, fen)), shown);
};

/**
 * @param {Blob} pgn
 * @param {number} number of the game in it, from 1
 * @param {(games: number) => void} counted is told how many it holds, even if this one is refused
 * @returns {Task}
 */
export const openPgn = (pgn, number, counted) => async (shown) => {
  const reading = getPgnGame(pgn, number, shown.game.rules);
  counted(
    await reading.then(
      ({ games }) => games,
      (error) => error.body?.games ?? 0,
    ),
  );
  const { fen, halfmove, moves, stopped } = await reading;
  const next = await look({ ...startingAt(shown.game, fen), halfmove: `${halfmove ?? ""}`, moves });
  return replacing(next, shown, stopped ? `The game stops early. ${sentence(stopped)}` : "");
};

/**
 * The clocks that an edit keeps. A count that has only just begun by itself begins again by itself.
 * @param {Shown} shown
 * @returns {Clocks}
 */
function clocksToKeep({ game, view, clocks }) {
  if (!view) return clocks ?? { halfmove: "", count: null };
  const { answer, count } = view;
  const kept = count?.running && (!count.fresh || hasCount(game.fen)) ? count : null;
  return { halfmove: `${(kept ? answer.halfmove : answer.halfmove || null) ?? ""}`, count: kept };
}

/**
 * @param {Diagram} diagram
 * @param {boolean} keepClocks
 * @returns {Task}
 */
export const setUp = (diagram, keepClocks) => async (shown) => {
  const clocks = keepClocks ? clocksToKeep(shown) : { halfmove: "", count: null };
  const game = { ...startingAt(shown.game, writeDiagram(diagram)), halfmove: clocks.halfmove };
  let dropped = "";
  try {
    if (clocks.count) game.fen = await getCountedFen(game, clocks.count);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    dropped = `The count is dropped: ${error.message}.`;
  }
  const next = await lookOrRefusal(game);
  return replacing({ ...next, clocks }, shown, next.view ? dropped : "");
};

/**
 * @param {Clocks["count"]} count null to let it start afresh
 * @returns {Task}
 */
export const setCount = (count) => async (shown) => {
  const { game, view } = shown;
  const old = view?.count;
  if (!old || (count ? count.limit === old.limit && count.used === old.used : !old.running))
    return undefined;
  const halfmove = view.move_rule || game.halfmove ? `${view.answer.halfmove ?? ""}` : "";
  const next = { ...startingAt(game, withoutClocks(view.answer.fen)), halfmove };
  if (count) next.fen = await getCountedFen(next, count);
  return replacing(await look(next), shown);
};

/**
 * @param {string} halfmove "" to go by the count
 * @returns {Task}
 */
export const setHalfmove = (halfmove) => async (shown) => {
  const { game, view } = shown;
  if (!view || halfmove === `${view.answer.halfmove ?? ""}`) return undefined;
  const fen = view.count?.running ? view.answer.fen : withoutClocks(view.answer.fen);
  return replacing(await look({ ...startingAt(game, fen), halfmove }), shown);
};
