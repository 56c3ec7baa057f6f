/* What a comparison measures, for each subject and round. */
#ifndef SIT_TOOLS_BENCH_COMPARE_FIGURES_H
#define SIT_TOOLS_BENCH_COMPARE_FIGURES_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>

enum { COMPARE_MOST_ROUNDS = 99, COMPARE_NAME_BYTES = 192 };

/* What making tables costs. Each figure below that ends in MAKING starts a run of these. */
enum { SECONDS, BYTES, PEAK_BYTES, SPILLED_BYTES, COSTS };

/* Probing takes one thread, unless the name says otherwise. Each group is one trial's. */
typedef enum {
    NO_FIGURE,

    /* On two threads. */
    PEER_MAKING,
    OUR_MAKING = PEER_MAKING + COSTS,
    OUR_SMALLEST_MAKING = OUR_MAKING + COSTS,
    OUR_ONE_THREAD_MAKING = OUR_SMALLEST_MAKING + COSTS,
    OUR_ALL_TABLES_MAKING = OUR_ONE_THREAD_MAKING + COSTS, /* kept with KRNvKR */

    PEER_SMALL_MAKING = OUR_ALL_TABLES_MAKING + COSTS,
    OUR_SMALL_MAKING = PEER_SMALL_MAKING + COSTS,

    EARLIER_MAKING = OUR_SMALL_MAKING + COSTS,
    STANDARD_MAKING = EARLIER_MAKING + COSTS,
    SMALLEST_MAKING = STANDARD_MAKING + COSTS,
    BOTH_SIDES_MAKING = SMALLEST_MAKING + COSTS,

    PEER_RESULT_NS = BOTH_SIDES_MAKING + COSTS,
    OUR_RESULT_NS,
    OUR_TWO_THREAD_RESULT_NS, /* the time between answers, of both threads together */
    OUR_SMALL_CACHE_RESULT_NS,
    OUR_MISS_NS,

    PEER_ROOT_NS,
    OUR_ROOT_NS,
    OUR_FIRST_ROOT_NS,

    PEER_REPLAY_NS,
    OUR_REPLAY_NS,
    OUR_HALF_REPLAY_NS,
    OUR_THIRD_REPLAY_NS,
    OUR_TIGHT_REPLAY_NS,
    REPLAY_BLOCK_BYTES,
    REPLAY_CACHE_BYTES,

    EARLIER_RESULT_NS,
    STANDARD_RESULT_NS,

    EARLIER_LIVE_NS,
    STANDARD_LIVE_NS,
    BOTH_SIDES_LIVE_NS,

    STANDARD_IN_TIME_NS,
    STANDARD_LATE_NS,
    BOTH_SIDES_IN_TIME_NS,
    BOTH_SIDES_LATE_NS,

    EARLIER_COLD_ROOT_NS,
    STANDARD_COLD_ROOT_NS,
    BOTH_SIDES_COLD_ROOT_NS,

    EARLIER_SERVED_NS,
    BOTH_SIDES_SERVED_NS,

    SAME_ANSWERS,
    COMPARE_FIGURES
} compare_figure;

/* An ending, or other work that has figures of its own. */
typedef struct compare_subject {
    char name[COMPARE_NAME_BYTES];
    int rounds[COMPARE_FIGURES]; /* 0 for a figure that is not measured */
    double values[COMPARE_FIGURES][COMPARE_MOST_ROUNDS];
    struct compare_subject *next;
} compare_subject;

/* Adds a round's value to the subject of that name, which joins the list if it is new. */
sit_status compare_note(compare_subject **list, const char *name, compare_figure figure,
                        double value, sit_error *error);
void compare_subjects_free(compare_subject *list);

/* 0 for a figure that is not measured. */
double compare_median(const compare_subject *subject, compare_figure figure);

#endif
