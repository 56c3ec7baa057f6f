/* Where tables are kept, and the rule sets that are known there. */
#ifndef SIT_TOOLS_CLI_DIRECTORIES_H
#define SIT_TOOLS_CLI_DIRECTORIES_H

#include "tools/cli/arguments.h"

/* Sets the directories from `given`, or if that is NULL $SITB_PATH, or the user's own. A list that
 * is written as on Windows is refused. */
sit_status cli_find_directories(const char *given, cli_arguments *arguments, sit_error *error);
/* Makes the user's data directory, if it is the one in use. */
sit_status cli_make_data_directory(const cli_arguments *arguments, sit_error *error);

/* A built-in rule set, else a rule file, else the rule set of that name or folder that has tables
 * in the directories. The rules may keep a pointer to `name`. */
sit_status cli_find_rules(const cli_arguments *arguments, const char *name, sit_rules *rules,
                          sit_error *error);

#endif
