/* A lock for short stretches of work, which a forked child can still take.
 *
 * It holds the number of the process that has it. A child that finds another's number there knows
 * that the holder was not copied, and takes over. So whatever a lock guards must be sound after
 * each single store that is made under it. */
#ifndef SIT_TABLES_OS_MUTEX_H
#define SIT_TABLES_OS_MUTEX_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* All zeros is a free lock, and there is nothing to destroy. */
typedef struct {
    _Atomic(uint32_t) holder;
} sit_mutex;

void sit_mutex_lock(sit_mutex *mutex);
/* Whether it was free, and is now taken. */
bool sit_mutex_try(sit_mutex *mutex);
void sit_mutex_unlock(sit_mutex *mutex);

#endif
