#include "tables/os/mutex.h"

#include "tables/os/os.h"

/* About as long as a holder takes to copy a block into the cache. */
enum { LOOKS_BEFORE_PAUSING = 4096 };

static bool take(sit_mutex *mutex, uint32_t process) {
    uint32_t holder = atomic_load_explicit(&mutex->holder, memory_order_relaxed);
    return holder != process && atomic_compare_exchange_strong(&mutex->holder, &holder, process);
}

bool sit_mutex_try(sit_mutex *mutex) { return take(mutex, sit_os_process()); }

void sit_mutex_lock(sit_mutex *mutex) {
    uint32_t process = sit_os_process();
    for (int looks = 0; !take(mutex, process);) {
        if (looks < LOOKS_BEFORE_PAUSING)
            looks++;
        else
            sit_os_pause();
    }
}

void sit_mutex_unlock(sit_mutex *mutex) {
    atomic_store_explicit(&mutex->holder, 0U, memory_order_release);
}
