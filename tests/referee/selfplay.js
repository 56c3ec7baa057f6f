// Plays sitb's first move for both sides from random positions, and checks that each game ends as
// the tables promised.
//
//     node tests/referee/selfplay.js --sitb build/sitb --dir DIR [--games N] [--seed N]
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Game, promisedResults, refereeVersion } from "./game.js";
import { pick, randomPosition, seeded } from "./positions.js";
import { AT_ONCE, Engine, Prober } from "./programs.js";

const { values: options } = parseArgs({
  options: {
    sitb: { type: "string", default: "build/sitb" },
    dir: { type: "string" },
    games: { type: "string", default: "1000" },
    seed: { type: "string", default: "1" },
    // Tables of other rules must fail under this referee.
    rules: { type: "string", default: "fairy" },
  },
});
const MOVE_RULE_PLIES = 100;
const random = seeded(options.seed);
const tables = ["--dir", options.dir, "--rules", options.rules];
const prober = new Prober(options.sitb, tables);
const engine = await Engine.start(options.sitb, ["uci", ...tables]);
const endings = readdirSync(join(options.dir, options.rules))
  .filter((name) => name.endsWith(".wdl"))
  .map((name) => name.slice(0, -".wdl".length))
  .sort();

// Fairy-Stockfish takes the halfmove clock for 0 in a FEN with a count, so sitb is told the same.
async function startAt(fen) {
  const told = fen.split(" ")[3] === "-" ? fen : `${fen} hmvc 0;`;
  return { told, ...(await prober.probe(told)), refereeFen: fen };
}

// A count that is due is written out, since Fairy-Stockfish would start it two plies late.
async function freshStart(position) {
  const answer = await prober.probe(`${position} - 0 1`);
  return startAt(answer.count ? answer.fen : `${position} - 0 1`);
}

// Sets a clock so that the win is within two plies of being too late, on either side.
function nearLimit(position, fresh, ending) {
  const loneKing = /^[^P]*vK$/.test(ending);
  if (loneKing && (fresh.count || random(2))) {
    // In a game the count is even whenever the lone king is to move, as the DTM is.
    const dtm = Math.abs(fresh.dtm);
    const limit = pick(random, [32, 88, 128]);
    const count = Math.max(limit - dtm + pick(random, [-2, 0, 0, 2]), dtm % 2);
    return startAt(`${position} ${limit} ${count} 1`);
  }
  const halfmove = MOVE_RULE_PLIES - Math.abs(fresh.dtz ?? fresh.dtm) + pick(random, [-1, 0, 0, 1]);
  return startAt(`${position} - ${Math.min(Math.max(halfmove, 0), MOVE_RULE_PLIES - 1)} 1`);
}

// Most random positions are dull draws, so the games take these kinds in turn.
const isDecisive = ({ category }) => category === "win" || category === "loss";
const isCursed = ({ category }) => category === "cursed-win" || category === "blessed-loss";
const kinds = [
  { wanted: () => true },
  { wanted: isDecisive },
  { wanted: isDecisive, clock: true },
  { wanted: isDecisive, clock: true },
  { wanted: isCursed },
  { wanted: (start) => start.category === "draw", endings: /P/ },
  { wanted: isDecisive, endings: /P/ },
  { wanted: isDecisive, endings: /^.{6,}$/ },
];

async function chooseStart(kind) {
  const fitting = endings.filter((name) => kind.endings?.test(name));
  for (let tries = 1; ; tries++) {
    const ending = pick(random, fitting.length ? fitting : endings);
    const position = randomPosition(random, ending);
    const fresh = await freshStart(position);
    if (fresh.error) throw new Error(`${position}: ${fresh.error}`);
    if (fresh.game_over || !(kind.wanted(fresh) || tries > 2000)) continue;
    return { ending, ...(kind.clock ? await nearLimit(position, fresh, ending) : fresh) };
  }
}

// Returns what went wrong, if anything.
async function play(game, start) {
  const promised = promisedResults(start.category, game.whiteToMove);
  let mate = NaN;
  for (;;) {
    // That claim is the player's to make, and one who is winning does not.
    const optional = game.result && game.ending === "promotion stalemate";
    if (game.result && !optional) break;
    const reply = await engine.go(`fen ${start.told}`, game.moves, AT_ONCE);
    if (reply.verdict === "claim" && !optional) return "it claimed a draw that is none";
    if (optional && reply.verdict !== "win") break;
    if (game.moves.length === 0) mate = reply.mate;
    game.play(reply.move);
  }
  if (!promised.includes(game.result)) return `it ended ${game.result} by ${game.ending}`;
  const plies = mate > 0 ? 2 * mate - 1 : -2 * mate;
  if (mate && plies !== game.moves.length) return `it announced mate ${mate}`;
  return null;
}

const tally = new Map();
const note = (name, count = 1) => tally.set(name, (tally.get(name) ?? 0) + count);
let failures = 0;
for (let number = 0; number < Number(options.games); number++) {
  const kind = kinds[number % kinds.length];
  const start = await chooseStart(kind);
  const game = new Game(start.refereeFen);
  const fault = await play(game, start);
  if (fault) {
    failures++;
    console.log(`BROKEN ${start.told}: ${start.category}, but ${fault}: ${game.moves.join(" ")}`);
  } else {
    note(`promised ${start.category}`);
    note(`ended by ${game.ending}`);
  }
  note("plies", game.moves.length);
  if (kind.clock) note("started near a limit");
  if (start.ending.includes("P")) note("started with a pawn");
  if (start.ending.length > 5) note("started with five men or more");
}
await Promise.all([engine.close(), prober.close()]);
for (const name of [...tally.keys()].sort()) console.log(`${name}: ${tally.get(name)}`);
console.log(`${options.games} games under ffish ${refereeVersion}, ${failures} broke the promise`);
process.exitCode = failures ? 1 : 0;
