// The shapes of what the server sends. Those that docs/serve.md leaves out are from the files
// beside view.c.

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
 * @property {number} own_limit that of this force, or 0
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

/**
 * The longest mate in time, at these clocks.
 * @typedef {object} MateLimit
 * @property {string} rule
 * @property {number} moves
 * @property {boolean} restarts a longer mate may be in time too, by a capture or a pawn move
 * @property {boolean} sure false if it takes the worst of an unknown halfmove clock
 */

/** @typedef {"win" | "draw" | "loss"} Outcome */

/**
 * @typedef {object} Mistake
 * @property {number} ply
 * @property {Side} side
 * @property {string} san
 * @property {Outcome} before for that side
 * @property {Outcome} after
 * @property {string[]} best
 */

/**
 * @typedef {object} Review
 * @property {Mistake[]} mistakes
 * @property {number | null} table_ply the first position that a table answers
 * @property {number} judged_plies
 * @property {{ply: number, by: string, could_win: Side | null} | null} ended `could_win` only
 *   where a repetition has cut a win short
 */

/** @typedef {{white: string, black: string, event: string, result: string}} Heading */

/**
 * @typedef {object} PgnGame
 * @property {Omit<import("./record.js").GameRecord, "start">} tree
 * @property {string} fen
 * @property {string} halfmove
 * @property {string} result
 * @property {string} rules
 * @property {"tag" | "site" | null} rules_from null if they are those that were asked for
 * @property {number} number from 1
 * @property {Heading[]} games all those of the PGN
 */

/** @typedef {import("./record.js").Start} Written a FEN without its clocks, and those it gave */

/**
 * @typedef {object} View
 * @property {string} rules
 * @property {Written} written
 * @property {{ply: number, fen: string, halfmove: string} | null} origin where no man is in hand
 * @property {boolean} count_unused one was given, and these rules run none with these men
 * @property {{uci: string, san: string}[]} line
 * @property {string | null} stopped why the next of the moves asked for cannot be played
 * @property {Review} review of the whole line
 * @property {number} ply
 * @property {string} fen at that ply
 * @property {Position | null} position null while men are in hand
 */

/**
 * @typedef {object} Position
 * @property {number} judged_ply less than the view's if these rules end the game sooner
 * @property {Value & {moves: Move[]}} answer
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

/** @typedef {{material: string, white: SideStats, black: SideStats}} Stats */

/** @typedef {{tables: {material: string}[], missing: string[]}} Tables */

export {};
