/* Which files a set of tables should have. */
#ifndef SIT_TOOLS_VERIFY_EXPECTED_H
#define SIT_TOOLS_VERIFY_EXPECTED_H

#include "gen/jobs/plan.h"
#include "tools/cli/options.h"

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

/* Takes the endings that the arguments name, or else all that the directories hold. `metrics` are
 * those to expect; with 0, an ending should have those that another of at least its size has. */
sit_status verify_expect(const cli_arguments *arguments, unsigned metrics, verify_set *set,
                         sit_error *error);

/* NULL if the set does not have it. */
verify_ending *verify_find_ending(const verify_set *set, sit_material material);

#endif
