// The page's model against a real server, without a browser: games in and out, clocks, and practice.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { writeAddress } from "../../../tools/serve/page/address.js";
import { openPgn, openText, save } from "../../../tools/serve/page/opening.js";
import * as playing from "../../../tools/serve/page/playing.js";
import { practiseLength, takeSide, togglePractice } from "../../../tools/serve/page/practice.js";
import { lineOf } from "../../../tools/serve/page/record.js";
import { edit, setClocks } from "../../../tools/serve/page/setting.js";
import { shortVerdict, verdictWords } from "../../../tools/serve/page/verdict.js";
import { newShelf, sessionAt } from "./link.js";
import { MATE_IN_TWO, ROOK } from "./page/positions.js";
import { TABLES, sitb, startServer, tempDir } from "./server.js";

let server;
before(async () => (server = await startServer(TABLES)));
after(() => server.stop());

const file = (path) => readFileSync(new URL(path, import.meta.url));
const open = (pgn) => openPgn(new Blob([pgn]), newShelf());
const typed = (moves) => moves.split(" ").map(playing.playTyped);
const played = ({ state }) =>
  lineOf(state)
    .slice(0, state.ply)
    .map(({ san }) => san)
    .join(" ");
const words = (view) => verdictWords(view, "").join(" | ");
const verdicts = ({ position }) =>
  Object.fromEntries(position.comparisons.map(({ id, answer }) => [id, shortVerdict(answer)]));

async function saved(act) {
  let result;
  await act(save((name, pgn) => (result = { name, pgn, flat: pgn.replace(/\s+/g, " ") })));
  return result;
}

const DROPS =
  "1. K@e2 K@e7 2. S@d2 S@d7 3. S@f2 S@f7 4. F@c2 F@c7 5. N@b2 N@b7 6. N@g2 N@g7 7. R@a1 R@a8 8. R@h1 R@h8";
const ANNOTATED = `[Event "Club \\"open\\""]
[Date "2024.05.??"]
[White "ဦးဘ"]
[Black "Green/team"]
[Result "1-0"]
[Variant "Sittuyin"]
[SetUp "1"]
[FEN "8/8/8/8/8/2k5/8/R3K3[] w - - 0 1"]
[Rules "classic"]

{Before} 1. Rb1!? {[%clk 0:04:59]} Kc2 $2 (1... Kd3 2. Rb4 ({or} 2. Rb8 $1 {waits}) 2... Kc3)
(1... Ka1 2. Ra2) {then} 2. Rb3 Kxb3 1-0
`;

test("the library is the npm package's", () => {
  for (const [ours, theirs] of [
    ["lit-html.js", "lit-html.js"],
    ["lit-html.LICENSE", "LICENSE"],
  ])
    assert.deepEqual(
      file(`../../../tools/serve/page/${ours}`),
      file(`../../../node_modules/lit-html/${theirs}`),
    );
});

test("a game is saved as sitb review prints it, under its own name, and again the same", async () => {
  const { act } = await sessionAt(server);
  const path = join(tempDir(), "game.pgn");
  writeFileSync(path, ANNOTATED);
  await act(open(ANNOTATED));
  const { name, pgn } = await saved(act);
  assert.equal(name, "ဦးဘ-vs-Green-team-2024-05.pgn");
  assert.equal(pgn, sitb("review", "--dir", TABLES, path).stdout);
  assert.match(pgn, /Rb3 \$4 \{sitb: This\sthrows/);
  await act(open(pgn));
  assert.equal((await saved(act)).flat, pgn.replace(/\s+/g, " "));
});

test("set-up moves, a closing result and moves that cannot be played are all saved", async () => {
  const { session, act } = await sessionAt(server);
  assert.equal((await act(open(`${DROPS} 9. a4 h5 0-1`))).ply, 16);
  assert.match(words(await act(playing.stepBack)), /^The men are being set up/);
  const { flat } = await saved(act);
  assert.ok(flat.includes(`${DROPS} 9. a4 h5 {sitb:`) && flat.includes('[Result "0-1"]'), flat);
  assert.match((await act(open(`${DROPS} 9. Ra7 {slip} h5 1-0`))).stopped, /Ra7/);
  assert.match((await saved(act)).flat, /9\. Ra7 \{slip\} 9\.\.\. h5 1-0 $/);
  assert.match(session.notice.text, /without its review.*Ra7/);
});

test("other moves, the best line and practice are variations, even past the end", async () => {
  const { act } = await sessionAt(server);
  await act(open(`[White "A"]\n[FEN "${MATE_IN_TWO}"]\n\n1. Kf7 Kh7 1-0`));
  await act(
    playing.toEnd,
    playing.toggleBestLine,
    playing.toStart,
    ...typed("Ra2"),
    playing.toStart,
  );
  await act(togglePractice, ...typed("Kg6"));
  const moves = (await saved(act)).flat.replace(/\[.*\] | ?\{[^}]*\}/g, "").trim();
  assert.equal(moves, "1. Kf7 (1. Ra2) (1. Kg6 Kg8) 1... Kh7 (1... Kh7 2. Rh1#) 1-0");
});

test("a game is judged by the rules that it names or implies", async () => {
  const fen = "7k/8/5K2/8/8/8/8/R7 w - 32 31 5";
  const own = await sessionAt(server, { fen, moves: "Kg6 Kg8 Ra8", rules: "unlimited" });
  const { pgn, name } = await saved(own.act);
  assert.equal(name, "KRvK.pgn");
  const { session, act } = await sessionAt(server);
  assert.equal((await act(open(pgn))).rules, "unlimited");
  assert.match(session.notice.text, /names unlimited rules/);
  const site = `[Site "https://www.pychess.org/AbCd1234"]\n[FEN "${ROOK}"]\n\n1. Rb1 *`;
  assert.equal((await act(open(site))).rules, "fairy");
  assert.match(session.notice.text, /pychess.org.*fairy/);
  assert.equal((await act(open(`[Rules "club"]\n${site}`))).rules, "fairy");
  assert.match(session.notice.text, /club rules, which are not here/);
  // The count runs out first under these rules, but a mate is no draw.
  await own.act(playing.chooseRules("classic"));
  assert.match((await saved(own.act)).flat, /\[Result "1-0"\].*Ra8# .*1-0 $/);
});

test("a line that is saved, opened and played on gets its result", async () => {
  const { act } = await sessionAt(server, { fen: MATE_IN_TWO, moves: "Kg6" });
  await act(open((await saved(act)).pgn), playing.toEnd, ...typed("Kg8 Ra8"));
  assert.match((await saved(act)).flat, /\[Result "1-0"\].* Kg8 2\. Ra8# \{.*\} 1-0 $/);
});

test("both clocks are saved", async () => {
  const { act } = await sessionAt(server, {
    fen: MATE_IN_TWO,
    used: 4,
    halfmove: 3,
    rules: "fairy",
  });
  const { answer } = (await act(open((await saved(act)).pgn))).position;
  assert.deepEqual([answer.count, answer.halfmove], [{ limit: 32, ply: 9 }, 3]);
});

test("what is no game of Sittuyin is refused with its cause", async () => {
  const { session, act } = await sessionAt(server, { fen: ROOK, moves: "Ra4" });
  const gone = { size: 9, arrayBuffer: () => Promise.reject(new Error("NotReadableError")) };
  const cases = [
    [open('[Event "e"]\n1. e4 *'), /a game of chess, not/],
    [open('[Variant "Makruk"]\n1. e4 *'), /a game of Makruk, not/],
    [open(file("../../../docs/serve.png")), /not text/],
    [open("Dear all, see you on Monday."), /no game/],
    [open("x".repeat(2 ** 20 + 1)), /at most 1 MiB/],
    [openPgn(gone, newShelf()), /file cannot be read.*changed/],
    [openText("https://www.pychess.org/AbCd1234"), /paste its PGN/],
  ];
  for (const [task, cause] of cases) {
    await act(task);
    assert.match(session.notice.text, cause);
    assert.equal(played(session), "Ra4");
  }
});

test("Undo takes back one move at a time, however many there are", async () => {
  const { session, act } = await sessionAt(server, { fen: "8/5K2/S7/8/8/1k6/5F2/8 b" });
  await act(...Array(57).fill(playing.stepForward), "undo", playing.stepForward);
  const link = await sessionAt(server, new URLSearchParams(writeAddress(session.state)));
  for (let ply = 56; ply >= 0; ply--)
    assert.deepEqual([(await act("undo")).ply, (await link.act("undo")).ply], [ply, ply]);
  assert.equal(session.canUndo, false);
});

test("each rule set works out for itself what was not given", async () => {
  const pawn = await sessionAt(server, { fen: "8/8/8/4k3/8/1P6/8/R3K3 w", rules: "federation" });
  const { federation, classic, cutechess } = verdicts(await pawn.act(setClocks({ used: "7" })));
  assert.deepEqual(
    [federation, classic, cutechess],
    ["Draw by count", "White mates in 13", "White mates in 13"],
  );

  const two = await sessionAt(server, { fen: "1K6/S7/8/1k5S/8/8/8/8 b", rules: "fairy" });
  const view = await two.act(setClocks({ halfmove: "1" }), playing.chooseRules("classic"));
  assert.match(words(view), /^White mates in 51 moves \|/);

  const knight = await sessionAt(server, { ending: "KNFvK", rules: "fairy" });
  const maybe = await knight.act(setClocks({ used: "28" }));
  assert.match(words(maybe), /unless the move rule draws first/);
  assert.equal(maybe.position.ending.mate_limit.rule, "move-rule");
});

test("a game that a rule has drawn is a draw without a table", async () => {
  const { session } = await sessionAt(server, { fen: "rn2k3/8/8/8/8/8/8/RNSFKS2 w - - 100 80" });
  const { classic, fairy } = verdicts(session.view.current);
  assert.deepEqual([classic, fairy], ["No table", "Draw by move rule"]);
  assert.equal(
    words(session.view.current),
    "Unknown: too many men for a table | The moves can still be played.",
  );
});

test("moves that one rule set's draw cuts off are there under another", async () => {
  const { session } = await sessionAt(server, { fen: "7k/8/8/n7/8/8/8/R3K3 w", moves: "Rxa5" });
  const view = session.view.current;
  assert.equal(words(view), "A draw by material | These rules ended the game 1 ply ago.");
  assert.match(verdicts(view).fairy, /^White mates in \d+$/);
});

test("a verdict gives the length of a mate that must restart the halfmove clock", async () => {
  const query = { fen: "8/8/5P2/8/k7/4R3/1K6/8 w - 32 17 90", halfmove: 94, rules: "federation" };
  const { session } = await sessionAt(server, query);
  assert.match(
    words(session.view.current),
    /^White mates in 8 moves.*15 plies away\. It would be 13, but/,
  );
});

test("a line is played with a key a move, however fast the keys come", async () => {
  const { session, act } = await sessionAt(server, { fen: MATE_IN_TWO });
  for (let keys = 0; keys < 2; keys++) session.run(playing.stepForward);
  assert.match(words(await act(playing.stepForward)), /^Checkmate: White has won/);
});

test("a position that is set up after a game has none of its clocks", async () => {
  const { act } = await sessionAt(server, { fen: MATE_IN_TWO, used: 14, moves: "Kg6 Kg8 Ra8" });
  const back = ({ men }) => ({
    men: new Map([...men].map(([at, man]) => [man === "R" ? "a1" : at, man])),
    turn: "w",
  });
  assert.equal((await act(edit(back))).fen, "6k1/8/6K1/8/8/8/8/R7[] w - - 0 1");
});

test("a clock that is set in the middle of a game leaves the limit to the rules", async () => {
  const { session, act } = await sessionAt(server, {
    fen: ROOK,
    moves: "Ra4 Kb3 Rh4",
    rules: "fairy",
  });
  await act(setClocks({ halfmove: "9" }));
  assert.deepEqual(session.state.record.start, {
    fen: "8/8/8/8/7R/1k6/8/4K3[] b - - 0 2",
    used: "1",
    limit: "",
    halfmove: "9",
  });
  await act("undo");
  assert.equal(played(session), "Ra4 Kb3 Rh4");
});

test("links of earlier versions open, with the count in the FEN", async () => {
  const fen = "7k/8/5K2/8/8/8/8/R7[]_w_-_32_9_5";
  const { session } = await sessionAt(server, {
    fen,
    halfmove: 3,
    moves: "f6g6_h8g8_a1a8",
    ply: 1,
    rules: "fairy",
    flip: 1,
  });
  const { answer } = session.view.current.position;
  assert.deepEqual([answer.fen, answer.halfmove], ["7k/8/6K1/8/8/8/8/R7[] b - 32 10 5", 4]);
  const pgn = await sessionAt(server, { fen: ROOK, moves: "1. Ra4 {good} Kb3 (1... Kd3) 2.Rh4 *" });
  assert.equal(played(pgn.session), "Ra4 Kb3 Rh4");
});

test("practice has a win of the length asked for, for either side", async () => {
  const { session, act } = await sessionAt(server, { ending: "KSFvK" });
  assert.equal((await act(togglePractice)).position.answer.category, "win");
  for (const moves of [1, 5, 30])
    assert.equal((await act(practiseLength(moves))).position.answer.dtm, 2 * moves - 1);
  const defence = await act(takeSide("b"), practiseLength(3));
  assert.deepEqual(
    [session.state.practice, defence.ply, defence.position.answer.dtm],
    ["b", 1, -4],
  );
});

test("in practice the tables answer after a step back, and in a link", async () => {
  const { session, act } = await sessionAt(server, { fen: "7k/8/6K1/8/8/8/8/R7 b", practice: "w" });
  assert.equal(played(session), "Kg8");
  await act(playing.toStart);
  assert.equal(played(session), "Kg8");
  await act(...typed("Ra2"), "undo", ...typed("Ra2"), "undo");
  assert.deepEqual([played(session), session.state.practice], ["Kg8", "w"]);
});

test("a win thrown away by repetition is pointed out, whoever completes it", async () => {
  const games = {
    [ROOK]: "Ra2 Kd3 Ra1 Kc3 Ra2 Kd3 Ra1 Kc3",
    "8/8/8/8/8/2k5/8/R3K3 b": "Kd3 Ra2 Kc3 Ra1 Kd3 Ra2 Kc3 Ra1",
  };
  for (const [fen, moves] of Object.entries(games)) {
    const { session } = await sessionAt(server, { fen, moves, rules: "fairy" });
    assert.match(
      words(session.view.current),
      /^A draw by repetition.*White threw the win away by repetition/,
    );
  }
});
