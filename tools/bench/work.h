/* The endings that `sitb bench` and `sitb compare` work on. */
#ifndef SIT_TOOLS_BENCH_WORK_H
#define SIT_TOOLS_BENCH_WORK_H

#include "tools/cli/options.h"

#define BENCH_RULES "fairy"
#define BENCH_METRICS "wdl,dtz"

/* As cli_endings(), with KRNvKR, KRRvKR and KNNvKR for none. Fails if one that is named has no
 * tables under the rules; those of --men that have none are left out. */
sit_status bench_endings(const cli_arguments *arguments, sit_material **endings, size_t *count,
                         sit_error *error);

#endif
