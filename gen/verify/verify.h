/* Checks an ending's files against the rules: every value must follow from the values of the
 * position's moves. The files of the endings that it depends on are taken as right.
 *
 * It shares the file reader with the solver, and nothing else: how men move comes from core/. */
#ifndef SIT_GEN_VERIFY_VERIFY_H
#define SIT_GEN_VERIFY_VERIFY_H

#include "core/part.h"
#include "gen/machine/pool.h"
#include "tables/values/metrics.h"

typedef struct {
    const char *path_list;
    const sit_rules *rules;
    sit_pool *pool;
    uint64_t part_bytes; /* for the decoded scores of parts; 0 to suit them and the machine */
    /* Both are called on the calling thread. `done` is a share of the ending's work. */
    void (*on_progress)(void *context, double done);
    void (*on_fault)(void *context, const char *message);
    void *context;
} sit_verify_options;

typedef struct {
    /* Counted as in tables/values/stats.h. */
    uint64_t placements;
    uint64_t without_distance;
    uint64_t hash[SIT_METRICS]; /* see gen/verify/hashes.h */
} sit_verify_report;

/* Checks every position, and the statistics in the headers, of at least the files in `wanted`. The
 * job's metrics are as sit_metrics_of() gives them, but may lack DTH: the status is then
 * SIT_MISSING if a result depends on it. Wrong values go to `on_fault`, and then the status is
 * SIT_CORRUPT. docs/verify.md gives the memory that it takes. */
sit_status sit_verify_whole(const sit_verify_options *options, sit_job job, unsigned wanted,
                            sit_verify_report *report, sit_error *error);

/* Checks `count` random legal positions through the prober, in either colours, and fills no hash.
 * The seed alone picks them. The first wrong value ends it, with SIT_CORRUPT. */
sit_status sit_verify_sample(const sit_verify_options *options, sit_job job, uint32_t count,
                             uint64_t seed, sit_verify_report *report, sit_error *error);

typedef struct {
    sit_part part; /* canonical */
    unsigned metrics;
} sit_part_check;

/* These two do the same for some parts of one ending, at least one, and take those that follow them
 * as right. They count each position of a part once, and fill no hash. */
sit_status sit_verify_parts(const sit_verify_options *options, const sit_part_check *parts,
                            size_t part_count, sit_verify_report *report, sit_error *error);
sit_status sit_verify_sample_of_parts(const sit_verify_options *options,
                                      const sit_part_check *parts, size_t part_count,
                                      uint32_t count, uint64_t seed, sit_verify_report *report,
                                      sit_error *error);

#endif
