// Draws the verdict and the buttons for what is on show.

import { gameParameters } from "./api.js";
import { byId, enable, press } from "./dom.js";
import { canUndo } from "./history.js";
import { bestMove, hasBestLine, hasMovesAhead } from "./playing.js";
import { mistakeWords, outcome, practiceWords, verdictWords } from "./verdict.js";

/** @import { Shown } from "./session.js" */
/** @import { Side } from "./types.js" */

/** An answer that takes less than this needs no sign of waiting, which would only flicker. */
const PATIENCE_MILLISECONDS = 250;

let waitTimer = 0;

/**
 * @param {string} tone
 * @param {[title: string, detail: string]} words
 */
function say(tone, [title, detail], command = "") {
  byId("verdict").dataset.outcome = tone;
  byId("verdict-title").textContent = title;
  byId("verdict-detail").textContent = detail;
  byId("command").textContent = command;
  byId("command").hidden = !command;
  document.title = `${title} · Sittuyin endgames`;
}

/** @param {Shown} shown */
export function showVerdict({ game, view, refusal }) {
  if (!view) return say("error", refusal ?? ["No answer", ""]);
  const tone = outcome(view.answer);
  const last = view.line[view.ply - 1];
  const practising = game.practice && !last?.mistake && bestMove(view);
  if (practising && game.practice) return say(tone, practiceWords(view, game.practice));
  const [title, detail] = verdictWords(view);
  const command = view.command ?? "";
  const parts = [
    last?.mistake ? mistakeWords(last) : detail,
    command && `To make what is missing${view.cost && `, in ${view.cost}`}, run:`,
  ];
  return say(tone, [title, parts.join(" ").trim()], command);
}

/** @param {boolean} waiting */
export function showWaiting(waiting) {
  const main = byId("main");
  if (waiting) main.setAttribute("aria-busy", "true");
  main.classList.remove("waiting");
  clearTimeout(waitTimer);
  if (!waiting) return;
  waitTimer = setTimeout(() => {
    main.classList.add("waiting");
    say("unknown", ["Waiting for the server…", ""]);
  }, PATIENCE_MILLISECONDS);
}

/**
 * @param {Shown} shown
 * @param {{editing: boolean, replaying: boolean, turn: Side}} table
 */
export function showButtons({ game, view }, { editing, replaying, turn }) {
  byId("main").classList.toggle("editing", editing);
  byId("main").classList.toggle("practising", Boolean(game.practice));
  press(byId("mode-play"), !editing);
  press(byId("mode-edit"), editing);
  press(byId("turn-w"), turn === "w");
  press(byId("turn-b"), turn === "b");
  enable(byId("mode-play"), Boolean(view));
  enable(byId("first"), Boolean(view?.ply));
  enable(byId("back"), Boolean(view?.ply));
  enable(byId("forward"), hasMovesAhead(view) || Boolean(bestMove(view)));
  enable(byId("last"), hasMovesAhead(view));
  enable(byId("undo"), canUndo());
  enable(byId("best-line"), replaying || hasBestLine(view));
  enable(byId("practise"), Boolean(game.practice || bestMove(view)));
  enable(byId("save-pgn"), Boolean(view));
  byId("best-line").textContent = replaying ? "Stop" : "Best line";
  byId("practise").textContent = game.practice ? "Quit" : "Practise";
  const asked = gameParameters({ ...game, ply: view?.ply ?? game.ply });
  byId("json-link").setAttribute("href", `sittuyin?${new URLSearchParams(asked)}`);
}
