/* The `sitb generate` to offer a user who lacks a table. */
#ifndef SIT_TOOLS_CLI_GENERATE_HINT_H
#define SIT_TOOLS_CLI_GENERATE_HINT_H

#include "tools/cli/arguments.h"

/* The shell command that makes an ending's tables with these rules and this directory. The caller
 * frees it. NULL without memory. */
char *cli_generate_command(const cli_arguments *arguments, sit_material material);
/* The same for every ending of up to that many men. */
char *cli_generate_men_command(const cli_arguments *arguments, int men);
/* The same for any arguments, written as a shell reads them. */
char *cli_generate_what_command(const cli_arguments *arguments, const char *what);

/* Says that these directories have no tables, and how to make some. Returns the exit status. */
int cli_report_no_tables(const cli_arguments *arguments, const char *path_list);

#endif
