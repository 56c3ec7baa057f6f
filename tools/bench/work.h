/* What the command lines of `sitb bench` and `sitb-compare` share. */
#ifndef SIT_TOOLS_BENCH_WORK_H
#define SIT_TOOLS_BENCH_WORK_H

#include "tools/cli/options.h"

#define BENCH_RULES "fairy"
#define BENCH_METRICS "wdl,dtz"
#define BENCH_USAGE "[OPTION]... [--men N | MATERIAL...]"
#define BENCH_ABOUT_DIRECTORY                                                                      \
    "It works in a new directory under --dir, if that is given, or else under\n$TMPDIR, and "      \
    "removes it afterwards."

enum { BENCH_POSITIONS = 1 << 18, BENCH_MOST_MILLISECONDS = 3600 * 1000 };

cli_option bench_positions_option(int *positions);

/* As cli_endings(), with three of five men where none is asked for. Fails if one that is named has
 * no tables under the rules; those of --men that have none are left out. */
sit_status bench_endings(const cli_arguments *arguments, sit_material **endings, size_t *count,
                         sit_error *error);

#endif
