/**
 * Probes Sittuyin endgame tablebases. Values are for the side to move, and distances are plies,
 * negative for the losing side. Answers are the objects that `sitb probe --json` prints.
 *
 *     const tables = await open({ url: "/tables", rules: "fairy" });
 *     const { category, dtm, moves } = await tables.probe("4k3/8/8/8/8/8/R7/4K3 w");
 */
export function open(options: OpenOptions): Promise<Tables>;

/** Give either `path` or `url`. Of several, each file comes from the first that has it. */
export interface OpenOptions {
  /** In Node: a directory as given to `sitb generate --dir`, or a rule set's own folder. */
  path?: string | URL | readonly (string | URL)[];
  /** The same on a static host, best after `sitb publish`. In a browser it may be relative to the page. */
  url?: string | URL | readonly (string | URL)[];
  /** "classic" unless given; "fairy", "federation", "cutechess", "unlimited", or one's own. */
  rules?: string;
  /** The most memory for decoded blocks: 64 MiB unless given, and up to 1 GiB. */
  cacheBytes?: number;
  /** Do not look for a missing file twice, until lookAgain(). The default with `url` only. */
  rememberMisses?: boolean;
  /** How long one request may take: 30 s unless given. */
  timeoutMs?: number;
  /** Makes the requests for tables, so that you can add headers or a cache. */
  fetch?: typeof fetch;
  /** Where sitb.wasm is, if a bundler has not left it beside the code. */
  wasmUrl?: string | URL;
}

/** Any number of calls may be under way at once. They reject with a SitbError. */
export interface Tables {
  /** The rule set's name. */
  readonly rules: string;
  /** The most men, kings included, of any table listed or opened so far. */
  readonly mostMen: number;

  /** A missing table is no error: what needs it is "unknown" or null, and `missing` names it. */
  probe(position: Position, options?: GameOptions & { brief?: false }): Promise<Answer>;
  /** With `brief`, the moves are left out, and their blocks are not read. */
  probe(position: Position, options: GameOptions & { brief: boolean }): Promise<BriefAnswer>;
  /** The category alone, which reads the least. Rejects as "missing" if it is unknown. */
  result(position: Position, options?: GameOptions): Promise<Category>;
  /**
   * Best play by both sides, to the game's end, a claim or a repetition; in a plain draw, one move.
   * Rejects as "missing" if the tables cannot guide every step.
   */
  line(position: Position, options?: GameOptions & { maxPlies?: number }): Promise<Move[]>;

  /** The files at hand, such as "KRvK.wdl". With `url`, this and the next need an index.json. */
  available(): Promise<string[]>;
  /** The files still needed for perfect play with up to this many men. */
  missing(men: number): Promise<string[]>;
  /** Forgets which files were missing, and fetches each index.json again. */
  lookAgain(): Promise<void>;
  /** Lets the memory go, once the calls under way have ended. */
  close(): void;
}

/** A FEN, or a board such as that of ffish. */
export type Position = string | { fen(): string };

export interface GameOptions {
  /** The halfmove clock at the position, which a FEN with a count cannot hold. */
  halfmove?: number | null;
  /** Played first, in UCI or SAN. They count for repetition. */
  moves?: string | readonly (string | Move)[];
}

export type Category =
  "win" | "maybe-win" | "cursed-win" | "draw" | "blessed-loss" | "maybe-loss" | "loss" | "unknown";

export type DrawRule =
  "count" | "move-rule" | "material" | "promotion-stalemate" | "stalemate" | "repetition";

export interface Values {
  fen: string;
  /** The result at the position's clocks. */
  category: Category;
  /** To mate, whatever the move rule says. */
  dtm: number | null;
  /** While a count runs: to the fastest mate that the move rule allows. */
  dtm_at_clocks: number | null;
  /** To the next capture, pawn move, promotion or mate. */
  dtz: number | null;
  /** The same as `dtz`. This and the two that are always false are for Lichess clients. */
  precise_dtz: number | null;
  variant_win: false;
  variant_loss: false;
  checkmate: boolean;
  stalemate: boolean;
  insufficient_material: boolean;
  game_over: boolean;
  /** Claiming a promotion stalemate is better than every move. */
  claim_draw: boolean;
  drawn_by: DrawRule | null;
  /** The running count, in plies. */
  count: { limit: number; ply: number } | null;
  /** Null if the clock is unknown. */
  halfmove: number | null;
}

export interface Move {
  uci: string;
  san: string;
}

/** A move with the values of the position after it, so from the opponent's side. */
export interface RankedMove extends Move, Values {
  zeroing: boolean;
  /** It brings a position about for the third time, or lets the worse side force that. */
  repeats?: true;
}

export interface BriefAnswer extends Values {
  rules: string;
  /** The files that left something unknown, such as "KRvK.dtm". Empty with too many men. */
  missing?: string[];
  /** The command that makes them. Only `sitb probe` can tell what it would take. */
  advice?: { command: string; seconds: null; bytes: null; memory_bytes: null };
}

export interface Answer extends BriefAnswer {
  /** Best first. */
  moves: RankedMove[];
}

export type ErrorKind =
  | "missing"
  | "corrupt"
  | "wrong-rules"
  | "illegal-position"
  | "illegal-move"
  | "bad-argument"
  | "no-memory"
  /** A file could not be read, or the server failed. Trying again may help. */
  | "system";

/** The message names the cause, and the file or URL if there is one. */
export class SitbError extends Error {
  constructor(kind: ErrorKind, message: string, options?: { cause?: unknown });
  readonly kind: ErrorKind;
}
