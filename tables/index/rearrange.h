/* Copies a chunk's scores into another order of men, seen through a symmetry. */
#ifndef SIT_TABLES_INDEX_REARRANGE_H
#define SIT_TABLES_INDEX_REARRANGE_H

#include "tables/index/layout.h"
#include "tables/values/score.h"

/* For each of `men`, its axis in the layout. Like men keep their order. */
void sit_match_axes(const sit_layout *layout, const sit_man *men, int sources[SIT_MAX_AXES]);

/* `to` gets an axis for each of `men`, which are the layout's men in any order. Its entry for some
 * squares is the entry of `from` for those squares under `symmetry`. */
void sit_rearrange(const sit_layout *layout, const sit_score *from, const sit_man *men,
                   int symmetry, sit_score *to);

/* The same for the last axis alone: one row. */
void sit_rearrange_row(const sit_score *from, int symmetry, sit_score *to);

/* to[to_at[i] + j] = from[from_at[j] + i], for i and j below 64. */
typedef void sit_transposer(const sit_score *from, const size_t from_at[64], sit_score *to,
                            const size_t to_at[64]);

/* sit_rearrange() with a faster transposer than its own. */
void sit_rearrange_by(sit_transposer *transposer, const sit_layout *layout, const sit_score *from,
                      const sit_man *men, int symmetry, sit_score *to);
/* That is done in as many pieces as the chunk has slices. This does those from `first` up to `end`,
 * and other threads may do the others meanwhile. */
void sit_rearrange_pieces(sit_transposer *transposer, const sit_layout *layout,
                          const sit_score *from, const sit_man *men, int symmetry, uint32_t first,
                          uint32_t end, sit_score *to);

/* Gives the positions with like men out of order, which must hold none, the score of their sorted
 * twin. */
void sit_unfold_like_men(const sit_layout *layout, sit_score *scores);

#endif
