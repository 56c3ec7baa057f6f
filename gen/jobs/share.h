/* Sharing out an ending among runs that work at the same time.
 *
 * A share is some whole families of parts (core/part.h), so it needs nothing of the other shares.
 * A run writes its share to files of its own, in a folder beside the ending's, and holds the
 * ending's lock only to gather them: to copy their parts to the end of the ending's files. */
#ifndef SIT_GEN_JOBS_SHARE_H
#define SIT_GEN_JOBS_SHARE_H

#include "core/part.h"
#include "gen/solve/options.h"
#include "tables/file/paths.h"

typedef struct {
    sit_part *parts; /* release with free(), even after failure */
    size_t count;    /* may be 0, if there are more shares than families */
    size_t families; /* of the whole ending */
} sit_part_share;

sit_status sit_share_list(sit_material material, sit_share share, sit_part_share *listed,
                          sit_error *error);

/* Where the options' share is written, as a directory of tables. */
sit_status sit_share_dir(const sit_generate_options *options, sit_material material,
                         char dir[SIT_PATH_BYTES], sit_error *error);

/* Gathers and removes the folder of the options' share or, if they have none, of every share. It
 * waits for a run that is writing one. A file that is damaged, or that another version of the
 * program has coded in other styles, is dropped. */
sit_status sit_shares_gather(const sit_generate_options *options, sit_material material,
                             sit_error *error);

#endif
