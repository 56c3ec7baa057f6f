/* Who is measured, and in what order.
 *
 * A machine's speed drifts, and one short timing is noisy. So the entrants of a contest take turns.
 * Each is owed some turns and some time, and the next to go is the one that has had the least of
 * its due. A quick entrant's many turns so fall between a slow one's few, and its figure is their
 * median. */
#ifndef SIT_TOOLS_BENCH_COMPARE_TURNS_H
#define SIT_TOOLS_BENCH_COMPARE_TURNS_H

#include "core/error.h"

#include <stdint.h>

/* Each group is a contest. Tables are made on two threads and probed on one, unless it says. */
typedef enum {
    PEER_MAKING,
    OUR_MAKING,
    OUR_SMALLEST_MAKING,
    OUR_ONE_THREAD_MAKING,

    PEER_RESULT,
    OUR_RESULT,
    OUR_TWO_THREAD_RESULT,
    OUR_SMALL_CACHE_RESULT,
    OUR_UNCACHED_RESULT,

    PEER_ROOT,
    OUR_ROOT,
    OUR_FIRST_ROOT,

    PEER_REPLAY,
    OUR_REPLAY,
    OUR_HALF_REPLAY,
    OUR_THIRD_REPLAY,
    OUR_QUARTER_REPLAY,

    COMPARE_ENTRANTS
} compare_entrant;

/* A set of entrants has a bit for each. */
#define COMPARE_RANGE(first, last) ((2U << (last)) - (1U << (first)))

/* What a turn measures. Every turn has SECONDS. */
typedef enum { SECONDS, FILE_BYTES, PEAK_BYTES, PROBE_NS, COMPARE_MEASURES } compare_measure;

enum { COMPARE_MOST_TURNS = 255 };

/* All zeros is empty. */
typedef struct {
    int turns;
    double seconds;
    double values[COMPARE_MOST_TURNS][COMPARE_MEASURES];
} compare_record;

typedef struct {
    int turns;
    int milliseconds;
} compare_due;

typedef sit_status compare_turn(void *context, compare_entrant who, double values[COMPARE_MEASURES],
                                sit_error *error);

/* Goes on until each of the `entrants` has had its due, or the most turns. */
sit_status compare_take_turns(uint32_t entrants, compare_due due, compare_turn *turn, void *context,
                              compare_record records[COMPARE_ENTRANTS], sit_error *error);

/* The record must have a turn. */
double compare_median(const compare_record *record, compare_measure measure);

#endif
