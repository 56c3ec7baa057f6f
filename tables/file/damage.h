/* Says what is wrong with which table file, in a message and in the fields of sit_error. */
#ifndef SIT_TABLES_FILE_DAMAGE_H
#define SIT_TABLES_FILE_DAMAGE_H

#include "tables/file/paths.h"

/* What a file was expected to hold. All zeros if nothing was. */
typedef struct {
    sit_material material;
    sit_metric metric;
    const char *rules_source; /* a built-in name or a rule file; NULL if that is not known */
    char folder[SIT_FOLDER_BYTES];
} sit_table_label;

sit_table_label sit_table_label_of(const sit_rules *rules, sit_material material,
                                   sit_metric metric);

/* `status` is SIT_CORRUPT, SIT_WRONG_RULES or SIT_TOO_NEW. However long the path, the message keeps
 * the file's name and the fault. */
SIT_PRINTF(5, 6)
sit_status sit_fail_damaged(sit_error *error, sit_status status, const char *path,
                            const sit_table_label *label, const char *format, ...);

/* Fails in that way unless a file's header has the label's ending and metric, and these rules. */
sit_status sit_check_subject(const char *path, const sit_table_label *label, const sit_rules *rules,
                             const sit_rules *own_rules, sit_material material, sit_metric metric,
                             sit_error *error);

#endif
