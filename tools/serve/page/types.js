// The shapes of what the server sends. Those that docs/serve.md leaves out are from serve_view.c.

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
 * @property {number} limit 0 if none runs and this force starts none
 * @property {number} used
 * @property {number} left
 * @property {number} first_ply the count in plies with no move used, for this side to move
 */

/**
 * @typedef {object} Ending
 * @property {string} material
 * @property {Side} first_side who has the men that the name puts first
 * @property {{rule: string, plies: number} | null} mate_limit
 * @property {string} command
 */

/**
 * @typedef {object} View
 * @property {string} rules
 * @property {Value & {moves: Move[]}} answer
 * @property {{uci: string, san: string, side: Side, number: number}[]} line
 * @property {number} ply less than was asked for if these rules end the game sooner
 * @property {boolean} check
 * @property {boolean} repeated
 * @property {Count | null} count
 * @property {Ending | null} ending
 * @property {{id: string, answer: Value | null}[]} comparisons
 */

/**
 * @typedef {object} RuleSet
 * @property {string} id
 * @property {{force: string, limit: number}[]} count
 * @property {number | null} move_rule
 * @property {string[]} drawn_material
 * @property {boolean} promotion_stalemate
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
