/* Rule sets as INI files. docs/rules.md gives the form. */
#ifndef SIT_TOOLS_CLI_RULE_FILE_H
#define SIT_TOOLS_CLI_RULE_FILE_H

#include "core/rules.h"

#include <stdio.h>

#define RULE_FILE_MAX_BYTES 65536
/* Of a line, its comment apart. Enough for the longest list of endings. */
#define RULE_FILE_MAX_LINE_BYTES 4096

/* A built-in rule set by its name, or else the rule file at that path. Here and below, the rules
 * keep a pointer to the path. */
sit_status rule_set_load(const char *name_or_path, sit_rules *rules, sit_error *error);

/* Reads `size` bytes of any kind. `path` gives the rule set its name, and is not opened. Fails with
 * SIT_BAD_INPUT and "path:line: cause", leaving `rules` untouched. One thread at a time. */
sit_status rule_file_parse(const char *path, const char *text, size_t size, sit_rules *rules,
                           sit_error *error);

/* Writes a file that reads back as the same rules. */
void rule_file_write(FILE *stream, const sit_rules *rules);

#endif
