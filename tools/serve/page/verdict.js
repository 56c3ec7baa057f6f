// The server's values in plain words.

import { opponent, sideName, turnOf } from "./diagram.js";

/** @import { Mistake, Position, Side, Stats, Value, View } from "./types.js" */

/** @type {Record<string, string>} */
const RULE_NAMES = {
  count: "the count",
  "move-rule": "the move rule",
  material: "material",
  "promotion-stalemate": "promotion stalemate",
  stalemate: "stalemate",
};

/**
 * @param {number} number
 * @param {string} one
 * @param {string} many
 */
export const counted = (number, one = "move", many = `${one}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

/** @param {number} plies to mate, of either sign */
export const winnersMoves = (plies) => Math.ceil(Math.abs(plies) / 2);

/** @param {Value} value */
export const matePlies = (value) => value.dtm_at_clocks ?? value.dtm;

/** @param {string} message one of the server's */
export const sentence = (message) =>
  `${message.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1))}.`;

/** @param {string | null} rule */
export const ruleName = (rule) => RULE_NAMES[rule ?? ""] ?? "the count or the move rule";

/**
 * The side that can force mate, in time or not.
 * @param {Value} value
 * @returns {Side}
 */
export function stronger(value) {
  const turn = turnOf(value.fen);
  return value.category.endsWith("loss") ? opponent(turn) : turn;
}

/**
 * How the game ends with best play.
 * @param {Value} value
 * @returns {Side | "draw" | "maybe" | "unknown"}
 */
export function outcome(value) {
  if (value.category === "win" || value.category === "loss") return stronger(value);
  // Where a rule has drawn the game, no table is needed to say so.
  if (value.category === "unknown") return value.game_over ? "draw" : "unknown";
  return value.category.startsWith("maybe") ? "maybe" : "draw";
}

/** @param {View | null} view */
export function bestMove(view) {
  const answer = view?.position?.answer;
  return answer?.category === "unknown" || answer?.claim_draw ? undefined : answer?.moves.at(0);
}

/** @param {View | null} view */
export const hasBestLine = (view) =>
  Boolean(bestMove(view)) && view?.position?.answer.category !== "draw";

/**
 * An ending's longest mate, with the winner to move where that is as many moves.
 * @param {Stats} stats
 */
export function longestMate({ white, black }) {
  const candidates = [
    ...[white, black].map(({ dtm }) => ({ pairs: dtm?.wins, fen: dtm?.longest_win })),
    ...[white, black].map(({ dtm }) => ({ pairs: dtm?.losses, fen: dtm?.longest_loss })),
  ];
  const mates = candidates.flatMap(({ pairs, fen }) =>
    fen && pairs?.length ? { fen, moves: winnersMoves(pairs[pairs.length - 1][0]) } : [],
  );
  return mates.sort((a, b) => b.moves - a.moves).find(({ moves }) => moves > 0);
}

/** @param {Value} value */
export function shortVerdict(value) {
  const result = outcome(value);
  const side = sideName(stronger(value));
  if (result === "unknown") return "No table";
  if (result === "maybe") return `${side} may win`;
  if (result === "draw")
    return value.drawn_by ? `Draw by ${value.drawn_by.replace("-", " ")}` : "Draw";
  if (value.checkmate) return `${side} has won`;
  const plies = matePlies(value);
  return plies ? `${side} mates in ${winnersMoves(plies)}` : `${side} wins`;
}

/** @typedef {[title: string, detail: string]} Words */

/**
 * @param {Value} value
 * @returns {Words}
 */
function gameOverWords(value) {
  const over = "The game is over.";
  if (value.checkmate) return [`Checkmate: ${sideName(stronger(value))} has won`, over];
  if (value.drawn_by === "stalemate") return ["Stalemate: a draw", over];
  if (value.drawn_by === "material") return ["A draw by material", "These men end the game."];
  if (value.drawn_by === "repetition")
    return ["A draw by repetition", "This position has stood three times."];
  if (value.drawn_by === "promotion-stalemate")
    return ["A draw by promotion stalemate", `${sideName(turnOf(value.fen))} can only promote.`];
  return [`A draw: ${ruleName(value.drawn_by)} has run out`, over];
}

/**
 * @param {Position} position
 * @returns {Words}
 */
function mateWords({ answer, count, move_rule: moveRule }) {
  const side = sideName(stronger(answer));
  const distance = Math.abs(matePlies(answer) ?? 0);
  const mates = distance ? `${side} mates in ${counted(winnersMoves(distance))}` : "";
  const claim = mates || `${side} can force mate`;
  let plies = distance ? `Mate is ${counted(distance, "ply", "plies")} away.` : "";
  if (answer.dtm && distance > Math.abs(answer.dtm))
    plies += ` It would be ${Math.abs(answer.dtm)}, but the move rule's clock must be restarted.`;
  if (outcome(answer) === "maybe") {
    const cause = answer.missing
      ? "a table that is missing"
      : "the halfmove clock, which you can set below";
    return [`${claim}, unless the move rule draws first`, `That depends on ${cause}.`];
  }
  if (outcome(answer) !== "draw") {
    // DTM takes no notice of the move rule.
    const long = moveRule && !moveRule.mate_fits && !answer.dtm_at_clocks;
    return [
      mates || `${side} wins`,
      long ? `${plies} The move rule may call for a slower way.` : plies,
    ];
  }
  const cursed = `${plies} With no limit, ${side} would win.`;
  if (mates && count && answer.drawn_by === "count")
    return [`${mates}, but the count allows ${count.left}: a draw`, cursed];
  return [`${claim}, but ${ruleName(answer.drawn_by)} runs out first: a draw`, cursed];
}

/**
 * @param {Position} position
 * @returns {Words}
 */
function positionWords(position) {
  const { answer } = position;
  if (answer.game_over) return gameOverWords(answer);
  if (answer.claim_draw) {
    const side = sideName(turnOf(answer.fen));
    return [`A draw, if ${side} claims it`, `${side} can only promote, and every move is worse.`];
  }
  if (answer.category === "draw") return ["A draw", "Neither side can force mate."];
  if (answer.category !== "unknown") return mateWords(position);
  const title =
    position.ending || position.command ? "a table is missing" : "too many men for a table";
  return [`Unknown: ${title}`, "The moves can still be played."];
}

/** @param {Mistake} mistake */
export function mistakeWords({ san, before, after, best }) {
  const harm =
    before === "win" ? `lets the win slip${after === "loss" ? ", and loses" : ""}` : "loses";
  const better = new Intl.ListFormat("en", { type: "disjunction" }).format(best.slice(0, 3));
  return `${san} ${harm}. Best was ${better || "to claim the draw"}.`;
}

/**
 * The task in practice, which does not give the length of the mate away.
 * @param {Position} position
 * @param {Side} side the player's
 * @returns {Words}
 */
function practiceWords({ answer, count }, side) {
  const result = outcome(answer);
  const aim = result === opponent(side) ? "hold out" : result === "draw" ? "hold the draw" : "win";
  const left = count?.limit
    ? `The count leaves ${sideName(count.attacker)} ${counted(count.left)}.`
    : "The tables answer each move with their best.";
  return [`Practice: ${aim} with ${sideName(side)}`, left];
}

/**
 * @param {View} view
 * @param {Side | ""} practice
 * @returns {Words}
 */
export function verdictWords(view, practice) {
  const { position, review, ply } = view;
  if (!position) return ["The men are being set up", "The tables know no men in hand."];
  const [title, detail] = positionWords(position);
  // In practice the tables have answered the player's mistake by now.
  const mistake = review.mistakes.find(
    (one) => one.ply === ply || (one.side === practice && one.ply === ply - 1),
  );
  if (practice && bestMove(view)) {
    if (!mistake) return practiceWords(position, practice);
    return ["Practice: that was a mistake", `${mistakeWords(mistake)} Undo to try again.`];
  }
  const { ended } = review;
  const early = ply - position.judged_ply;
  const thrown = ended?.could_win && ended.ply <= ply ? sideName(ended.could_win) : "";
  const toTables = outcome(position.answer) === "unknown" ? (review.table_ply ?? 0) - ply : 0;
  const parts = [
    mistake ? mistakeWords(mistake) : early || toTables > 0 ? "" : detail,
    toTables > 0 && `The tables start ${counted(toTables, "ply", "plies")} on.`,
    thrown && `${thrown} threw the win away by repetition.`,
    early && `These rules ended the game ${counted(early, "ply", "plies")} ago.`,
  ];
  return [title, parts.filter(Boolean).join(" ")];
}
