/* What a comparison with the peers measures, round by round, and the ratios that it reports. */
#ifndef SIT_TOOLS_BENCH_COMPARE_FIGURES_H
#define SIT_TOOLS_BENCH_COMPARE_FIGURES_H

#include "core/rules.h"

enum { COMPARE_LEAST_ROUNDS = 3, COMPARE_MOST_ROUNDS = 99 };

/* Generating takes two threads and probing one, unless the name says otherwise. */
typedef enum {
    PEER_SECONDS,
    PEER_PEAK_BYTES,
    PEER_BYTES,
    OUR_SECONDS,
    OUR_PEAK_BYTES,
    OUR_BYTES,
    OUR_ONE_THREAD_SECONDS,
    OUR_SMALLEST_SECONDS,
    OUR_SMALLEST_BYTES,
    OUR_ALL_TABLES_SECONDS, /* kept with KRNvKR, which it is set against */
    PEER_RESULT_NS,
    PEER_ROOT_NS,
    OUR_RESULT_NS,
    OUR_TWO_THREAD_RESULT_NS, /* the time between answers, of both threads together */
    OUR_SMALL_CACHE_RESULT_NS,
    OUR_ROOT_NS,
    OUR_FIRST_ROOT_NS, /* in one pass that starts with an empty cache */
    COMPARE_FIGURES
} compare_figure;

typedef struct {
    sit_material material;
    char name[SIT_MATERIAL_NAME_BYTES];
    int rounds[COMPARE_FIGURES]; /* 0 for a figure that is not measured */
    double figures[COMPARE_FIGURES][COMPARE_MOST_ROUNDS];
} compare_ending;

static inline void compare_note(compare_ending *ending, compare_figure figure, double value) {
    ending->figures[figure][ending->rounds[figure]++] = value;
}

/* The medians, their ratios and the targets, on standard output. */
void compare_print(const compare_ending *endings, size_t count, bool json);

#endif
