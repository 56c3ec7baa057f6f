/* Reports a missing or damaged file with the command that mends it. That command names the one
 * metric, so that it makes nothing which the rest of the set would then be expected to have. */
#ifndef SIT_TOOLS_VERIFY_REMEDY_H
#define SIT_TOOLS_VERIFY_REMEDY_H

#include "tools/cli/options.h"

/* These return the exit status. `beside_damage` says that the set has a damaged file too, at which
 * a plain `generate` might stop. */
int verify_report_missing(const cli_arguments *arguments, sit_material material, sit_metric metric,
                          bool beside_damage, const sit_error *error);
int verify_report_damaged(const cli_arguments *arguments, sit_material material, sit_metric metric,
                          const sit_error *error);

/* Prints the command that moves a file into a subfolder, where it is kept but never read. */
void verify_print_set_aside(const char *path);

#endif
