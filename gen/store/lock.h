/* The sole right to write one ending's files, among all processes that share a directory. It is a
 * lock on a file, which the system lets go when its holder dies. */
#ifndef SIT_GEN_STORE_LOCK_H
#define SIT_GEN_STORE_LOCK_H

#include "gen/jobs/generate.h"
#include "tables/file/paths.h"

typedef struct {
    int file;
    char path[SIT_PATH_BYTES + 8];
} sit_claim;

/* Makes the rule set's folder if need be, and waits for the claim. */
sit_status sit_claim_take(sit_claim *claim, const sit_generate_options *options,
                          sit_material material, sit_error *error);
void sit_claim_release(sit_claim *claim);

/* Whether the ending's claim is held, or was when its holder died. */
bool sit_claim_is_left(const sit_generate_options *options, sit_material material);

#endif
