// The statistics of the ending on the board, and the list of all endings.

import { getStats, getTables } from "./api.js";
import { homeDiagram, opponent, sideName, turnOf, writeDiagram } from "./diagram.js";
import { byId, html, refill, segment } from "./dom.js";
import { histogram } from "./histogram.js";
import { counted, matePlies, winnersMoves } from "./verdict.js";

/** @import { Ending, Side, SideStats, Stats, View } from "./types.js" */

/**
 * The longest mate, with the winner to move where that is as many moves.
 * @param {Stats} stats
 */
function longestMate({ white, black }) {
  const candidates = [
    ...[white, black].map(({ dtm }) => ({ pairs: dtm?.wins, fen: dtm?.longest_win })),
    ...[white, black].map(({ dtm }) => ({ pairs: dtm?.losses, fen: dtm?.longest_loss })),
  ];
  const mates = candidates.flatMap(({ pairs, fen }) =>
    fen && pairs?.length ? { fen, moves: winnersMoves(pairs[pairs.length - 1][0]) } : [],
  );
  return mates.sort((a, b) => b.moves - a.moves).find(({ moves }) => moves > 0);
}

/**
 * A position to open an ending at. Fails if the server knows no such ending.
 * @param {string} rules
 * @param {string} material
 */
export async function fenOfEnding(rules, material) {
  const stats = await getStats(rules, material);
  return (stats && longestMate(stats)?.fen) ?? writeDiagram(homeDiagram(material));
}

/**
 * @param {string} rules
 * @param {string} material
 */
const endingAddress = (rules, material) => `?${new URLSearchParams({ ending: material, rules })}`;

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
  const keys = parts.map(({ kind, name, size }) => {
    const attributes = { class: `key ${kind}`, title: counted(size, "position") };
    return html("li", attributes, `${name} ${percent(size / total)}`);
  });
  return [
    html("div", { class: "shares" }, ...parts.map(({ kind, size }) => segment(kind, size))),
    html("ul", { class: "keys" }, ...keys),
  ];
}

/**
 * @param {View} view
 * @param {Ending} ending
 * @param {Stats} stats
 */
function statsParts({ answer, rules }, ending, stats) {
  const turn = turnOf(answer.fen);
  const own = turn === ending.first_side ? stats.white : stats.black;
  /** @type {Element[]} */
  const parts = [html("h3", {}, "All positions, at fresh clocks"), ...shares(own, turn)];
  if (!own.dtm) return [...parts, html("p", { class: "note" }, "Mate lengths need the DTM table.")];
  const series = [
    { side: turn, pairs: own.dtm.wins, shown: answer.category.endsWith("win") },
    { side: opponent(turn), pairs: own.dtm.losses, shown: answer.category.endsWith("loss") },
  ];
  if (turn !== ending.first_side) series.reverse();
  for (const { side, pairs, shown } of series.filter((one) => one.pairs.length)) {
    const plies = matePlies(answer);
    const here = shown && plies !== null ? Math.abs(plies) : null;
    const title = html("h3", {}, `${sideName(side)}'s mates, by length in moves`);
    if (here !== null) title.append(html("span", { class: "key here" }, "this one"));
    parts.push(title, histogram({ pairs, side, limit: ending.mate_limit, here }));
  }
  const longest = longestMate(stats);
  if (longest) {
    const href = endingAddress(rules, ending.material);
    parts.push(html("a", { href }, `Go to the longest mate: ${counted(longest.moves)}`));
  }
  return parts;
}

/** @type {View | null} */
let wantedView = null;

/** @param {View | null} view */
export async function showEnding(view) {
  wantedView = view;
  const panel = byId("ending");
  panel.hidden = !view?.ending;
  if (!view?.ending) return;
  const { ending } = view;
  /** @param {string} text */
  const note = (text) => [html("p", { class: "note" }, text)];
  const parts = ending.drawn_by_rule
    ? note("This ending is drawn by rule: these men end the game.")
    : await getStats(view.rules, ending.material).then(
        (stats) => (stats ? statsParts(view, ending, stats) : note("No table, so no statistics.")),
        (/** @type {Error} */ error) => note(`No statistics: ${error.message}.`),
      );
  if (wantedView !== view) return;
  const title = `${ending.material} with ${sideName(turnOf(view.answer.fen))} to move`;
  refill(panel, [html("h2", {}, title), ...parts], "a");
}

/** @type {string | null} */
let listedRules = null;

/** @param {string} rules */
export async function showEndingList(rules) {
  if (listedRules === rules) return;
  listedRules = rules;
  const list = await getTables(rules).catch(() => null);
  if (listedRules !== rules) return;
  if (!list) listedRules = null;
  const missing = new Set(list?.missing);
  const names = [...(list?.tables ?? []).map(({ material }) => material), ...missing];
  const lengths = [...new Set(names.map((name) => name.length))].sort((a, b) => a - b);
  const groups = lengths.map((length) => {
    const members = names.filter((name) => name.length === length);
    const links = members.map((name) => {
      const absent = missing.has(name) && { class: "missing", title: "No table yet" };
      return html("a", { href: endingAddress(rules, name), ...absent }, name);
    });
    const held = members.filter((name) => !missing.has(name)).length;
    const title = html("summary", {}, `${length - 1} men: ${held} of ${members.length} tables`);
    return html("details", held ? { open: "" } : {}, title, html("div", {}, ...links));
  });
  byId("ending-list").replaceChildren(...groups);
}
