/* How the move rule delays a mate while a count runs: what a DTH file holds.
 *
 * With as many plies left on the move rule as its DTM, a position is mated in DTM. With fewer it
 * has a *shortfall*, and the attacker needs a zeroing move on the way, which may cost extra moves.
 * A position has a list of steps, with both numbers strictly rising. The first step whose shortfall
 * is at least the position's gives the extra moves; past the last step there is no mate. */
#ifndef SIT_TABLES_VALUES_MATE_STEPS_H
#define SIT_TABLES_VALUES_MATE_STEPS_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    SIT_MAX_SHORTFALL_PLIES = 511,
    SIT_MAX_EXTRA_MOVES = 254,
    SIT_NO_STEP = SIT_MAX_EXTRA_MOVES + 1 /* in place of the extra moves */
};

typedef struct {
    uint16_t shortfall_plies; /* from 1 */
    uint16_t extra_moves;     /* from 0; the mate is twice this many plies longer than DTM */
} sit_mate_step;

/* The lists of a chunk's positions, by index. All zeros is empty. */
typedef struct {
    uint32_t *first; /* where each position's steps start, and the last one's end */
    sit_mate_step *steps;
    size_t positions, capacity; /* the room in each */
} sit_chunk_steps;

static inline void sit_chunk_steps_free(sit_chunk_steps *chunk) {
    free(chunk->first);
    free(chunk->steps);
}

static inline int sit_extra_moves(const sit_chunk_steps *chunk, size_t index, int shortfall_plies) {
    for (uint32_t i = chunk->first[index]; i < chunk->first[index + 1]; i++)
        if (chunk->steps[i].shortfall_plies >= shortfall_plies)
            return chunk->steps[i].extra_moves;
    return SIT_NO_STEP;
}

#endif
