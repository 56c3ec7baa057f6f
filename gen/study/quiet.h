/* Quiet positions: nobody is in check, and neither side would have a legal capture if it had the
 * move. So a placement is quiet with either side to move, or with neither. */
#ifndef SIT_GEN_STUDY_QUIET_H
#define SIT_GEN_STUDY_QUIET_H

#include "gen/study/scan.h"

/* Narrows a set of the chunk's positions to the quiet ones. */
void sit_scan_keep_quiet(const sit_scan_chunk *chunk, uint64_t *set);

/* Fills the chunk's first set with its quiet placements, which are the same for either side to
 * move, and returns it. */
const uint64_t *sit_scan_quiet(const sit_scan_chunk *chunk);

#endif
