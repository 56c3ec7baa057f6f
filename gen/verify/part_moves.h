/* The best of each position's moves, for one side of one slice of a part. */
#ifndef SIT_GEN_VERIFY_PART_MOVES_H
#define SIT_GEN_VERIFY_PART_MOVES_H

#include "gen/verify/part_ranks.h"
#include "gen/verify/part_ways.h"

/* By place. Where there is no such move, a least score is the top, and a worth is none. */
typedef struct {
    sit_rank least_after_quiet[SIT_SLICE_RANKS], least_after_pawn_step[SIT_SLICE_RANKS];
    sit_rank exit_worth[SIT_SLICE_RANKS]; /* of the captures and promotions */
} sit_slice_best;

typedef struct {
    sit_ways ways;
    sit_part_source *lists_source;

    /* The slice in hand. */
    sit_slice_moves list;
    sit_way own, way[SIT_MOST_SLICE_MOVES];
    const sit_score *scores[SIT_COLUMNS]; /* of its own positions */
    sit_slice_best best[SIT_MOST_ROUNDS];
    /* The places with a quiet move, a pawn's step, any move, and a promotion that wins. */
    sit_places quiet, pawn_step, any, promotion_wins;
    sit_score own_room[SIT_COLUMNS][SIT_SLICE_POSITIONS], room[SIT_SLICE_POSITIONS];

    sit_delay_merge delays; /* of the position in hand */
} sit_slice_walk;

/* Free it even if this fails. */
sit_status sit_slice_walk_new(sit_part_values *values, int worker, const sit_rules *rules,
                              const sit_part_check *part, sit_slice_walk **walk, sit_error *error);

/* Takes a slice in hand, given its men and the side to move, and weighs its moves. */
sit_status sit_weigh_slice(sit_slice_walk *at, const sit_position *men);

/* The rest take the sit_place_of_kings() of one of its legal positions. */
sit_best_moves sit_best_moves_at(const sit_slice_walk *at, int round, unsigned place);

/* Shows `at->delays` every move. A round must check delays. */
sit_status sit_weigh_delays(sit_slice_walk *at, unsigned place);

/* What the files say, which for a lone king holds only at a halfmove clock of 0. */
sit_status sit_walk_stored_delays(const sit_slice_walk *at, unsigned place,
                                  sit_clock_delay list[SIT_DELAY_LIST_ROOM]);

#endif
