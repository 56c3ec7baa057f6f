/* What another rule set makes of games that have been reviewed under one. */
#ifndef SIT_TOOLS_REVIEW_COMPARISON_H
#define SIT_TOOLS_REVIEW_COMPARISON_H

#include "tools/review/review.h"

/* The two sides of a comparison, which index its arrays. */
enum { OWN_RULES, OTHER_RULES };

typedef enum {
    COMPARISON_SAME,
    COMPARISON_WIN_DRAWN,
    COMPARISON_DRAW_WON,
    COMPARISON_REVERSED,
    COMPARISON_OPEN,    /* under one rule set the game would go on, or its result is unknown */
    COMPARISON_ILLEGAL, /* the other rules do not allow its first position or one of its moves */
    COMPARISON_VERDICTS
} comparison_verdict;

typedef struct {
    comparison_verdict verdict;
    const char *results[2]; /* "1-0", "0-1" or "1/2-1/2"; NULL if it is open */
    sit_error illegal;      /* the cause, for that verdict */
    /* Where a result changes: the ply at which one side's rules draw the game, and by which rule.
     * If neither ended it, the last ply, and the rule that would if one can be named. */
    int ply;
    int drawing_side;
    sitb_draw_rule rule;
    bool ends;
} game_comparison;

/* Start one as zeros, with the two sets. It may serve for one game after another. */
typedef struct {
    sit_set *sets[2];
    game_record record; /* under the other rules, as is the review */
    game_review review;
} game_comparer;

static inline bool comparison_is_change(const game_comparison *comparison) {
    return comparison->verdict != COMPARISON_SAME && comparison->verdict < COMPARISON_OPEN;
}

/* `record` and `review` are the game's under its own rules. It fails as review_game() does. */
sit_status comparison_make(game_comparer *comparer, const pgn_game *game, const game_record *record,
                           const game_review *review, game_comparison *comparison,
                           sit_error *error);

#endif
