// Plays one game through `sitb uci --engine`, from the empty set-up to the end. It fails unless the
// game reaches the tables and then ends as they promised.
//
//     node tests/referee/whole_game.js --sitb build/sitb --dir DIR --engine COMMAND [--seed N]
import { parseArgs } from "node:util";
import { Game, promisedResults } from "./game.js";
import { pick, seeded } from "./positions.js";
import { Engine } from "./programs.js";

const { values: options } = parseArgs({
  options: {
    sitb: { type: "string", default: "build/sitb" },
    dir: { type: "string" },
    engine: { type: "string" },
    // A depth, unlike a time, gives the same game on every machine.
    depth: { type: "string", default: "5" },
    seed: { type: "string", default: "1" },
  },
});
const RANDOM_DROPS = 4;
const random = seeded(options.seed);
const args = ["uci", "--dir", options.dir, "--engine", options.engine];
const engine = await Engine.start(options.sitb, args);
await engine.newGame();

const game = new Game();
let entry = null;
while (!game.result) {
  const ply = game.moves.length;
  const only = ply < RANDOM_DROPS ? ` searchmoves ${pick(random, game.legalMoves.sort())}` : "";
  const { move, verdict } = await engine.go(
    "startpos",
    game.moves,
    `depth ${options.depth}${only}`,
  );
  if (verdict && !entry) {
    entry = { verdict, promised: promisedResults(verdict, game.whiteToMove) };
    console.log(`after ${ply} plies the tables say ${verdict}: ${game.fen}`);
  }
  game.play(move);
}
await engine.close();
console.log(game.moves.join(" "));
console.log(`${engine.id}: ${game.result} by ${game.ending} after ${game.moves.length} plies`);
if (!entry?.promised.includes(game.result)) {
  console.log(entry ? `BROKEN: the tables said ${entry.verdict}` : "it never reached the tables");
  process.exitCode = 1;
}
