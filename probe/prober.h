/* The state of one probe, on its caller's stack: the set, where errors go, and the files found
 * missing so far. Those are not looked for twice, so start a new prober for each question.
 *
 * Functions that take a prober fail with SIT_MISSING without writing a message, since the caller
 * may well do without that file. Any other failure has its message, and ends the probe. */
#ifndef SIT_PROBE_PROBER_H
#define SIT_PROBE_PROBER_H

#include "probe/set.h"

#define SIT_MAX_MISSING 24

/* Enough for every file to be replaced during one probe. It ends one whose files never hold still.
 */
enum { SIT_MOST_RETRIES = 4096 };

typedef struct {
    const sit_ending *ending; /* NULL for too many men */
    sit_metric metric;
} sit_missing_file;

typedef struct {
    sit_set *set;
    sit_error *error; /* may be NULL */
    bool cached_only; /* whatever is not in memory counts as missing, and is not listed */
    bool in_search;   /* a position whose part is missing is not tried move by move */
    bool surveys;     /* see sit_survey_goes_on() */
    /* A result's captures go before its stored score. That suits the ranking of moves from a remote
     * set, which has their tables to read in any case. */
    bool captures_first;
    int retries;
    int missing_count;
    sit_missing_file missing[SIT_MAX_MISSING]; /* in the order met */
} sit_prober;

/* Not an initialiser, which would clear the list at every probe. */
static inline void sit_prober_init(sit_prober *prober, sit_set *set, sit_error *error) {
    prober->set = set;
    prober->error = error;
    prober->cached_only = prober->in_search = prober->surveys = prober->captures_first = false;
    prober->retries = prober->missing_count = 0;
}

/* A survey's answer is of no use. It is made so that a host which fetches over a network learns of
 * many reads at once, and so its searches go on to the next move when a read has failed. */
static inline bool sit_survey_goes_on(const sit_prober *prober, sit_status status) {
    return status == SIT_SYSTEM && prober->surveys;
}

bool sit_prober_lists_missing(const sit_prober *prober, const sit_ending *ending,
                              sit_metric metric);
/* Lists the file, and returns SIT_MISSING. */
sit_status sit_prober_note_missing(sit_prober *prober, const sit_ending *ending, sit_metric metric);

/* Opens a whole table that is not open yet. `ending` may be NULL, which is missing. */
SIT_RARE sit_status sit_prober_open(sit_prober *prober, sit_ending *ending, sit_metric metric,
                                    sit_table_file **file);

/* Gives the ending's file, or NULL on failure. */
static inline sit_status sit_prober_need(sit_prober *prober, sit_ending *ending, sit_metric metric,
                                         sit_table_file **file) {
    if ((*file = sit_file_in(&ending->files[metric])))
        return SIT_OK;
    /* A variable of its own lets the caller's stay in a register. */
    sit_table_file *opened = NULL;
    sit_status status = sit_prober_open(prober, ending, metric, &opened);
    *file = opened;
    return status;
}

SIT_RARE bool sit_prober_retries_failure(sit_prober *prober, sit_ending *ending, sit_metric metric,
                                         sit_table_file *file, sit_status failure);

/* Whether what ended with `status` should start again from sit_prober_need(), because it failed and
 * the file that this gave has been replaced or removed since. */
static inline bool sit_prober_retries(sit_prober *prober, sit_ending *ending, sit_metric metric,
                                      sit_table_file *file, sit_status status) {
    return status != SIT_OK && status != SIT_MISSING &&
           sit_prober_retries_failure(prober, ending, metric, file, status);
}

/* For files that pass their checksums and still cannot all be right. */
SIT_RARE sit_status sit_fail_inconsistent(const sit_prober *prober, const sit_ending *ending,
                                          sit_metric metric);

/* Names the first missing file in `error`, which may be NULL, and returns SIT_MISSING. */
sit_status sit_prober_fail_missing(const sit_prober *prober, sit_error *error);

#endif
