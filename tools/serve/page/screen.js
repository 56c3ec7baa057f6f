// The whole screen, as a function of the state and of what the server has said.

import { urlOf } from "./api.js";
import { board } from "./board.js";
import { clocks, givenWords } from "./clocks.js";
import { practiceChoices, setUp, steps } from "./controls.js";
import { ending, endingList } from "./ending.js";
import { game } from "./game.js";
import { html, nothing } from "./lit-html.js";
import { legalMoves } from "./moves.js";
import { publicParameters } from "./playing.js";
import { ruleSets } from "./rules.js";
import { outcome, sentence, verdictWords } from "./verdict.js";

/** @import { State } from "./address.js" */
/** @import { Hand } from "./board.js" */
/** @import { Drafts } from "./drafts.js" */
/** @import { Session } from "./session.js" */
/** @import { View } from "./types.js" */

/**
 * @typedef {object} Page
 * @property {Session} session
 * @property {State} state
 * @property {View | null} view the last answer, which is of an earlier state until the next comes
 * @property {boolean} editing by choice, or because the position cannot be played
 * @property {boolean} slow the user has been waiting for long enough to be told
 * @property {boolean} busy
 * @property {Hand} hand
 * @property {Drafts} drafts
 */

/**
 * @param {Page} page
 * @returns {{tone: string, words: string[]}}
 */
export function headline(page) {
  const {
    session: { failure },
    state,
    view,
    slow,
  } = page;
  if (failure) {
    const what = state.ending
      ? "This ending cannot be opened"
      : "This position cannot be looked up";
    const words = failure.isRefusal
      ? [what, sentence(failure.message)]
      : ["No answer", `${sentence(failure.message)} The page keeps asking.`];
    return { tone: "error", words };
  }
  if (slow || !view) return { tone: "unknown", words: ["Waiting for the server…", ""] };
  const [title, detail] = verdictWords(view, state.practice);
  const tone = view.position ? outcome(view.position.answer) : "unknown";
  return { tone, words: [title, `${detail} ${givenWords(page)}`.trim()] };
}

/** @param {Page} page */
function verdict(page) {
  const { tone, words } = headline(page);
  const { command, cost, answer } = page.view?.position ?? {};
  return html`<div id="answer">
    <section id="verdict" class="card" role="status" data-outcome=${tone}>
      <h2 id="verdict-title">${words[0]}</h2>
      <p id="verdict-detail">${words[1]}</p>
    </section>
    ${
      command && !answer?.game_over
        ? html`<section id="advice" class="card">
            <p id="cost">${`To make what is missing${cost && `, in ${cost}`}, run:`}</p>
            <code id="command">${command}</code>
            <p class="note">The answer appears here once that has run.</p>
          </section>`
        : nothing
    }
  </div>`;
}

/**
 * It has a strip of the window to itself, so that it is always seen and covers nothing.
 * @param {Page} page
 */
function notice({ session }) {
  if (!session.notice) return nothing;
  const { text, button } = session.notice;
  const act = () => {
    session.tell();
    button?.[1]();
  };
  return html`<div id="notice" role="alert">
    <p id="notice-text">${text}</p>
    ${button ? html`<button id="notice-action" class="primary" @click=${act}>${button[0]}</button>` : nothing}
    <button id="notice-close" aria-label="Close" title="Close" @click=${() => session.tell()}>
      <svg viewBox="0 0 16 16"><path d="M4 4l8 8M12 4l-8 8" /></svg>
    </button>
  </div>`;
}

/** @param {Page} page */
export function screen(page) {
  const { state, view } = page;
  const json = view?.position
    ? urlOf("sittuyin", publicParameters({ ...state, ply: view.position.judged_ply }, view))
    : "sittuyin/rules";
  const classes = [
    page.editing && "editing",
    state.practice && "practising",
    page.slow && "waiting",
  ];
  return html`<div id="page">
      <header>
        <h1>
          <a href="./"
            ><img src="page/icon.svg" alt="" width="24" height="24" /> Sittuyin endgames</a
          >
        </h1>
        <nav><a href="#endings">All endings</a> <a id="json-link" href=${json}>JSON</a></nav>
      </header>
      <main class=${classes.filter(Boolean).join(" ")} aria-busy=${page.busy}>
        ${verdict(page)}
        <div id="table">${board(page)} ${steps(page)} ${practiceChoices(page)} ${setUp(page)}</div>
        ${ruleSets(page)} ${clocks(page)}
        <div id="play">${game(page)} ${legalMoves(page)}</div>
        ${ending(page)} ${endingList(page)}
      </main>
      <footer class="note">
        Keys: ← and → step through the game, and past its end → plays the best move. Type a move
        anywhere, and Ctrl+Z undoes. On the board, arrows choose a square, Enter picks up and puts
        down, Escape lets go, and in Set up, Delete removes a man.
      </footer>
    </div>
    ${notice(page)}`;
}
