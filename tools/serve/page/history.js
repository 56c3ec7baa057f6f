// The browser's history, which is the page's only one: Undo is the browser's Back.
//
// An entry belongs to a line: a start, and moves that are only ever added to. Whatever would drop a
// move or the start begins a new line, in a new entry, so that one step back has them again.

import { writeAddress } from "./address.js";

/** @import { Game } from "./address.js" */

/**
 * What a change is to the history.
 * @typedef {"new-line" | "longer-line" | "same-line" | "arrival"} Entry
 */

/** @typedef {{index: number, line: number}} Place */

/** @type {Place} Where the browser is. */
let place = history.state ?? { index: 0, line: Math.random() };
/** The line on show. It lags the browser's until the answer about an arrival has come. */
let shownLine = place.line;
let arriving = true;

export const canUndo = () => place.index > 0;

/** Whether the browser is at an entry that is not on show yet. */
export const isArriving = () => arriving;

/**
 * @param {Game} game
 * @param {Entry} entry
 */
export function record(game, entry) {
  const stays = entry === "arrival" || (entry === "same-line" && shownLine === place.line);
  arriving = false;
  if (entry === "arrival") shownLine = place.line;
  if (entry === "new-line") shownLine = Math.random();
  place = { index: place.index + (stays ? 0 : 1), line: shownLine };
  if (stays) history.replaceState(place, "", writeAddress(game));
  else history.pushState(place, "", writeAddress(game));
}

/** @param {(direction: number, sameLine: boolean) => void} arrived on Back or Forward */
export function onTravel(arrived) {
  addEventListener("popstate", () => {
    const from = place.index;
    arriving = true;
    // The browser makes an entry of its own when the address gains a fragment.
    place = history.state ?? { index: from + 1, line: Math.random() };
    arrived(Math.sign(place.index - from), place.line === shownLine);
  });
}
