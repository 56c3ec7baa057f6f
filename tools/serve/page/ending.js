// The statistics of the ending on the board, and the list of all endings.

import { urlOf } from "./api.js";
import { opponent, sideName, turnOf } from "./diagram.js";
import { histogram, segment } from "./histogram.js";
import { html, nothing } from "./lit-html.js";
import { counted, longestMate, matePlies } from "./verdict.js";

/** @import { Page } from "./screen.js" */
/** @import { Ending, Side, SideStats, Stats, Value } from "./types.js" */

/**
 * @param {string} rules
 * @param {string} material
 */
const endingAddress = (rules, material) => urlOf("", { ending: material, rules });

/** @param {string} text */
const note = (text) => html`<p class="note">${text}</p>`;

/** @param {number} share */
function percent(share) {
  if (share < 0.001) return "<0.1%";
  return share > 0.999 && share < 1 ? ">99.9%" : `${Number((100 * share).toFixed(1))}%`;
}

/**
 * @param {SideStats} stats
 * @param {Side} turn
 */
function shares(stats, turn) {
  const other = opponent(turn);
  const parts = [
    { kind: `wins-${turn}`, name: `${sideName(turn)} wins`, size: stats.win },
    { kind: "late", name: `${sideName(turn)} too late`, size: stats.cursed_win },
    { kind: "drawn", name: "Drawn", size: stats.draw },
    { kind: "late", name: `${sideName(other)} too late`, size: stats.blessed_loss },
    { kind: `wins-${other}`, name: `${sideName(other)} wins`, size: stats.loss },
  ].filter(({ size }) => size > 0);
  if (turn === "b") parts.reverse();
  const total = parts.reduce((sum, { size }) => sum + size, 0);
  return html`<div class="shares">${parts.map(({ kind, size }) => segment(kind, size))}</div>
    <ul class="keys">
      ${parts.map(({ kind, name, size }) => html`<li class="key ${kind}" title=${counted(size, "position")}>${`${name} ${percent(size / total)}`}</li>`)}
    </ul>`;
}

/**
 * @param {Value} answer
 * @param {Ending} men
 * @param {Stats} stats
 * @param {string} rules
 */
function statistics(answer, men, stats, rules) {
  const turn = turnOf(answer.fen);
  const own = turn === men.first_side ? stats.white : stats.black;
  const results = html`<h3>All positions, at fresh clocks</h3>
    ${shares(own, turn)}`;
  if (!own.dtm) return [results, note("Mate lengths need the DTM table.")];
  const series = [
    { side: turn, pairs: own.dtm.wins, shown: answer.category.endsWith("win") },
    { side: opponent(turn), pairs: own.dtm.losses, shown: answer.category.endsWith("loss") },
  ];
  if (turn !== men.first_side) series.reverse();
  const plies = matePlies(answer);
  const charts = series
    .filter(({ pairs }) => pairs.length)
    .map(({ side, pairs, shown }) => {
      const here = shown && plies !== null ? Math.abs(plies) : null;
      return html`<h3>
          ${sideName(side)}'s mates, by length in moves
          ${here === null ? nothing : html`<span class="key here">this one</span>`}
        </h3>
        ${histogram({ pairs, side, limit: men.mate_limit, here })}`;
    });
  const longest = longestMate(stats);
  const href = endingAddress(rules, men.material);
  return [
    results,
    charts,
    longest ? html`<a href=${href}>Go to the longest mate: ${counted(longest.moves)}</a>` : nothing,
  ];
}

/** @param {Page} page */
export function ending({ session, state, view }) {
  const { answer, ending: men } = view?.position ?? {};
  if (!answer || !men || state.practice) return nothing;
  const { last: stats, failure } = session.stats;
  const body = men.drawn_by_rule
    ? note("This ending is drawn by rule: these men end the game.")
    : failure
      ? note(
          failure.status === 404
            ? "No table, so no statistics."
            : `No statistics: ${failure.message}.`,
        )
      : stats?.material === men.material
        ? statistics(answer, men, stats, state.rules)
        : nothing;
  return html`<section id="ending" class="card">
    <h2>${men.material} with ${sideName(turnOf(answer.fen))} to move</h2>
    ${body}
  </section>`;
}

/** @param {Page} page */
export function endingList({ session, state }) {
  const list = session.tables.last;
  const missing = new Set(list?.missing);
  const names = [...(list?.tables ?? []).map(({ material }) => material), ...missing];
  const lengths = [...new Set(names.map((name) => name.length))].sort((a, b) => a - b);
  /** @param {string} name */
  const link = (name) =>
    html`<a
      href=${endingAddress(state.rules, name)}
      class=${missing.has(name) ? "missing" : nothing}
      title=${missing.has(name) ? "No table yet" : nothing}
      >${name}</a
    >`;
  const groups = lengths.map((length) => {
    const members = names.filter((name) => name.length === length);
    const held = members.filter((name) => !missing.has(name)).length;
    return html`<details ?open=${held > 0}>
      <summary>${length - 1} men: ${held} of ${members.length} tables</summary>
      <div>${members.map(link)}</div>
    </details>`;
  });
  return html`<section id="endings" class="card">
    <h2>All endings</h2>
    <p class="note">
      K king, R rook, N knight, S elephant, F general, P pawn. Each opens at its longest mate. Those
      in dashes have no table yet.
    </p>
    <div id="ending-list">${groups}</div>
  </section>`;
}
