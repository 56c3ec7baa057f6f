/* The text of a rule file into a rule set. */
#ifndef SIT_TOOLS_CLI_RULE_PARSER_H
#define SIT_TOOLS_CLI_RULE_PARSER_H

#include "core/rules.h"

#define RULE_FILE_MAX_BYTES 65536
/* Of a line, its comment apart. Enough for the longest list of endings. */
#define RULE_FILE_MAX_LINE_BYTES 4096

/* Reads `size` bytes of any kind. `path` gives the rule set its name, and is not opened. Fails with
 * SIT_BAD_INPUT and "path:line: cause", leaving `rules` untouched. The rules keep a pointer to the
 * path. */
sit_status rule_file_parse(const char *path, const char *bytes, size_t size, sit_rules *rules,
                           sit_error *error);

#endif
