#include "gen/jobs/estimate.h"

#include "gen/machine/machine.h"
#include "tables/file/paths.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    NODES_A_SECOND = 10000,
    /* With less credit an answer would say little. Looking at the files anew takes as much. */
    LEAST_NODES = 1000,
    FRESH_SECONDS = 10,
    KEPT_ESTIMATES = 1024
};

typedef struct {
    uint32_t node;
    sit_estimate estimate; /* SIT_ESTIMATE_NONE if the place is empty */
} kept_estimate;

struct sit_estimator {
    pthread_mutex_t lock;
    int most_nodes;
    double nodes, counted_seconds; /* the credit, as it stood then */

    sit_closure *closure; /* may be NULL */
    double opened_seconds;
    sit_rules rules;
    unsigned metrics;
    char dir[SIT_PATH_BYTES];
    uint64_t budget_bytes;
    kept_estimate kept[KEPT_ESTIMATES]; /* of lone goals, by their node */
};

sit_estimator *sit_estimator_new(int most_nodes) {
    sit_estimator *self = calloc(1, sizeof *self);
    if (self) {
        pthread_mutex_init(&self->lock, NULL);
        self->nodes = self->most_nodes = most_nodes;
    }
    return self;
}

void sit_estimator_free(sit_estimator *estimator) {
    if (!estimator)
        return;
    sit_closure_close(estimator->closure);
    pthread_mutex_destroy(&estimator->lock);
    free(estimator);
}

static void refill(sit_estimator *self) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double seconds = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
    self->nodes =
        fmin(self->most_nodes, self->nodes + NODES_A_SECOND * (seconds - self->counted_seconds));
    self->counted_seconds = seconds;
}

/* Returns whether the closure is fit for use. */
static bool freshen(sit_estimator *self, const char *path_list, const sit_rules *rules,
                    unsigned metrics) {
    if (self->closure && metrics == self->metrics &&
        self->counted_seconds < self->opened_seconds + FRESH_SECONDS &&
        !strcmp(rules->name, self->rules.name) && sit_rules_equal(rules, &self->rules))
        return true;
    if (self->nodes < 2 * LEAST_NODES)
        return false;
    self->nodes -= LEAST_NODES;
    sit_closure_close(self->closure);
    memset(self->kept, 0, sizeof self->kept);
    self->opened_seconds = self->counted_seconds;
    self->rules = *rules;
    self->rules.file = NULL;
    self->metrics = metrics;
    self->budget_bytes = sit_default_budget();
    const char *dirs = path_list;
    sit_next_dir(&dirs, self->dir);
    const sit_generate_options options = {.dir = self->dir,
                                          .path_list = path_list,
                                          .rules = &self->rules,
                                          .memory_bytes = self->budget_bytes};
    sit_error error;
    if (sit_closure_open(&options, metrics, &self->closure, &error) == SIT_OK)
        return true;
    sit_closure_close(self->closure);
    self->closure = NULL;
    return false;
}

static sit_estimate walk(sit_estimator *self, const sit_goal *goals, size_t count) {
    sit_closure *closure = self->closure;
    const sit_bill *bill = sit_closure_begin(closure);
    sit_error error;
    for (size_t i = 0; i < count; i++) {
        uint32_t node = 0;
        if (sit_closure_node(closure, &goals[i], &node, &error) != SIT_OK)
            return (sit_estimate){0};
        sit_closure_enter(closure, node);
    }
    for (; self->nodes > 0 && !bill->out_of_reach && !sit_closure_is_complete(closure);
         self->nodes--)
        if (sit_closure_expand(closure, &error) != SIT_OK)
            return (sit_estimate){0};
    double memory_bytes = sit_least_memory_bytes(bill->memory);
    return (sit_estimate){
        bill->out_of_reach                 ? SIT_ESTIMATE_OUT_OF_REACH
        : sit_closure_is_complete(closure) ? SIT_ESTIMATE_FULL
                                           : SIT_ESTIMATE_AT_LEAST,
        {bill->tables.seconds + bill->parts.seconds, bill->tables.bytes + bill->parts.bytes},
        memory_bytes,
        memory_bytes > (double)self->budget_bytes};
}

static sit_estimate estimate_goals(sit_estimator *self, const sit_goal *goals, size_t count) {
    uint32_t node = 0;
    bool is_lone = count == 1 && sit_closure_has_node(self->closure, goals, &node);
    kept_estimate *kept = &self->kept[node % KEPT_ESTIMATES];
    bool is_kept = is_lone && kept->node == node && kept->estimate.kind != SIT_ESTIMATE_NONE;
    if (is_kept || self->nodes < LEAST_NODES)
        return is_kept ? kept->estimate : (sit_estimate){0};
    sit_estimate estimate = walk(self, goals, count);
    if (count == 1 && sit_closure_has_node(self->closure, goals, &node))
        self->kept[node % KEPT_ESTIMATES] = (kept_estimate){node, estimate};
    return estimate;
}

sit_estimate sit_estimate_goals(sit_estimator *estimator, const char *path_list,
                                const sit_rules *rules, const sit_goal *goals, size_t count) {
    sit_estimate estimate = {0};
    if (!estimator || pthread_mutex_trylock(&estimator->lock) != 0)
        return estimate;
    refill(estimator);
    unsigned metrics = SIT_DEFAULT_METRICS;
    for (size_t i = 0; i < count; i++)
        metrics |= sit_goal_metrics(&goals[i]);
    if (freshen(estimator, path_list, rules, metrics))
        estimate = estimate_goals(estimator, goals, count);
    pthread_mutex_unlock(&estimator->lock);
    return estimate;
}
