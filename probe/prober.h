/* The state of one probe, on its caller's stack: the set, where errors go, and the files found
 * missing so far. Those are not looked for twice, so start a new prober for each question.
 *
 * Functions that take a prober fail with SIT_MISSING without writing a message, since the caller
 * may well do without that file. Any other failure has its message, and ends the probe. */
#ifndef SIT_PROBE_PROBER_H
#define SIT_PROBE_PROBER_H

#include "probe/set.h"

#define SIT_MAX_MISSING 24

typedef struct {
    const sit_ending *ending; /* NULL for too many men */
    sit_metric metric;
} sit_missing_file;

typedef struct {
    sit_set *set;
    sit_error *error; /* may be NULL */
    bool cached_only; /* whatever is not in memory counts as missing, and is not listed */
    int missing_count;
    sit_missing_file missing[SIT_MAX_MISSING]; /* in the order met */
} sit_prober;

/* Not an initialiser, which would clear the list at every probe. */
static inline void sit_prober_init(sit_prober *prober, sit_set *set, sit_error *error) {
    prober->set = set;
    prober->error = error;
    prober->cached_only = false;
    prober->missing_count = 0;
}

/* Opens a file that is not open yet. `ending` may be NULL, which is missing. */
SIT_RARE sit_status sit_prober_open(sit_prober *prober, sit_ending *ending, sit_metric metric);

/* Succeeds if ending->files[metric] can be used. */
static inline sit_status sit_prober_need(sit_prober *prober, sit_ending *ending,
                                         sit_metric metric) {
    if (atomic_load_explicit(&ending->files[metric].table, memory_order_acquire))
        return SIT_OK;
    return sit_prober_open(prober, ending, metric);
}

/* For files that pass their checksums and still cannot all be right. */
SIT_RARE sit_status sit_fail_inconsistent(const sit_prober *prober, const sit_ending *ending,
                                          sit_metric metric);

/* Names the first missing file in `error`, which may be NULL, and returns SIT_MISSING. */
sit_status sit_prober_fail_missing(const sit_prober *prober, sit_error *error);

#endif
