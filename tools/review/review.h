/* What the tables and the rules say of a game. Ply 0 is its first position and ply 1 the position
 * after its first move. Results are for white. */
#ifndef SIT_TOOLS_REVIEW_REVIEW_H
#define SIT_TOOLS_REVIEW_REVIEW_H

#include "gen/jobs/goal.h"
#include "probe/answer.h"
#include "tools/pgn/record.h"

/* The ply of something that did not happen. */
#define REVIEW_NEVER (-1)

/* A move that changed the outcome. */
typedef struct {
    int ply;
    sit_state state; /* before the move */
    sit_move move;
    sitb_result before;
    sitb_result after;
    sitb_draw_rule drawn_by; /* after it */
    bool claim_draw;         /* only claiming a promotion stalemate kept the outcome */
    sit_move_list best;      /* the moves of rank 1 */
} review_mistake;

/* Start one as zeros. It may serve for one game after another. */
typedef struct {
    int entered_ply; /* the first position whose result is known */
    sit_state entered;
    sitb_result entered_result;

    /* The first position that a table answers. A rule or a mate in one may settle one sooner. */
    int table_ply;
    sitb_result table_result;

    int count_ply; /* the first position with a count running */
    sit_state count_start;

    int ended_ply; /* the first position at which the rules end the game */
    sit_game_end end;

    /* Of the last position judged, or SITB_UNKNOWN. It takes no account of a repetition. */
    sitb_result last_result;
    int judged_plies;   /* the moves whose outcome is known both before and after */
    sit_demand unknown; /* the positions whose outcome is not */

    review_mistake *mistakes;
    int mistake_count;
    int mistake_capacity;
} game_review;

/* A missing table is no failure. A damaged one is. */
sit_status review_game(sit_set *set, const game_record *record, game_review *review,
                       sit_error *error);
void review_free(game_review *review);

/* "checkmate" or a draw rule's name; NULL if the rules did not end the game. */
const char *review_ended_by(const game_review *review);
/* Whether the game was forfeited before the rules ended it. */
bool review_is_forfeit(const game_record *record, const game_review *review);
/* "1-0", "0-1" or "1/2-1/2": a forfeit's own result, and else that of best play from the last
 * position judged. NULL if that is unknown. */
const char *review_adjudicated(const game_record *record, const game_review *review);

typedef enum { REVIEW_NO_COMPARISON, REVIEW_AGREES, REVIEW_DISAGREES } review_agreement;
/* Whether the game's own result is the adjudicated one, if there are both. */
review_agreement review_compare(const game_record *record, const game_review *review);

#endif
