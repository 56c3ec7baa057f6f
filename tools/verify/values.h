/* The part of `sitb verify` that decodes: the proof or a sample of each ending, and the hashes. */
#ifndef SIT_TOOLS_VERIFY_VALUES_H
#define SIT_TOOLS_VERIFY_VALUES_H

#include "gen/machine/pool.h"
#include "tools/verify/expected.h"

typedef struct {
    bool hashes_only;
    int sample; /* positions of each ending; 0 for all, where the ending is small enough */
    int seed;
} verify_request;

/* Checks and reports each ending that is asked for and sound, and returns the exit status. */
int verify_values(const cli_arguments *arguments, verify_request request, const verify_set *set,
                  sit_pool *pool);

#endif
