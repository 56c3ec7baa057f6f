#include "gen/solve/waiting.h"

#include <time.h>

sit_status sit_wait_for_lock(const sit_generate_options *options, sit_material material,
                             sit_lock *lock, sit_error *error) {
    const sit_work work = {options->dir, options->rules, material};
    for (;;) {
        bool taken = false;
        sit_status status = sit_lock_try(lock, &work, &taken, error);
        if (status != SIT_OK || taken)
            return status;
        if (options->stop && *options->stop)
            return sit_fail(error, SIT_CANCELLED, "interrupted");
        if (options->on_progress)
            options->on_progress(options->context, SIT_STAGE_WAITING, 0);
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    }
}
