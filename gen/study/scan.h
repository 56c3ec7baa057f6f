/* Going through a whole ending, a chunk at a time on every thread.
 *
 * A set of a chunk's positions has a word for each row of tables/index/layout.h. Sets start as
 * sit_scan_placements() and are narrowed, so each member stands for `weight` placements. */
#ifndef SIT_GEN_STUDY_SCAN_H
#define SIT_GEN_STUDY_SCAN_H

#include "gen/study/chunks.h"
#include "probe/set.h"
#include "tables/index/layout.h"

/* The results that tables store, for the side to move. A set of them has a bit for each. */
typedef enum {
    SIT_STORED_LOSS,
    SIT_STORED_BLESSED,
    SIT_STORED_DRAW,
    SIT_STORED_CURSED,
    SIT_STORED_WIN,
    SIT_STORED_RESULTS
} sit_stored_result;

enum { SIT_EVERY_RESULT = (1 << SIT_STORED_RESULTS) - 1 };

/* "blessed-loss", and so on. */
const char *sit_stored_result_name(sit_stored_result result);
/* `score` is not none. */
sit_stored_result sit_stored_result_of(sit_score score);

/* Placements as `sitb stats` counts them, and the quiet ones among them. */
typedef struct {
    uint64_t all, quiet;
} sit_placements;

static inline void sit_placements_add(sit_placements *to, sit_placements more) {
    to->all += more.all;
    to->quiet += more.quiet;
}

typedef struct {
    sit_layout layout;
    size_t rows; /* of a chunk */
    sit_pool *pool;
    uint64_t *sets;
} sit_scan;

enum { SIT_SCAN_SETS = 3 };

/* One thread's view of a chunk. */
typedef struct {
    const sit_layout *layout;
    size_t rows;
    int worker;
    uint32_t number;
    int king[2];
    uint64_t weight;
    uint64_t *set[SIT_SCAN_SETS]; /* the worker's own, to use as it likes */
} sit_scan_chunk;

/* Close it even if this fails. */
sit_status sit_scan_open(sit_scan *scan, sit_material material, sit_pool *pool, sit_error *error);
void sit_scan_close(sit_scan *scan);
sit_scan_chunk sit_scan_chunk_at(const sit_scan *scan, int worker, uint32_t number);

/* `place` counts through the whole ending: the chunk, and then the index in it. */
sit_position sit_scan_position(const sit_layout *layout, uint64_t place, sit_color to_move);

static inline uint64_t sit_scan_place(const sit_scan_chunk *chunk, size_t index) {
    return (uint64_t)chunk->number * chunk->rows * 64 + index;
}

/* The legal positions with `side` to move, with like men in one order only. */
void sit_scan_placements(const sit_scan_chunk *chunk, sit_color side, uint64_t *set);

/* Of a row's 64 scores, those from `least` to `most`, and those with one of these results. */
uint64_t sit_row_between(const sit_score *row, int least, int most);
uint64_t sit_row_having(const sit_score *row, unsigned results);

/* Narrows a set to those results. */
void sit_scan_keep_results(const sit_scan_chunk *chunk, const sit_score *scores, unsigned results,
                           uint64_t *set);
/* Narrows it to the wins and losses whose distance is in this range. */
void sit_scan_keep_distances(const sit_scan_chunk *chunk, const sit_score *scores, int least_plies,
                             int most_plies, uint64_t *set);
bool sit_scan_is_empty(const sit_scan_chunk *chunk, const uint64_t *set);

/* The best of the positions offered as an example: a quiet one before any other, then the least
 * `order`, then the earliest. So it does not depend on the threads. Zero holds none. */
typedef uint64_t sit_pick;

enum { SIT_PICK_PLACE_BITS = 48 };

/* `order` is below 2^15. */
static inline sit_pick sit_pick_of(bool quiet, int order, uint64_t place) {
    return ~((uint64_t)!quiet << 63 | (uint64_t)order << SIT_PICK_PLACE_BITS | place);
}

static inline void sit_pick_offer(sit_pick *best, sit_pick other) {
    *best = other > *best ? other : *best;
}

static inline bool sit_pick_is_quiet(sit_pick pick) { return pick >> 63; }

static inline int sit_pick_order(sit_pick pick) {
    return (int)(~pick << 1 >> (SIT_PICK_PLACE_BITS + 1));
}

static inline sit_position sit_pick_position(const sit_layout *layout, sit_pick pick,
                                             sit_color to_move) {
    return sit_scan_position(layout, ~pick & ((1ULL << SIT_PICK_PLACE_BITS) - 1), to_move);
}

#endif
