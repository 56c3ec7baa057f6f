/* Random legal positions of an ending, the same in every run. They are kept small and set up a few
 * at a time, since a search has its position at hand and does not stream it through the caches. */
#ifndef SIT_TOOLS_BENCH_SAMPLE_H
#define SIT_TOOLS_BENCH_SAMPLE_H

#include "core/position.h"
#include "core/rules.h"
#include "probe/sitb.h"

typedef struct {
    sit_material material;
    int count_limit_plies;
    size_t count;
    uint64_t *codes;
    int most_halfmove; /* if not 0, the count has just begun and the halfmove clock is up to this */
    int mixed_men;     /* if not 0, each code is a bench_mixed_code() of so many men */
} bench_sample;

/* With a limit, every position has a count running, at a random ply. Free `codes` afterwards. */
sit_status bench_sample_make(sit_material material, int count_limit_plies, size_t count,
                             bench_sample *sample, sit_error *error);

/* Gives each position a random halfmove clock, and keeps those whose mate then comes too late for
 * the move rule. */
sit_status bench_sample_keep_late(bench_sample *sample, const char *path, const sit_rules *rules,
                                  sit_error *error);

/* For a position of kings, rooks and knights, and up to SIT_MAX_TABLE_MEN men. */
uint64_t bench_mixed_code(const sit_position *position);

sitb_position bench_sample_at(const bench_sample *sample, size_t number);

/* The first 1 in `share` of the positions, and at least one. It borrows the codes. */
bench_sample bench_sample_part(const bench_sample *sample, size_t share);

#endif
