// Usage: node dialects.js SITB TABLES. Fairy-Stockfish plays seeded games from the set-up phase.
// Written as each of four programs would, they must get the review that follows from probing every
// position. The annotated PGN must spell the moves as they came, and pychess.org's reader must find
// the same moves in its own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

const [sitb, tables] = process.argv.slice(2);
const GAMES = 12;

// ffish would fetch() its own file by a path, which Node refuses.
delete globalThis.fetch;
const ffish = createRequire(import.meta.url)("ffish");
await new Promise((resolve) => (ffish.onRuntimeInitialized = resolve));
const board = new ffish.Board("sittuyin");
const START = board.fen();

let seed = 7;
function pick(list) {
  seed = (seed * 48271) % 2147483647;
  return list[seed % list.length];
}

const men = (fen) => fen.split(" ")[0].replace(/[^a-z]/gi, "").length;

function occupied(fen, square) {
  const rank = fen.split(/[/[]/)[8 - square[1]].replace(/\d/g, (gap) => ".".repeat(gap));
  return rank.replace("~", "")["abcdefgh".indexOf(square[0])] !== ".";
}

// Captures come first until four men are left. A promotion that cutechess would write ambiguously
// is never played.
function playGame() {
  board.setFen(START);
  const game = { moves: [], fens: [START], halfmoves: [0] };
  for (let inTables = 0; inTables < 70 && game.moves.length < 400;) {
    const fen = board.fen();
    const legal = board.legalMoves().split(" ").filter(Boolean);
    const plain = legal.filter(
      (uci) => uci.length < 5 || legal.filter((it) => it.slice(2) === uci.slice(2)).length === 1,
    );
    if (!plain.length) break;
    const captures = plain.filter((uci) => uci.length === 4 && occupied(fen, uci.slice(2)));
    const uci = pick(men(fen) > 4 && captures.length ? captures : plain);
    const san = board.sanMove(uci);
    board.push(uci);
    game.moves.push({ uci, san });
    game.fens.push(board.fen());
    game.halfmoves.push(/^[a-h]|[x@]/.test(san) ? 0 : game.halfmoves.at(-1) + 1);
    inTables += men(fen) <= 4;
  }
  return game;
}

function moveText(game, spellPromotion, comment) {
  const words = game.moves.map(({ uci, san }, ply) => {
    const move = uci.length === 5 ? spellPromotion(uci.slice(0, 2), uci.slice(2, 4), san) : san;
    return `${ply % 2 ? "" : `${ply / 2 + 1}. `}${move}${comment}`;
  });
  return words.join(" ").replace(/(.{60,79}) /g, "$1\n");
}

const DIALECTS = {
  "pychess.org": (game) =>
    `[Event "a"]\n[Result "*"]\n[Variant "Sittuyin"]\n[FEN "${START}"]\n[SetUp "1"]\n\n` +
    `${moveText(game, (from, to, san) => san, "")} *\n`,
  PyChess: (game) =>
    `[Event "a"]\n[Result "*"]\n[Variant "Sittuyin"]\n[SetUp "1"]\n` +
    `[FEN "8/8/4pppp/pppp4/4PPPP/PPPP4/8/8/rrnnssfkRRNNSSFK w - - 0 1"]\n\n` +
    `${moveText(game, (from, to) => `${to}=F`, " $1 {[%emt 0:00:01]}")}\n\n`,
  cutechess: (game) =>
    `[Event "a"]\n[Result "*"]\n[Variant "sittuyin"]\n\n` +
    `${moveText(game, (from, to) => `${to}=F`, " {+0.35/16 5.1s}")} *\n\n`,
  XBoard: (game) =>
    `[Event "a"]\n[Result "*"]\n[Variant "sittuyin"]\n[VariantMen "S:FfW;F:F"]\n` +
    `[FEN "8/8/4pppp/pppp4/4PPPP/PPPP4/8/8[NNRRFSSKnnrrfssk] w 0 1"]\n[SetUp "1"]\n\n` +
    `{--------------\n. . . . . . . .\nwhite to play\n--------------}\n` +
    `${moveText(game, (from, to) => `${from[0]}${from === to ? "x" : ""}${to}=F`, "")}\n{adjourned} *\n\n`,
};

function run(input, ...words) {
  const options = { input, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 };
  try {
    return execFileSync(sitb, [...words, "--rules", "fairy", "--dir", tables], options);
  } catch (failure) {
    if (words[0] === "probe" && failure.status === 3) return failure.stdout;
    throw failure;
  }
}

const runJson = (...all) =>
  run(...all)
    .trim()
    .split("\n")
    .map(JSON.parse);

function outcomeForWhite({ category, fen }) {
  if (category === "unknown") return null;
  if (category !== "win" && category !== "loss") return "draw";
  return (category === "win") === fen.includes(" w ") ? "win" : "loss";
}

function expectedReview(game) {
  const first = game.fens.findIndex((fen) => fen.includes("[]"));
  const lines = game.fens.map((fen, ply) => `${fen} hmvc ${game.halfmoves[ply]};`).slice(first);
  const answers = runJson(lines.join("\n"), "probe", "--brief", "--batch", "-");
  const review = { plies: game.moves.length, mistakes: [], ended: null, count: null };
  const times = new Map();
  let before = null;
  for (const [index, answer] of answers.entries()) {
    const ply = first + index;
    const after = outcomeForWhite(answer);
    if (before && after && before !== after) {
      review.mistakes.push([ply, game.moves[ply - 1].san, before, after]);
    }
    before = after;
    review.count ??= answer.count && [ply, answer.count.limit];
    const key = answer.fen.split(" ", 2).join();
    times.set(key, (times.get(key) ?? 0) + 1);
    if (answer.game_over || times.get(key) === 3) {
      const rule = answer.checkmate ? "checkmate" : answer.drawn_by;
      review.ended = { ply, by: answer.game_over ? rule : "repetition" };
      before = answer.checkmate ? after : "draw";
      break;
    }
  }
  return { ...review, adjudicated: { win: "1-0", draw: "1/2-1/2", loss: "0-1" }[before] ?? null };
}

const games = Array.from({ length: GAMES }, playGame);
const expected = games.map(expectedReview);
const moves = games.flatMap((game) => game.moves);
assert(
  moves.some(({ uci }) => /^(..)\1f$/.test(uci)),
  "no promotion in place was played",
);
assert(
  moves.some(({ san }) => /^[a-h]\d[a-h]\d=F/.test(san)),
  "no promotion by a step was played",
);
for (const field of ["ended", "count"])
  assert(
    expected.some((review) => review[field]),
    field,
  );
assert(expected.flatMap((review) => review.mistakes).length >= 5, "too few mistakes were made");

for (const [name, write] of Object.entries(DIALECTS)) {
  const pgn = games.map(write).join("");
  const found = runJson(pgn, "review", "--json", "-").map((review) => ({
    plies: review.plies,
    mistakes: review.mistakes.map((it) => [it.ply, it.san, it.before, it.after]),
    ended: review.ended,
    count: review.count_started && [review.count_started.ply, review.count_started.limit],
    adjudicated: review.adjudicated,
  }));
  assert.deepEqual(found, expected, name);

  const annotated = run(pgn, "review", "-").split(/^(?=\[Event )/m);
  const promotions = (text) => text.replace(/\{.*?\}/gs, "").match(/\S+=F/g);
  assert.deepEqual(promotions(annotated.join("")), promotions(pgn), name);
  for (const index of name === "pychess.org" ? games.keys() : []) {
    const read = ffish.readGamePGN(annotated[index]);
    assert.equal(read.mainlineMoves(), games[index].moves.map(({ uci }) => uci).join(" "), name);
    read.delete();
  }
  console.log(`${name}: ${GAMES} games, ${moves.length} plies`);
}
