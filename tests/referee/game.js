// A game under the rules of Fairy-Stockfish, which alone says what is legal and how it has ended.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

// Left alone, ffish would fetch() its own file by a path, which Node refuses.
const board = await new Promise((resolve) => {
  const fetch = globalThis.fetch;
  delete globalThis.fetch;
  const ffish = require("ffish");
  globalThis.fetch = fetch;
  ffish.onRuntimeInitialized = () => resolve(new ffish.Board("sittuyin"));
});
const START = board.fen();

export const refereeVersion = JSON.parse(
  readFileSync(require.resolve("ffish/package.json"), "utf8"),
).version;

export const DRAW = "1/2-1/2";

// A board is slow to make, so there is one, and one game at a time.
export class Game {
  constructor(fen = START) {
    board.setFen(fen);
    this.moves = [];
  }

  get fen() {
    return board.fen();
  }

  get legalMoves() {
    return board.legalMoves().split(" ").filter(Boolean);
  }

  get whiteToMove() {
    return board.turn();
  }

  play(move) {
    if (!this.legalMoves.includes(move)) throw new Error(`illegal: ${move} in ${board.fen()}`);
    board.push(move);
    this.moves.push(move);
  }

  // With every draw claimed; null while the game goes on.
  get result() {
    const result = board.result(true);
    return result === "*" ? null : result;
  }

  // For a game with a result.
  get ending() {
    const [, , , limit, clock] = board.fen().split(" ");
    const moves = this.legalMoves;
    if (moves.length === 0) return board.isCheck() ? "mate" : "stalemate";
    if (board.isInsufficientMaterial()) return "material";
    if (Number(clock) > Number(limit)) return "count";
    if (board.halfmoveClock() >= 100) return "move rule";
    return moves.every((move) => move.endsWith("f")) ? "promotion stalemate" : "repetition";
  }
}

// The results that a category of the tables allows.
export function promisedResults(category, whiteToMove) {
  const [win, loss] = whiteToMove ? ["1-0", "0-1"] : ["0-1", "1-0"];
  const results = {
    win: [win],
    loss: [loss],
    "maybe-win": [win, DRAW],
    "maybe-loss": [loss, DRAW],
  };
  return results[category] ?? [DRAW];
}
