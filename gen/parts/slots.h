/* Where the slices of a part lie in a chunk of the whole table.
 *
 * A chunk has the kings fixed and a slice has all the other men fixed, so each slice has one index
 * in every chunk. The slices of some parts, one part after another, are numbered as *slots*. */
#ifndef SIT_GEN_PARTS_SLOTS_H
#define SIT_GEN_PARTS_SLOTS_H

#include "gen/parts/scores.h"

/* How many slots a part takes. Some at the end may be empty, so that no group lies across two rows
 * of 64 slots. */
static inline uint32_t sit_slots_of_part(const sit_part_index *index) {
    return index->slices < SIT_GROUP_SLICES ? index->slices
                                            : sit_part_groups(index) * SIT_GROUP_SLICES;
}

/* Gives each of the part's slots its index after a turn, with like men on rising squares. The
 * layout has the men that the turn leaves. An empty slot gets 0, which is never a legal position.
 */
void sit_index_slots(const sit_layout *layout, const sit_part_index *index, int turn,
                     uint32_t *indices);

/* Whether the slots of each group then make up one row of the chunk. */
bool sit_slots_make_rows(const sit_layout *layout, const sit_part_index *index, int turn);

#endif
