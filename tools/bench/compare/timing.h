/* Having the entrants probe the same positions. Each call opens their tables anew. */
#ifndef SIT_TOOLS_BENCH_COMPARE_TIMING_H
#define SIT_TOOLS_BENCH_COMPARE_TIMING_H

#include "tools/bench/compare/comparison.h"

typedef enum { RESULTS, DISTANCES, ROOTS, MOVES } compare_question;

typedef enum {
    CACHED, /* after an untimed pass */
    CACHED_TWO_THREADS,
    UNCACHED,         /* with a cache that keeps nothing */
    FIRST_PASS,       /* from an empty cache with room for all */
    SMALL_FIRST_PASS, /* from an empty cache of BENCH_SMALL_CACHE_BYTES */
    /* From an empty cache of a share of `replay_block_bytes`. */
    HALF_FIRST_PASS,
    THIRD_FIRST_PASS,
    QUARTER_FIRST_PASS
} compare_setting;

typedef struct {
    compare_figure figure;
    compare_entrant who;
    compare_setting setting;
} compare_timing;

/* Fails, and names the position, if one of ours and another entrant differ. The peer can be asked
 * only for results and roots. */
sit_status compare_agree(comparison *c, compare_entrant ours, compare_entrant other,
                         compare_question question, const bench_sample *sample, sit_error *error);

/* Notes the time of a probe for each wanted figure of a list that ends with NO_FIGURE. */
sit_status compare_time(comparison *c, const compare_timing *timings, compare_question question,
                        const bench_sample *sample, const char *subject, sit_error *error);

#endif
