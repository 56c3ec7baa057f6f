// The gauge of the count, and the fields for the clocks. A field holds what the user gave, and shows
// faintly what the rules have worked out.

import { segment } from "./histogram.js";
import { html, nothing } from "./lit-html.js";
import { NO_CLOCKS } from "./record.js";
import { givenStart, setClocks } from "./setting.js";
import { counted, matePlies, winnersMoves } from "./verdict.js";

/** @import { Page } from "./screen.js" */
/** @import { Clock } from "./setting.js" */
/** @import { Count, Position } from "./types.js" */

/** @type {Record<Clock, [label: string, least: number, most: number]>} */
const FIELDS = {
  used: ["Moves used", 0, 4000],
  limit: ["Limit in moves", 1, 4000],
  halfmove: ["Halfmove clock", 0, 8001],
};

/** One pull of the slider is one step to undo. */
let pull = {};

/**
 * The number as the server takes it, "" for none, or null if it cannot be.
 * @param {Clock} clock
 * @param {string} typed
 */
function readClock(clock, typed) {
  const [, least, most] = FIELDS[clock];
  const digits = typed
    .normalize("NFKC")
    .trim()
    .replace(/[၀-၉]/g, (digit) => `${digit.charCodeAt(0) - 0x1040}`);
  const number = /^\d+$/.test(digits) ? Number(digits) : NaN;
  return number >= least && number <= most ? `${number}` : digits ? null : "";
}

/**
 * Later in a game the clocks follow from its moves.
 * @param {Page} page
 */
const givenHere = ({ session, state }) => (state.ply ? NO_CLOCKS : givenStart(session));

/**
 * @param {Page} page
 * @param {Clock} clock
 * @param {string | number} workedOut
 */
function field(page, clock, workedOut) {
  const { drafts } = page;
  const take = () => {
    const typed = drafts.get(clock);
    const number = typed === undefined ? null : readClock(clock, typed);
    if (number === "" && page.state.ply) drafts.set(clock);
    else if (number !== null) drafts.submit(clock, typed ?? "", setClocks({ [clock]: number }));
  };
  /** @param {KeyboardEvent} event */
  const key = (event) => (event.key === "Enter" ? take() : drafts.handleEvent(event));
  return html`<input
    id=${clock}
    class="clock"
    inputmode="numeric"
    autocomplete="off"
    aria-label=${FIELDS[clock][0]}
    placeholder=${workedOut}
    .value=${drafts.get(clock) ?? givenHere(page)[clock]}
    @focus=${drafts}
    @input=${drafts}
    @keydown=${key}
    @blur=${take}
  />`;
}

/**
 * @param {Page} page
 * @param {Clock} clock
 */
function fault({ drafts }, clock) {
  const [label, least, most] = FIELDS[clock];
  if (readClock(clock, drafts.get(clock) ?? "") !== null) return nothing;
  return html`<p class="fault" role="alert">${label}: type a number from ${least} to ${most}.</p>`;
}

/**
 * @param {Count} count
 * @param {number | null} needed
 */
function gauge(count, needed) {
  const inTime = Math.min(needed ?? 0, count.left);
  const late = (needed ?? 0) - inTime;
  return html`<div id="gauge" aria-hidden="true" ?hidden=${!count.limit}>
      ${segment("used", count.used)}${segment("needed", inTime)}${segment("spare", count.left - inTime)}<span
        class="limit"
      ></span
      >${segment("late", late)}
    </div>
    <dl id="count-figures">
      <div>
        <dt class="key used">Used</dt>
        <dd>${count.limit ? count.used : "–"}</dd>
      </div>
      <div>
        <dt class="key needed">Needed</dt>
        <dd class=${count.limit && late ? "too-many" : ""}>${needed ?? "–"}</dd>
      </div>
      <div>
        <dt class="key spare">Left</dt>
        <dd>${count.limit ? count.left : "–"}</dd>
      </div>
    </dl>`;
}

/**
 * @param {Page} page
 * @param {Position} position
 */
function countPart(page, { answer, count }) {
  const { session, state } = page;
  const { used, limit } = givenHere(page);
  if (!count && !used && !limit) return nothing;
  const plies = state.practice ? null : matePlies(answer);
  /** @param {Event & {target: HTMLInputElement}} event */
  const slide = ({ target }) => session.run(setClocks({ used: target.value }, pull));
  const resettable = Boolean(state.ply ? count?.running : used || limit);
  return html`<div id="count">
    ${count ? gauge(count, plies === null ? null : winnersMoves(plies)) : nothing}
    <div class="row">
      <input
        id="used-slider"
        type="range"
        min="0"
        max=${Math.max(count?.limit ?? 0, Number(used))}
        aria-label="Slider of moves used"
        ?disabled=${!count?.limit}
        .value=${used || `${count?.used ?? 0}`}
        @input=${slide}
        @change=${() => (pull = {})}
      />
      ${field(page, "used", count?.running ? count.used : "–")}
      <label for="limit">of</label>
      ${field(page, "limit", count?.limit || "–")}
      <button
        id="count-reset"
        title="Let the count start afresh"
        aria-disabled=${!resettable}
        @click=${() => resettable && session.run(setClocks({ used: "", limit: "" }))}
      >
        Reset
      </button>
    </div>
    ${fault(page, "used")}${fault(page, "limit")}
  </div>`;
}

/**
 * The clocks that were given, since the men do not show them.
 * @param {Page} page
 */
export function givenWords(page) {
  const { used, limit, halfmove } = givenHere(page);
  const parts = [
    used && `${counted(Number(used))} used`,
    limit && `a limit of ${limit}`,
    halfmove && page.view?.position?.move_rule && `halfmove clock ${halfmove}`,
  ].filter(Boolean);
  const unused =
    (used || limit) && page.view?.count_unused ? " No count runs here under these rules." : "";
  return parts.length ? `Given: ${parts.join(", ")}.${unused}` : "";
}

/** @param {Page} page */
export function clocks(page) {
  const position = page.view?.position;
  if (!position) return nothing;
  const { answer, count, count_words: words, move_rule: moveRule } = position;
  const prompt = count && !count.limit ? " If one began before a capture, enter its limit." : "";
  return html`<section id="clocks" class="card">
    <h2>The count</h2>
    ${countPart(page, position)}
    <p id="count-text" class="note">${(words || "These rules have no count.") + prompt}</p>
    <div id="move-rule" class="row" ?hidden=${!moveRule}>
      <label for="halfmove">Move rule: plies used of ${moveRule?.plies}</label>
      ${field(page, "halfmove", answer.halfmove ?? "?")}
    </div>
    ${fault(page, "halfmove")}
  </section>`;
}
