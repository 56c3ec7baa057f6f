// Holds the moves of board.js against Fairy-Stockfish's, on crowded random boards.
import assert from "node:assert/strict";
import { legalMoves, moveText, readBoard } from "./board.js";
import { Game } from "./game.js";
import { pick, randomPosition, seeded } from "./positions.js";

const ENDINGS = ["KRNSFPvKRNSFP", "KRSPPPvKNSPPP", "KRPvKRSP", "KPvKRNF"];
const random = seeded(1);
for (let i = 0; i < 1000; i++) {
  const position = randomPosition(random, pick(random, ENDINGS));
  const [placement, side] = position.split(" ");
  const moves = legalMoves(readBoard(placement), side === "w").map(moveText);
  assert.deepEqual(moves.sort(), new Game(`${position} - 0 1`).legalMoves.sort(), position);
}
