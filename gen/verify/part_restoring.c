/* A quiet move leads to the side that is stored. Any other may lead to a side that is left in turn,
 * so the calls nest; they end because no move comes back to a part.
 *
 * Finding where a part's moves lead takes the lock on the sources. So each worker keeps the walks
 * that it used last, and one that is in use is not among them. */
#include "gen/verify/part_restoring.h"

#include "gen/verify/part_moves.h"

#include <stdlib.h>

enum { KEPT_WALKS = 16 };

typedef struct sit_kept_walks {
    sit_slice_walk *walk[KEPT_WALKS]; /* the latest last */
    int count;
    sit_rank scores[SIT_SLICE_RANKS];
} kept_walks;

bool sit_restoring_open(sit_restoring *restoring) {
    restoring->kept =
        calloc((size_t)sit_pool_threads(restoring->options->pool), sizeof(kept_walks));
    return restoring->kept != NULL;
}

void sit_restoring_forget(sit_restoring *restoring) {
    for (int i = 0; restoring->kept && i < sit_pool_threads(restoring->options->pool); i++)
        for (kept_walks *own = &restoring->kept[i]; own->count;)
            free(own->walk[--own->count]);
}

void sit_restoring_close(sit_restoring *restoring) {
    sit_restoring_forget(restoring);
    free(restoring->kept);
}

static sit_slice_walk *take_walk(kept_walks *own, int number) {
    sit_slice_walk *at = own->walk[number];
    for (own->count--; number < own->count; number++)
        own->walk[number] = own->walk[number + 1];
    return at;
}

static void keep_walk(kept_walks *own, sit_slice_walk *at) {
    if (own->count == KEPT_WALKS)
        free(take_walk(own, 0));
    own->walk[own->count++] = at;
}

/* NULL if memory is short. */
static sit_slice_walk *walk_for(const sit_restoring *self, int worker, sit_part_source *source) {
    kept_walks *own = &self->kept[worker];
    for (int i = own->count; i-- > 0;)
        if (own->walk[i]->ways.own.source[0] == source)
            return take_walk(own, i);
    sit_slice_walk *at = sit_slice_walk_blank(self->values, worker);
    if (at)
        sit_ways_open_one(&at->ways, self->options->rules, source);
    return at;
}

/* Illegal positions get draws, so that they make no row look decided. */
static void restore_row(const sit_slice_walk *at, int row, sit_rank ranks[8]) {
    sit_bitboard quiet = at->decided >> row & 1 ? at->has[SIT_QUIET].row[row] : 0;
    sit_rank due[8] = {0};
    if (quiet)
        sit_row_due(at, 0, row, due);
    for (int i = 0; i < 8; i++, quiet >>= 8)
        ranks[i] = sit_rank_choose(sit_rank_lanes(quiet), due[i], sit_rank_of(SIT_SCORE_DRAW));
    for (sit_bitboard rest = at->list.legal.row[row] & ~at->has[SIT_QUIET].row[row]; rest;) {
        int king = sit_pop(&rest);
        unsigned place = (unsigned)(64 * row + king);
        sit_position position = sit_with_kings(at->list.men, place);
        sit_best_moves moves = sit_best_moves_at(at, 0, place);
        ranks[king / 8][king % 8] = sit_score_due(at->ways.round, &position, &moves);
    }
}

sit_status sit_restore_slice(void *context, int worker, sit_part_source *source,
                             const sit_position *men, const sit_score **scores, sit_error *error) {
    const sit_restoring *self = context;
    kept_walks *own = &self->kept[worker];
    sit_slice_walk *at = walk_for(self, worker, source);
    if (!at)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    at->ways.error = error;
    sit_status status = sit_weigh_moves_alone(at, men);
    if (status != SIT_OK) {
        free(at);
        return status;
    }
    for (int row = 0; row < 64; row++)
        restore_row(at, row, own->scores + 8 * (size_t)row);
    *scores = (const sit_score *)own->scores;
    keep_walk(own, at);
    return SIT_OK;
}
