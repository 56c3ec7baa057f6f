/* A rule set: the ways a game is drawn and what a promotion may do, as data. docs/rules.md gives
 * their meaning. */
#ifndef SIT_CORE_RULES_H
#define SIT_CORE_RULES_H

#include "core/position.h"

#define SIT_RULES_NAME_BYTES 64
#define SIT_MAX_COUNT_ROWS 64
#define SIT_MAX_DRAWN_ENDINGS 64
/* The longest count or move rule. */
#define SIT_MAX_LIMIT_MOVES 4000

typedef struct {
    uint8_t force[SIT_PIECE_KINDS]; /* without the king */
    uint16_t limit_moves;
} sit_count_row;

typedef enum {
    SIT_NO_PROMOTION_STALEMATE,
    SIT_CLAIMED_PROMOTION_STALEMATE,
    SIT_AUTOMATIC_PROMOTION_STALEMATE
} sit_promotion_stalemate;

typedef struct {
    char name[SIT_RULES_NAME_BYTES];
    int count_rows;
    sit_count_row count[SIT_MAX_COUNT_ROWS]; /* the first that matches applies */
    bool with_pawns;                         /* a count runs with pawns on the board */
    bool exact_forces;                       /* a row needs exactly its men, not at least them */
    bool stops_move_rule;                    /* a running count replaces the move rule */
    bool repetition;                         /* a third occurrence draws; no table depends on it */
    int move_rule_plies;                     /* 0 for none */
    int drawn_endings;
    sit_material drawn[SIT_MAX_DRAWN_ENDINGS]; /* canonical */
    sit_promotion_stalemate promotion_stalemate;
    sit_may_attack may_attack;
    const char *file; /* the rule file that it came from, for messages; may be NULL */
} sit_rules;

/* The built-in rule sets, for messages. The first is the default. */
#define SIT_BUILTIN_RULES "classic, fairy, federation, cutechess and unlimited"

/* By its name in any letter case, or NULL. */
const sit_rules *sit_rules_builtin(const char *name);
/* In the order above, and NULL past the last. */
const sit_rules *sit_rules_builtin_at(size_t index);

/* Fails with SIT_BAD_INPUT and the cause unless every field is within the bounds given above. The
 * functions below need a rule set that passes. */
sit_status sit_rules_check(const sit_rules *rules, sit_error *error);

typedef enum { SIT_ROW_MATCHES, SIT_ROW_HAS_PAWNS, SIT_ROW_IS_HIDDEN } sit_row_use;
/* Whether some force reaches a row. If an earlier row hides it, `*hidden_by` gets that one. */
sit_row_use sit_rules_row_use(const sit_rules *rules, int row, int *hidden_by);

/* "no", "after_step" or "yes", as in a rule file. */
const char *sit_may_attack_name(sit_may_attack rule);

/* The position, with its moves as these rules have them. */
static inline sit_position sit_position_under(const sit_rules *rules, sit_position position) {
    position.may_attack = rules->may_attack;
    return position;
}

/* How often the same men and side to move must stand for a repetition. */
#define SIT_DRAWING_TIMES 3

/* The rest take material with either side first. */

/* Whether a count can be running: a king is alone, and no pawn keeps the count waiting. It may have
 * started with more men, so no row need match. */
bool sit_rules_count_can_run(const sit_rules *rules, sit_material material);
/* The row that starts a count with this material; NULL unless it is a counted ending. */
const sit_count_row *sit_rules_count_row(const sit_rules *rules, sit_material material);
/* That row's limit, or 0. */
int sit_rules_count_limit_plies(const sit_rules *rules, sit_material material);
/* Whether captures and promotions can lead from here to a counted ending. */
bool sit_rules_count_may_come(const sit_rules *rules, sit_material material);
/* Whether, while a count runs, a pawn move or a man given up can save a mate from the move rule. */
bool sit_rules_can_restart_clock(const sit_rules *rules, sit_material material);
/* Whether a game can bring this ending under a count that outlasts the move rule. Elsewhere only a
 * made-up position has a mate that fits the count and not the move rule. */
bool sit_rules_clocks_can_meet(const sit_rules *rules, sit_material material);
/* Whether the attacker of a counted ending can promote, before the count starts, into another limit
 * or into none. */
bool sit_rules_promotion_changes_limit(const sit_rules *rules, sit_material material);
/* The longest mate that the ending's own row allows before the count has started; else 0. */
int sit_rules_longest_counted_win_plies(const sit_rules *rules, sit_material material);
/* The longest that it allows even if the attacker promotes first; 0 if that leaves every row. */
int sit_rules_longest_sure_win_plies(const sit_rules *rules, sit_material material);
/* The move rule as it applies while a count runs; 0 for none. */
static inline int sit_rules_counting_move_rule_plies(const sit_rules *rules) {
    return rules->stops_move_rule && rules->count_rows ? 0 : rules->move_rule_plies;
}
/* The longest mate of a counted ending that at fresh clocks fits both its row and the move rule,
 * with no need to restart that; else 0. */
int sit_rules_longest_fitting_mate_plies(const sit_rules *rules, sit_material material);
/* Whether a counted ending is won at fresh clocks exactly where its mate is no longer than that. */
bool sit_rules_result_follows_from_mate(const sit_rules *rules, sit_material material);

bool sit_rules_drawn_by_material(const sit_rules *rules, sit_material material);
/* The promotion stalemate that `color` can come into with this material. */
sit_promotion_stalemate sit_rules_promotion_stalemate(const sit_rules *rules, sit_material material,
                                                      sit_color color);
/* Whether the ending has DTZ: under a move rule, and not counted. */
bool sit_rules_has_dtz(const sit_rules *rules, sit_material material);

/* What decides the tables, as bytes: all but the name and `repetition`. */
#define SIT_RULES_PACKED_BYTES 1280
size_t sit_rules_pack(const sit_rules *rules, uint8_t bytes[SIT_RULES_PACKED_BYTES]);
/* The reverse, leaving those two empty. False if the bytes are not a packed rule set. */
bool sit_rules_unpack(const uint8_t *bytes, size_t size, sit_rules *rules);
/* Whether two rule sets pack to the same bytes, and so have the same tables. */
bool sit_rules_equal(const sit_rules *a, const sit_rules *b);
/* Whether the rule set packs in the short form, which is all that format version 1 knows. */
bool sit_rules_pack_short(const sit_rules *rules);

#endif
