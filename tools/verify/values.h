/* The part of `sitb verify` that decodes: the proof or a sample of each ending, and the hashes. */
#ifndef SIT_TOOLS_VERIFY_VALUES_H
#define SIT_TOOLS_VERIFY_VALUES_H

#include "gen/machine/pool.h"
#include "tools/verify/files.h"

typedef struct {
    bool hashes_only;
    bool full;  /* parts are proved however many positions they have */
    int sample; /* positions of each ending; 0 for all, where the ending is small enough */
    int seed;
} verify_request;

/* Checks and reports each ending that is asked for and sound, and returns the exit status. */
int verify_values(const cli_arguments *arguments, verify_request request, const verify_files *files,
                  sit_pool *pool);

#endif
