// The buttons and the field under the board.

import { palette } from "./board.js";
import { sideName } from "./diagram.js";
import { html, nothing } from "./lit-html.js";
import { openPgn, openText, save } from "./opening.js";
import * as playing from "./playing.js";
import { LONGEST, practiseLength, takeSide, togglePractice } from "./practice.js";
import { clear, edit, setEditing } from "./setting.js";
import { shelf } from "./shelf.js";
import { bestMove, hasBestLine, longestMate } from "./verdict.js";

/** @import { Page } from "./screen.js" */
/** @import { Task } from "./session.js" */
/** @import { Side } from "./types.js" */

/** @type {Side[]} */
const SIDES = ["w", "b"];
const PRACTICE_LENGTHS = [1, 2, 3, 5, 8, 12, 16, 20, 30, 40, 60];

/** @param {Page} page */
export function steps({ session, state, view }) {
  /** @param {Task} task */
  const run = (task) => () => session.run(task);
  const ahead = playing.hasMovesAhead(state) && !state.practice;
  /** @type {[id: string, label: string, shape: string, usable: boolean, task: Task][]} */
  const arrows = [
    ["first", "To the start", "M4 3v10M12 3L7 8l5 5", state.ply > 0, playing.toStart],
    ["back", "Back (←)", "M10 3L5 8l5 5", state.ply > 0, playing.stepBack],
    [
      "forward",
      "Forward, or the best move (→)",
      "M6 3l5 5-5 5",
      ahead || Boolean(bestMove(view)),
      playing.stepForward,
    ],
    ["last", "To the end", "M12 3v10M4 3l5 5-5 5", ahead, playing.toEnd],
  ];
  // Unlike `disabled`, aria-disabled leaves the keyboard's focus where it is.
  return html`<div id="steps" class="row">
    <div class="joined" role="group" aria-label="Steps">
      ${arrows.map(
        ([id, label, shape, usable, task]) =>
          html`<button
            id=${id}
            aria-label=${label}
            title=${label}
            aria-disabled=${!usable}
            @click=${run(task)}
          >
            <svg viewBox="0 0 16 16"><path d=${shape} /></svg>
          </button>`,
      )}
    </div>
    <button
      id="undo"
      title="Undo (Ctrl+Z)"
      aria-disabled=${!session.canUndo}
      @click=${() => session.undo()}
    >
      Undo
    </button>
    <button
      id="best-line"
      class="primary"
      title="Play the best line"
      aria-disabled=${!session.replaying && !hasBestLine(view)}
      @click=${run(playing.toggleBestLine)}
    >
      ${session.replaying ? "Stop" : "Best line"}
    </button>
    <button
      id="practise"
      title="Play this position against the tables"
      aria-disabled=${!state.practice && !bestMove(view)}
      @click=${run(togglePractice)}
    >
      ${state.practice ? "Quit" : "Practise"}
    </button>
  </div>`;
}

/** @param {Page} page */
export function practiceChoices({ session, state }) {
  if (!state.practice) return nothing;
  const longest = (session.stats.last && longestMate(session.stats.last)?.moves) ?? Infinity;
  /** @param {Event & {target: HTMLSelectElement}} event */
  const choose = ({ target }) => {
    session.run(practiseLength(Number(target.value)));
    target.value = "";
  };
  return html`<div id="practice" class="row">
    <div class="joined" role="group" aria-label="Your side">
      ${SIDES.map((side) => html`<button id="side-${side}" aria-pressed=${state.practice === side} @click=${() => session.run(takeSide(side))}>Play ${sideName(side)}</button>`)}
    </div>
    <select id="length" aria-label="Another position, by the length of its mate" @change=${choose}>
      <option value="" hidden>Another position…</option>
      ${PRACTICE_LENGTHS.filter((moves) => moves < longest).map((moves) => html`<option value=${moves}>Mate in ${moves}</option>`)}
      <option value=${LONGEST}>A long mate</option>
    </select>
  </div>`;
}

/**
 * @param {string} name
 * @param {string} pgn
 */
function download(name, pgn) {
  const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Page} page */
export function setUp(page) {
  const { session, state, view, editing, drafts } = page;
  /** @param {Task} task */
  const run = (task) => () => session.run(task);
  const { turn } = session.diagram();
  /** @param {Side} side */
  const setTurn = (side) => run(edit(({ men }) => ({ men, turn: side }), { editing: false }));
  const fen =
    drafts.get("fen") ?? (view?.position ? view.fen : state.ply ? "" : state.record.start.fen);
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    const typed = drafts.get("fen");
    if (typed !== undefined) drafts.submit("fen", typed, openText(typed, shelf), { instead: true });
  };
  /** @param {Event & {target: HTMLInputElement}} event */
  const chooseFile = ({ target }) => {
    if (target.files?.[0]) session.runInstead(openPgn(target.files[0], shelf));
    target.value = "";
  };
  return html`<section id="setup" aria-label="Setting up">
    ${palette(page)}
    <div class="row">
      <div class="joined" role="group" aria-label="What moving a man does">
        <button
          id="mode-play"
          aria-pressed=${!editing}
          aria-disabled=${Boolean(session.failure?.isRefusal)}
          @click=${run(setEditing(false))}
        >
          Play
        </button>
        <button id="mode-edit" aria-pressed=${editing} @click=${run(setEditing(true))}>
          Set up
        </button>
      </div>
      <div class="joined" role="group" aria-label="Side to move">
        <button id="turn-w" aria-pressed=${turn === "w"} @click=${setTurn("w")}>
          White to move
        </button>
        <button
          id="turn-b"
          aria-label="Black to move"
          aria-pressed=${turn === "b"}
          @click=${setTurn("b")}
        >
          Black
        </button>
      </div>
      <button id="clear" title="Leave only the kings" @click=${run(clear)}>Clear</button>
    </div>
    <form id="fen-form" @submit=${submit}>
      <label for="fen">FEN. Paste a FEN, a PGN or a link here to open it.</label>
      <input
        id="fen"
        autocomplete="off"
        autocapitalize="off"
        spellcheck="false"
        enterkeyhint="go"
        .value=${fen}
        @focus=${drafts}
        @input=${drafts}
        @keydown=${drafts}
      />
    </form>
    <div class="row">
      <button id="flip" @click=${run(playing.flip)}>Flip</button>
      <button
        id="redo"
        title="Redo (Ctrl+Shift+Z)"
        aria-disabled=${!session.future.length}
        @click=${() => session.redo()}
      >
        Redo
      </button>
      <div class="joined" role="group" aria-label="PGN">
        <button
          id="open-pgn"
          title="Or paste or drop one anywhere"
          @click=${() => document.getElementById("pgn-file")?.click()}
        >
          Open PGN
        </button>
        <button id="save-pgn" aria-disabled=${!view} @click=${run(save(download))}>Save PGN</button>
      </div>
      <input id="pgn-file" type="file" hidden @change=${chooseFile} />
    </div>
  </section>`;
}
