/* What the directories of a path list hold, found by listing them. A folder that cannot be listed
 * holds nothing: a probe that needs it says why. */
#ifndef SIT_TABLES_FILE_SURVEY_H
#define SIT_TABLES_FILE_SURVEY_H

#include "tables/file/paths.h"

/* Whether a file is named just as the generator names a table. */
bool sit_read_file_name(const char *file, sit_material *material, sit_metric *metric);

typedef void sit_file_visitor(void *context, const char *path, sit_material material,
                              sit_metric metric);

/* Visits each file that a probe would try, whole or of parts, sound or not, once for each place
 * that has it. Only files outside the rule set's folder are opened. Fails only if the process is
 * short of memory or descriptors. */
sit_status sit_survey_files(const char *path_list, const sit_rules *rules, sit_file_visitor *visit,
                            void *context, sit_error *error);

typedef void sit_table_visitor(void *context, sit_material material, sit_metric metric);

/* The same survey, of the whole tables alone. It fails too at a file that cannot be read. */
sit_status sit_survey_tables(const char *path_list, const sit_rules *rules,
                             sit_table_visitor *visit, void *context, sit_error *error);

/* For a path list with no table of `rules`: a clause that says where they lie further down, or else
 * whose tables are there. It starts with "; ", and is empty if there is nothing to say. */
#define SIT_HINT_BYTES 512
char *sit_survey_hint(const char *path_list, const sit_rules *rules, char hint[SIT_HINT_BYTES]);

/* A user's own rule set, from its tables' headers. `name` is that of its rule file without the
 * extension, or that of its folder. Fails with SIT_MISSING if no table tells, and SIT_BAD_INPUT if
 * the name fits several rule sets. */
sit_status sit_survey_rules(const char *path_list, const char *name, sit_rules *rules,
                            sit_error *error);

/* The directory to generate under: the one above `dir` if that is the rule set's own folder, with
 * tables in it, and else `dir`. Returns `home`. */
char *sit_survey_home(const char *dir, const sit_rules *rules, char home[SIT_PATH_BYTES]);

#endif
