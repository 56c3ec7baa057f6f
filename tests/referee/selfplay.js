// Plays sitb's first move for both sides, and checks that each game ends as the tables promised.
// The referee is written_game.js for the rule sets that it knows, and else Fairy-Stockfish.
//
//     node tests/referee/selfplay.js --dir DIR [--rules NAME] [--games N] [--seed N]
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Game, promisedResults, refereeVersion } from "./game.js";
import { quietPast, seeded } from "./positions.js";
import { AT_ONCE, Engine, Prober } from "./programs.js";
import { Starts, epdOf, fenOf, isDecisive } from "./starts.js";
import { WRITTEN_RULES, WrittenGame } from "./written_game.js";

const { values: options } = parseArgs({
  options: {
    sitb: { type: "string", default: "build/sitb" },
    dir: { type: "string" },
    games: { type: "string", default: "1000" },
    seed: { type: "string", default: "1" },
    rules: { type: "string", default: "fairy" },
    // The rules to judge by, if not the tables' own. Games must then fail.
    referee: { type: "string" },
    // One of the kinds in starts.js, in place of all.
    kind: { type: "string" },
  },
});
const referee = options.referee ?? options.rules;
const random = seeded(options.seed);
const tables = ["--dir", options.dir, "--rules", options.rules];
const prober = new Prober(options.sitb, tables);
const engine = await Engine.start(options.sitb, ["uci", ...tables]);
const endings = readdirSync(join(options.dir, options.rules))
  .filter((name) => name.endsWith(".wdl"))
  .map((name) => name.slice(0, -".wdl".length))
  .sort();
const starts = new Starts(random, prober, endings, options.rules in WRITTEN_RULES);
if (options.kind) starts.kinds = starts.kinds.filter(([name]) => name === options.kind);

// Fairy-Stockfish takes the halfmove clock for 0 in a FEN with a count, so its game begins that many
// quiet plies earlier.
function withGame(start) {
  if (referee in WRITTEN_RULES) {
    const game = new WrittenGame(referee, fenOf(start), start.halfmove);
    return { ...start, game, told: epdOf(start) };
  }
  const plies = start.limit ? start.halfmove : 0;
  const past = quietPast(random, start.position, plies);
  if (!past) return null;
  const first = { ...start, position: past.position };
  first.count -= plies;
  first.halfmove -= plies;
  const game = new Game(fenOf(first));
  for (const move of past.moves) game.play(move);
  return { ...start, game, told: epdOf(first) };
}

// Returns what went wrong, if anything.
async function play({ game, told, answer, limit }) {
  if (/maybe|unknown/.test(answer.category)) return "both clocks were given";
  const promised = promisedResults(answer.category, game.whiteToMove);
  const firstPly = game.moves.length;
  let mate = NaN;
  for (;;) {
    // That claim is the player's to make, and one who is winning does not.
    const optional = game.result && game.ending === "promotion stalemate";
    if (game.result && !optional) break;
    const reply = await engine.go(`fen ${told}`, game.moves, AT_ONCE);
    if (reply.verdict === "claim" && !optional) return "it claimed a draw that is none";
    if (optional && reply.verdict !== "win") break;
    if (game.moves.length === firstPly) mate = reply.mate;
    game.play(reply.move);
  }
  if (!promised.includes(game.result)) return `it ended ${game.result} by ${game.ending}`;
  const plies = game.moves.length - firstPly;
  const counted = limit > 0 && isDecisive(answer);
  if (counted && plies !== Math.abs(answer.dtm_at_clocks))
    return `mate took ${plies} plies, and dtm_at_clocks was ${answer.dtm_at_clocks}`;
  if ((mate || counted) && plies !== (mate > 0 ? 2 * mate - 1 : -2 * mate))
    return `it announced mate ${mate}`;
  return null;
}

const tally = new Map();
const note = (name, count = 1) => tally.set(name, (tally.get(name) ?? 0) + count);
let failures = 0;
for (let number = 0; number < Number(options.games); number++) {
  const start = await starts.choose(number, withGame);
  const { game, answer } = start;
  const firstPly = game.moves.length;
  const fault = await play(start);
  if (fault) {
    failures++;
    const moves = game.moves.slice(firstPly).join(" ");
    console.log(`BROKEN ${epdOf(start)}: ${answer.category}, but ${fault}: ${moves}`);
  } else {
    note(`promised ${answer.category}`);
    note(`ended by ${game.ending}`);
  }
  note("plies", game.moves.length - firstPly);
  note(`started ${start.kind}`);
  if (isDecisive(answer) && start.limit && answer.dtm_at_clocks !== answer.dtm)
    note("mates that the halfmove clock made longer");
}
await Promise.all([engine.close(), prober.close()]);
for (const name of [...tally.keys()].sort()) console.log(`${name}: ${tally.get(name)}`);
const judge = referee in WRITTEN_RULES ? `the written ${referee}` : `ffish ${refereeVersion}`;
console.log(`${options.games} games under ${judge}, ${failures} broke the promise`);
process.exitCode = failures ? 1 : 0;
