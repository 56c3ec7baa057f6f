/* How the move rule delays a mate while a count runs: what a DTH file holds.
 *
 * With as many plies left on the move rule as its DTM, a position is mated in DTM. With fewer it
 * has a *shortfall*, and the attacker needs a zeroing move on the way, which may cost extra moves.
 * A position has a list of delays, with both numbers strictly rising. The first delay whose
 * shortfall is at least the position's gives the extra moves; past the last there is no mate. */
#ifndef SIT_TABLES_VALUES_MATE_DELAYS_H
#define SIT_TABLES_VALUES_MATE_DELAYS_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    SIT_MAX_SHORTFALL_PLIES = 511,
    SIT_MAX_EXTRA_MOVES = 254,
    SIT_TOO_LATE = SIT_MAX_EXTRA_MOVES + 1 /* in place of the extra moves, where there is no mate */
};

typedef struct {
    uint16_t shortfall_plies; /* from 1 */
    uint16_t extra_moves;     /* from 0; the mate is twice this many plies longer than DTM */
} sit_mate_delay;

/* The lists of a chunk's positions, by index. All zeros is empty. */
typedef struct {
    uint32_t *first; /* where each position's delays start, and the last one's end */
    sit_mate_delay *delays;
    size_t positions, capacity; /* the room in each */
} sit_chunk_delays;

static inline void sit_chunk_delays_free(sit_chunk_delays *chunk) {
    free(chunk->first);
    free(chunk->delays);
}

static inline int sit_extra_moves(const sit_chunk_delays *chunk, size_t index,
                                  int shortfall_plies) {
    for (uint32_t i = chunk->first[index]; i < chunk->first[index + 1]; i++)
        if (chunk->delays[i].shortfall_plies >= shortfall_plies)
            return chunk->delays[i].extra_moves;
    return SIT_TOO_LATE;
}

#endif
