// Random positions from a seed.
import { inCheck, moveText, played, quietMovesInto, readBoard, writeBoard } from "./board.js";

// Returns a function that gives the next number below its argument.
export function seeded(seed) {
  let state = BigInt(seed);
  return (bound) => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 33n) % bound;
  };
}

export function pick(random, list) {
  return list[random(list.length)];
}

function scatter(random, men) {
  const squares = Array(64).fill("1");
  for (const man of men) {
    // The first square of a FEN is a8, and no pawn stands behind its third rank.
    const [first, count] = { P: [0, 48], p: [16, 48] }[man] ?? [0, 64];
    let square = first + random(count);
    while (squares[square] !== "1") square = first + random(count);
    squares[square] = man;
  }
  const ranks = squares.join("").match(/.{8}/g);
  return ranks.join("/").replace(/1+/g, (run) => run.length);
}

// The first three fields of a legal FEN, with either colour as the ending's first side.
export function randomPosition(random, ending) {
  const sides = ending.split("v");
  if (random(2)) sides.reverse();
  for (;;) {
    const placement = scatter(random, sides[0] + sides[1].toLowerCase());
    const side = pick(random, "wb");
    if (!inCheck(readBoard(placement), side !== "w")) return `${placement}[] ${side} -`;
  }
}

// A position from which that many quiet moves lead to this one with none repeated, and those moves.
// Null if the random walk back gets stuck.
export function quietPast(random, position, plies) {
  const [placement, side] = position.split(" ");
  let [board, white] = [readBoard(placement), side === "w"];
  const positionOf = (men) => `${writeBoard(men)}[] ${white ? "w" : "b"} -`;
  const seen = new Set([positionOf(board)]);
  const moves = [];
  while (moves.length < plies) {
    white = !white;
    const before = ({ from, to }) => played(board, { from: to, to: from });
    const choices = quietMovesInto(board, white).filter((m) => !seen.has(positionOf(before(m))));
    if (choices.length === 0) return null;
    const move = pick(random, choices);
    board = before(move);
    seen.add(positionOf(board));
    moves.unshift(moveText(move));
  }
  return { position: positionOf(board), moves };
}
