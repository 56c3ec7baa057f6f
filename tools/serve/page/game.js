// The game: who played it, where it went wrong, and its moves with their comments and variations.

import { sideName } from "./diagram.js";
import { html, nothing } from "./lit-html.js";
import { chooseGame } from "./opening.js";
import { moveNumber, pliesBefore } from "./pgn.js";
import { goTo } from "./playing.js";
import { lineOf, tagOf } from "./record.js";
import { shelf } from "./shelf.js";
import { counted, mistakeWords, sentence } from "./verdict.js";

/** @import { Branch, Step } from "./record.js" */
/** @import { Page } from "./screen.js" */
/** @import { Heading, Mistake, View } from "./types.js" */

/** @type {Record<string, string>} */
const GLYPHS = {
  $1: "!",
  $2: "?",
  $3: "!!",
  $4: "??",
  $5: "!?",
  $6: "?!",
  $10: "=",
  $13: "∞",
  $14: "+=",
  $15: "=+",
  $16: "±",
  $17: "∓",
  $18: "+−",
  $19: "−+",
};

/** @param {Page} page */
const firstPly = ({ session, state }) =>
  pliesBefore(session.written?.fen ?? state.record.start.fen);

/** @param {Heading} heading */
function headingWords({ white, black, event, result }) {
  const players = white || black ? `${white || "?"} – ${black || "?"}` : "";
  return [players, event, result.replace("*", "").replaceAll("1/2", "½")]
    .filter(Boolean)
    .join(", ");
}

/** @param {Page} page */
function chooser({ session, state: { file } }) {
  const games = file && shelf.get(file.id)?.games;
  if (!games) return nothing;
  /** @param {Event & {target: HTMLSelectElement}} event */
  const choose = ({ target }) => {
    session.runInstead(chooseGame(file.id, target.selectedIndex + 1, shelf));
    // The list names the game on the board, even if the other cannot be opened.
    target.selectedIndex = file.number - 1;
  };
  return html`<select id="pgn-game" aria-label="Game of the PGN" @change=${choose}>
    ${games.map((heading, i) => html`<option .selected=${i + 1 === file.number}>${`${i + 1}. ${headingWords(heading)}`}</option>`)}
  </select>`;
}

/**
 * @param {Page} page
 * @param {View} game a view of the main line
 */
function summary(page, { review, rules, line }) {
  const { session, state } = page;
  const { mistakes, table_ply: tablePly, ended } = review;
  /** @param {number} ply */
  const name = (ply) =>
    ply ? `${moveNumber(firstPly(page) + ply - 1, "…")} ${line[ply - 1].san}` : "the start";
  /** @type {[ply: number, words: string][]} */
  const jumps = mistakes.map(({ ply }) => [ply, `${name(ply)}??`]);
  if (tablePly !== null && state.record.tags.length)
    jumps.unshift([tablePly, tablePly ? `Tables from ${name(tablePly)}` : "Tables from the start"]);
  if (ended?.could_win) jumps.push([ended.ply, `${name(ended.ply)}: a win lost by repetition`]);
  else if (ended && ended.ply < line.length) jumps.push([ended.ply, `Drawn at ${name(ended.ply)}`]);
  if (!jumps.length && !state.record.tags.length) return nothing;

  const bySide = /** @type {const} */ (["w", "b"]).flatMap((side) => {
    const { length } = mistakes.filter((mistake) => mistake.side === side);
    return length ? `${length} by ${sideName(side)}` : [];
  });
  const found = mistakes.length
    ? `${counted(mistakes.length, "mistake")} (${bySide.join(", ")})`
    : "No mistakes";
  const words = review.judged_plies
    ? `${found} in the ${counted(review.judged_plies, "ply", "plies")} judged by ${rules} rules.`
    : `The ${rules} tables here judge none of its moves.`;
  return html`<p id="summary" class="note">${words}</p>
    <div id="jumps">
      ${jumps.map(([ply, label]) => html`<button @click=${() => session.run(goTo([], ply, state.opening))}>${label}</button>`)}
    </div>`;
}

/** @param {string[]} comments */
function remarks(comments) {
  // Programs keep clock times and the like in comments, as [%clk 0:05:00].
  const text = comments
    .join(" ")
    .replace(/\[%[^\]]*\]/g, "")
    .trim();
  return text ? html`<i>${text}</i> ` : nothing;
}

/** @param {Page} page */
function moveTree(page) {
  const { session, state, view } = page;
  const line = lineOf(state);
  const first = firstPly(page);
  /** @type {Map<Step, Mistake>} */
  const mistakes = new Map();
  /** @type {[View | null, Step[]][]} */
  const reviewed = [
    [session.game.last, state.record.steps],
    [view, line],
  ];
  for (const [answer, steps] of reviewed)
    for (const mistake of answer?.review.mistakes ?? [])
      if (steps[mistake.ply - 1]?.san === mistake.san)
        mistakes.set(steps[mistake.ply - 1], mistake);

  /**
   * @param {Step} step
   * @param {Branch} branch
   * @param {number} ply after it
   * @param {boolean} numbered
   */
  function button(step, branch, ply, numbered) {
    const plies = first + ply - 1;
    const mistake = mistakes.get(step);
    const marks = step.marks.map((mark) => GLYPHS[mark] ?? ` ${mark}`.replace(/^ (?=[!?])/, ""));
    const own = marks.filter((mark) => !mistake || !/^\?+$/.test(mark)).join("");
    const number = numbered || plies % 2 === 0 ? `${moveNumber(plies, "…")} ` : "";
    const current = step === line[state.ply - 1];
    // One stop for the Tab key, however long the line: the arrows walk it.
    // prettier-ignore
    return html`<button class=${step.san ? "" : "unread"} aria-current=${current}
      tabindex=${current ? 0 : -1} title=${mistake ? mistakeWords(mistake) : nothing}
      @click=${() => session.run(goTo(branch, ply, state.opening))}
      ><span>${number}</span>${(step.san || step.move) + own}<b>${mistake ? "??" : ""}</b></button>`;
  }

  /**
   * @param {Step[]} steps
   * @param {Branch} branch
   * @param {number} ply before them
   * @returns {unknown}
   */
  const tree = (steps, branch, ply) =>
    steps.map((step, i) => [
      remarks(step.before),
      button(step, branch, ply + i + 1, !i || steps[i - 1].variations.length > 0),
      remarks(step.after),
      step.variations.map(
        (variation, n) =>
          html`<div class="variation">${tree(variation, [...branch, [i, n]], ply + i)}</div>`,
      ),
    ]);

  // In practice, the moves ahead and the comments would give the answer away.
  if (state.practice)
    return line.slice(0, state.ply).map((step, i) => button(step, state.branch, i + 1, !i));
  return [remarks(state.record.comments), tree(state.record.steps, [], 0)];
}

/** @param {Page} page */
export function game(page) {
  const { session, state, view } = page;
  const { record } = state;
  if (!record.steps.length && !record.tags.length) return nothing;
  const [white, black, event, result] = ["White", "Black", "Event", "Result"].map((name) =>
    tagOf(record, name),
  );
  const main = state.practice ? null : session.game.last;
  const isOfGame = main?.line.every(({ uci }, i) => uci === record.steps[i]?.move);
  return html`<section id="game" class="card ${record.tags.length ? "opened" : ""}">
    <h2>${headingWords({ white, black, event, result }) || "Moves played"}</h2>
    ${chooser(page)} ${main && isOfGame ? summary(page, main) : nothing}
    <div id="line" role="group" aria-label="Moves played">${moveTree(page)}</div>
    ${view?.stopped ? html`<p class="fault">${sentence(`the line stops before ply ${view.line.length + 1}: ${view.stopped}`)}</p>` : nothing}
  </section>`;
}
