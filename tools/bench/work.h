/* What the command lines of `sitb bench` and `sitb compare` share. */
#ifndef SIT_TOOLS_BENCH_WORK_H
#define SIT_TOOLS_BENCH_WORK_H

#include "tools/cli/options.h"

#define BENCH_RULES "fairy"
#define BENCH_METRICS "wdl,dtz"
#define BENCH_ENDINGS ((char *[]){"KRNvKR", "KRRvKR", "KNNvKR", NULL})
#define BENCH_ABOUT_DIRECTORY                                                                      \
    "It works in a new directory under --dir, if that is given, or else under\n$TMPDIR, and "      \
    "removes it afterwards."

typedef struct {
    int positions;
    int milliseconds; /* the least for each timing */
} bench_probing;

#define BENCH_USUAL_PROBING                                                                        \
    { .positions = 1 << 18, .milliseconds = 300 }

cli_option bench_positions_option(bench_probing *probing);
cli_option bench_milliseconds_option(bench_probing *probing);

/* As cli_parse(). */
bool bench_parse(int argc, char **argv, const char *about, const cli_option *options,
                 cli_arguments *arguments, int *exit_status);

/* As cli_endings(), with the `usual` ones, up to a NULL, for none. Fails if one that is named has
 * no tables under the rules; those of --men that have none are left out. */
sit_status bench_endings(const cli_arguments *arguments, char *const *usual, sit_material **endings,
                         size_t *count, sit_error *error);

#endif
