// Where the games of the self-play begin. Most random positions are dull draws, so the kinds below
// are taken in turn. The edge of a limit is found by asking the tables, and by no formula.
//
// A start has `position` (three fields of a FEN), `limit` and `count` in plies (0 with no count),
// `halfmove`, and the tables' `answer`.
import { pick, randomPosition } from "./positions.js";

const MOVE_RULE_PLIES = 100;
const LIMITS = [32, 88, 128];

export const isDecisive = ({ category }) => category === "win" || category === "loss";
const isCursed = ({ category }) => category === "cursed-win" || category === "blessed-loss";

export function fenOf({ position, limit, count, halfmove }) {
  return limit ? `${position} ${limit} ${count} 1` : `${position} - ${halfmove} 1`;
}

// With both clocks.
export function epdOf(start) {
  return fenOf(start) + (start.limit ? ` hmvc ${start.halfmove};` : "");
}

export class Starts {
  constructor(random, prober, endings, countsWithPawns) {
    Object.assign(this, { random, prober });
    const some = (pattern) => endings.filter((name) => pattern.test(name));
    const counted = some(countsWithPawns ? /vK$/ : /^[^P]*vK$/);
    const withPawn = counted.filter((name) => name.includes("P"));
    const withSpareMan = counted.filter((name) => /^K[^P]{2,}vK$/.test(name));
    const keep = (wanted) => (start) => (wanted(start.answer) ? start : null);
    this.kinds = [
      ["at random", endings, (start) => start],
      ["decisive", endings, keep(isDecisive)],
      ["cursed", endings, keep(isCursed)],
      ["drawn, with a pawn", some(/P/), keep(({ category }) => category === "draw")],
      ["at the edge of the count", counted, (start) => this.edgeOfCount(start)],
      ["at the edge of the move rule", endings, (start) => this.edgeOfMoveRule(start)],
      ["at the edge of the move rule, counting", counted, (start) => this.edgeWhileCounting(start)],
      ["in need of a sacrifice", withSpareMan, (start) => this.inNeedOfRestart(start)],
      countsWithPawns
        ? ["in need of a restart, with a pawn", withPawn, (start) => this.inNeedOfRestart(start)]
        : ["at the edge of the move rule, with a pawn", some(/P/), (s) => this.edgeOfMoveRule(s)],
      ["at the edge of both limits", counted, (start) => this.edgeOfBoth(start)],
    ];
  }

  async ask(start) {
    const answer = await this.prober.probe(epdOf(start));
    if (answer.error) throw new Error(`${epdOf(start)}: ${answer.error}`);
    // A count that is due is written out, since Fairy-Stockfish would start it two plies late.
    return { ...start, limit: answer.count?.limit ?? 0, count: answer.count?.ply ?? 0, answer };
  }

  // In a game the count is even whenever the lone king is to move.
  countOf({ position }, moves) {
    const [placement, side] = position.split(" ");
    return 2 * moves + Number(/[RNSFP]/.test(placement) === (side === "w"));
  }

  // Either the last of `at(0)` to `at(most)` that is decisive, or the first that is not.
  async edge(most, at) {
    if (!isDecisive((await this.ask(at(0))).answer)) return null;
    let [good, bad] = [0, most + 1];
    while (bad - good > 1) {
      const middle = (good + bad) >> 1;
      if (isDecisive((await this.ask(at(middle))).answer)) good = middle;
      else bad = middle;
    }
    return good < most ? this.ask(at(good + this.random(2))) : null;
  }

  edgeOfCount(start) {
    const limit = pick(this.random, LIMITS);
    const halfmove = this.random(20);
    return this.edge(limit / 2, (moves) => {
      const count = this.countOf(start, moves);
      return { ...start, limit, count, halfmove: Math.min(count, halfmove) };
    });
  }

  edgeOfMoveRule(start) {
    if (start.limit) return null;
    return this.edge(MOVE_RULE_PLIES - 1, (halfmove) => ({ ...start, halfmove }));
  }

  // Only the longest count leaves the move rule time to run out.
  counting(start, halfmove) {
    const count = this.countOf(start, Math.ceil(halfmove / 2));
    return { ...start, limit: LIMITS.at(-1), count, halfmove };
  }

  edgeWhileCounting(start) {
    return this.edge(MOVE_RULE_PLIES - 1, (halfmove) => this.counting(start, halfmove));
  }

  // Decisive, though the fastest mate would come too late for the halfmove clock as it stands.
  async inNeedOfRestart(start) {
    const late = await this.ask(this.counting(start, MOVE_RULE_PLIES - 1 - this.random(12)));
    const { answer, halfmove } = late;
    return isDecisive(answer) && halfmove + Math.abs(answer.dtm) > MOVE_RULE_PLIES ? late : null;
  }

  async edgeOfBoth(start) {
    const late = await this.inNeedOfRestart(start);
    if (!late) return null;
    return this.edge(LIMITS.at(-1) / 2, (moves) => ({ ...late, count: late.count + 2 * moves }));
  }

  // `usable` may turn a start into what the referee needs, or refuse it with null.
  async choose(number, usable) {
    const [kind, endings, refine] = this.kinds[number % this.kinds.length];
    for (let tries = 0; tries < 20000; tries++) {
      const position = randomPosition(this.random, pick(this.random, endings));
      const fresh = await this.ask({ position, limit: 0, count: 0, halfmove: 0 });
      const start = fresh.answer.game_over ? null : await refine(fresh);
      const chosen = start && !start.answer.game_over && usable({ ...start, kind });
      if (chosen) return chosen;
    }
    throw new Error(`found no start ${kind}`);
  }
}
