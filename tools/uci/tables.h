/* The tables that one choice of path, rules and cache names. Jobs may outlive that choice, so each
 * holds them, and the last holder closes them. */
#ifndef SIT_TOOLS_UCI_TABLES_H
#define SIT_TOOLS_UCI_TABLES_H

#include "gen/jobs/estimate.h"
#include "probe/set.h"
#include "tools/cli/options.h"
#include "tools/uci/job.h"

typedef struct {
    cli_arguments arguments; /* these three never change */
    char rules_argument[SIT_PATH_BYTES];
    uint64_t cache_bytes;

    sit_estimator *estimator; /* may be NULL */
    atomic_int holders;
    pthread_mutex_t lock; /* held while `set` is opened, so only jobs take it */
    sit_set *set;
    bool borrowed;
} uci_tables;

/* Touches no disk. `set` is NULL, or already open and left open. Returns NULL without memory. */
uci_tables *uci_tables_new(const cli_arguments *arguments, uint64_t cache_bytes, sit_set *set);
/* Returns `tables`. */
uci_tables *uci_tables_hold(uci_tables *tables);
/* Takes NULL too. */
void uci_tables_release(uci_tables *tables);

/* For jobs, which each call it once: it finds the files that have been made or replaced since
 * the last call. The set lasts as long as the tables. */
sit_status uci_tables_open(uci_tables *tables, sit_set **set, sit_error *error);

/* Starts a job that opens the tables and remarks on what they hold. NULL if it cannot. */
uci_job *uci_tables_survey(uci_tables *tables, int wake);

#endif
