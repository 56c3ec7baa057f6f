/* What every subcommand is given, once tools/cli/options.h has read its command line. */
#ifndef SIT_TOOLS_CLI_ARGUMENTS_H
#define SIT_TOOLS_CLI_ARGUMENTS_H

#include "core/rules.h"
#include "tables/file/paths.h"

typedef struct {
    char command[32]; /* such as "sitb probe" */
    sit_rules rules;
    const char *rules_argument;     /* the name or the file, as given or by default */
    char path_list[SIT_PATH_BYTES]; /* the directories to read, with ':' between */
    char dir[SIT_PATH_BYTES];       /* the first of them, where tables are written */
    bool dir_given;
    bool is_data_directory; /* neither --dir nor $SITB_PATH names one */
    int men;                /* 0 without --men */
    int operand_count;
    char **operands;
} cli_arguments;

#endif
