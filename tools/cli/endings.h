/* The endings that a command line names. */
#ifndef SIT_TOOLS_CLI_ENDINGS_H
#define SIT_TOOLS_CLI_ENDINGS_H

#include "tools/cli/arguments.h"

/* The endings asked for, canonical and each once: with --men, each after its successors, else in
 * the order given. `*count` is 0 if none was asked for. The caller frees `*endings`. */
sit_status cli_endings(const cli_arguments *arguments, sit_material **endings, size_t *count,
                       sit_error *error);
/* The same, with endings too large for a table but not for parts. */
sit_status cli_endings_or_parts(const cli_arguments *arguments, sit_material **endings,
                                size_t *count, sit_error *error);

/* Fails with SIT_BAD_INPUT if no whole table can have so many. */
sit_status cli_check_table_men(sit_material material, sit_error *error);

#endif
