/* Making tables from the command line, with progress on standard error. */
#ifndef SIT_TOOLS_CLI_GENERATION_H
#define SIT_TOOLS_CLI_GENERATION_H

#include "gen/jobs/closure.h"
#include "gen/jobs/generate.h"
#include "gen/jobs/goal_run.h"
#include "gen/machine/machine.h"
#include "tools/cli/options.h"
#include "tools/cli/progress.h"

enum { CLI_MAX_THREADS = 1024 };

/* Reads a list such as "wdl,dtz" into a set of metrics. */
sit_status cli_parse_metrics(const char *text, unsigned *metrics, sit_error *error);

/* If the forecast does not fit, these fail with how much is needed and what to do about it. */
sit_status cli_check_memory(const sit_forecast *forecast, sit_error *error);
sit_status cli_check_disk(const sit_forecast *forecast, const char *dir, sit_error *error);
/* The same with the parts. */
sit_status cli_check_goal_memory(const sit_goal_run *run, sit_error *error);
sit_status cli_check_goal_disk(const sit_goal_run *run, sit_error *error);

/* One command's runs. */
typedef struct {
    /* The caller's to fill, and the rest zeros. */
    sit_run settings;       /* but for its stop flag and reports */
    double started_seconds; /* by cli_seconds() */
    sit_cost limit;         /* since then; zeros for none */

    bool at_limit;
    sit_cost tables, parts; /* what they have taken */
    size_t tables_made, parts_made;
    size_t tables_there, parts_there; /* of the first run */
    int runs;
} cli_making;

/* Prepares a run and does it, up to the limit. It fails at once if memory or disk will not do.
 * SIGINT and SIGTERM end the process, once it has tidied up. */
sit_status cli_make(cli_making *making, const sit_goal *goals, size_t count, unsigned metrics,
                    sit_error *error);
/* The time by the clock, and the bytes written. */
sit_cost cli_making_spent(const cli_making *making);
/* Prints the summary. */
void cli_making_tell(const cli_making *making);

/* All of that for whole endings, with neither repair nor overcommit. */
sit_status cli_generate(sit_generate_options options, const sit_material *endings, size_t count,
                        unsigned metrics, sit_error *error);

#endif
