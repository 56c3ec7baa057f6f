// Wires the controls to tasks, and the session's changes to the panels.

import { readAddress } from "./address.js";
import { getRuleSets, isRefusal } from "./api.js";
import { Board } from "./board.js";
import { ClockPanel } from "./count.js";
import { homeDiagram, readDiagram } from "./diagram.js";
import { byId } from "./dom.js";
import { showEnding, showEndingList } from "./ending.js";
import { canUndo, isArriving, onTravel, record } from "./history.js";
import { showMoves } from "./moves.js";
import { showNotice } from "./notice.js";
import * as playing from "./playing.js";
import { showRules } from "./rules.js";
import { showButtons, showVerdict, showWaiting } from "./screen.js";
import { Session } from "./session.js";
import * as starting from "./starting.js";
import { TextEntry } from "./text.js";
import { sentence } from "./verdict.js";

/** @import { Diagram } from "./diagram.js" */
/** @import { Change, Task } from "./session.js" */
/** @import { RuleSet, Side } from "./types.js" */

const REPLAY_MILLISECONDS = 500;

/** @type {Diagram | null} An edit that the server has yet to answer about. */
let draft = null;
let editing = false;
let replaying = false;
let replayTimer = 0;
/** @type {RuleSet[]} */
let ruleSets = [];
/** @type {Promise<unknown>} The panels that need requests of their own. */
let statistics = Promise.resolve();

const session = new Session(
  { game: readAddress(location.search), view: null },
  { started: () => showWaiting(true), changed, failed, finished },
);
const board = new Board({ play, edit, startEditing: () => setEditing(true) });
const clocks = new ClockPanel(run);
const text = new TextEntry({ run, open });

const diagram = () =>
  draft ??
  readDiagram(session.shown.view?.answer.fen ?? session.shown.game.fen) ??
  homeDiagram("KvK");

function drawTable() {
  const { game, view } = session.shown;
  const current = draft ? null : view;
  board.show({
    diagram: diagram(),
    flipped: game.flipped,
    editing: editing || !view,
    moves: current?.answer.moves.map(({ uci }) => uci) ?? [],
    lastMove: current?.line[current.ply - 1]?.uci ?? "",
    check: current?.check ?? false,
  });
  showButtons(session.shown, { editing: editing || !view, replaying, turn: diagram().turn });
}

function drawPanels() {
  const { game, view } = session.shown;
  const rules = ruleSets.find(({ id }) => id === (view?.rules ?? game.rules));
  showRules(ruleSets, rules, view, (id) => run(playing.adjust(() => ({ rules: id }))));
  showMoves(view, {
    play,
    goTo: (ply) => run(playing.goTo(ply)),
    preview: (uci) => board.preview(uci),
  });
  statistics = Promise.all([showEnding(view), showEndingList(rules?.id ?? game.rules)]);
}

/** @param {Change} change */
function changed(change) {
  record(change.game, change.entry);
  if (change.notice || !editing) showNotice(change.notice);
  showWaiting(session.busy);
  showVerdict(change);
  drawTable();
  drawPanels();
}

/**
 * @param {unknown} error
 * @param {() => void} retry
 */
function failed(error, retry) {
  replaying = false;
  // With no answer to show, another rule set or ending may still give one.
  if (!session.shown.view) drawPanels();
  const cause = sentence(error instanceof Error ? error.message : `${error}`);
  showNotice({ text: cause, button: isRefusal(error) ? undefined : ["Retry", retry] });
}

async function finished() {
  const { shown } = session;
  draft = null;
  replaying &&= playing.hasMovesAhead(shown.view);
  if (replaying)
    replayTimer = setTimeout(() => session.run(playing.stepForward), REPLAY_MILLISECONDS);
  showWaiting(false);
  showVerdict(shown);
  drawTable();
  clocks.show(shown.view);
  text.show(shown);
  await statistics;
  if (!session.busy && shown === session.shown) byId("main").setAttribute("aria-busy", "false");
}

function stopReplay() {
  clearTimeout(replayTimer);
  replaying = false;
}

/** @param {Task} task */
function run(task) {
  stopReplay();
  session.run(task);
}

/** @param {Task} task one that opens another game, whatever was still to come */
function open(task) {
  stopReplay();
  editing = false;
  session.runInstead(async (shown) => {
    if (!ruleSets.length) ruleSets = (await getRuleSets()).rule_sets;
    return task(shown);
  });
}

/** @param {string} uci a move of the position on show */
function play(uci) {
  editing = false;
  run(playing.play(uci, session.shown.view));
}

/** @param {Diagram} edited */
function edit(edited, { startEditing = true, keepClocks = true } = {}) {
  draft = edited;
  editing ||= startEditing;
  showNotice();
  run(starting.setUp(edited, keepClocks));
  drawTable();
}

/** @param {boolean} wanted */
function setEditing(wanted) {
  const begins = wanted && !editing;
  editing = wanted;
  stopReplay();
  drawTable();
  // On a phone the palette has now moved up to the board.
  if (begins) byId("verdict").scrollIntoView({ block: "nearest" });
}

/** @param {Side} turn */
function setTurn(turn) {
  if (turn === diagram().turn) return;
  if (editing || !session.shown.game.moves.length) {
    edit({ ...diagram(), turn }, { startEditing: false });
    return;
  }
  showNotice({
    text: "In a game the sides take turns. Changing that starts a new game.",
    button: ["Change it", () => edit({ ...diagram(), turn }, { startEditing: false })],
  });
}

function toggleBestLine() {
  const start = !replaying;
  setEditing(false);
  replaying = start && playing.hasBestLine(session.shown.view);
  if (replaying) session.run(playing.startBestLine);
}

/** What has not been answered yet is undone by not waiting for it. */
function undo() {
  if (session.busy && !isArriving()) open(async () => undefined);
  else if (canUndo()) history.back();
}

/** @type {Record<string, () => void>} */
const buttons = {
  first: () => run(playing.goTo(0)),
  back: () => run(playing.stepBack),
  forward: () => run(playing.stepForward),
  last: () => run(playing.goTo(Infinity)),
  undo,
  "best-line": toggleBestLine,
  practise: () => {
    editing = false;
    run(playing.togglePractice);
  },
  flip: () => run(playing.adjust(({ flipped }) => ({ flipped: !flipped }))),
  "mode-play": () => setEditing(false),
  "mode-edit": () => setEditing(true),
  "turn-w": () => setTurn("w"),
  "turn-b": () => setTurn("b"),
  clear: () => edit(homeDiagram("KvK"), { keepClocks: false }),
};
for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const typing = target instanceof HTMLInputElement && !(target.id === "move" && !target.value);
  if (event.defaultPrevented || event.altKey || typing) return;
  if (event.ctrlKey || event.metaKey) {
    if (key.toLowerCase() !== "z") return;
    if (event.shiftKey) history.forward();
    else undo();
  } else if (key === "ArrowLeft" || key === "ArrowRight") {
    run(key === "ArrowLeft" ? playing.stepBack : playing.stepForward);
  } else {
    if (/^[a-z]$/i.test(key)) byId("move").focus();
    return;
  }
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  if (!link || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const href = link.getAttribute("href") ?? "";
  if (href.startsWith("#")) {
    // Scrolling is no step in the history.
    byId(href.slice(1)).scrollIntoView();
  } else if (href.startsWith("?")) {
    open(starting.follow(href));
    scrollTo({ top: 0 });
  } else {
    return;
  }
  event.preventDefault();
});

onTravel((direction, sameLine) => {
  // The page's buttons have stepped back past all of this line's entries.
  if (sameLine && direction < 0 && !session.shown.game.ply && canUndo()) history.back();
  else open(sameLine ? starting.arriveInLine(direction) : starting.arrive);
});
history.scrollRestoration = "manual";
open(starting.arrive);
