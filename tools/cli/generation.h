/* Making tables from the command line, with progress on standard error. */
#ifndef SIT_TOOLS_CLI_GENERATION_H
#define SIT_TOOLS_CLI_GENERATION_H

#include "gen/jobs/generate.h"
#include "gen/jobs/run.h"
#include "gen/machine/machine.h"
#include "tools/cli/options.h"

enum { CLI_MAX_THREADS = 1024 };

/* Reads a list such as "wdl,dtz" into a set of metrics. */
sit_status cli_parse_metrics(const char *text, unsigned *metrics, sit_error *error);
/* The endings of the command line, to be released with free(), and their metrics. Without
 * `metrics_text`, an ending of up to five men that is named gets its DTH too. */
sit_status cli_wanted(const cli_arguments *arguments, const char *metrics_text,
                      sit_material **endings, size_t *count, unsigned *metrics, sit_error *error);

#define CLI_METRICS_HELP                                                                           \
    "any of wdl,dtm,dtz (default: all that the rules have);\n"                                     \
    "wdl is always made, and what a game's count needs.\n"                                         \
    "Add dth for a count at clocks that no game reaches"

/* The form that these two flags ask for. */
sit_status cli_form(bool both_sides, bool smallest, sit_form *form, sit_error *error);

/* If the forecast does not fit, these fail with how much is needed and what to do about it. */
sit_status cli_check_memory(const sit_forecast *forecast, sit_error *error);
sit_status cli_check_disk(const sit_forecast *forecast, const char *dir, sit_error *error);

/* Prepares the run and does it, with its own stop flag and reports. It fails at once if memory or
 * disk will not do. SIGINT and SIGTERM end the process, once it has tidied up. */
sit_status cli_run(sit_run run, const sit_material *endings, size_t count, unsigned metrics,
                   sit_error *error);
/* The same, with neither repair nor overcommit. */
sit_status cli_generate(sit_generate_options options, const sit_material *endings, size_t count,
                        unsigned metrics, sit_error *error);

#endif
