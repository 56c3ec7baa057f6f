// A histogram of mate lengths. The scale is logarithmic, or the long mates would not show.

import { svg } from "./dom.js";
import { counted, ruleName, winnersMoves } from "./verdict.js";

/** @import { MateLimit } from "./types.js" */

const WIDTH = 360;
const LEFT = 30;
const TOP = 16;
const BASE = 88;

/**
 * @param {object} chart
 * @param {[plies: number, positions: number][]} chart.pairs shortest first, and not empty
 * @param {string} chart.side the winner
 * @param {MateLimit | null} chart.limit
 * @param {number | null} chart.here the plies to mate of the position on the board
 */
export function histogram({ pairs, side, limit, here }) {
  const [longestPlies] = pairs[pairs.length - 1];
  const lastInTime = limit?.moves ?? 0;
  const slots = Math.max(winnersMoves(longestPlies), lastInTime, 15) + 2;
  const slotWidth = (WIDTH - LEFT) / slots;
  const decades = Math.log10(Math.max(...pairs.map(([, positions]) => positions))) + 0.3;
  /** @param {number} moves */
  const x = (moves) => LEFT + moves * slotWidth;
  /** @param {number} positions */
  const y = (positions) => BASE - ((Math.log10(positions) + 0.3) / decades) * (BASE - TOP);

  const label = `Histogram of mates of up to ${counted(winnersMoves(longestPlies))}`;
  const attributes = { viewBox: `0 0 ${WIDTH} ${BASE + 16}`, role: "img", "aria-label": label };
  const chart = svg("svg", { class: "histogram", ...attributes });
  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  for (let positions = 1; y(positions) >= TOP; positions *= 100) {
    chart.append(
      svg("path", { class: "grid", d: `M${LEFT} ${y(positions)}H${WIDTH}` }),
      svg("text", { x: LEFT - 4, y: y(positions) + 3, class: "end" }, compact.format(positions)),
    );
  }
  const tick = [1, 2, 5, 10, 20, 50].find((step) => slots / step <= 9) ?? 100;
  for (let moves = 0; moves < slots - 1; moves += tick)
    chart.append(svg("text", { x: x(moves + 0.5), y: BASE + 12 }, `${moves}`));

  for (const [plies, positions] of pairs) {
    const moves = winnersMoves(plies);
    const kind = plies === here ? "here" : limit && moves > lastInTime ? "late" : `wins-${side}`;
    const box = {
      x: x(moves),
      y: y(positions),
      width: slotWidth * 0.85,
      height: BASE - y(positions),
    };
    const title = svg("title", {}, `Mate in ${moves}: ${counted(positions, "position")}`);
    chart.append(svg("rect", { class: kind, ...box }, title));
  }
  if (limit) {
    const at = x(lastInTime + 0.925);
    const words = `${ruleName(limit.rule)} allows ${lastInTime}`;
    const place =
      at > WIDTH / 2 ? { x: at - 4, class: "end mark" } : { x: at + 4, class: "start mark" };
    chart.append(
      svg("path", { class: "limit", d: `M${at} 1V${BASE}` }),
      svg("text", { y: 9, ...place }, words),
    );
  }
  return chart;
}
