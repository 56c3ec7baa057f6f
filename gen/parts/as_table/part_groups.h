/* The scores of an ending that has all its parts, 64 slices at a time.
 *
 * The parts lie one after another in one run of slices, which is cut into groups. A part takes a
 * whole number of groups, or a whole number of parts take one. */
#ifndef SIT_GEN_PARTS_AS_TABLE_PART_GROUPS_H
#define SIT_GEN_PARTS_AS_TABLE_PART_GROUPS_H

#include "gen/parts/restorer.h"
#include "tables/file/all_parts.h"

enum {
    SIT_RUN_GROUP_SLICES = 64,
    SIT_RUN_GROUP_SCORES = SIT_RUN_GROUP_SLICES * SIT_SLICE_POSITIONS
};

typedef struct {
    const sit_kernels *kernels;
    sit_all_parts own;
    sit_all_parts results; /* for the distances that leave results; it may have no parts */
    size_t part_slices;    /* from the start of one part to that of the next */
    size_t groups;
    sit_restorer *restorer; /* for DTM, until the reading ends */
    /* Beside the parts, or if that cannot be written, under $TMPDIR or /var/tmp. */
    char work_path[SIT_WORK_PATH_BYTES];
} sit_grouped_parts;

/* Fails as sit_all_parts_open(). Close them even then. */
sit_status sit_grouped_parts_open(sit_grouped_parts *ending, const char *path_list,
                                  const sit_rules *rules, sit_material material, sit_metric metric,
                                  sit_pool *pool, sit_error *error);
void sit_grouped_parts_close(sit_grouped_parts *ending);

/* Makes the groups from `first` up to `end` ready to be read, in place of earlier ones. It uses the
 * pool. */
sit_status sit_grouped_parts_prepare(const sit_grouped_parts *ending, size_t first, size_t end,
                                     sit_error *error);
/* Frees what that has taken. */
void sit_grouped_parts_end_reading(sit_grouped_parts *ending);

typedef struct sit_group_reader sit_group_reader;

/* One thread's. NULL if memory is short. */
sit_group_reader *sit_group_reader_new(const sit_grouped_parts *ending);
void sit_group_reader_free(sit_group_reader *reader);

/* The scores last until the next read, and are NULL if all are draws. Those of illegal positions
 * may be anything. It is quickest in rising order. */
sit_status sit_group_read(sit_group_reader *reader, sit_color side, size_t group,
                          const sit_score **scores, sit_error *error);

#endif
