/* What single goals would cost, for a program that is busy with something else.
 *
 * Planning is paid for from a credit of nodes, which the clock refills at a few percent of one
 * processor. So the first questions get full answers, and a flood of them takes next to no time.
 * Any thread may ask, and none waits for another. */
#ifndef SIT_GEN_JOBS_ESTIMATE_H
#define SIT_GEN_JOBS_ESTIMATE_H

#include "gen/jobs/closure.h"

typedef enum {
    SIT_ESTIMATE_NONE, /* there was no credit, or a file could not be read */
    SIT_ESTIMATE_AT_LEAST,
    SIT_ESTIMATE_FULL,
    SIT_ESTIMATE_OUT_OF_REACH
} sit_estimate_kind;

typedef struct {
    sit_estimate_kind kind;
    sit_cost cost;
    double least_memory_bytes;
    bool exceeds_memory; /* of this machine */
} sit_estimate;

typedef struct sit_estimator sit_estimator;

/* The most nodes for one question. Each takes a few microseconds. */
enum { SIT_BRIEF_NODES = 4000, SIT_PATIENT_NODES = 100000 };

/* Touches no disk. NULL for lack of memory, which the other two take. */
sit_estimator *sit_estimator_new(int most_nodes);
void sit_estimator_free(sit_estimator *estimator);

/* For a run with default options. `path_list` is the same at every call. The files are looked at
 * again every few seconds. */
sit_estimate sit_estimate_goals(sit_estimator *estimator, const char *path_list,
                                const sit_rules *rules, const sit_goal *goals, size_t count);

#endif
