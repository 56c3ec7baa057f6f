/* What a file stores for a position, and the scores that need no file. */
#ifndef SIT_PROBE_STORED_H
#define SIT_PROBE_STORED_H

#include "core/moves.h"
#include "probe/sources.h"

/* Whether the file holds the position's side to move, and if so with which colours. */
static inline bool sit_find_stored_side(const sit_ending_slot *slot, const sit_table_file *file,
                                        const sit_position *position, bool *swapped) {
    *swapped = slot->swapped | (slot->ending->symmetric & !file->stores[position->to_move]);
    return file->stores[position->to_move ^ *swapped];
}

static inline void sit_prefetch_stored(const sit_prober *prober, const sit_table_file *file,
                                       sit_location location) {
    sit_block_cache_prefetch(&prober->set->cache, file->first_key + location.block, file->table,
                             location.offset);
}

static inline sit_status sit_read_stored(sit_prober *prober, sit_table_file *file,
                                         sit_location location, sit_score *score) {
    if (sit_block_cache_get(&prober->set->cache, file->first_key + location.block, file->table,
                            location.offset, score))
        return SIT_OK;
    sit_miss miss = {file, location, prober->cached_only, prober->set->is_remote};
    return sit_read_missed(&prober->set->cache, &prober->set->decoders, miss, score, prober->error);
}

static inline sit_score sit_mated_score(sit_metric metric) {
    return metric == SIT_WDL ? SIT_SCORE_LOSS : SIT_SCORE_MATED;
}

static inline sit_score sit_score_without_moves(const sit_position *position, sit_metric metric) {
    return sit_in_check(position) ? sit_mated_score(metric) : (sit_score)SIT_SCORE_DRAW;
}

/* In an ending that is drawn by material. */
static inline sit_score sit_drawn_score(const sit_position *position, sit_metric metric) {
    return sit_is_checkmate(position) ? sit_mated_score(metric) : (sit_score)SIT_SCORE_DRAW;
}

/* Mate and stalemate are plain from the board. */
static inline sit_status sit_score_without_file(const sit_position *position, sit_metric metric,
                                                sit_score *score) {
    if (sit_has_legal_move(position))
        return SIT_MISSING;
    *score = sit_score_without_moves(position, metric);
    return SIT_OK;
}

#endif
