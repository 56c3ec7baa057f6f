/* What the kernels on rows of scores share. */
#ifndef SIT_GEN_KERNELS_SCORE_LANES_H
#define SIT_GEN_KERNELS_SCORE_LANES_H

#include "gen/kernels/lanes.h"

#define EACH_LANES(at, count) for (size_t at = 0; (at) < (count); (at) += SCORE_LANES)
#define AT(pointer) (*(scores *)(pointer))

INLINE scores all(int score) { return (scores){0} + (sit_score)score; }
INLINE scores choose(scores test, scores yes, scores no) { return (yes & test) | (no & ~test); }

#endif
