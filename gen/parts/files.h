/* Finished parts, on their way to and from the files that hold some of an ending's parts. All parts
 * here are canonical, and all scores are exact, as a solve gives them:
 *
 *   WDL  the result, with every win and loss "in 1".
 *   DTZ  the result, with DTZ as the distance of a win or a loss.
 *   DTM  the distance to mate; else a draw, or cursed or blessed where the count forbids the mate.
 *   DTR  the same while a count runs, where the ending has that file.
 *   DTH  the fastest mate that the move rule allows from a halfmove clock of 0 while a count runs,
 *        or else a draw. It is read from the running count's DTM and the delays.
 *
 * One thread makes the calls, and they share out their work on the pool. */
#ifndef SIT_GEN_PARTS_FILES_H
#define SIT_GEN_PARTS_FILES_H

#include "gen/machine/pool.h"
#include "gen/parts/coding/delay_lists.h"
#include "gen/parts/scores.h"
#include "gen/solve/options.h"

typedef struct sit_part_files sit_part_files;

/* What the pointers point to must outlive the files. Close them even if this fails. */
sit_status sit_part_files_open(const sit_generate_options *options, const sit_kernels *kernels,
                               sit_pool *pool, sit_part_files **files, sit_error *error);
void sit_part_files_close(sit_part_files *files);

/* The metrics, of those `wanted`, for which a file of parts has this one. It reads no blocks. */
sit_status sit_part_files_find(sit_part_files *files, const sit_part *part, unsigned wanted,
                               unsigned *found, sit_error *error);

/* Whether the part's file leaves this side to be restored. It is false if no file has the part. */
sit_status sit_part_files_leave(sit_part_files *files, const sit_part *part, sit_metric metric,
                                sit_color side, bool *leaves, sit_error *error);

/* Fills `count` sets of scores that have just been opened, of any endings and stored sides. */
sit_status sit_part_files_read(sit_part_files *files, sit_metric metric,
                               sit_part_scores *const *scores, size_t count, sit_error *error);

/* Between these two the caller holds the ending's lock, and may add parts to it. The first looks at
 * the ending's files again, as another run may have added to them. After the second, all that was
 * added is on the disk. */
sit_status sit_part_files_begin(sit_part_files *files, sit_material material, sit_error *error);
sit_status sit_part_files_end(sit_part_files *files, sit_error *error);

typedef struct {
    sit_part_scores side[2];
    unsigned metrics; /* the files that are to get it */
    /* Whether a side's distances go into no file. Its wins may then have any distance here. */
    bool leaves[2];
} sit_solved_part;

/* Adds parts in this order. Their scores are those of the metric `solved`, and give WDL too, if
 * that is not DTM under a move rule. Distances must have been counted. They can be found and read
 * at once, and outlast a kill after at most a second's further work. `*bytes` grows by what they
 * take. */
sit_status sit_part_files_add(sit_part_files *files, sit_metric solved,
                              const sit_solved_part *parts, size_t count, uint64_t *bytes,
                              sit_error *error);

/* As sit_part_files_add(), for DTH. The parts' scores only say which parts they are. */
sit_status sit_part_files_add_delays(sit_part_files *files, const sit_solved_part *parts,
                                     size_t count, sit_delay_lister *list, void *context,
                                     uint64_t *bytes, sit_error *error);

#endif
