/* Only moves and detours, worked out from the moves of a single position. All are at fresh clocks.
 * Failures are as in gen/study/mates.h. */
#ifndef SIT_GEN_STUDY_KEY_MOVES_H
#define SIT_GEN_STUDY_KEY_MOVES_H

#include "core/moves.h"
#include "probe/prober.h"

/* Whether, of several legal moves, exactly one keeps the position's win or draw. With `promotion`
 * it must be one of several promotions. */
sit_status sit_has_only_move(sit_prober *prober, const sit_position *position, bool wins,
                             bool promotion, bool *found);

/* Whether from `least` to `most` moves keep the position's win or draw. */
sit_status sit_is_kept_by(sit_prober *prober, const sit_position *position, bool wins, int least,
                          int most, bool *found);

/* For a position that `unlimited` probes as won: the moves that mate fastest under those rules. */
sit_status sit_fastest_moves(sit_prober *unlimited, const sit_position *position,
                             sit_move_list *fastest, int *mate_plies);

/* For a win: whether each of those moves lets it slip. */
sit_status sit_is_detour(sit_prober *prober, sit_prober *unlimited, const sit_position *position,
                         bool *found);

#endif
