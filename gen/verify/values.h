/* The verifier's view of table files: exact scores, restored by core's move generator.
 *
 * Every ending is seen in the colours of the one being checked, whichever side its name puts first,
 * and in an order of men that is not the file's. */
#ifndef SIT_GEN_VERIFY_VALUES_H
#define SIT_GEN_VERIFY_VALUES_H

#include "gen/machine/region.h"
#include "gen/verify/definition.h"
#include "tables/file/table.h"

typedef struct sit_values sit_values;

/* Where the capture of one man leads. */
typedef struct {
    const sit_values *after; /* NULL for two bare kings */
    int shift[SIT_MAX_AXES]; /* of each other axis, in the index there */
    int limit_plies;         /* see sit_exit_limit_plies() */
} sit_route;

/* One ending with one side to move. */
struct sit_values {
    sit_values *next;
    sit_layout layout;
    sit_color side;
    sit_metric metric; /* WDL or DTM */
    sit_table *table;
    const sit_table *dtz; /* if set, wins and losses take their distances from it */
    sit_route capture[SIT_MAX_AXES];
    sit_region whole;
    sit_placing placing[64][64]; /* by white's king and black's */
};

/* A thread's working memory. Each buffer holds a chunk. */
typedef struct {
    sit_decoder *decoder;
    sit_region region;
    sit_score *raw, *second; /* these two are the reader's own */
    sit_score *promoted, *stored_results, *scores, *results;
    uint64_t *placements; /* by score */
} sit_desk;

/* The exact scores of all positions with these kings; none for the illegal ones. */
sit_status sit_values_read(const sit_values *values, sit_desk *desk, const int king[2],
                           sit_score *scores, sit_error *error);
/* The same as `table` stores them, in the layout and for the side of `values`. */
sit_status sit_values_read_stored(const sit_values *values, const sit_table *table, sit_desk *desk,
                                  const int king[2], sit_score *scores, sit_error *error);
/* A position of the right material and side, from `whole`. */
sit_score sit_values_at(const sit_values *values, const sit_position *position);

/* A position that also knows its men's axes. */
typedef struct {
    sit_position position;
    int king[2];
    int square[SIT_MAX_AXES];
    uint8_t axis_at[64];
} sit_setup;

/* Sets up all but the last man for the row that starts at `index`. Returns the squares left to that
 * man, with like men in rising order. */
sit_bitboard sit_setup_row(sit_setup *setup, const sit_values *values, const int king[2],
                           size_t index);

/* Puts the last man on a square, or takes him off again. */
static inline void sit_setup_toggle(sit_setup *setup, const sit_layout *layout, int square) {
    int last = layout->axes - 1;
    setup->position.by_color[layout->man[last].color] ^= sit_bit(square);
    setup->position.by_piece[layout->man[last].piece] ^= sit_bit(square);
    setup->square[last] = square;
    setup->axis_at[square] = (uint8_t)last;
}

/* What a legal capture is worth to the side that plays it. */
sit_score sit_capture_worth(const sit_values *values, const sit_setup *setup, sit_move move);

#endif
