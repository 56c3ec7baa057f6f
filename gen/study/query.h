/* What a search looks for, where, and who gets it. docs/find.md defines the kinds. */
#ifndef SIT_GEN_STUDY_QUERY_H
#define SIT_GEN_STUDY_QUERY_H

#include "gen/study/sample.h"

typedef enum {
    SIT_ANY,
    SIT_ZUGZWANG,
    SIT_ONLY_MOVE,
    SIT_ONLY_PROMOTION,
    SIT_SPOILED,
    SIT_LONGEST,
    SIT_DETOUR,
    SIT_SEARCH_KINDS
} sit_search_kind;

typedef struct {
    sit_search_kind kind;
    sit_set *set;
    sit_set *unlimited; /* for SIT_DETOUR: the tables with no limits, and the same promotions */
    sit_pool *pool;

    /* The filters. A zugzwang is judged and given with the first side that is wanted to move. */
    bool to_move[2];
    unsigned results; /* a bit for each sit_stored_result */
    bool quiet;
    bool by_distance; /* only positions with a DTM in this range */
    int least_plies, most_plies;
    /* Unless these are 0, only wins and draws that so many moves keep. */
    int least_keeping, most_keeping;

    /* If not NULL, this is offered the positions in place of `on_position`. */
    sit_sample *sample;
    /* Gets one of each set of symmetric twins, on the calling thread and in a fixed order, until it
     * fails or sets `*enough`. May be NULL. */
    sit_status (*on_position)(void *context, const sit_position *position, bool *enough,
                              sit_error *error);
    /* Gets the share of the ending that is done. May be NULL. */
    void (*on_progress)(void *context, double done);
    void *context;
} sit_search;

#endif
