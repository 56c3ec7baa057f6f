// The game record, which is shaped as a PGN is, and a place in it.
//
// - Nothing here changes a value: each function returns a new one, so that Undo can keep the old.
// - Moves are only ever added. None is replaced or dropped.

/**
 * @typedef {object} Step
 * @property {string} move in UCI; or as it was written, if the server has not been able to read it
 * @property {string} san empty until it has
 * @property {string[]} before comments
 * @property {string[]} marks such as "!?" and "$14"
 * @property {string[]} after comments
 * @property {Step[][]} variations lines in place of this move, none of them empty
 */

/**
 * What the user gave, and never what a rule set made of it. A clock is "" unless it was given.
 * @typedef {{fen: string, used: string, limit: string, halfmove: string}} Start
 */

/**
 * @typedef {object} GameRecord
 * @property {[name: string, value: string][]} tags
 * @property {Start} start
 * @property {string[]} comments those of a game that has no move to hold them
 * @property {Step[]} steps the main line
 */

/** @typedef {[step: number, variation: number][]} Branch the turns from the main line to another */

/** @typedef {{record: GameRecord, branch: Branch, ply: number}} Place */

/** As SIT_MOST_NESTING and GAME_TEXT_MOST_PLIES. */
const MOST_NESTING = 64;
const MOST_PLIES = 4096;

export const NO_CLOCKS = { used: "", limit: "", halfmove: "" };

/**
 * @param {string} move
 * @returns {Step}
 */
export const newStep = (move, san = "") => ({
  move,
  san,
  before: [],
  marks: [],
  after: [],
  variations: [],
});

/**
 * @param {Start} start
 * @returns {GameRecord}
 */
export const newRecord = (start) => ({ tags: [], start, comments: [], steps: [] });

/**
 * Empty if the tag is absent or "?".
 * @param {GameRecord} record
 * @param {string} name
 */
export function tagOf({ tags }, name) {
  const value = tags.find(([own]) => own.toLowerCase() === name.toLowerCase())?.[1] ?? "";
  return value === "?" ? "" : value;
}

/**
 * Whether it is the record of a game that was played, so that moves past its end are analysis.
 * @param {GameRecord} record
 */
export const isPlayedGame = (record) =>
  Boolean(
    tagOf(record, "White") || tagOf(record, "Black") || tagOf(record, "Result").replace("*", ""),
  );

/** @param {Branch} branch */
export const forkPly = (branch) => branch.reduce((ply, [step]) => ply + step, 0);

/**
 * The moves from the start to the end of the branch.
 * @param {{record: GameRecord, branch: Branch}} place
 */
export function lineOf({ record, branch }) {
  let steps = record.steps;
  const line = [];
  for (const [step, variation] of branch) {
    line.push(...steps.slice(0, step));
    steps = steps[step].variations[variation];
  }
  return line.concat(steps).slice(0, MOST_PLIES);
}

/**
 * The branch's own moves.
 * @param {GameRecord} record
 * @param {Branch} branch
 */
const stepsOf = (record, branch) =>
  branch.reduce((steps, [step, variation]) => steps[step].variations[variation], record.steps);

/**
 * @template T
 * @param {T[]} list
 * @param {number} index
 * @param {(item: T) => T} change
 */
const changedAt = (list, index, change) =>
  list.map((item, i) => (i === index ? change(item) : item));

/**
 * @param {Step[]} steps
 * @param {Branch} branch
 * @param {(own: Step[]) => Step[]} change
 * @returns {Step[]}
 */
function changedBranch(steps, [turn, ...rest], change) {
  if (!turn) return change(steps);
  return changedAt(steps, turn[0], (step) => ({
    ...step,
    variations: changedAt(step.variations, turn[1], (line) => changedBranch(line, rest, change)),
  }));
}

/**
 * @param {Branch} branch
 * @param {number} ply
 * @returns {Branch} without the turns that come after so many plies
 */
const branchUpTo = (branch, ply) => branch.filter((_, i) => forkPly(branch.slice(0, i + 1)) <= ply);

/**
 * Going back past the start of a variation leaves it.
 * @param {Place} place
 * @param {number} ply
 * @returns {Place}
 */
export function atPly({ record, branch, ply: from }, ply) {
  const kept = ply < from ? branchUpTo(branch, ply) : branch;
  return {
    record,
    branch: kept,
    ply: Math.max(0, Math.min(ply, lineOf({ record, branch: kept }).length)),
  };
}

/**
 * The variation of a branch's step that starts with `first`, which is added if there is none.
 * @param {GameRecord} record
 * @param {Branch} branch
 * @param {number} index
 * @param {Step} first
 * @returns {{record: GameRecord, branch: Branch}}
 */
function intoVariation(record, branch, index, first) {
  const { variations } = stepsOf(record, branch)[index];
  const known = variations.findIndex(([step]) => step.move === first.move);
  if (known >= 0) return { record, branch: [...branch, [index, known]] };
  const steps = changedBranch(record.steps, branch, (own) =>
    changedAt(own, index, (step) => ({ ...step, variations: [...variations, [first]] })),
  );
  return { record: { ...record, steps }, branch: [...branch, [index, variations.length]] };
}

/**
 * Follows the move if the record has it, and else adds it.
 * @param {Place} place
 * @param {{uci: string, san: string}} move
 * @returns {Place}
 */
export function afterMove(place, move) {
  const { record, ply } = place;
  if (lineOf(place)[ply]?.move === move.uci) return { record, branch: place.branch, ply: ply + 1 };
  if (ply === MOST_PLIES) throw new Error(`a line has at most ${MOST_PLIES} plies`);
  const branch = branchUpTo(place.branch, ply - 1);
  const own = stepsOf(record, branch);
  const index = ply - forkPly(branch);
  const step = newStep(move.uci, move.san);
  if (own[index]?.move === move.uci) return { record, branch, ply: ply + 1 };
  if (own[index]) {
    if (branch.length === MOST_NESTING)
      throw new Error(`variations go at most ${MOST_NESTING} deep`);
    return { ...intoVariation(record, branch, index, step), ply: ply + 1 };
  }
  if (index && !branch.length && isPlayedGame(record)) {
    // PGN can go on past the end of a game only in a variation that repeats its last move.
    const last = own[index - 1];
    return afterMove(
      { ...intoVariation(record, [], index - 1, newStep(last.move, last.san)), ply },
      move,
    );
  }
  const steps = changedBranch(record.steps, branch, (line) => [...line, step]);
  return { record: { ...record, steps }, branch, ply: ply + 1 };
}

/**
 * Spells the moves of a line as the server has read them. A link gives only one spelling.
 * @param {Place} place
 * @param {{uci: string, san: string}[]} read
 */
export function withSpellings(place, read) {
  const { record, branch } = place;
  if (lineOf(place).every((step, ply) => step.san || !read[ply])) return record;
  let { steps } = record;
  for (let depth = 0; depth <= branch.length; depth++) {
    const part = branch.slice(0, depth);
    steps = changedBranch(steps, part, (own) =>
      own.map((step, i) => {
        const move = i < (branch[depth]?.[0] ?? Infinity) && read[forkPly(part) + i];
        return move ? { ...step, move: move.uci, san: move.san } : step;
      }),
    );
  }
  return { ...record, steps };
}
