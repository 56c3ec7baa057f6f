/* The best of a position's moves, for the positions of one slice of a part. */
#ifndef SIT_GEN_VERIFY_PART_MOVES_H
#define SIT_GEN_VERIFY_PART_MOVES_H

#include "gen/verify/part_values.h"

enum {
    /* It stands for the square that the king moves from. */
    SIT_BY_KING = 64,
    /* The king's quiet moves share one way, and it has a capture for each other man. */
    SIT_MOST_WAYS = 2 + SIT_MAX_PART_MEN + SIT_MAX_MOVES
};

/* Where a move leads. */
typedef struct {
    bool zeroing, leaves_ending;
    int turn; /* that makes the part there canonical */
    sit_shared_score *scores[SIT_MOST_ROUNDS];
    sit_onward onward[SIT_MOST_ROUNDS];
    sit_shared_score *results; /* NULL unless it is a promotion in a counted ending */
    sit_slice_lists lists;     /* if a round checks delays */
} sit_way;

typedef struct {
    /* The caller's to fill, before sit_slice_walk_open(). */
    sit_part_values *values;
    int worker;
    sit_error *error;

    sit_part_index index;
    sit_round round[SIT_MOST_ROUNDS];
    int rounds;
    int delays_round; /* the one that checks them, or -1 */
    sit_part_source *source[SIT_MOST_ROUNDS], *results_source, *delays_source, *lists_source;

    /* The slice in hand. */
    sit_position men;
    sit_way own; /* with the results */
    int way_count;
    sit_way ways[SIT_MOST_WAYS];
    uint8_t way_after[SIT_BY_KING + 1][64]; /* by a move's squares: one more than its number */
    /* By that: the scores of a way that is quiet, unless delays are checked; else NULL. */
    const sit_shared_score *quiet[SIT_MOST_WAYS + 1][SIT_MOST_ROUNDS + 1];

    /* The position in hand. */
    sit_best_moves best[SIT_MOST_ROUNDS];
    sit_delay_merge delays;
} sit_slice_walk;

sit_status sit_slice_walk_open(sit_slice_walk *at, const sit_rules *rules,
                               const sit_part_check *part);

/* `place` is sit_place_of_kings(). */
typedef sit_status sit_position_visitor(void *context, sit_slice_walk *at,
                                        const sit_position *position, unsigned place);
/* Visits each legal position of one side of a slice, with its own scores filled in and its moves
 * weighed. */
sit_status sit_walk_slice(sit_slice_walk *at, uint32_t slice, sit_color side,
                          sit_position_visitor *visit, void *context);

/* What the files say of the position in hand, which for a lone king holds only at a halfmove clock
 * of 0. */
sit_status sit_walk_stored_delays(const sit_slice_walk *at, const sit_position *position,
                                  unsigned place, sit_clock_delay list[SIT_DELAY_LIST_ROOM]);

#endif
