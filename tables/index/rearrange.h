/* Copies a chunk's scores into another order of men, seen through a symmetry. */
#ifndef SIT_TABLES_INDEX_REARRANGE_H
#define SIT_TABLES_INDEX_REARRANGE_H

#include "tables/index/layout.h"
#include "tables/values/score.h"

/* `to` gets an axis for each of `men`, which are the layout's men in any order. Its entry for some
 * squares is the entry of `from` for those squares under `symmetry`. */
void sit_rearrange(const sit_layout *layout, const sit_score *from, const sit_man *men,
                   int symmetry, sit_score *to);

/* Gives the positions with like men out of order, which must hold none, the score of their sorted
 * twin. */
void sit_unfold_like_men(const sit_layout *layout, sit_score *scores);

#endif
