/* Which files a set of tables should have. */
#ifndef SIT_TOOLS_VERIFY_EXPECTED_H
#define SIT_TOOLS_VERIFY_EXPECTED_H

#include "gen/jobs/plan.h"
#include "tools/verify/part_set.h"

typedef struct {
    sit_job job;
    bool asked; /* and not only depended on */
    /* The check of the files sets these. */
    bool sound;     /* its files, and all that it depends on */
    bool lacks_dth; /* it or one that it depends on; its job then has none */
} verify_ending;

typedef struct {
    verify_ending *endings; /* each after those that it depends on; release with free() */
    size_t count;
    bool without_dth; /* some ending has none, as in format version 1, and is excused */
} verify_set;

/* Takes the whole tables that `parts` lists, and if nothing is named, all that the directories
 * hold. Unless the scope has metrics, an ending should have those that another of at least its size
 * has. */
sit_status verify_expect(const verify_scope *scope, const verify_part_set *parts, verify_set *set,
                         sit_error *error);

/* NULL if the set does not have it. */
verify_ending *verify_find_ending(const verify_set *set, sit_material material);

#endif
