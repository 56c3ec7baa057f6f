// The page's model under thousands of random actions, with replies that fail, come late or come out
// of order. SITB_SEED gives another run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readAddress, writeAddress } from "../../../tools/serve/page/address.js";
import { SQUARES, diagramAfter, opponent } from "../../../tools/serve/page/diagram.js";
import * as opening from "../../../tools/serve/page/opening.js";
import * as playing from "../../../tools/serve/page/playing.js";
import * as practice from "../../../tools/serve/page/practice.js";
import { lineOf } from "../../../tools/serve/page/record.js";
import { Session } from "../../../tools/serve/page/session.js";
import * as setting from "../../../tools/serve/page/setting.js";
import { bestMove, verdictWords } from "../../../tools/serve/page/verdict.js";
import { Link, newShelf, sessionAt } from "./link.js";
import { CURSED, MATE_IN_TWO, PAWN, ROOK } from "./page/positions.js";
import { TABLES, serverFor } from "./server.js";

const ACTIONS = 3000;
const SEED = Number(process.env.SITB_SEED ?? 1);
const RULES = ["classic", "fairy", "federation", "cutechess", "unlimited"];
const TEXTS = [
  ...[
    MATE_IN_TWO,
    PAWN,
    ROOK,
    CURSED,
    "k7/1R6/2K5/8/8/8/8/8 w - 32 27 9",
    "7k/8/8/n7/8/8/8/R3K3 w",
  ],
  ...[
    "7k/8/8/8/8/8/8/K6R w",
    "8/8 w",
    "http://x/?ending=KRvK",
    `http://x/?fen=R6k/8/6K1/8/8/8/8/8_b`,
  ],
  "http://x/?fen=8/8/8/8/8/2k5/8/R3K3_w&moves=Ra4_Kb3_Rh4_Kc3_Ke3&ply=2&practice=b",
];
const PGNS = [
  "../review/club.pgn",
  "../../data/games/repetition.pgn",
  "../../data/games/signs.pgn",
].map((path) => readFileSync(new URL(path, import.meta.url)));

let seed = SEED;
function below(bound) {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Math.floor((seed / 2 ** 32) * bound);
}
const oneOf = (list) => list[below(list.length)];

/** Each line of the tree, as its branch and its steps. */
function* branches(steps, branch = []) {
  yield branch;
  for (const [i, { variations }] of steps.entries())
    for (const [n, line] of variations.entries()) yield* branches(line, [...branch, [i, n]]);
}

/** A link may spell a move as it likes, until the server has read it. */
function assertKept(before, after) {
  assert.ok(after.length >= before.length, "a line is shorter");
  before.forEach((step, i) => {
    const { move, marks, after: comments, variations } = after[i];
    assert.deepEqual(
      [move, marks, comments],
      [step.san ? step.move : move, step.marks, step.after],
    );
    step.variations.forEach((line, n) => assertKept(line, variations[n]));
  });
}

/** All of a state that shows. The server spells the moves of a plain link anew. */
const shown = ({ record, ...state }) =>
  JSON.parse(
    JSON.stringify({ ...state, record }, (key, value) =>
      key === "san" || key === "opening" ? undefined : value,
    ),
  );

/** What an action may change: "game" only adds moves, "clocks" and "all" as they say. */
function actionsOn(session, shelf) {
  const { state } = session;
  const moves = session.view.last?.position?.answer.moves ?? [];
  const clock = oneOf(["used", "used", "limit", "halfmove"]);
  const put = ({ men, turn }) => ({ men: new Map(men).set(square, man), turn });
  const [square, man] = [oneOf(SQUARES), oneOf([..."RSFNPrn"])];
  const move = oneOf(moves) ?? { uci: "a1a2", san: "Ra2" };
  const seen = diagramAfter(session.view.last?.fen ?? "", []);
  return [
    [14, "game", playing.play(move.uci, seen)],
    [4, "game", playing.playTyped(oneOf([move.san, move.san, "Zz9"]))],
    [8, "game", playing.stepForward],
    [8, "game", playing.stepBack],
    [2, "game", oneOf([playing.toStart, playing.toEnd, playing.flip, playing.replayNext])],
    [4, "game", playing.goTo(oneOf([...branches(state.record.steps)]), below(12), state.opening)],
    [2, "game", playing.toggleBestLine],
    [3, "game", playing.chooseRules(oneOf(RULES))],
    [2, "game", setting.setEditing(!below(3))],
    [1, "game", practice.takeSide(oneOf(["w", "b"]))],
    [1, "game", opening.save(() => {})],
    [2, "all", practice.togglePractice],
    [3, "clocks", setting.setClocks({ [clock]: oneOf(["", "1", "7", "16", "98"]) })],
    [1, "all", setting.edit(put)],
    [
      1,
      "all",
      oneOf([setting.clear, setting.edit(({ men, turn }) => ({ men, turn: opponent(turn) }))]),
    ],
    [4, "all", opening.openText(oneOf(TEXTS), shelf), "instead"],
    [2, "all", opening.openPgn(new Blob([oneOf(PGNS)]), shelf), "instead"],
    [state.file ? 3 : 0, "all", opening.chooseGame(state.file?.id, 1 + below(4), shelf), "instead"],
    [1, "all", opening.arrive(writeAddress(state)), "instead"],
    [6, "undo"],
    [2, "redo"],
  ].flatMap(([weight, ...action]) => Array(weight).fill(action));
}

function checkAlways(session) {
  const { state, notice } = session;
  const line = lineOf(state);
  assert.ok(state.ply >= 0 && state.ply <= line.length);
  assert.doesNotMatch(notice?.text ?? "", /undefined|null|is not (a function|iterable)/);
  const view = session.view.current;
  if (!view) return;
  assert.deepEqual(
    [view.ply, view.rules, diagramAfter(view.fen, []), view.line.map(({ uci }) => uci)],
    [
      state.ply,
      state.rules || "classic",
      session.diagram(),
      line.slice(0, view.line.length).map(({ move }) => move),
    ],
    "the answer is of the state",
  );
  assert.doesNotMatch(verdictWords(view, state.practice).join(), /undefined|null|NaN/);
  if (state.practice && !state.editing && bestMove(view))
    assert.equal(session.diagram().turn, state.practice, "the tables have answered");
}

async function checkAtRest(session, link) {
  await link.replyToAll();
  session.poll();
  await link.replyToAll();
  assert.ok(!session.busy && !session.waiting);
  assert.ok(session.view.current || session.failure.isRefusal, "an error outlasts its cause");
  assert.ok(!session.notice?.failure?.isSilence, "a notice outlasts its cause");
}

async function checkSaved(server, session, link) {
  let pgn;
  session.run(opening.save((_, text) => (pgn = text)));
  await link.replyToAll();
  const other = await sessionAt(server);
  await other.act(opening.openPgn(new Blob([pgn]), newShelf()));
  const notes = (steps) =>
    steps.map(({ move, before, marks, after, variations }) => [
      move,
      [...before, ...marks, ...after].length,
      variations.map(notes),
    ]);
  assert.deepEqual(notes(other.session.state.record.steps), notes(session.state.record.steps), pgn);
  assert.equal(other.session.state.rules, session.view.current.rules);
}

test(`${ACTIONS} random actions keep the invariants (seed ${SEED})`, async (t) => {
  const server = await serverFor(t, TABLES);
  const link = new Link(server);
  const shelf = newShelf();
  const met = { failures: 0, variations: 0, undone: 0, saved: 0, practice: 0 };
  let previous = readAddress("?");
  /** What the change that is being made may do. A reply alone may only add to the game. */
  let may = "game";
  /** Undo and opening a game call off whatever has been asked for before. */
  let calledOff = -1;
  const faults = [];

  function checkChange() {
    const { record, opening: game, ending } = session.state;
    if (may !== "all" && game === previous.opening) {
      assertKept(previous.record.steps, record.steps);
      assert.deepEqual(record.tags, previous.record.tags);
      if (may === "game" && ending === previous.ending)
        assert.deepEqual(record.start, previous.record.start, "what the user gave");
    }
    if (may !== "undo" && game !== previous.opening) {
      assert.notEqual(may, "game", "the game is replaced");
      assert.equal(session.past.at(-1), previous, "Undo has the game before");
    }
  }
  const session = new Session(previous, link.fetch, () => {
    if (session.state === previous) return;
    try {
      if (may !== "undo") checkChange();
      assert.deepEqual(shown(readAddress(writeAddress(session.state))), shown(session.state));
      checkAlways(session);
    } catch (fault) {
      faults.push(fault);
      // A page that has gone wrong may go round for ever.
      link.held.length = 0;
    }
    previous = session.state;
    may = "game";
  });

  for (let done = 0; done < ACTIONS; done++) {
    const calm = !session.busy && session.view.current;
    const [before, depth] = [session.state, session.past.length];
    const [kind, task, instead] = oneOf(actionsOn(session, shelf));
    if (instead || kind === "undo") calledOff = done;
    if (task) {
      session[instead ? "runInstead" : "run"](async () => {
        const change = await task(session);
        // It is applied, or dropped, before anything else can run.
        return (
          change && {
            ...change,
            get state() {
              if (done < calledOff) faults.push(new Error("a late reply has taken effect"));
              may = kind;
              return change.state;
            },
          }
        );
      });
    } else {
      may = "undo";
      session[kind]();
      if (kind === "undo" && calm) assert.equal(session.state.editing, before.editing);
    }
    await link.rest();
    may = "game";

    if (below(3)) {
      await checkAtRest(session, link);
      if (task && calm && session.past.length > depth && !below(4)) {
        assert.equal(session.past.length, depth + 1, "one action is one step");
        const after = session.state;
        const place = ({ record, branch, ply, rules, file }) => ({
          record,
          branch,
          ply,
          rules,
          file,
        });
        for (const [go, expected] of [
          ["undo", before],
          ["redo", after],
        ]) {
          may = "undo";
          session[go]();
          assert.deepEqual(place(session.state), place(expected), go);
        }
        met.undone++;
      } else if (session.view.current && !below(40)) {
        await checkSaved(server, session, link);
        met.saved++;
      }
    } else {
      for (let replies = below(4); replies > 0 && link.held.length; replies--)
        await link.reply(below(link.held.length), oneOf(["", "", "", "lost", "lost", 500]));
    }
    may = "game";
    assert.ifError(faults[0]);
    checkAlways(session);
    met.failures += Boolean(session.failure && !session.failure.isRefusal);
    met.variations += session.state.branch.length > 0;
    met.practice += Boolean(session.state.practice);
  }
  t.diagnostic(JSON.stringify(met));
  for (const [name, times] of Object.entries(met)) assert.ok(times >= 20, `too few ${name}`);
});
