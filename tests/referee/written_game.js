// A game under a rule set that no program at hand can judge, written from docs/rules.md and from no
// code of the product. It has the interface of the Game in game.js.
import { forceOf, inCheck, legalMoves, moveText, played, readBoard, writeBoard } from "./board.js";

const MOVE_RULE_PLIES = 100;

// Both count with pawns on the board, and neither draws by repetition. Rows are in moves, and the
// first that matches applies.
export const WRITTEN_RULES = {
  federation: { rows: { R: 16, SF: 44, NF: 64 }, drawn: [], automatic: false },
  cutechess: {
    rows: { P: 64, R: 16, SF: 44, NF: 64 },
    drawn: ["Nv", "Fv", "FvF"],
    automatic: true,
  },
};

export class WrittenGame {
  // `halfmove` is for a FEN with a count, which cannot hold it.
  constructor(rules, fen, halfmove = 0) {
    const [placement, side, , limit, clock] = fen.split(" ");
    this.rules = WRITTEN_RULES[rules];
    this.board = readBoard(placement);
    this.whiteToMove = side === "w";
    this.count = limit === "-" ? null : { limit: Number(limit), plies: Number(clock) };
    this.halfmove = this.count ? halfmove : Number(clock);
    this.moves = [];
    this.arrive();
  }

  arrive() {
    this.legal = legalMoves(this.board, this.whiteToMove);
    this.own = forceOf(this.board, this.whiteToMove);
    this.other = forceOf(this.board, !this.whiteToMove);
    if (!this.count && this.own === "") {
      const row = Object.keys(this.rules.rows).find((men) =>
        [...men].every((man) => this.other.includes(man)),
      );
      if (row) this.count = { limit: 2 * this.rules.rows[row], plies: 0 };
    }
    this.ending = this.judge();
  }

  play(text) {
    const move = this.legal.find((legal) => moveText(legal) === text);
    if (!move) throw new Error(`illegal: ${text} in ${writeBoard(this.board)}`);
    const restarts = this.board[move.to] || this.board[move.from].toUpperCase() === "P";
    this.halfmove = restarts ? 0 : this.halfmove + 1;
    if (this.count) this.count.plies++;
    this.board = played(this.board, move);
    this.whiteToMove = !this.whiteToMove;
    this.moves.push(text);
    this.arrive();
  }

  judge() {
    const { own, other, rules } = this;
    const checked = inCheck(this.board, this.whiteToMove);
    if (this.legal.length === 0) return checked ? "mate" : "stalemate";
    const drawn = ["v", ...rules.drawn];
    if (drawn.includes(`${own}v${other}`) || drawn.includes(`${other}v${own}`)) return "material";
    const mustPromote = this.legal.every((move) => move.promotes);
    if (rules.automatic && mustPromote && !own.includes("PP"))
      return "automatic promotion stalemate";
    if (this.count && this.count.plies > this.count.limit) return "count";
    if (this.halfmove >= MOVE_RULE_PLIES) return "move rule";
    return mustPromote && own === "P" && !checked ? "promotion stalemate" : null;
  }

  // With every draw claimed; null while the game goes on.
  get result() {
    if (this.ending === "mate") return this.whiteToMove ? "0-1" : "1-0";
    return this.ending && "1/2-1/2";
  }
}
