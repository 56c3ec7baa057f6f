// The shapes of what the server sends. Those that docs/serve.md leaves out are from view.c, clocks.c
// and pgn.c.

/** @typedef {"w" | "b"} Side */

/**
 * @typedef {"win" | "maybe-win" | "cursed-win" | "draw" | "blessed-loss" | "maybe-loss" | "loss"
 *   | "unknown"} Category
 */

/**
 * For the side to move, with distances in plies.
 * @typedef {object} Value
 * @property {string} fen
 * @property {Category} category
 * @property {number | null} dtm
 * @property {number | null} dtm_at_clocks
 * @property {number | null} dtz
 * @property {boolean} checkmate
 * @property {boolean} game_over
 * @property {boolean} claim_draw
 * @property {string | null} drawn_by
 * @property {number | null} halfmove
 * @property {string[]} [missing]
 */

/** @typedef {Value & {uci: string, san: string, repeats?: boolean}} Move */

/**
 * In the attacker's moves.
 * @typedef {object} Count
 * @property {Side} attacker
 * @property {boolean} running
 * @property {boolean} fresh no move is used, and the limit is that of this force
 * @property {number} limit 0 if none runs and this force starts none
 * @property {number} used
 * @property {number} left
 */

/**
 * @typedef {object} Ending
 * @property {string} material
 * @property {Side} first_side who has the men that the name puts first
 * @property {boolean} drawn_by_rule
 * @property {MateLimit | null} mate_limit
 */

/** @typedef {{rule: string, moves: number}} MateLimit the longest mate in time, at these clocks */

/** @typedef {"win" | "draw" | "loss"} Outcome */

/**
 * @typedef {object} Step
 * @property {string} uci
 * @property {string} san
 * @property {Side} side
 * @property {number} number
 * @property {{before: Outcome, after: Outcome, best: string[]}} [mistake] for the side that moved
 */

/**
 * @typedef {object} PgnGame
 * @property {string} fen where the set-up phase has ended
 * @property {number | null} halfmove
 * @property {string[]} moves
 * @property {string | null} stopped why they end before the game does
 * @property {number} games in the whole PGN
 */

/**
 * @typedef {object} View
 * @property {string} rules
 * @property {Value & {moves: Move[]}} answer
 * @property {Step[]} line
 * @property {string | null} stopped why the next of the moves asked for cannot be played
 * @property {number} ply less than was asked for if these rules end the game sooner
 * @property {boolean} check
 * @property {Count | null} count
 * @property {string} count_words where it stands or when it will start; empty if the rules have none
 * @property {{plies: number, mate_fits: boolean} | null} move_rule as it applies here
 * @property {Ending | null} ending
 * @property {string | null} command the one that makes the files that the answer lacks
 * @property {string} cost what that would take, in words; empty if it is not known
 * @property {{id: string, answer: Value | null}[]} comparisons not with every rule set, if many
 */

/**
 * @typedef {object} RuleSet
 * @property {string} id
 * @property {{force: string, limit: number}[]} count
 * @property {number | null} move_rule
 * @property {string[]} drawn_material
 * @property {boolean} promotion_stalemate
 * @property {boolean} automatic_promotion_stalemate
 * @property {boolean} with_pawns
 * @property {boolean} exact_forces
 * @property {boolean} stops_move_rule
 * @property {boolean} repetition
 * @property {"no" | "after_step" | "yes"} may_attack
 */

/**
 * @typedef {object} Distances
 * @property {[plies: number, positions: number][]} wins
 * @property {[plies: number, positions: number][]} losses
 * @property {string | null} longest_win
 * @property {string | null} longest_loss
 */

/**
 * @typedef {object} SideStats
 * @property {number} win
 * @property {number} cursed_win
 * @property {number} draw
 * @property {number} blessed_loss
 * @property {number} loss
 * @property {Distances | null} dtm
 */

/** @typedef {{white: SideStats, black: SideStats}} Stats */

/** @typedef {{tables: {material: string}[], missing: string[]}} Tables */

export {};
