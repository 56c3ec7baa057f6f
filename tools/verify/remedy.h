/* Reports a missing or damaged file with the command that mends it. That command names the one
 * metric, so that it makes nothing which the rest of the set would then be expected to have. */
#ifndef SIT_TOOLS_VERIFY_REMEDY_H
#define SIT_TOOLS_VERIFY_REMEDY_H

#include "tools/verify/part_set.h"

/* These return the exit status. `beside_damage` says that the set has a damaged file too, at which
 * a plain `generate` might stop. */
int verify_report_missing(const cli_arguments *arguments, sit_material material, sit_metric metric,
                          bool beside_damage, const sit_error *error);
int verify_report_damaged(const cli_arguments *arguments, sit_material material, sit_metric metric,
                          const sit_error *error);
/* The same for a file that is known to be the one. */
int verify_report_damaged_at(const cli_arguments *arguments, const sit_path_walk *file,
                             const sit_error *error);
/* For parts that follow those of `material`, or the scope's positions. */
int verify_report_missing_parts(const verify_scope *scope, sit_material material, sit_metric metric,
                                const verify_lack *lack);

/* Prints the command that moves a file into a subfolder, where it is kept but never read. */
void verify_print_set_aside(const char *path);

#endif
