/* What a table says of its ending without a block being read: from the header of a whole table, or
 * from the heads of all its parts. */
#ifndef SIT_GEN_STUDY_SUMMARY_H
#define SIT_GEN_STUDY_SUMMARY_H

#include "tables/values/stats.h"

typedef struct {
    sit_stats side[2]; /* those of distances need list only wins and losses */
    uint64_t bytes;
} sit_summary;

/* `material` is canonical. Fails as sit_table_find(), and then sets `*summary` to NULL. */
sit_status sit_summary_find(const char *path_list, const sit_rules *rules, sit_material material,
                            sit_metric metric, sit_summary **summary, sit_error *error);
/* Takes NULL too. */
void sit_summary_free(sit_summary *summary);

#endif
