/* Timing a library's probes over a sample. */
#ifndef SIT_TOOLS_BENCH_PROBES_H
#define SIT_TOOLS_BENCH_PROBES_H

#include "core/rules.h"
#include "tools/bench/sample.h"

/* The cache budgets that are measured: room for every block, for some, and for none. */
#define BENCH_AMPLE_CACHE_BYTES ((size_t)3 << 30)
#define BENCH_SMALL_CACHE_BYTES ((size_t)16 * 1000 * 1000)
#define BENCH_NO_CACHE_BYTES ((size_t)1)

enum {
    /* The dearer probes take one position in so many. */
    BENCH_DISTANCE_SHARE = 4,
    BENCH_ROOT_SHARE = 64
};

/* One public call. `*digest` is what it found, in a form that another library can give too. */
typedef sit_status bench_probe(void *library, const sitb_position *position, uint64_t *digest,
                               sit_error *error);

static inline uint64_t bench_result_digest(sitb_result result) { return (uint8_t)result; }
/* A root's digest is the sum of these, which counts its moves by their results. */
static inline uint64_t bench_move_digest(sitb_result result) {
    return 1ULL << 8 * (result == SITB_UNKNOWN ? 7 : result - SITB_LOSS);
}

typedef struct {
    bench_probe *probe;
    void *library;
    bench_sample sample;
    int threads;    /* each starts at its own place in the sample, and goes round */
    double seconds; /* the least time to go on for */
    bool whole_passes;
} bench_run;

/* The probes a second of all the threads together. Setting up positions is not counted. */
sit_status bench_time_probes(const bench_run *run, double *per_second, sit_error *error);

#endif
