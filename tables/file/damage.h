/* The message for a bad table file: its path, the fault, and the command that mends it. */
#ifndef SIT_TABLES_FILE_DAMAGE_H
#define SIT_TABLES_FILE_DAMAGE_H

#include "core/rules.h"
#include "tables/values/score.h"

/* What a file was expected to hold. All zeros if nothing was. */
typedef struct {
    sit_material material;
    sit_metric metric;
    const char *rules_argument; /* what --rules takes; NULL if that is not known */
} sit_table_label;

sit_table_label sit_table_label_of(const sit_rules *rules, sit_material material,
                                   sit_metric metric);

/* `status` is SIT_CORRUPT, SIT_WRONG_RULES or SIT_TOO_NEW. However long the path, the message keeps
 * the file's name and the advice, and never holds part of a command. */
sit_status sit_fail_damaged(sit_error *error, sit_status status, const char *path,
                            const sit_table_label *label, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

#endif
