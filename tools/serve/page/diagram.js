// Which man stands where, to and from a FEN. Only the server knows whether that is legal.

import { svg } from "./dom.js";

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

/** @param {string} man */
export function drawMan(man) {
  return svg(
    "svg",
    { class: `man side-${sideOf(man)}`, viewBox: "0 0 100 100", "aria-hidden": "true" },
    svg("use", { href: `page/men.svg#${man.toUpperCase()}` }),
  );
}

/**
 * @param {string} fen
 * @returns {Side}
 */
export const turnOf = (fen) => (fen.trim().split(/\s+/)[1] === "b" ? "b" : "w");

/**
 * @param {string} fen
 * @returns {Diagram | null}
 */
export function readDiagram(fen) {
  const placement = fen.trim().split(/[\s[]/)[0];
  const ranks = placement.replace(/[1-8]/g, (digit) => ".".repeat(Number(digit)));
  if (!/^([.KFSNRP]{8}\/){7}[.KFSNRP]{8}$/i.test(ranks)) return null;
  const men = new Map();
  [...ranks.replaceAll("/", "")].forEach((man, i) => man !== "." && men.set(SQUARES[i], man));
  return { men, turn: turnOf(fen) };
}

/** @param {Diagram} diagram */
export function writeDiagram({ men, turn }) {
  const ranks = SQUARES.map((square) => (men.get(square) ?? ".") + (square[0] === "h" ? "/" : ""));
  const placement = ranks.join("").replace(/\.+/g, (gap) => `${gap.length}`);
  return `${placement.slice(0, -1)} ${turn} - - 0 1`;
}

/** @param {string} fen as the server writes it */
export function withoutClocks(fen) {
  const fields = fen.split(" ");
  fields.splice(3, 2, "-", "0");
  return fields.join(" ");
}

/** @param {string} fen */
export function hasCount(fen) {
  const [, , castling, limit] = fen.trim().split(/\s+/);
  return castling === "-" && Number(limit) > 0;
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
