// The gauge of the count, and the halfmove clock beneath it.

import { byId, enable, find, html, segment } from "./dom.js";
import { Field } from "./field.js";
import { showNotice } from "./notice.js";
import { setCount, setHalfmove } from "./starting.js";
import { counted, matePlies, winnersMoves } from "./verdict.js";

/** @import { Task } from "./session.js" */
/** @import { Count, View } from "./types.js" */

const slider = find("used-slider", HTMLInputElement);
const used = new Field("used", "count");
const limit = new Field("limit", "count");
const halfmove = new Field("halfmove");

/**
 * @param {Count} count
 * @param {number | null} needed
 */
function drawGauge(count, needed) {
  const inTime = Math.min(needed ?? 0, count.left);
  byId("gauge").replaceChildren(
    segment("used", count.used),
    segment("needed", inTime),
    segment("spare", count.left - inTime),
    html("span", { class: "limit" }),
    segment("late", (needed ?? 0) - inTime),
  );
  byId("count-used").textContent = count.limit ? `${count.used}` : "–";
  byId("count-needed").textContent = `${needed ?? "–"}`;
  byId("count-needed").classList.toggle("too-many", count.limit > 0 && inTime < (needed ?? 0));
  byId("count-left").textContent = count.limit ? `${count.left}` : "–";
}

/** @param {View} view */
function countText({ count, count_words: words }) {
  if (count && !count.limit) return `${words} If one began before a capture, enter its limit.`;
  return words || "These rules have no count.";
}

/**
 * Says what is wrong with a number, if anything is.
 * @param {Field} field
 */
function isValid({ input }) {
  if (!input.validity.valid) showNotice({ text: `${input.ariaLabel}: ${input.validationMessage}` });
  return input.validity.valid;
}

/** The count that the fields hold. One that cannot be is left there, for either to be mended. */
function typedCount() {
  if (!isValid(limit) || !isValid(used)) return null;
  const count = { limit: limit.input.valueAsNumber, used: used.input.valueAsNumber };
  if (count.used > count.limit) {
    const text = `${counted(count.used)} are more than the limit of ${count.limit}. Change either.`;
    showNotice({ text });
    return null;
  }
  showNotice();
  used.accept();
  limit.accept();
  return count;
}

export class ClockPanel {
  /** @param {(task: Task) => void} run */
  constructor(run) {
    for (const { input } of [used, limit]) {
      input.addEventListener("change", () => {
        const count = typedCount();
        if (count) run(setCount(count));
      });
    }
    // One pull of the slider is one step to undo, and positions that it has left are not asked for.
    let pull = { begun: false };
    slider.addEventListener("input", () => {
      const [ownPull, { value }] = [pull, slider];
      used.type(value);
      const count = typedCount();
      run(async (shown) => {
        const change = count && value === slider.value ? await setCount(count)(shown) : undefined;
        if (change && ownPull.begun) return { ...change, entry: "same-line" };
        ownPull.begun ||= Boolean(change);
        return change;
      });
    });
    slider.addEventListener("change", () => (pull = { begun: false }));
    byId("count-reset").addEventListener("click", () => run(setCount(null)));
    halfmove.input.addEventListener("change", () => {
      if (!isValid(halfmove)) return;
      halfmove.accept();
      run(setHalfmove(halfmove.input.value && `${halfmove.input.valueAsNumber}`));
    });
  }

  /** @param {View | null} view */
  show(view) {
    byId("clocks").hidden = !view;
    if (!view) return;
    const { answer, count, move_rule: moveRule } = view;
    byId("count-text").textContent = countText(view);
    byId("move-rule").hidden = !moveRule;
    byId("move-rule-text").textContent = `Move rule: plies used of ${moveRule?.plies}`;
    halfmove.show(`${answer.halfmove ?? ""}`);
    byId("count").hidden = !count;
    if (!count) return;
    const plies = matePlies(answer);
    drawGauge(count, plies === null ? null : winnersMoves(plies));
    byId("gauge").hidden = slider.disabled = !count.limit;
    slider.max = `${count.limit}`;
    slider.value = `${count.used}`;
    used.show(`${count.used}`);
    limit.show(`${count.limit || ""}`);
    enable(byId("count-reset"), count.running);
  }
}
