/* A team of threads that share out numbered items of work. Where an item takes much memory, only a
 * few threads, the leaders, take items, and the others help with sections of those. */
#ifndef SIT_GEN_MACHINE_POOL_H
#define SIT_GEN_MACHINE_POOL_H

#include "core/error.h"

#include <stdatomic.h>
#include <stdint.h>

typedef struct sit_pool sit_pool;

/* `worker` is below the pool's thread count, and no two calls at once have the same. */
typedef sit_status sit_task(void *context, int worker, uint32_t item, sit_error *error);

/* The calling thread counts as one of `threads`. Work stops with SIT_CANCELLED once `*stop` is set,
 * which a signal handler may do; `stop` may be NULL. */
sit_status sit_pool_new(int threads, const atomic_bool *stop, sit_pool **pool, sit_error *error);
void sit_pool_free(sit_pool *pool);
int sit_pool_threads(const sit_pool *pool);

/* Runs the task on every item below `items`, handed out in rising order, and waits. The first
 * failure ends the run and is returned. */
sit_status sit_pool_run(sit_pool *pool, uint32_t items, sit_task *task, void *context,
                        sit_error *error);
/* The same, but a thread takes one item at a time, so that all work on neighbouring ones. */
sit_status sit_pool_run_in_step(sit_pool *pool, uint32_t items, sit_task *task, void *context,
                                sit_error *error);
/* As the first, but only the workers below `leaders` take items. */
sit_status sit_pool_lead(sit_pool *pool, int leaders, uint32_t items, sit_task *task, void *context,
                         sit_error *error);

/* For a task that `worker` is running: runs another on every section below `sections`, and waits.
 * The threads that have no item take some of them, under their own numbers. In a run where all
 * lead, it is a plain loop. The first failure ends it and is returned. */
sit_status sit_pool_share(sit_pool *pool, int worker, uint32_t sections, sit_task *task,
                          void *context, sit_error *error);

/* Where a section starts, and the one before it ends, if `total` things are cut evenly. */
static inline uint32_t sit_section_start(uint32_t total, uint32_t section, uint32_t sections) {
    return (uint32_t)((uint64_t)total * section / sections);
}

#endif
