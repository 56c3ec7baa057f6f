/* One metric of an ending that has every one of its parts, in one file or among several on a path
 * list. That counts as a table, and one with fewer parts never does. */
#ifndef SIT_TABLES_FILE_ALL_PARTS_H
#define SIT_TABLES_FILE_ALL_PARTS_H

#include "tables/file/stored_part.h"

typedef struct {
    sit_part_file *file;
    sit_styles styles;
} sit_styled_file;

typedef struct {
    sit_styled_file *files; /* in the order of the path */
    size_t file_count;
    sit_part *parts; /* as sit_part_list() gives them */
    size_t count;
} sit_all_parts;

/* `material` is canonical. It does not look for a whole table, which would hide the parts. Fails
 * with SIT_MISSING if any part is, and leaves `error` alone if all are. Close it even then. */
sit_status sit_all_parts_open(sit_all_parts *all, const char *path_list, const sit_rules *rules,
                              sit_material material, sit_metric metric, sit_error *error);
void sit_all_parts_close(sit_all_parts *all);

/* As sit_stored_part_open(), for one of them. Any thread may call it. */
sit_status sit_all_parts_read_head(const sit_all_parts *all, size_t number, sit_stored_part *part,
                                   sit_error *error);

/* A damaged file does not have them. Fails only if the system does. */
sit_status sit_ask_if_all_parts(const char *path_list, const sit_rules *rules,
                                sit_material material, sit_metric metric, bool *has_all,
                                sit_error *error);
/* Whether a file that a survey has met is a whole table, or is of an ending that has all its parts.
 * Fails only if the system does. */
sit_status sit_ask_if_table(const char *path_list, const sit_rules *rules, const char *path,
                            sit_material material, sit_metric metric, bool *is_table,
                            sit_error *error);
/* Whether one open file has them all. No thread may be catching up with it. */
bool sit_file_has_all_parts(const sit_part_file *file);

#endif
