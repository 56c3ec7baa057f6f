// Plays won positions twice against an engine: sitb attacks, and then the engine does. It fails
// unless sitb converts them all.
//
//     node tests/referee/match.js --sitb build/sitb --dir DIR --engine PATH KSFvK KNFvK KRvKS
import { parseArgs } from "node:util";
import { Game } from "./game.js";
import { randomPosition, seeded } from "./positions.js";
import { AT_ONCE, Engine, Prober } from "./programs.js";

const { values: options, positionals: endings } = parseArgs({
  allowPositionals: true,
  options: {
    sitb: { type: "string", default: "build/sitb" },
    dir: { type: "string" },
    engine: { type: "string" },
    positions: { type: "string", default: "10" },
    movetime: { type: "string", default: "100" },
    seed: { type: "string", default: "1" },
  },
});
// Shorter mates are within any engine's sight.
const LEAST_DTM_PLIES = 21;
const tables = ["--dir", options.dir, "--rules", "fairy"];
const prober = new Prober(options.sitb, tables);
const sitb = await Engine.start(options.sitb, ["uci", ...tables]);
const engine = await Engine.start(options.engine);

async function wonPosition(random, ending) {
  for (let tries = 0; tries < 100000; tries++) {
    const fen = `${randomPosition(random, ending)} - 0 1`;
    const { category, dtm } = await prober.probe(fen);
    if (category === "win" && dtm >= LEAST_DTM_PLIES) return { fen, dtm };
  }
  throw new Error(`found no long win in ${ending}`);
}

// Whether the side to move gives mate. The engine's attack is given up once the tables hold a draw.
async function converts(fen, attacker) {
  const game = new Game(fen);
  const win = game.whiteToMove ? "1-0" : "0-1";
  await engine.newGame();
  while (!game.result) {
    const ours = (attacker === sitb) === (game.moves.length % 2 === 0);
    const reply = ours
      ? await sitb.go(`fen ${fen}`, game.moves, AT_ONCE)
      : await engine.go(`fen ${fen}`, game.moves, `movetime ${options.movetime}`);
    if (ours && attacker === engine && !["loss", "maybe-loss"].includes(reply.verdict)) break;
    game.play(reply.move);
  }
  const won = game.result === win;
  return won;
}

console.log(`${sitb.id} against ${engine.id} at ${options.movetime} ms a move`);
for (const ending of endings) {
  const random = seeded(options.seed);
  const dtms = [];
  let [ours, theirs] = [0, 0];
  while (dtms.length < Number(options.positions)) {
    const { fen, dtm } = await wonPosition(random, ending);
    dtms.push(dtm);
    if (await converts(fen, sitb)) ours++;
    else console.log(`NOT CONVERTED ${fen}`);
    if (await converts(fen, engine)) theirs++;
  }
  console.log(
    `${ending}: ${dtms.length} wins of ${Math.min(...dtms)} to ${Math.max(...dtms)} plies; ` +
      `sitb converts ${ours}, the engine ${theirs}`,
  );
  if (ours < dtms.length) process.exitCode = 1;
}
await Promise.all([sitb.close(), engine.close(), prober.close()]);
