// The charts: a bar in parts, and a histogram of mate lengths. Its scale is logarithmic, or the
// long mates would not show.

import { html, nothing, svg } from "./lit-html.js";
import { counted, ruleName, winnersMoves } from "./verdict.js";

/** @import { MateLimit } from "./types.js" */

const WIDTH = 360;
const LEFT = 30;
const TOP = 16;
const BASE = 88;
const LETTER_WIDTH = 6;

/**
 * One part of a bar.
 * @param {string} kind
 * @param {number} size
 */
export const segment = (kind, size) =>
  html`<span class=${kind} .style=${`flex-grow: ${size}`}></span>`;

/**
 * @param {MateLimit} limit
 * @param {number} at
 */
function mark({ rule, moves, restarts, sure }, at) {
  const allows = `${ruleName(rule)} ${sure ? "allows" : "may allow only"} ${moves}`;
  const words = restarts ? `${allows} at a stretch` : allows;
  const half = (words.length * LETTER_WIDTH) / 2;
  return svg`<path class="limit" d="M${at} 12V${BASE}" />
    <text class="mark" x=${Math.max(half, Math.min(at, WIDTH - half))} y="9">${words}</text>`;
}

/**
 * @param {object} chart
 * @param {[plies: number, positions: number][]} chart.pairs shortest first, and not empty
 * @param {string} chart.side the winner
 * @param {MateLimit | null} chart.limit
 * @param {number | null} chart.here the plies to mate of the position on the board
 */
export function histogram({ pairs, side, limit: given, here }) {
  const [longestPlies] = pairs[pairs.length - 1];
  const limit = given?.restarts && given.moves >= winnersMoves(longestPlies) ? null : given;
  const lastInTime = limit?.moves ?? 0;
  const slots = Math.max(winnersMoves(longestPlies), lastInTime, 15) + 2;
  const slotWidth = (WIDTH - LEFT) / slots;
  const decades = Math.log10(Math.max(...pairs.map(([, positions]) => positions))) + 0.3;
  /** @param {number} moves */
  const x = (moves) => LEFT + moves * slotWidth;
  /** @param {number} positions */
  const y = (positions) => BASE - ((Math.log10(positions) + 0.3) / decades) * (BASE - TOP);

  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  const axes = [];
  for (let positions = 1; y(positions) >= TOP; positions *= 100)
    axes.push(svg`<path class="grid" d="M${LEFT} ${y(positions)}H${WIDTH}" />
      <text class="end" x=${LEFT - 4} y=${y(positions) + 3}>${compact.format(positions)}</text>`);
  const tick = [1, 2, 5, 10, 20, 50].find((step) => slots / step <= 9) ?? 100;
  for (let moves = 0; moves < slots - 1; moves += tick)
    axes.push(svg`<text x=${x(moves + 0.5)} y=${BASE + 12}>${moves}</text>`);

  const bars = pairs.map(([plies, positions]) => {
    const moves = winnersMoves(plies);
    const late = limit && !limit.restarts && moves > lastInTime;
    return svg`<rect class=${plies === here ? "here" : late ? "late" : `wins-${side}`}
      x=${x(moves)} y=${y(positions)} width=${slotWidth * 0.85} height=${BASE - y(positions)}
      ><title>Mate in ${moves}: ${counted(positions, "position")}</title></rect>`;
  });
  const label = `Histogram of mates of up to ${counted(winnersMoves(longestPlies))}`;
  return html`<svg
      class="histogram"
      viewBox="0 0 ${WIDTH} ${BASE + 16}"
      role="img"
      aria-label=${label}
    >
      ${axes}${bars}${limit ? mark(limit, x(lastInTime + 0.925)) : nothing}
    </svg>
    ${limit?.restarts ? html`<p class="note">A capture, a pawn move or a promotion starts a new stretch.</p>` : nothing}`;
}
