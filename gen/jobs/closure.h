/* What it costs to make all that can follow a goal, beyond what is there or is already taken.
 *
 * Parts and whole tables are the nodes of a graph, which is built only as far as it is walked. So a
 * walk that gives up early is cheap, and a second walk over the same ground costs a small fraction
 * of the first. The files are looked at once, when a node is first met. */
#ifndef SIT_GEN_JOBS_CLOSURE_H
#define SIT_GEN_JOBS_CLOSURE_H

#include "gen/jobs/goal.h"
#include "gen/solve/options.h"

#include <math.h>

typedef struct {
    double seconds, bytes;
} sit_cost;

/* The least bytes that the largest node of each kind can do with. */
typedef struct {
    float tables, parts, readings;
} sit_memory_needs;

static inline sit_memory_needs sit_both_needs(sit_memory_needs a, sit_memory_needs b) {
    return (sit_memory_needs){fmaxf(a.tables, b.tables), fmaxf(a.parts, b.parts),
                              fmaxf(a.readings, b.readings)};
}

/* For one run. A table is read while parts are held. */
static inline double sit_least_memory_bytes(sit_memory_needs needs) {
    return fmax(needs.tables, (double)needs.parts + needs.readings);
}

/* The sum over the nodes that a walk has met. */
typedef struct {
    sit_cost tables, parts; /* reading whole tables for their sake counts toward the parts */
    sit_memory_needs memory;
    bool out_of_reach; /* no machine would do */
    uint64_t plies;    /* see sit_closure_weigh() */
    size_t nodes;
} sit_bill;

typedef struct sit_closure sit_closure;

/* Threads and memory of 0 are the machine's to settle. What `options` points to must outlive the
 * closure. Close it even if this fails. */
sit_status sit_closure_open(const sit_generate_options *options, unsigned metrics,
                            sit_closure **closure, sit_error *error);
void sit_closure_close(sit_closure *closure);

sit_status sit_closure_node(sit_closure *closure, const sit_goal *goal, uint32_t *node,
                            sit_error *error);
/* The same if it has been built, which touches no file. */
bool sit_closure_has_node(const sit_closure *closure, const sit_goal *goal, uint32_t *node);
/* Credits a node with plies that it would judge. */
void sit_closure_weigh(sit_closure *closure, uint32_t node, uint32_t plies);
/* The nodes that have been built, which is a measure of the time and memory spent. */
size_t sit_closure_size(const sit_closure *closure);

/* Starts a walk. Its bill lasts as long as the closure. */
const sit_bill *sit_closure_begin(sit_closure *closure);
/* Adds a node to the walk, and leaves what follows it to the next call. */
void sit_closure_enter(sit_closure *closure, uint32_t node);
/* Whether the bill has all that follows the nodes entered. */
bool sit_closure_is_complete(const sit_closure *closure);
/* Adds what one more node leads to. */
sit_status sit_closure_expand(sit_closure *closure, sit_error *error);

/* Makes the first `nodes` of the walk free from now on. It was complete when it had so many. */
void sit_closure_take(sit_closure *closure, size_t nodes);
bool sit_closure_is_taken(const sit_closure *closure, uint32_t node);
/* A new run has to read its whole tables again. */
void sit_closure_start_run(sit_closure *closure);

#endif
