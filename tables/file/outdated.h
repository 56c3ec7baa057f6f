/* Format version 1 took a counted ending's result from its DTM alone, and so missed the wins that
 * restart the halfmove clock on the way. Where a rule set has such wins, the version 1 results and
 * DTZ of that ending, and of all that lead to it, are outdated. They still tell who can force mate
 * with no limits, and a win in them is a win. */
#ifndef SIT_TABLES_FILE_OUTDATED_H
#define SIT_TABLES_FILE_OUTDATED_H

#include "tables/file/table.h"

/* Whether the rules alone leave it open that an ending's results could be outdated. */
bool sit_version_1_is_doubtful(const sit_rules *rules, sit_material material);

/* Goes by the headers of the counted endings' DTM files on the path list. One that is missing
 * cannot clear the table. */
sit_status sit_table_is_outdated(const char *path_list, const sit_rules *rules,
                                 const sit_table *table, bool *outdated, sit_error *error);

#endif
