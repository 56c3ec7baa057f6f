/* The best of each position's moves, for one side of one slice of a part. */
#ifndef SIT_GEN_VERIFY_PART_MOVES_H
#define SIT_GEN_VERIFY_PART_MOVES_H

#include "gen/verify/part_ranks.h"
#include "gen/verify/part_ways.h"

/* A pawn's step stays in the ending, and an exit is a capture or a promotion. */
enum { SIT_QUIET, SIT_PAWN_STEP, SIT_EXIT, SIT_MOVE_KINDS };

/* The best of one kind of move in one round: the least score after it, or the greatest worth of an
 * exit. Where there is no such move, that is the top, or none. */
typedef struct {
    sit_rank at[SIT_SLICE_RANKS]; /* in the end, filled in the slice's decided rows */
    sit_bitboard rows;            /* those filled so far */
    sit_places draws;             /* where a move that draws is yet to be weighed */
} sit_slice_best;

typedef struct {
    sit_ways ways;
    sit_part_source *lists_source;

    /* The slice in hand. */
    sit_slice_moves list;
    sit_way own, way[SIT_MOST_SLICE_MOVES];
    sit_slice_best best[SIT_MOST_ROUNDS][SIT_MOVE_KINDS];
    sit_places has[SIT_MOVE_KINDS], promotion_wins;
    sit_bitboard decided; /* in the other rows every position and every move is a draw */
    sit_score room[SIT_SLICE_POSITIONS];

    sit_delay_merge delays; /* of the position in hand */
} sit_slice_walk;

/* Its ways are yet to be opened, and given somewhere for errors. NULL if memory is short. */
sit_slice_walk *sit_slice_walk_blank(sit_part_values *values, int worker);
/* Free it even if this fails. */
sit_status sit_slice_walk_new(sit_part_values *values, int worker, const sit_rules *rules,
                              const sit_part_check *part, sit_slice_walk **walk, sit_error *error);

/* Takes a slice in hand, given its men and the side to move, and weighs its moves. */
sit_status sit_weigh_slice(sit_slice_walk *at, const sit_position *men);
/* The same without a look at the slice's own scores, so that `at->own` means nothing. */
sit_status sit_weigh_moves_alone(sit_slice_walk *at, const sit_position *men);

/* As sit_score_due(), for the positions of a decided row that have a quiet move. */
void sit_row_due(const sit_slice_walk *at, int number, int row, sit_rank due[8]);

/* The rest take the sit_place_of_kings() of one of its legal positions. */
sit_best_moves sit_best_moves_at(const sit_slice_walk *at, int round, unsigned place);

/* Shows `at->delays` every move. A round must check delays. */
sit_status sit_weigh_delays(sit_slice_walk *at, unsigned place);

/* What the files say, which for a lone king holds only at a halfmove clock of 0. */
sit_status sit_walk_stored_delays(const sit_slice_walk *at, unsigned place,
                                  sit_clock_delay list[SIT_DELAY_LIST_ROOM]);

#endif
