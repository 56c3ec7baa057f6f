// The men and their moves, written from docs/rules.md and from no code of the product.
// A board is 64 letters or "", from a1 to h8; white's men are in upper case.
const DIAGONALS = [
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, -1],
];
const LINES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
const JUMPS = DIAGONALS.flatMap(([x, y]) => [
  [x, 2 * y],
  [2 * x, y],
]);
const PROMOTION_SQUARES = { P: "a8 b7 c6 d5 e5 f6 g7 h8", p: "a1 b2 c3 d4 e4 f3 g2 h1" };
const SQUARES = [...Array(64).keys()];

const isWhite = (man) => man < "a";
const nameOf = (square) => "abcdefgh"[square % 8] + (Math.floor(square / 8) + 1);
export const moveText = ({ from, to, promotes }) =>
  nameOf(from) + nameOf(to) + (promotes ? "f" : "");

export function readBoard(placement) {
  const ranks = placement.replace(/\[.*/, "").split("/").reverse().join("");
  return [...ranks].flatMap((letter) => (letter < "A" ? Array(Number(letter)).fill("") : letter));
}

export function writeBoard(board) {
  const text = board.map((man) => man || "1").join("");
  const ranks = text.match(/.{8}/g).reverse();
  return ranks.join("/").replace(/1+/g, (run) => run.length);
}

const squaresOf = (board, white) =>
  SQUARES.filter((at) => board[at] && isWhite(board[at]) === white);

// A side's men but the king, in upper case and in the order R N S F P.
export function forceOf(board, white) {
  const men = squaresOf(board, white).map((at) => board[at].toUpperCase());
  return [..."RNSFP"].flatMap((kind) => men.filter((man) => man === kind)).join("");
}

function reach(board, from, steps, slides = false) {
  const squares = [];
  for (const [right, up] of steps) {
    let [file, rank] = [(from % 8) + right, Math.floor(from / 8) + up];
    for (; file >= 0 && file < 8 && rank >= 0 && rank < 8; file += right, rank += up) {
      squares.push(8 * rank + file);
      if (!slides || board[8 * rank + file]) break;
    }
  }
  return squares;
}

function attacks(board, from, man = board[from]) {
  const ahead = isWhite(man) ? 1 : -1;
  const kind = man.toUpperCase();
  if (kind === "R") return reach(board, from, LINES, true);
  if (kind === "N") return reach(board, from, JUMPS);
  if (kind === "K") return reach(board, from, [...LINES, ...DIAGONALS]);
  if (kind === "S") return reach(board, from, [[0, ahead], ...DIAGONALS]);
  const steps = DIAGONALS.filter(([, up]) => kind === "F" || up === ahead);
  return reach(board, from, steps);
}

export function inCheck(board, white) {
  const king = board.indexOf(white ? "K" : "k");
  return squaresOf(board, !white).some((from) => attacks(board, from).includes(king));
}

export function played(board, { from, to, promotes }) {
  const after = [...board];
  after[from] = "";
  after[to] = promotes ? { P: "F", p: "f" }[board[from]] : board[from];
  return after;
}

function promotions(board, from, white) {
  const force = forceOf(board, white);
  const placed = PROMOTION_SQUARES[board[from]].includes(nameOf(from));
  if (force.includes("F") || (force.includes("PP") && !placed)) return [];
  const enemies = squaresOf(board, !white);
  return [from, ...reach(board, from, DIAGONALS).filter((to) => !board[to])]
    .map((to) => ({ from, to, promotes: true }))
    .filter((move) => !reach(board, move.to, DIAGONALS).some((at) => enemies.includes(at)))
    .filter((move) => !inCheck(played(board, move), !white));
}

export function legalMoves(board, white) {
  const moves = [];
  for (const from of squaresOf(board, white)) {
    const pawn = board[from].toUpperCase() === "P";
    const targets = attacks(board, from).filter((to) =>
      board[to] ? isWhite(board[to]) !== white : !pawn,
    );
    if (pawn) {
      targets.push(...reach(board, from, [[0, white ? 1 : -1]]).filter((to) => !board[to]));
      moves.push(...promotions(board, from, white));
    }
    moves.push(...targets.map((to) => ({ from, to, promotes: false })));
  }
  return moves.filter((move) => !inCheck(played(board, move), white));
}

// The moves of a side that could have led here and left the halfmove clock running.
export function quietMovesInto(board, white) {
  return squaresOf(board, white)
    .filter((to) => board[to].toUpperCase() !== "P")
    .flatMap((to) => {
      // An elephant comes from where one of the other colour would go.
      const reversed = white ? board[to].toLowerCase() : board[to].toUpperCase();
      const origins = attacks(board, to, reversed).filter((from) => !board[from]);
      return origins.map((from) => ({ from, to, promotes: false }));
    })
    .filter(({ from, to }) => !inCheck(played(board, { from: to, to: from }), !white));
}
