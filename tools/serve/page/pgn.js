// The record as PGN. The server then lays it out, and adds the review.

import { isPlayedGame, tagOf } from "./record.js";

/** @import { GameRecord, Step } from "./record.js" */
/** @import { View } from "./types.js" */

/** The seven tags that PGN requires. */
const ROSTER = {
  Event: "Sittuyin endgame",
  Site: "?",
  Date: "????.??.??",
  Round: "-",
  White: "?",
  Black: "?",
  Result: "*",
};

/**
 * The plies that came before a position, by its move number.
 * @param {string} fen as the server writes it
 */
export function pliesBefore(fen) {
  const [, turn, , , , number] = fen.split(" ");
  return 2 * ((Number(number) || 1) - 1) + (turn === "b" ? 1 : 0);
}

/** @param {number} plies that came before the move */
export const moveNumber = (plies, dots = "...") => `${(plies >> 1) + 1}${plies % 2 ? dots : "."}`;

/** @param {string} text */
const comment = (text) => `{${text.replaceAll("{", "(").replaceAll("}", ")")}}`;

/**
 * @param {Step[]} steps
 * @param {number} plies that came before them
 * @returns {string}
 */
function movetext(steps, plies) {
  const words = steps.flatMap(({ move, san, before, marks, after, variations }, i) => {
    const interrupted =
      !i || before.length || steps[i - 1].after.length || steps[i - 1].variations.length;
    const joined = san && /^[!?]+$/.test(marks[0] ?? "") ? marks[0] : "";
    return [
      ...before.map(comment),
      ...(interrupted || (plies + i) % 2 === 0 ? [moveNumber(plies + i)] : []),
      (san || move) + joined,
      ...marks.slice(joined ? 1 : 0),
      ...after.map(comment),
      ...variations.map((line) => `(${movetext(line, plies + i)})`),
    ];
  });
  return words.join(" ");
}

/**
 * @param {GameRecord} record
 * @param {View} view of any position in it
 * @param {string} openResult for a line that is no played game. The server works "?" out
 */
export function writePgn(record, { origin, written, rules }, openResult) {
  const onBoard = origin?.ply === 0 ? origin : null;
  const tags = [...(record.tags.length ? record.tags : Object.entries(ROSTER))];
  const own = {
    ...(isPlayedGame(record) ? {} : { Result: openResult }),
    Variant: tagOf(record, "Variant") || "Sittuyin",
    SetUp: "1",
    FEN: onBoard?.fen ?? record.start.fen,
    Rules: rules,
    HalfmoveClock: onBoard?.halfmove ?? "",
  };
  for (const [name, value] of Object.entries(own)) {
    const at = tags.findIndex(([other]) => other.toLowerCase() === name.toLowerCase());
    tags.splice(
      at < 0 ? tags.length : at,
      1,
      ...(value ? [/** @type {[string, string]} */ ([name, value])] : []),
    );
  }
  const head = tags.map(([name, value]) => `[${name} "${value.replace(/["\\]/g, "\\$&")}"]\n`);
  const moves = [...record.comments.map(comment), movetext(record.steps, pliesBefore(written.fen))];
  return `${head.join("")}\n${moves.join(" ").trim()}\n`;
}

/**
 * @param {GameRecord} record
 * @param {string} ending for a game that names no players and no event
 */
export function fileName(record, ending) {
  const players = [tagOf(record, "White"), tagOf(record, "Black")].filter(Boolean).join(" vs ");
  const date = tagOf(record, "Date").replace(/\.?\?+/g, "");
  const name = `${players || tagOf(record, "Event") || ending || "sittuyin"} ${date}`;
  const words = name.split(/[^\p{L}\p{M}\p{N}]+/u).filter(Boolean);
  return `${[...words.join("-")].slice(0, 60).join("") || "sittuyin"}.pgn`;
}
