/* Making tables from the command line, with progress on standard error. */
#ifndef SIT_TOOLS_CLI_GENERATION_H
#define SIT_TOOLS_CLI_GENERATION_H

#include "gen/jobs/forecast.h"
#include "tools/cli/options.h"

enum { CLI_MAX_THREADS = 1024 };

/* Reads a list such as "wdl,dtz" into a set of metrics. */
sit_status cli_parse_metrics(const char *text, unsigned *metrics, sit_error *error);

/* Makes what is missing of the endings and their dependencies. Of `options`, the stop flag and the
 * progress call are its own to set. Threads and memory of 0 are the machine's to settle, and a
 * budget is cut to the memory available. It fails at once if memory or disk will not do. SIGINT and
 * SIGTERM end the process, once it has tidied up. */
sit_status cli_generate(sit_generate_options options, const sit_material *endings, size_t count,
                        unsigned metrics, sit_error *error);

#endif
