/* The part of `sitb verify` that decodes nothing: which files there are, which there should be, and
 * their checksums. Each finding is reported at once, and the exit status is returned. */
#ifndef SIT_TOOLS_CLI_COMMANDS_VERIFY_FILES_H
#define SIT_TOOLS_CLI_COMMANDS_VERIFY_FILES_H

#include "gen/jobs/plan.h"
#include "gen/machine/pool.h"
#include "tools/cli/options.h"

typedef struct {
    sit_job job;
    bool asked;     /* and not only depended on */
    bool sound;     /* its files, and all that it depends on */
    bool lacks_dth; /* it or one that it depends on; its job then has none */
} verify_ending;

typedef struct {
    verify_ending *endings; /* each after those that it depends on; release with free() */
    size_t count;
    size_t sound_files, damaged_files, missing_files, outdated_files;
    bool without_dth; /* as a set of format version 1 is, although the rules call for it */
    double sound_bytes;
} verify_files;

/* Takes the endings that the arguments name, or else all that the directories hold. `metrics` are
 * those to expect; with 0, an ending should have those that another of at least its size has.
 * `alone` takes the files of their dependencies as sound, unread. */
int verify_files_check(const cli_arguments *arguments, unsigned metrics, bool alone, sit_pool *pool,
                       verify_files *files);

#endif
