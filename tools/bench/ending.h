/* All that `sitb bench` measures of one ending, as JSON. */
#ifndef SIT_TOOLS_BENCH_ENDING_H
#define SIT_TOOLS_BENCH_ENDING_H

#include "gen/jobs/generate.h"
#include "tools/bench/work.h"

#include <jansson.h>

typedef struct {
    sit_generate_options generate; /* with the most threads to try */
    unsigned metrics;
    int positions;
    int milliseconds; /* the least for each timing */
} bench_settings;

/* The counts that are tried: 1, 2, 4 and so on, and then `most`. 0 after that. */
static inline int bench_next_threads(int threads, int most) {
    if (threads == most)
        return 0;
    return 2 * threads < most ? 2 * threads : most;
}

/* Adds its fields to `report`. The ending must be one that has tables. */
sit_status bench_ending(const bench_settings *settings, sit_material material, json_t *report,
                        sit_error *error);

/* The whole report of `sitb bench`, for people. */
void bench_print(const json_t *report);

#endif
