/* Which positions of one chunk a search finds. */
#ifndef SIT_GEN_STUDY_SIEVE_H
#define SIT_GEN_STUDY_SIEVE_H

#include "gen/study/keeping_moves.h"
#include "gen/study/query.h"

typedef struct {
    const sit_search *search;
    sit_scan scan;
    sit_bulk *wdl, *dtm, *unlimited_dtm; /* the last two only where they are needed */
    sit_keeping_moves keeping;
    /* For SIT_LONGEST, by side and chunk: the greatest DTM that passes the filters, or -1. */
    int *longest_in_chunk;
    int longest_plies;
} sit_sieve;

/* Close it even if this fails. */
sit_status sit_sieve_open(sit_sieve *sieve, const sit_search *search, sit_material material,
                          sit_error *error);
void sit_sieve_close(sit_sieve *sieve);

/* Makes ready for the chunks of one side to move. False in `*possible` says that it has none. */
sit_status sit_sieve_turn_to(sit_sieve *sieve, sit_color side, bool *possible, sit_error *error);

/* `found` is not one of the chunk's own sets. */
sit_status sit_sieve_sift(const sit_sieve *sieve, const sit_scan_chunk *chunk, sit_color side,
                          uint64_t *found, sit_error *error);

#endif
