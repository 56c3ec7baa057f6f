/* The verifier's view of table files: exact scores, restored by core's move generator.
 *
 * Every ending is seen in the colours of the one being checked, whichever side its name puts first,
 * and in an order of men that is not the file's. */
#ifndef SIT_GEN_VERIFY_VALUES_H
#define SIT_GEN_VERIFY_VALUES_H

#include "gen/machine/region.h"
#include "gen/verify/definition.h"
#include "gen/verify/delay_lists.h"

typedef struct sit_values sit_values;

/* Where the capture of one man leads. */
typedef struct {
    sit_values *after;       /* NULL for two bare kings */
    int shift[SIT_MAX_AXES]; /* of each other axis, in the index there */
    sit_onward onward;
    /* If that looks ahead: the lone king to move after one more move, and after a promotion. */
    sit_values *moved, *promoted;
} sit_route;

/* One ending with one side to move. */
struct sit_values {
    sit_values *next;
    sit_layout layout;
    sit_color side;
    const sit_rules *rules;
    sit_metric metric; /* WDL, DTM or DTR */
    sit_table *table;
    sit_table *results;   /* the WDL file, if `table` leaves the signs to it */
    bool unstored;        /* `table` lacks the side, whose scores follow from their moves */
    const sit_table *dtz; /* if set, wins and losses take their distances from it */
    sit_route capture[SIT_MAX_AXES];
    sit_region whole;
    sit_table *dth;          /* NULL unless delays are read, and the ending has that file */
    sit_delay_lists *delays; /* by chunk; NULL unless they are held whole */
    sit_region delay_starts;
    sit_placing placing[64][64]; /* by white's king and black's */
};

/* A thread's working memory. Each buffer holds a chunk. */
typedef struct {
    sit_decoder *decoder;
    sit_region region;
    sit_score *raw, *second;   /* these two are the reader's own */
    sit_score *promoted_twice; /* for a missing side of `promoted` that can promote in its turn */
    sit_score *promoted, *promoted_results, *stored_results, *scores, *results;
    sit_delay_lists read_delays; /* of the ending promoted into, or as stored for a lone king */
    sit_delay_scratch delay_scratch;
    uint64_t *delay_hashes;
    uint64_t *by_score, *by_result; /* placements */
} sit_chunk_buffers;

/* The exact scores of all positions with these kings; none for the illegal ones. A side that is
 * unstored gets draws, to be filled in. */
sit_status sit_values_read(const sit_values *values, sit_chunk_buffers *buffers, const int king[2],
                           sit_score *scores, sit_error *error);
/* The same as `table` stores them, in the layout and for the side of `values`. */
sit_status sit_values_read_stored(const sit_values *values, const sit_table *table,
                                  sit_chunk_buffers *buffers, const int king[2], sit_score *scores,
                                  sit_error *error);
/* What `values->dth` stores for those positions, which have these scores. */
sit_status sit_values_read_delays(const sit_values *values, sit_chunk_buffers *buffers,
                                  const int king[2], const sit_score *scores,
                                  sit_delay_lists *delays, sit_error *error);
/* A position of the right material and side, from `whole`. */
sit_score sit_values_at(const sit_values *values, const sit_position *position);

/* A position that also knows its men's axes. */
typedef struct {
    sit_position position;
    int king[2];
    int square[SIT_MAX_AXES];
    uint8_t axis_at[64];
} sit_row_cursor;

/* Sets up all but the last man for the row that starts at `index`. Returns the squares left to that
 * man, with like men in rising order. */
sit_bitboard sit_cursor_start_row(sit_row_cursor *cursor, const sit_values *values,
                                  const int king[2], size_t index);

/* Puts the last man on a square, or takes him off again. */
static inline void sit_cursor_toggle(sit_row_cursor *cursor, const sit_layout *layout, int square) {
    int last = layout->axes - 1;
    cursor->position.by_color[layout->man[last].color] ^= sit_bit(square);
    cursor->position.by_piece[layout->man[last].piece] ^= sit_bit(square);
    cursor->square[last] = square;
    cursor->axis_at[square] = (uint8_t)last;
}

/* The list at an index of `whole`, which may be written in `room`. */
static inline const sit_clock_delay *sit_values_delays(const sit_values *values, size_t index,
                                                       int move_rule_plies,
                                                       sit_clock_delay room[2]) {
    sit_score dtm = ((const sit_score *)values->whole.data)[index];
    if (!values->delays)
        return sit_delays_of_dtm(dtm, move_rule_plies, room);
    return sit_delay_list_at(&values->delays[index >> 6 * values->layout.axes],
                             index & (sit_chunk_positions(&values->layout) - 1), dtm,
                             move_rule_plies, room);
}

/* What a legal capture is worth to the side that plays it. Unless `delays` is NULL, it goes there
 * too. */
sit_score sit_capture_worth(const sit_values *values, const sit_row_cursor *cursor, sit_move move,
                            sit_delay_merge *delays);

#endif
