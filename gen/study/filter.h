/* Which positions of one chunk a search finds. */
#ifndef SIT_GEN_STUDY_FILTER_H
#define SIT_GEN_STUDY_FILTER_H

#include "gen/study/keeping_moves.h"
#include "gen/study/query.h"

typedef struct {
    const sit_search *search;
    sit_scan scan;
    sit_chunks *wdl, *dtm, *unlimited_dtm; /* the last two only where they are needed */
    sit_keeping_moves keeping;
    /* For SIT_LONGEST, by side and chunk: the greatest DTM that is asked for, or -1. */
    int *longest_in_chunk;
    int longest_plies;
} sit_filter;

/* Close it even if this fails. */
sit_status sit_filter_open(sit_filter *filter, const sit_search *search, sit_material material,
                           sit_error *error);
void sit_filter_close(sit_filter *filter);

/* Makes ready for the chunks of one side to move. False in `*possible` says that it has none. */
sit_status sit_filter_turn_to(sit_filter *filter, sit_color side, bool *possible, sit_error *error);

/* `found` is not one of the chunk's own sets. */
sit_status sit_filter_chunk(const sit_filter *filter, const sit_scan_chunk *chunk, sit_color side,
                            uint64_t *found, sit_error *error);

#endif
