// The legal moves grouped by result, and the field for typing one.

import { diagramAfter, sideName, turnOf, writeDiagram } from "./diagram.js";
import { html, nothing } from "./lit-html.js";
import { play, playTyped } from "./playing.js";
import { matePlies, ruleName, winnersMoves } from "./verdict.js";

/** @import { Diagram } from "./diagram.js" */
/** @import { Page } from "./screen.js" */
/** @import { Category, Move } from "./types.js" */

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
 * @param {Page} page
 * @param {Diagram} seen
 * @param {Move} move
 */
function moveButton({ session, hand }, seen, move) {
  const position = writeDiagram(seen);
  /** @param {string} preview */
  const point = (preview) =>
    hand.set({ preview, position, square: hand.position === position ? hand.square : "" });
  // By the second click of a double one, the reply has taken this move's place in the list.
  /** @param {MouseEvent} event */
  const click = (event) => event.detail < 2 && session.run(play(move.uci, seen));
  /** @param {Event & {target: Element}} event */
  const focus = ({ target }) => target.matches(":focus-visible") && point(move.uci);
  const title = "Plies from there to the next capture, pawn move, promotion or mate";
  return html`<button
    data-uci=${move.uci}
    @click=${click}
    @focus=${focus}
    @blur=${() => point("")}
    @pointerenter=${() => point(move.uci)}
    @pointerleave=${() => point("")}
  >
    <strong>${move.san}</strong> <span>${distance(move)}</span>
    ${move.dtz ? html`<small title=${title}>DTZ ${Math.abs(move.dtz)}</small>` : nothing}
  </button>`;
}

/** @param {KeyboardEvent & {currentTarget: Element}} event */
function walkList(event) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  const all = [...event.currentTarget.querySelectorAll("button")];
  all[all.findIndex((button) => button === event.target) + step]?.focus();
  event.preventDefault();
}

/** @param {Page} page */
function typeMove({ session, drafts }) {
  const typed = drafts.get("move")?.trim();
  drafts.set("move");
  if (!typed) return;
  session.run(async () => {
    try {
      return await playTyped(typed)(session);
    } catch (error) {
      // It comes back to be mended, unless the next move is being typed.
      if (!drafts.has("move")) drafts.offer("move", typed);
      throw error;
    }
  });
}

/** @param {Page} page */
export function legalMoves(page) {
  const { state, view, drafts } = page;
  const moves = view?.position?.answer.moves ?? [];
  const seen = diagramAfter(view?.fen ?? "", []);
  const groups = [...new Set(moves.map((move) => move.category))].map((category) => {
    const members = moves.filter((move) => move.category === category);
    return html`<section data-category=${category}>
      <h3>${GROUP_TITLES[category]} <span>${members.length}</span></h3>
      ${members.map((move) => moveButton(page, seen, move))}
    </section>`;
  });
  const none = html`<p class="note">
    ${view?.position ? "None: the game is over." : "None to show."}
  </p>`;
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    typeMove(page);
  };
  return html`<section id="legal" class="card">
    <form id="move-form" class="row" @submit=${submit}>
      <h2>${view && moves.length ? `${sideName(turnOf(view.fen))}'s moves` : "Moves"}</h2>
      <input
        id="move"
        aria-label="Type a move"
        placeholder="Type: Ra7"
        autocomplete="off"
        autocapitalize="off"
        spellcheck="false"
        enterkeyhint="go"
        .value=${drafts.get("move") ?? ""}
        @focus=${drafts}
        @input=${drafts}
        @keydown=${drafts}
      />
    </form>
    ${state.practice ? nothing : html`<div id="moves" @keydown=${walkList}>${groups.length ? groups : none}</div>`}
  </section>`;
}
