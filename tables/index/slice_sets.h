/* Sets of a slice's positions that follow from geometry alone. A set is a word for each row, with a
 * bit for each square of the bit man. */
#ifndef SIT_TABLES_INDEX_SLICE_SETS_H
#define SIT_TABLES_INDEX_SLICE_SETS_H

#include "tables/index/layout.h"

/* The positions where every man has a square of its own and `color` is not in check: the legal ones
 * with the other side to move. The kings must not touch. Rows that the slice lacks come out empty.
 */
void sit_slice_safe(const sit_layout *layout, const sit_slice *slice, sit_color color,
                    uint64_t set[64]);

/* Keeps the positions where like men stand on rising squares, axis by axis. */
void sit_slice_keep_sorted(const sit_layout *layout, const sit_slice *slice, uint64_t set[64]);

/* The positions that a file must answer for: legal with `side` to move, and like men sorted. */
void sit_slice_stored(const sit_layout *layout, const sit_slice *slice, sit_color side,
                      uint64_t set[64]);

#endif
