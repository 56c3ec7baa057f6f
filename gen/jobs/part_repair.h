/* Finding damaged parts, so that they are made again.
 *
 * A damaged part stays in its file, and a new entry supersedes it. A file that is damaged outside
 * its parts is first salvaged: it is replaced by one with every batch that can still be trusted,
 * and what that lacks is then missing like any other part. */
#ifndef SIT_GEN_JOBS_PART_REPAIR_H
#define SIT_GEN_JOBS_PART_REPAIR_H

#include "gen/parts/part_map.h"
#include "gen/parts/plan.h"
#include "tables/file/part_stock.h"

/* All zeros is none. */
typedef struct sit_part_damage {
    sit_part_map parts;
    sit_buffer metrics;   /* a byte for each, by its number */
    sit_part_stock stock; /* in which they were found */
} sit_part_damage;

void sit_part_damage_free(sit_part_damage *damage);

/* Checks every checksum of the parts that one of an ending's files answers for, and adds those that
 * are damaged. */
sit_status sit_part_damage_find(sit_part_damage *damage, const sit_stocked_ending *ending,
                                const sit_stocked_file *file, size_t *found, sit_error *error);

/* Has the plan make the damaged ones among its parts again. */
void sit_part_damage_mark(const sit_part_damage *damage, sit_part_plan *plan);

/* Salvages the ending's broken files, under its lock. It fails at one of a newer format, and at one
 * that is not in the first directory of the path. */
sit_status sit_salvage_parts(const sit_generate_options *options, sit_material material,
                             sit_error *error);
/* The same for a plan: the stocked ending gets what its files would then have, and they stay as
 * they are. */
sit_status sit_salvage_in_memory(const sit_rules *rules, sit_stocked_ending *ending,
                                 sit_error *error);
/* The metrics that a canonical part has in `options->salvaged`; none if that is NULL. */
unsigned sit_salvaged_metrics(const sit_generate_options *options, const sit_part *part);

#endif
