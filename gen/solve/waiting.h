/* Waiting for another process that is making the same ending. */
#ifndef SIT_GEN_SOLVE_WAITING_H
#define SIT_GEN_SOLVE_WAITING_H

#include "gen/solve/options.h"
#include "gen/store/work_files.h"

/* Takes the ending's lock, reporting SIT_STAGE_WAITING until it is free. */
sit_status sit_wait_for_lock(const sit_generate_options *options, sit_material material,
                             sit_lock *lock, sit_error *error);

#endif
