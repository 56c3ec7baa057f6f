// The moves played, and the legal moves grouped by result.

import { sideName, turnOf } from "./diagram.js";
import { byId, html, refill } from "./dom.js";
import { matePlies, mistakeWords, ruleName, winnersMoves } from "./verdict.js";

/** @import { Category, Move, View } from "./types.js" */

/**
 * A move's category is the opponent's, so a loss is a winning move.
 * @type {Record<Category, string>}
 */
const GROUP_TITLES = {
  loss: "Winning",
  "maybe-loss": "Winning, if the move rule allows",
  "blessed-loss": "Drawing: mate comes too late",
  draw: "Drawing",
  "cursed-win": "Drawing: saved by a limit",
  "maybe-win": "Losing, unless the move rule saves it",
  win: "Losing",
  unknown: "Unknown",
};

/** @param {Move} move */
function distance(move) {
  if (move.checkmate) return "checkmate";
  if (move.repeats) return "repetition";
  const plies = matePlies(move);
  if (plies !== null && plies < 0) return `mate in ${winnersMoves(plies) + 1}`;
  if (plies !== null) return `mated in ${winnersMoves(plies)}`;
  return move.drawn_by ? `by ${ruleName(move.drawn_by)}` : "";
}

/**
 * @typedef {object} Calls
 * @property {(uci: string) => void} play
 * @property {(uci: string) => void} preview
 * @property {(ply: number) => void} goTo
 */

/**
 * @param {Move} move
 * @param {Calls} calls
 */
function moveButton(move, calls) {
  const button = html(
    "button",
    { "data-uci": move.uci },
    html("strong", {}, move.san),
    " ",
    html("span", {}, distance(move)),
  );
  if (move.dtz) {
    const title = "Plies from there to the next capture, pawn move, promotion or mate";
    button.append(" ", html("small", { title }, `DTZ ${Math.abs(move.dtz)}`));
  }
  // By the second click of a double one, the reply has taken this move's place in the list.
  button.addEventListener("click", (event) => event.detail < 2 && calls.play(move.uci));
  button.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    const all = [...byId("moves").querySelectorAll("button")];
    all[all.indexOf(button) + step]?.focus();
    event.preventDefault();
  });
  button.addEventListener("pointerenter", () => calls.preview(move.uci));
  button.addEventListener(
    "focus",
    () => button.matches(":focus-visible") && calls.preview(move.uci),
  );
  for (const type of ["pointerleave", "blur"])
    button.addEventListener(type, () => calls.preview(""));
  return button;
}

/**
 * @param {View | null} view
 * @param {Calls} calls
 */
function showLine(view, calls) {
  const steps = (view?.line ?? []).map((step, index) => {
    const { san, side, number, mistake } = step;
    const prefix = side === "w" ? `${number}. ` : index === 0 ? `${number}… ` : "";
    const current = index + 1 === view?.ply;
    // One stop for the Tab key, however long the line: the arrows walk it.
    const attributes = { "aria-current": `${current}`, tabindex: current ? 0 : -1 };
    const button = html("button", attributes, html("span", {}, prefix), san);
    if (mistake) button.append(html("b", { title: mistakeWords(step) }, "??"));
    button.addEventListener("click", () => calls.goTo(index + 1));
    return button;
  });
  const line = byId("line");
  refill(line, steps, "[aria-current=true]");
  line.hidden = !steps.length;
  const current = steps[(view?.ply ?? 0) - 1];
  line.scrollTop = (current?.offsetTop ?? 0) - line.clientHeight / 2;
  line.scrollLeft = (current?.offsetLeft ?? 0) - line.clientWidth / 2;
}

/**
 * @param {View | null} view
 * @param {Calls} calls
 */
export function showMoves(view, calls) {
  const moves = view?.answer.moves ?? [];
  const groups = [...new Set(moves.map((move) => move.category))].map((category) => {
    const members = moves.filter((move) => move.category === category);
    return html(
      "section",
      { "data-category": category },
      html("h3", {}, GROUP_TITLES[category], " ", html("span", {}, `${members.length}`)),
      ...members.map((move) => moveButton(move, calls)),
    );
  });
  const none = html("p", { class: "note" }, view ? "None: the game is over." : "None to show.");
  refill(byId("moves"), groups.length ? groups : [none], "button");
  byId("moves").scrollTop = 0;
  const side = view && moves.length ? `${sideName(turnOf(view.answer.fen))}'s moves` : "Moves";
  byId("moves-title").textContent = side;
  showLine(view, calls);
}
