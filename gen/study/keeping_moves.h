/* Ruling out in bulk the positions that several moves keep, so that few are left to probe.
 *
 * It counts only moves that surely keep the outcome and are cheap to count: no capture, no
 * promotion, and no king's move that turns the board. So it never rules out too much. */
#ifndef SIT_GEN_STUDY_KEEPING_MOVES_H
#define SIT_GEN_STUDY_KEEPING_MOVES_H

#include "gen/machine/region.h"
#include "gen/study/scan.h"

typedef struct {
    sit_color mover;
    /* Bitmaps of the whole ending with the opponent to move: where a move into it keeps a draw, and
     * where it keeps a win. */
    sit_region keeps[2];
} sit_keeping_moves;

/* Reads the whole of the opponent's side. Free it even if this fails. */
sit_status sit_keeping_moves_load(sit_keeping_moves *keeping, const sit_set *set,
                                  const sit_scan *scan, const sit_chunks *wdl, sit_color mover,
                                  sit_error *error);
void sit_keeping_moves_free(sit_keeping_moves *keeping);

/* Takes from a set of wins, or of draws, the positions that two moves keep, or with `one_is_enough`
 * those that any does. */
void sit_keeping_moves_rule_out(const sit_keeping_moves *keeping, const sit_scan_chunk *chunk,
                                bool wins, bool one_is_enough, uint64_t *set);

#endif
