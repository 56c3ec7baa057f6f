/* Random legal positions of an ending, the same in every run. They are kept small and set up a few
 * at a time, since a search has its position at hand and does not stream it through the caches. */
#ifndef SIT_TOOLS_BENCH_SAMPLE_H
#define SIT_TOOLS_BENCH_SAMPLE_H

#include "core/material.h"
#include "probe/sitb.h"

typedef struct {
    sit_material material;
    int count_limit_plies;
    size_t count;
    uint64_t *codes;
    int late_halfmove; /* if not 0, the count has just begun and the halfmove clock is up to this */
} bench_sample;

/* With a limit, every position has a count running, at a random ply. Free `codes` afterwards. */
sit_status bench_sample_make(sit_material material, int count_limit_plies, size_t count,
                             bench_sample *sample, sit_error *error);

/* Keeps the positions whose mate, at a random halfmove clock, does not fit the move rule. */
sit_status bench_sample_keep_late(bench_sample *sample, sitb_set *set, sit_error *error);

sitb_position bench_sample_at(const bench_sample *sample, size_t number);

/* The first 1 in `share` of the positions, and at least one. It borrows the codes. */
bench_sample bench_sample_part(const bench_sample *sample, size_t share);

#endif
