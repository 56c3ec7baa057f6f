// Which man stands where, to and from a FEN. Only the server knows whether that is legal.

/** @import { Side } from "./types.js" */

/** @typedef {{men: Map<string, string>, turn: Side}} Diagram FEN letters by square name */

/** @type {Record<string, string>} */
export const MAN_NAMES = {
  K: "king",
  F: "general",
  S: "elephant",
  N: "knight",
  R: "rook",
  P: "pawn",
};

/** In the order of a FEN. */
export const SQUARES = [..."87654321"].flatMap((rank) =>
  [..."abcdefgh"].map((file) => file + rank),
);

/**
 * @param {string} man
 * @returns {Side}
 */
export const sideOf = (man) => (man === man.toUpperCase() ? "w" : "b");

/**
 * @param {Side} side
 * @returns {Side}
 */
export const opponent = (side) => (side === "w" ? "b" : "w");

/** @param {Side} side */
export const sideName = (side) => (side === "w" ? "White" : "Black");

/** @param {string} man */
export const manName = (man) => `${sideName(sideOf(man))} ${MAN_NAMES[man.toUpperCase()]}`;

/**
 * @param {string} fen
 * @returns {Side}
 */
export const turnOf = (fen) => (fen.trim().split(/\s+/)[1] === "b" ? "b" : "w");

/**
 * The board is empty if the FEN is not spelt as the server spells one.
 * @param {string} fen
 * @returns {Diagram}
 */
function readDiagram(fen) {
  const placement = fen.trim().split(/[\s[]/)[0];
  const ranks = placement.replace(/[1-8]/g, (digit) => ".".repeat(Number(digit)));
  const men = new Map();
  if (/^([.KFSNRP]{8}\/){7}[.KFSNRP]{8}$/i.test(ranks))
    [...ranks.replaceAll("/", "")].forEach((man, i) => man !== "." && men.set(SQUARES[i], man));
  return { men, turn: turnOf(fen) };
}

/**
 * @param {string} fen
 * @param {string[]} moves those up to the first that is not in UCI are played
 * @returns {Diagram}
 */
export function diagramAfter(fen, moves) {
  const diagram = readDiagram(fen);
  for (const move of moves) {
    const [, from, dropped, to, promoted] =
      /^(?:([a-h][1-8])|([A-Z])@)([a-h][1-8])(f?)$/.exec(move) ?? [];
    const kind = dropped || promoted || diagram.men.get(from);
    if (!kind) break;
    diagram.men.delete(from);
    diagram.men.set(to, diagram.turn === "w" ? kind.toUpperCase() : kind.toLowerCase());
    diagram.turn = opponent(diagram.turn);
  }
  return diagram;
}

/** @param {Diagram} diagram */
export function writeDiagram({ men, turn }) {
  const ranks = SQUARES.map((square) => (men.get(square) ?? ".") + (square[0] === "h" ? "/" : ""));
  const placement = ranks.join("").replace(/\.+/g, (gap) => `${gap.length}`);
  return `${placement.slice(0, -1)} ${turn} - - 0 1`;
}

/**
 * An ending's men at home, where none is near the other side.
 * @param {string} material such as "KSFvKR"
 * @returns {Diagram}
 */
export function homeDiagram(material) {
  /** @type {Record<string, string>} */
  const files = { K: "e", F: "d", S: "cf", N: "bg", R: "ah", P: "cfdebgah" };
  const men = new Map();
  const [white = "", black = ""] = material.toUpperCase().split("V");
  for (const man of white + black.toLowerCase()) {
    const kind = man.toUpperCase();
    const rank = (kind === "P" ? "36" : "18")[sideOf(man) === "w" ? 0 : 1];
    const file = [...(files[kind] ?? "")].find((letter) => !men.has(letter + rank));
    if (file) men.set(file + rank, man);
  }
  return { men, turn: "w" };
}
