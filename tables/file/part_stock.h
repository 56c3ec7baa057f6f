/* The parts that a path list holds, for checking and mending them. Unlike a table set, it goes on
 * past a damaged file. An ending's files are opened when it is first asked about, and never looked
 * at again. One thread at a time may ask, while any others read parts. */
#ifndef SIT_TABLES_FILE_PART_STOCK_H
#define SIT_TABLES_FILE_PART_STOCK_H

#include "tables/file/stored_part.h"

typedef struct sit_stocked_file {
    struct sit_stocked_file *next; /* on the path */
    sit_part_file *file;           /* NULL if it is broken: damaged outside its parts */
    sit_styles styles;
    sit_error fault; /* if it is broken */
    sit_path_walk place;
} sit_stocked_file;

typedef struct sit_stocked_ending {
    struct sit_stocked_ending *next;
    sit_material material;
    unsigned whole;  /* the metrics that have a whole table, sound or not, which hides any parts */
    unsigned broken; /* those that have a broken file of parts */
    sit_stocked_file *files[SIT_METRICS];
} sit_stocked_ending;

/* Fill the first two, which must outlive it, and leave the rest zeros. */
typedef struct sit_part_stock {
    const char *path_list;
    const sit_rules *rules;
    sit_stocked_ending *endings; /* those asked about so far: by men, then pawns, then name */
} sit_part_stock;

void sit_stock_close(sit_part_stock *stock);

/* `material` is canonical. */
sit_status sit_stock_ending(sit_part_stock *stock, sit_material material,
                            const sit_stocked_ending **ending, sit_error *error);
/* Asks about every ending that has a file which is no whole table. */
sit_status sit_stock_survey(sit_part_stock *stock, sit_error *error);

static inline bool sit_has_files_of_parts(const sit_stocked_ending *ending) {
    for (int metric = 0; metric < SIT_METRICS; metric++)
        if (ending->files[metric])
            return true;
    return false;
}

/* The entry that a probe would use for a canonical part, and its file; or NULL. */
const sit_part_entry *sit_stock_find(const sit_stocked_ending *ending, const sit_part *part,
                                     sit_metric metric, const sit_stocked_file **file);
/* Whether files of parts have its scores in a manner that the generator writes. A side that is left
 * must then be restored from the other, and from the parts that follow. */
bool sit_stock_can_decode(const sit_stocked_ending *ending, const sit_part *part,
                          sit_metric metric);
/* The metrics in which a file of parts or a whole table has it. */
unsigned sit_stock_metrics(const sit_stocked_ending *ending, const sit_part *part);

/* Adds to `parts` a sit_part for each that any of the ending's files has, in order. */
sit_status sit_stock_list(const sit_stocked_ending *ending, sit_buffer *parts, sit_error *error);

/* Checks every checksum of a part. */
sit_status sit_stock_check(const sit_stocked_file *file, const sit_part_entry *entry,
                           sit_error *error);

#endif
