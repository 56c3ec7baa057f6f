/* A rule set: the ways a game is drawn, as data. docs/rules.md gives their meaning. */
#ifndef SIT_CORE_RULES_H
#define SIT_CORE_RULES_H

#include "core/material.h"

#define SIT_RULES_NAME_BYTES 64
#define SIT_MAX_COUNT_ROWS 64
#define SIT_MAX_DRAWN_ENDINGS 64
/* The longest count or move rule. */
#define SIT_MAX_LIMIT_MOVES 4000

typedef struct {
    uint8_t force[SIT_PIECE_KINDS]; /* at least these men; no king or pawn */
    uint16_t limit_moves;
} sit_count_row;

typedef struct {
    char name[SIT_RULES_NAME_BYTES];
    int count_rows;
    sit_count_row count[SIT_MAX_COUNT_ROWS]; /* the first that matches applies */
    int move_rule_plies;                     /* 0 for none */
    int drawn_endings;
    sit_material drawn[SIT_MAX_DRAWN_ENDINGS]; /* canonical */
    bool promotion_stalemate;
    const char *file; /* the rule file that it came from, for messages; may be NULL */
} sit_rules;

/* "classic", "fairy" or "unlimited" in any letter case, or NULL. */
const sit_rules *sit_rules_builtin(const char *name);

/* Fails with SIT_BAD_INPUT and the cause unless every field is within the bounds given above. The
 * functions below need a rule set that passes. */
sit_status sit_rules_check(const sit_rules *rules, sit_error *error);
/* Whether two rule sets pack to the same bytes. */
bool sit_rules_equal(const sit_rules *a, const sit_rules *b);

/* What decides the game, without the name, as bytes: equal bytes mean equal tables. */
#define SIT_RULES_PACKED_BYTES 1200
size_t sit_rules_pack(const sit_rules *rules, uint8_t bytes[SIT_RULES_PACKED_BYTES]);
/* The reverse, leaving the name empty. False if the bytes are not a packed rule set. */
bool sit_rules_unpack(const uint8_t *bytes, size_t size, sit_rules *rules);

/* These take material with either side first. */
/* The limit of a count that starts with this material; 0 unless it is a counted ending. */
int sit_rules_count_limit_plies(const sit_rules *rules, sit_material material);
/* The longest mate that wins a counted ending at fresh clocks, by the count alone; else 0. */
int sit_rules_longest_counted_win_plies(const sit_rules *rules, sit_material material);
bool sit_rules_drawn_by_material(const sit_rules *rules, sit_material material);
/* Whether `color` may claim a draw when it is not in check and can only promote. */
bool sit_rules_may_claim_stalemate(const sit_rules *rules, sit_material material, sit_color color);
/* Whether the ending has DTZ: under a move rule, and not counted. */
bool sit_rules_has_dtz(const sit_rules *rules, sit_material material);

#endif
