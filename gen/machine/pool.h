/* A team of threads that share out numbered items of work. */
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

#endif
