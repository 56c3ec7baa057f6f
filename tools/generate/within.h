/* What --within chooses, and the making of it. */
#ifndef SIT_TOOLS_GENERATE_WITHIN_H
#define SIT_TOOLS_GENERATE_WITHIN_H

#include "tools/cli/generation.h"
#include "tools/generate/request.h"

/* The whole limit, with the memory and disk that a run would have now. `free_disk_bytes` is 0 for
 * this machine's. */
sit_status within_allowance(const generate_request *request, uint64_t free_disk_bytes,
                            sit_allowance *allowance, sit_error *error);

/* Reaching the limit is no failure. */
sit_status within_make(const generate_request *request, cli_making *making, sit_error *error);

/* A sentence on how much of the demand is there or chosen. */
void within_tell(FILE *stream, const generate_request *request, const sit_chooser *chooser);

#endif
