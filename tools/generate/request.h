/* The command line that generate and plan share: what to make, and how. */
#ifndef SIT_TOOLS_GENERATE_REQUEST_H
#define SIT_TOOLS_GENERATE_REQUEST_H

#include "gen/jobs/choice.h"
#include "gen/jobs/part_repair.h"
#include "gen/jobs/run.h"
#include "tools/cli/options.h"

#define REQUEST_USAGE "[OPTION]... (--men N | MATERIAL... | --from FEN|FILE...)"

/* Start one as zeros. It must not move. */
typedef struct {
    cli_arguments arguments;
    char home[SIT_PATH_BYTES];
    sit_run settings; /* the caller's fields only */
    unsigned metrics;
    sit_demand demand;
    sit_part_damage damage;
    bool of_endings; /* and not of positions */
    bool has_games;
    sit_cost within; /* one of the two, or zeros for no limit */
    /* CLI_BAD_INPUT if a file had lines or games that could not be read. The rest go on. */
    int input_status;
} generate_request;

/* As cli_parse(), with the shared options added to those of `spec`. Free it either way. */
bool request_parse(int argc, char **argv, cli_spec spec, generate_request *request,
                   int *exit_status);
void request_free(generate_request *request);

static inline bool request_is_limited(const generate_request *request) {
    return request->within.seconds > 0 || request->within.bytes > 0;
}

static inline bool request_mends(const generate_request *request) {
    return request->settings.repair || request->settings.options.recode;
}

/* All of the limit, with this much memory and free disk. */
sit_allowance request_allowance(const generate_request *request, uint64_t memory_bytes,
                                uint64_t free_disk_bytes);
/* A goal for each stay, to be released with free(); NULL for lack of memory. */
sit_goal *request_goals(const generate_request *request);

#endif
