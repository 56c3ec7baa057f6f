// The page's state as its URL holds it. The query has the position and the line on show. Whatever
// else the record has is in the fragment, which no server sees and so may be long.

import { NO_CLOCKS, lineOf, newRecord, newStep } from "./record.js";

/** @import { Branch, GameRecord, Start, Step } from "./record.js" */
/** @import { Side } from "./types.js" */

/**
 * @typedef {object} State
 * @property {GameRecord} record
 * @property {Branch} branch
 * @property {number} ply
 * @property {string} rules "" for the server's default
 * @property {boolean} flipped
 * @property {boolean} editing
 * @property {Side | ""} practice the side that the player has against the tables
 * @property {string} ending one that was asked for in place of a FEN, until that is known
 * @property {{id: string, number: number} | null} file the PGN that has this game among others
 * @property {{byEdit: boolean}} opening the same object until another game or position is opened
 */

const WELCOME_FEN = "8/5K2/S7/8/8/1k6/5F2/8 b - - 0 1";

/**
 * The same settings, with another game.
 * @param {State} state
 * @param {GameRecord} record
 * @returns {State}
 */
export const opened = (state, record) => ({
  ...state,
  record,
  branch: [],
  ply: 0,
  editing: false,
  practice: "",
  ending: "",
  file: null,
  opening: { byEdit: false },
});

/**
 * @param {Step[]} steps
 * @returns {unknown[][]} each as a list, without the empty lists at its end
 */
const packSteps = (steps) =>
  steps.map(({ move, san, after, marks, variations, before }) => {
    const fields = [move, san, after, marks, variations.map(packSteps), before];
    while (fields.length > 2 && !fields.at(-1)?.length) fields.pop();
    return fields;
  });

/**
 * Like the other functions that unpack, it throws or mends whatever has the wrong shape.
 * @param {any[]} packed
 * @returns {Step[]}
 */
const unpackSteps = (packed) =>
  packed.map(([move, san, after = [], marks = [], variations = [], before = []]) => ({
    move: `${move}`,
    san: `${san}`,
    before: before.map(String),
    marks: marks.map(String),
    after: after.map(String),
    variations: variations.map(unpackSteps).filter((/** @type {Step[]} */ line) => line.length),
  }));

/** @param {State} state */
function pack({ record: { tags, comments, steps }, branch }) {
  const packed = packSteps(steps);
  if (!tags.length && !comments.length && packed.every((step) => step.length === 2)) return "";
  const json = JSON.stringify([tags, comments, packed, branch]);
  const bytes = Array.from(new TextEncoder().encode(json), (byte) => String.fromCharCode(byte));
  return `#${btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * Null if the fragment is cut short, or is not of these moves.
 * @param {string} fragment
 * @param {Start} start
 * @param {string[]} moves
 * @returns {{record: GameRecord, branch: Branch} | null}
 */
function unpack(fragment, start, moves) {
  try {
    const bytes = atob(fragment.replaceAll("-", "+").replaceAll("_", "/"));
    const json = new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
    /** @type {any[][]} */
    const [tags, comments, steps, branch] = JSON.parse(json);
    /** @type {{record: GameRecord, branch: Branch}} */
    const place = {
      record: {
        tags: tags.map(([name, value]) => [`${name}`, `${value}`]),
        start,
        comments: comments.map(String),
        steps: unpackSteps(steps),
      },
      branch: branch.map(([step, variation]) => [Number(step), Number(variation)]),
    };
    const own = readMoves(
      lineOf(place)
        .map(({ move }) => move)
        .join(" "),
    );
    return `${own}` === `${moves}` ? place : null;
  } catch {
    return null;
  }
}

/** @param {string} text a list of moves, as the API takes it */
function readMoves(text) {
  let main = text.replace(/\{[^}]*\}/g, " ");
  while (/\([^()]*\)/.test(main)) main = main.replace(/\([^()]*\)/g, " ");
  // Move numbers, marks and results have no file letter.
  return main.split(/[\s,_]+/).filter((word) => /[a-z]/i.test(word));
}

/**
 * @param {string} address a whole URL, or one from its "?" on
 * @returns {State}
 */
export function readAddress(address) {
  const { searchParams, hash } = new URL(address, "http://localhost/");
  /** @param {string} name */
  const field = (name) => searchParams.get(name)?.trim() ?? "";
  const ending = field("ending");
  const start = ending
    ? { fen: "", ...NO_CLOCKS }
    : {
        fen: field("fen").replaceAll("_", " ") || WELCOME_FEN,
        used: field("used"),
        limit: field("limit"),
        halfmove: field("halfmove"),
      };
  const moves = readMoves(field("moves"));
  const place = unpack(hash.slice(1), start, moves) ?? {
    record: { ...newRecord(start), steps: moves.map((move) => newStep(move)) },
    branch: [],
  };
  const { length } = lineOf(place);
  const ply = Number.parseInt(field("ply"), 10);
  const practice = field("practice");
  return {
    ...place,
    ply: ply >= 0 ? Math.min(ply, length) : length,
    rules: field("rules"),
    flipped: field("flip") === "1",
    editing: field("setup") === "1",
    practice: practice === "w" || practice === "b" ? practice : "",
    ending,
    file: field("file") ? { id: field("file"), number: Number(field("game")) } : null,
    opening: { byEdit: false },
  };
}

/** @param {State} state */
export function writeAddress(state) {
  const { fen, ...clocks } = state.record.start;
  const line = lineOf(state);
  const fields = Object.entries({
    fen: fen.replaceAll(" ", "_"),
    ending: state.ending,
    used: clocks.used,
    limit: clocks.limit,
    halfmove: clocks.halfmove,
    moves: line.map(({ move }) => move).join("_"),
    ply: state.ply < line.length ? `${state.ply}` : "",
    rules: state.rules,
    flip: state.flipped ? "1" : "",
    setup: state.editing ? "1" : "",
    practice: state.practice,
    file: state.file?.id ?? "",
    game: `${state.file?.number ?? ""}`,
  });
  const query = new URLSearchParams(fields.filter(([, value]) => value));
  return `?${query}`.replaceAll("%2F", "/") + pack(state);
}
