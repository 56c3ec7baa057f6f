/* The sides of DTM that some finished parts leave out of their files, for a reader that is not
 * making anything. They are taken in order, a few at a time. */
#ifndef SIT_GEN_PARTS_RESTORER_H
#define SIT_GEN_PARTS_RESTORER_H

#include "gen/machine/pool.h"
#include "gen/parts/scores.h"

typedef struct sit_restorer sit_restorer;

/* What the pointers point to must outlive the restorer. */
typedef struct {
    const char *path_list;
    const sit_rules *rules;
    sit_pool *pool;
    const char *work_path; /* for the scores that memory has no room for */
    const sit_part *parts; /* canonical */
    size_t count;
} sit_restorer_options;

/* Close it even if this fails. */
sit_status sit_restorer_open(const sit_restorer_options *options, sit_restorer **restorer,
                             sit_error *error);
void sit_restorer_close(sit_restorer *restorer);

/* Restores the parts from `first` up to `end`, and lets the earlier ones go. Fails with SIT_MISSING
 * if what they lead to is not there. */
sit_status sit_restorer_take(sit_restorer *restorer, size_t first, size_t end, sit_error *error);
/* For one of those last taken. NULL if its file has that side. */
const sit_part_scores *sit_restored_side(const sit_restorer *restorer, size_t number,
                                         sit_color side);

#endif
