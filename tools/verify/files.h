/* The part of `sitb verify` that decodes nothing: whether the files that there should be are there,
 * and their checksums. Each finding is reported at once. */
#ifndef SIT_TOOLS_VERIFY_FILES_H
#define SIT_TOOLS_VERIFY_FILES_H

#include "gen/machine/pool.h"
#include "tools/verify/expected.h"

typedef struct {
    verify_set set;
    size_t sound_files, damaged_files, missing_files;
    double sound_bytes;
} verify_files;

/* Checks the set that verify_expect() gives for `metrics`, and returns the exit status. `alone`
 * takes the files of dependencies as sound, unread. Free `set.endings` even after failure. */
int verify_files_check(const cli_arguments *arguments, unsigned metrics, bool alone, sit_pool *pool,
                       verify_files *files);

void verify_files_print(const verify_files *files, FILE *out);

#endif
