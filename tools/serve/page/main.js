// Holds the game, keeps it in the URL, asks the server about it, and wires the controls.

import { readAddress, startingAt, writeAddress } from "./address.js";
import { gameParameters, getBestLine, getRuleSets, getView } from "./api.js";
import { Board } from "./board.js";
import { Clocks } from "./count.js";
import { homeDiagram, readDiagram, writeDiagram } from "./diagram.js";
import { byId, enable, find, press } from "./dom.js";
import { fenOfEnding, showEnding, showEndingList } from "./ending.js";
import { showMoves } from "./moves.js";
import { showRules } from "./rules.js";
import { outcome, verdictWords } from "./verdict.js";

/** @import { Game } from "./address.js" */
/** @import { Diagram } from "./diagram.js" */
/** @import { RuleSet, View } from "./types.js" */

const REPLAY_MILLISECONDS = 500;

/** What the user last asked for. */
let game = readAddress(location.search);
/**
 * The last answer, and the game that it is about. It lags `game` while a request is out.
 * @type {{game: Game, view: View | null}}
 */
let shown = { game, view: null };
let diagram = homeDiagram("KvK");
let editing = false;
let replaying = false;
let replayTimer = 0;
/** @type {RuleSet[]} */
let ruleSets = [];

const fenBox = find("fen", HTMLInputElement);
const board = new Board({ play, edit, startEditing: () => setEditing(true) });
const clocks = new Clocks((fen, halfmove, sliding) => {
  go({ ...startingAt(game, fen), halfmove }, { replace: sliding });
});

/**
 * @param {string} tone
 * @param {string} title
 * @param {string} detail
 */
function say(tone, title, detail, command = "") {
  byId("verdict").dataset.outcome = tone;
  byId("verdict-title").textContent = title;
  byId("verdict-detail").textContent = detail;
  byId("command").textContent = command;
  byId("command").hidden = !command;
  document.title = `${title} · Sittuyin endgames`;
}

/** @param {unknown} error */
function sayError(error) {
  const { message, cause } = error instanceof Error ? error : new Error(`${error}`);
  const title = cause === 400 ? "This position cannot be looked up" : "No answer";
  say(
    "error",
    title,
    `${message.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1))}.`,
  );
}

/**
 * @param {View} view
 * @param {RuleSet | undefined} rules
 */
function sayVerdict(view, rules) {
  const [title, detail] = verdictWords(view, rules?.move_rule ?? Infinity);
  const { missing = [] } = view.answer;
  const lack = missing.length ? ` To make ${missing.join(", ")}, run:` : "";
  const tone = view.repeated ? "draw" : outcome(view.answer);
  say(tone, title, (detail + lack).trim(), lack && view.ending?.command);
}

/** The best move, where the tables know one. */
function bestMove() {
  const answer = shown.view?.answer;
  return answer?.category === "unknown" || answer?.claim_draw ? undefined : answer?.moves.at(0);
}

const hasBestLine = () => Boolean(bestMove()) && shown.view?.answer.category !== "draw";

function drawTable() {
  const { view } = shown;
  const current = shown.game === game ? view : null;
  const free = editing || !view;
  board.show({
    diagram,
    flipped: game.flipped,
    editing: free,
    moves: view?.answer.moves.map(({ uci }) => uci) ?? [],
    lastMove: current?.line[current.ply - 1]?.uci ?? "",
    check: current?.check ?? false,
  });
  press(byId("mode-play"), !free);
  press(byId("mode-edit"), free);
  press(byId("turn-w"), diagram.turn === "w");
  press(byId("turn-b"), diagram.turn === "b");
  const ply = view?.ply ?? 0;
  const ahead = ply < (view?.line.length ?? 0) && !view?.answer.game_over;
  enable(byId("mode-play"), Boolean(view));
  enable(byId("first"), ply > 0);
  enable(byId("back"), ply > 0);
  enable(byId("forward"), ahead || Boolean(bestMove()));
  enable(byId("last"), ahead);
  enable(byId("best-line"), replaying || hasBestLine());
  byId("best-line").textContent = replaying ? "Stop" : "Play best line";
}

/** Asks about `game` and shows the answer, unless the user has moved on by then. */
async function load() {
  const asked = game;
  const main = document.querySelector("main");
  main?.setAttribute("aria-busy", "true");
  /** @type {View | null} */
  let view = null;
  let failure = null;
  try {
    if (!ruleSets.length) ruleSets = (await getRuleSets()).rule_sets;
    view = await getView(asked);
  } catch (error) {
    failure = error;
  }
  if (asked !== game) return;
  if (view) game.moves = view.line.map(({ uci }) => uci);
  if (!view || view.answer.game_over || view.ply === view.line.length) replaying = false;
  shown = { game, view };
  fenBox.value = view?.answer.fen ?? game.fen;
  diagram = readDiagram(fenBox.value) ?? diagram;

  const rules = ruleSets.find(({ id }) => id === (view?.rules ?? game.rules));
  if (view) sayVerdict(view, rules);
  else sayError(failure);
  drawTable();
  showRules(ruleSets, rules, view, (id) => go({ ...game, rules: id }));
  clocks.show(view, rules);
  showMoves(view, { play, goTo, preview: (uci) => board.preview(uci) });
  byId("json-link").setAttribute("href", `sittuyin?${new URLSearchParams(gameParameters(game))}`);
  if (replaying) replayTimer = setTimeout(replayStep, REPLAY_MILLISECONDS);
  await Promise.all([showEnding(view), showEndingList(rules?.id ?? game.rules)]);
  if (asked === game) main?.setAttribute("aria-busy", "false");
}

/**
 * @param {Game} next
 * @param {{replace?: boolean, replay?: boolean}} how `replace` makes no entry in the history
 */
function go(next, { replace = false, replay = false } = {}) {
  clearTimeout(replayTimer);
  replaying = replay;
  game = next;
  load();
  const address = writeAddress(game);
  if (replace || address === location.search) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
}

function replayStep() {
  go({ ...game, ply: game.ply + 1 }, { replace: true, replay: true });
}

/** @param {string} uci a move of the position shown */
function play(uci) {
  if (!shown.view) return;
  const { ply } = shown.view;
  const before = shown.game.moves;
  const moves = before[ply] === uci ? before : [...before.slice(0, ply), uci];
  editing = false;
  go({ ...shown.game, moves, ply: ply + 1 });
}

/** @param {Diagram} changed */
function edit(changed, startEditing = true) {
  diagram = changed;
  editing ||= startEditing;
  go(startingAt(game, writeDiagram(changed)));
  drawTable();
}

/** @param {boolean} wanted Either way, the best line stops playing. */
function setEditing(wanted) {
  editing = wanted;
  clearTimeout(replayTimer);
  replaying = false;
  drawTable();
}

/** @param {number} ply */
function goTo(ply) {
  if (ply >= 0 && ply <= game.moves.length) go({ ...game, ply }, { replace: true });
}

/** @param {1 | -1} direction */
function step(direction) {
  const current = shown.game === game ? shown.view : null;
  const ply = current?.ply ?? game.ply;
  const best = current && bestMove();
  if (direction > 0 && current?.answer.game_over) return;
  if (direction > 0 && ply === game.moves.length && best) play(best.uci);
  else goTo(ply + direction);
}

async function toggleBestLine() {
  const { game: asked, view } = shown;
  if (replaying || !view || !hasBestLine()) return setEditing(false);
  try {
    const { mainline } = await getBestLine(asked);
    if (asked !== game || !mainline.length) return;
    const moves = [...game.moves.slice(0, view.ply), ...mainline.map(({ uci }) => uci)];
    editing = false;
    go({ ...game, moves, ply: view.ply + 1 }, { replay: true });
  } catch (error) {
    if (asked !== game) return;
    if (error instanceof Error && error.cause === 404)
      say(
        "unknown",
        "The best line needs another table",
        `${error.message}. Run:`,
        view.ending?.command,
      );
    else sayError(error);
  }
}

/**
 * Shows what an address names: a game, or an ending.
 * @param {string} search
 * @param {boolean} replace
 */
async function visit(search, replace) {
  const before = game;
  const next = readAddress(search);
  const ending = new URLSearchParams(search).get("ending");
  if (ending) next.fen = await fenOfEnding(next.rules, ending);
  editing = false;
  if (before === game) go(next, { replace });
}

/** @type {Record<string, () => void>} */
const buttons = {
  first: () => goTo(0),
  back: () => step(-1),
  forward: () => step(1),
  last: () => goTo(game.moves.length),
  "best-line": toggleBestLine,
  flip: () => go({ ...game, flipped: !game.flipped }, { replace: true, replay: replaying }),
  "mode-play": () => setEditing(false),
  "mode-edit": () => setEditing(true),
  "turn-w": () => diagram.turn === "w" || edit({ ...diagram, turn: "w" }, false),
  "turn-b": () => diagram.turn === "b" || edit({ ...diagram, turn: "b" }, false),
  clear: () => edit(homeDiagram("KvK")),
};
for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);

function submitFen() {
  editing = false;
  go(startingAt(game, fenBox.value.replaceAll("_", " ").trim()));
}

byId("fen-form").addEventListener("submit", (event) => {
  event.preventDefault();
  submitFen();
});
fenBox.addEventListener("focus", () => {
  setEditing(editing);
  fenBox.select();
});
fenBox.addEventListener("input", (event) => {
  if (event instanceof InputEvent && event.inputType === "insertFromPaste") submitFen();
});

/** @param {KeyboardEvent | MouseEvent} event */
const modified = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || modified(event) || event.target instanceof HTMLInputElement) return;
  if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
  event.preventDefault();
  step(event.key === "ArrowLeft" ? -1 : 1);
});

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[href^='?']");
  if (!(link instanceof HTMLAnchorElement) || modified(event)) return;
  event.preventDefault();
  visit(link.search, false).then(() => scrollTo({ top: 0 }));
});

// A jump to the list of endings is a step in the history too, but leaves the game as it is.
addEventListener("popstate", () => {
  if (location.search !== writeAddress(game)) visit(location.search, true);
});
visit(location.search, true);
