// Makes the parts that can follow a position, and plays games from it: the tables on one side and
// random moves on the other, with Fairy-Stockfish as referee. No position may be unknown, and no
// game may end worse for the tables than the best that they promised along the way.
//
//     node tests/referee/from_position.js --dir DIR --fen FEN [--games N] [--seed N]
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { DRAW, Game, refereeVersion } from "./game.js";
import { pick, seeded } from "./positions.js";
import { AT_ONCE, Engine, Prober } from "./programs.js";

const { values: options } = parseArgs({
  options: {
    sitb: { type: "string", default: "build/sitb" },
    dir: { type: "string" },
    fen: { type: "string" },
    games: { type: "string", default: "100" },
    seed: { type: "string", default: "1" },
  },
});
const random = seeded(options.seed);
const tables = ["--dir", options.dir, "--rules", "fairy"];
execFileSync(options.sitb, ["generate", ...tables, "--from", options.fen], { stdio: "inherit" });
const prober = new Prober(options.sitb, tables);
const engine = await Engine.start(options.sitb, ["uci", ...tables]);

const OUTCOMES = ["loss", "draw", "win"];
const WORTH = { loss: 0, claim: 1, "blessed-loss": 1, draw: 1, "cursed-win": 1, win: 2 };

// Returns what the tables' side was promised at best, and what went wrong, if anything.
async function play(game, tablesAreWhite) {
  let promised = 0;
  const failure = (fault) => ({ promised, fault });
  for (;;) {
    const ours = game.whiteToMove === tablesAreWhite;
    // That claim is the player's to make, and one who is winning does not.
    const optional = ours && game.result && game.ending === "promotion stalemate";
    if (game.result && !optional) break;
    const { category } = await prober.probe(game.fen);
    if (!category || category === "unknown") return failure(`${game.fen} is unknown`);
    if (!ours) {
      game.play(pick(random, game.legalMoves));
      continue;
    }
    const { verdict, move } = await engine.go(`fen ${options.fen}`, game.moves, AT_ONCE);
    if (!(verdict in WORTH)) return failure(`the verdict in ${game.fen} is ${verdict}`);
    if (verdict === "claim" && !optional) return failure("it claimed a draw that is none");
    promised = Math.max(promised, WORTH[verdict]);
    if (optional && verdict !== "win") break;
    game.play(move);
  }
  const reached = game.result === DRAW ? 1 : 2 * ((game.result === "1-0") === tablesAreWhite);
  return failure(reached < promised ? `it ended ${game.result} by ${game.ending}` : null);
}

const tally = new Map();
const note = (name, count = 1) => tally.set(name, (tally.get(name) ?? 0) + count);
let failures = 0;
for (let number = 0; number < Number(options.games); number++) {
  const game = new Game(options.fen);
  await engine.newGame();
  const { promised, fault } = await play(game, number % 2 === 0);
  if (fault) {
    failures++;
    console.log(`BROKEN: promised a ${OUTCOMES[promised]}, but ${fault}: ${game.moves.join(" ")}`);
  } else {
    note(`ended by ${game.ending}`);
  }
  note(`promised a ${OUTCOMES[promised]}`);
  note("plies", game.moves.length);
}
await Promise.all([engine.close(), prober.close()]);
for (const name of [...tally.keys()].sort()) console.log(`${name}: ${tally.get(name)}`);
console.log(`${options.games} games under ffish ${refereeVersion}, ${failures} broke the promise`);
process.exitCode = failures ? 1 : 0;
