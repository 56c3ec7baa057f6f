// The switch of rule set, with each one's verdict on the position.

import { byId, html, press, refill } from "./dom.js";
import { outcome, shortVerdict } from "./verdict.js";

/** @import { RuleSet, View } from "./types.js" */

/** @param {RuleSet} rules */
function describe(rules) {
  const limits = rules.count.map(({ force, limit }) => `${force} ${limit / 2}`);
  const stopped = rules.stops_move_rule && limits.length;
  const parts = [
    limits.length && `Count in moves: ${limits.join(", ")}.`,
    limits.length && rules.exact_forces && "It needs exactly those men.",
    limits.length && rules.with_pawns && "It runs with pawns on the board.",
    rules.move_rule &&
      `A ${rules.move_rule / 2}-move rule${stopped ? ", until a count runs" : ""}.`,
    rules.drawn_material.length && `Drawn by material: ${rules.drawn_material.join(", ")}.`,
    rules.automatic_promotion_stalemate
      ? "It is a draw when a side can only promote its one pawn."
      : rules.promotion_stalemate && "A lone pawn that can only promote may claim a draw.",
    rules.repetition && "A third repetition draws.",
    rules.may_attack === "after_step" && "A promotion by a step may attack and give check.",
    rules.may_attack === "yes" && "A promotion may attack and give check.",
  ];
  return parts.filter(Boolean).join(" ") || "No limit on the length of a mate.";
}

/**
 * @param {RuleSet[]} ruleSets
 * @param {RuleSet | undefined} chosen
 * @param {View | null} view
 * @param {(id: string) => void} choose
 */
export function showRules(ruleSets, chosen, view, choose) {
  const known = (view?.comparisons ?? []).flatMap(({ answer }) => (answer ? outcome(answer) : []));
  const outcomes = new Set(known.filter((result) => result !== "unknown"));
  const own = view ? outcome(view.answer) : "unknown";
  const buttons = ruleSets.map((rules) => {
    const compared = view?.comparisons.find(({ id }) => id === rules.id);
    const answer = compared?.answer;
    const result = answer ? outcome(answer) : "unknown";
    const words = answer ? shortVerdict(answer) : compared ? "No answer" : "–";
    const button = html(
      "button",
      { title: describe(rules), "data-rules": rules.id, "data-outcome": result },
      html("strong", {}, rules.id),
      " ",
      html("span", {}, words),
    );
    button.classList.toggle("differs", own !== "unknown" && result !== "unknown" && result !== own);
    press(button, rules === chosen);
    button.addEventListener("click", () => choose(rules.id));
    return button;
  });
  refill(byId("rule-sets"), buttons, "[aria-pressed=true]");
  byId("disagreement").hidden = outcomes.size < 2;
  byId("rules-text").textContent = chosen ? describe(chosen) : "";
}
