/* The side to move whose distances a part may leave out of its file, and the way to have them back.
 *
 * That side is the one with the pawns, white first. Its pawns' moves then lead to sides that are
 * stored, so neither a probe nor the next part of the ending has to restore anything for them. */
#ifndef SIT_GEN_PARTS_SIDES_H
#define SIT_GEN_PARTS_SIDES_H

#include "gen/parts/slice_moves.h"

static inline sit_color sit_side_to_leave(const sit_part *part) {
    return part->pawns[SIT_WHITE] ? SIT_WHITE : SIT_BLACK;
}

/* Whether a part of this ending and size may leave it, of what solving for the metric gives. */
bool sit_may_leave_side(const sit_rules *rules, const sit_part_index *index, sit_metric solved);
/* Whether leaving it is worth a search, if so many of its positions have a distance. */
bool sit_is_worth_leaving(const sit_part_index *index, uint64_t positions);

/* Fills the DTM of a side, whose scores have just been opened, by a search of one ply. */
sit_status sit_restore_side(sit_pool *pool, const sit_weighing *how, const sit_part_scores *scores,
                            sit_error *error);

#endif
