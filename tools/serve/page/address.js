// The game as the page's URL holds it.

/** @import { Side } from "./types.js" */

/**
 * @typedef {object} Game
 * @property {string} fen where the moves start, as it was given: each rule set reads it its own way
 * @property {string} halfmove the clock there, or "" to go by the FEN
 * @property {string[]} moves
 * @property {number} ply how many of them have been played
 * @property {string} rules "" for the server's default
 * @property {boolean} flipped
 * @property {Side | ""} practice the side that the player has against the tables
 * @property {string} [ending] one that was asked for and could not be opened, in place of a FEN
 */

const WELCOME_FEN = "8/5K2/S7/8/8/1k6/5F2/8 b - - 0 1";

/**
 * @param {string} search
 * @returns {Game}
 */
export function readAddress(search) {
  const query = new URLSearchParams(search);
  const words = (query.get("moves") ?? "").split(/[\s,_]+/);
  // Move numbers and results have no file letter.
  const moves = words.filter((word) => /[a-z]/i.test(word));
  const ply = Number.parseInt(query.get("ply") ?? "", 10);
  const practice = query.get("practice");
  return {
    fen: query.get("fen")?.replaceAll("_", " ") || WELCOME_FEN,
    halfmove: query.get("halfmove") ?? "",
    moves,
    ply: ply >= 0 ? Math.min(ply, moves.length) : moves.length,
    rules: query.get("rules") ?? "",
    flipped: query.get("flip") === "1",
    practice: practice === "w" || practice === "b" ? practice : "",
  };
}

/** @param {Game} game */
export function writeAddress(game) {
  const fields = Object.entries({
    fen: game.fen.replaceAll(" ", "_"),
    ending: game.fen ? "" : (game.ending ?? ""),
    halfmove: game.halfmove,
    moves: game.moves.join("_"),
    ply: game.ply < game.moves.length ? `${game.ply}` : "",
    rules: game.rules,
    flip: game.flipped ? "1" : "",
    practice: game.practice,
  });
  return `?${new URLSearchParams(fields.filter(([, value]) => value))}`.replaceAll("%2F", "/");
}

/**
 * The same settings, starting from another position.
 * @param {Game} game
 * @param {string} fen
 * @returns {Game}
 */
export const startingAt = (game, fen) => ({
  ...game,
  fen,
  halfmove: "",
  moves: [],
  ply: 0,
  practice: "",
});
