// The switch of rule set, with each one's verdict on the position.

import { html, nothing } from "./lit-html.js";
import { chooseRules } from "./playing.js";
import { outcome, shortVerdict } from "./verdict.js";

/** @import { Page } from "./screen.js" */
/** @import { RuleSet } from "./types.js" */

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

/** @param {Page} page */
export function ruleSets({ session, state, view }) {
  const { rule_sets: all = [], default: byDefault } = session.ruleSets.last ?? {};
  const id = session.view.current?.rules ?? (state.rules || byDefault);
  const chosen = all.find((rules) => rules.id === id);
  // Practice hides what would give the answer away.
  const position = state.practice ? null : view?.position;
  const comparisons = position?.comparisons ?? [];
  const known = comparisons.flatMap(({ answer }) => (answer ? outcome(answer) : []));
  const outcomes = new Set(known.filter((result) => result !== "unknown"));
  const own = position ? outcome(position.answer) : "unknown";
  const buttons = all.map((rules) => {
    const compared = comparisons.find((other) => other.id === rules.id);
    const answer = compared?.answer;
    const result = answer ? outcome(answer) : "unknown";
    const words = answer ? shortVerdict(answer) : compared ? "No answer" : "–";
    const differs = own !== "unknown" && result !== "unknown" && result !== own;
    return html`<button
      class=${differs ? "differs" : ""}
      title=${describe(rules)}
      data-rules=${rules.id}
      data-outcome=${result}
      aria-pressed=${rules === chosen}
      @click=${() => session.run(chooseRules(rules.id))}
    >
      <strong>${rules.id}</strong> ${state.practice ? nothing : html`<span>${words}</span>`}
    </button>`;
  });
  return html`<section id="rules" class="card">
    <h2>Rules <span id="disagreement" ?hidden=${outcomes.size < 2}>They disagree here</span></h2>
    <div id="rule-sets" role="group" aria-label="Rule set">${buttons}</div>
    <p id="rules-text" class="note">${chosen ? describe(chosen) : ""}</p>
  </section>`;
}
