/* Where the moves of a slice lead: each to one slice, whichever position has it. */
#ifndef SIT_GEN_VERIFY_PART_WAYS_H
#define SIT_GEN_VERIFY_PART_WAYS_H

#include "gen/verify/part_places.h"
#include "gen/verify/part_values.h"

/* A way has a column of scores for each round, and may have the results too. */
enum { SIT_RESULTS_COLUMN = SIT_MOST_ROUNDS, SIT_COLUMNS };

/* A part that moves lead to. */
typedef struct {
    sit_part reached;
    bool promotes, leaves_ending;
    int turn;             /* that makes it canonical */
    sit_part_index index; /* once it is */
    sit_onward onward[SIT_MOST_ROUNDS];
    sit_part_source *source[SIT_COLUMNS]; /* NULL for two bare kings, or if it is not needed */
    sit_part_source *delays;              /* if a round checks them */
} sit_destination;

typedef struct {
    const sit_destination *to;
    sit_position men;
    uint32_t slice;
    const sit_slice_scores *scores[SIT_COLUMNS]; /* NULL if each is probed alone */
    sit_slice_lists lists;                       /* the caller's to fill */
} sit_way;

typedef struct {
    /* The caller's to fill, before sit_ways_open(). */
    sit_part_values *values;
    int worker;
    sit_error *error;

    sit_round round[SIT_MOST_ROUNDS];
    int rounds;
    int delays_round; /* the one that checks them, or -1 */
    sit_destination own;
    int exit_count[2]; /* by mover */
    sit_destination exits[2][SIT_MAX_PART_EXITS];
} sit_ways;

sit_status sit_ways_open(sit_ways *ways, const sit_rules *rules, const sit_part_check *part);
/* With just the round of one stored source, and no delays. */
void sit_ways_open_one(sit_ways *ways, const sit_rules *rules, sit_part_source *source);

/* The way to these men of the part itself. */
sit_status sit_way_within(const sit_ways *ways, const sit_position *men, sit_way *way);
sit_status sit_way_of_move(sit_ways *ways, const sit_position *men, const sit_slice_move *move,
                           sit_way *way);

/* The rows in which any column of a way within the part may be no draw. */
static inline sit_bitboard sit_way_decided(const sit_way *way) {
    sit_bitboard rows = 0;
    for (int i = 0; i < SIT_COLUMNS; i++)
        rows |= way->scores[i]->decided;
    return rows;
}

/* Where a way's scores have a place of the kings. */
static inline unsigned sit_way_place(const sit_way *way, unsigned place) {
    int turn = way->to->turn;
    place ^= 65U * (unsigned)sit_square_turned(0, turn);
    return turn & SIT_TURN_COLORS ? place % 64 * 64 + place / 64 : place;
}

/* A column's scores after a move, by the place before it; anything where it is not legal. */
typedef struct {
    const sit_score *at;
    sit_bitboard decided; /* the other rows have only draws, and are not to be read */
    int shift;            /* to be added to a place */
} sit_scores_after;

static inline const sit_score *sit_row_after(sit_scores_after scores, int row) {
    return scores.at + (64 * row + scores.shift);
}

/* They may be written in `room`. */
sit_status sit_way_read(const sit_ways *ways, const sit_way *way, int column,
                        const sit_slice_move *move, sit_score room[SIT_SLICE_POSITIONS],
                        sit_scores_after *scores);

/* These give one of them, by the place after the move. */
sit_status sit_way_probe(const sit_ways *ways, const sit_way *way, int column, unsigned place,
                         sit_score *score);

static inline sit_status sit_way_score(const sit_ways *ways, const sit_way *way, int column,
                                       unsigned place, sit_score *score) {
    if (!way->scores[column])
        return sit_way_probe(ways, way, column, place, score);
    *score = way->scores[column]->at[sit_way_place(way, place)];
    return SIT_OK;
}

#endif
