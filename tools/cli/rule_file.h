/* Rule sets as INI files. docs/rules.md gives the form. */
#ifndef SIT_TOOLS_CLI_RULE_FILE_H
#define SIT_TOOLS_CLI_RULE_FILE_H

#include "tools/cli/rule_parser.h"

#include <stdio.h>

/* A built-in rule set by its name, or else the rule file at that path. The rules keep a pointer to
 * the path. Warns on standard error of each row that can never match. */
sit_status rule_set_load(const char *name_or_path, sit_rules *rules, sit_error *error);

/* Writes a file that reads back as the same rules. */
void rule_file_write(FILE *stream, const sit_rules *rules);

#endif
