// The gauge of the count, and the halfmove clock beneath it.

import { sideName, withCount } from "./diagram.js";
import { byId, enable, find, html, segment } from "./dom.js";
import { counted, winnersMoves } from "./verdict.js";

/** @import { Count, RuleSet, View } from "./types.js" */

const slider = find("used-slider", HTMLInputElement);
const used = find("used", HTMLInputElement);
const limit = find("limit", HTMLInputElement);
const halfmove = find("halfmove", HTMLInputElement);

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

/**
 * @param {View} view
 * @param {RuleSet} rules
 */
function countText({ count }, rules) {
  if (!rules.count.length) return "These rules have no count.";
  if (!count) return "Not running. It starts once a king stands alone and the pawns are gone.";
  const side = sideName(count.attacker);
  if (count.running) return `${side} has ${counted(count.limit)} in all to mate the lone king.`;
  if (count.limit) return `${side} has this move free, and then ${counted(count.limit)} to mate.`;
  return "This force starts no count. If one began before a capture, enter its limit.";
}

export class Clocks {
  /** @type {View | null} */
  #view = null;

  /** @param {(fen: string, halfmove: string, sliding: boolean) => void} set */
  constructor(set) {
    /** @param {boolean} sliding */
    const setCount = (sliding) => {
      const view = this.#view;
      if (!view?.count || !limit.reportValidity()) return;
      used.max = limit.value;
      if (used.valueAsNumber > limit.valueAsNumber) used.value = limit.value;
      if (!used.reportValidity()) return;
      const plies = view.count.first_ply + 2 * used.valueAsNumber;
      set(withCount(view.answer.fen, 2 * limit.valueAsNumber, plies), "", sliding);
    };
    // One pull of the slider makes one entry in the browser's history.
    let pulling = false;
    slider.addEventListener("input", () => {
      used.value = slider.value;
      setCount(pulling);
      pulling = true;
    });
    slider.addEventListener("change", () => (pulling = false));
    used.addEventListener("change", () => setCount(false));
    limit.addEventListener("change", () => setCount(false));
    byId("count-reset").addEventListener("click", () => {
      if (this.#view?.count?.running) set(withCount(this.#view.answer.fen, "-", 0), "", false);
    });
    halfmove.addEventListener("change", () => {
      if (!this.#view || !halfmove.reportValidity()) return;
      set(this.#view.answer.fen, halfmove.value && `${halfmove.valueAsNumber}`, false);
    });
  }

  /**
   * @param {View | null} view
   * @param {RuleSet | undefined} rules
   */
  show(view, rules) {
    this.#view = view;
    byId("clocks").hidden = !view || !rules;
    if (!view || !rules) return;
    const { answer, count } = view;
    byId("count-text").textContent = countText(view, rules);
    byId("move-rule").hidden = !rules.move_rule;
    byId("move-rule-text").textContent = `Move rule: plies used of ${rules.move_rule}`;
    halfmove.value = `${answer.halfmove ?? ""}`;
    byId("count").hidden = !count;
    if (!count) return;
    drawGauge(count, answer.dtm === null ? null : winnersMoves(answer.dtm));
    byId("gauge").hidden = slider.disabled = used.disabled = !count.limit;
    slider.max = used.max = `${count.limit}`;
    slider.value = used.value = `${count.used}`;
    limit.value = `${count.limit || ""}`;
    enable(byId("count-reset"), count.running);
  }
}
