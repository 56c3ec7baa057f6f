/* What an encoder is given for each position: a score to store exactly, or, with SIT_BOUND_AT_MOST
 * set, the greatest score that it may store. It spends that freedom on smaller files.
 *
 * A file of lengths alone holds no losses. There, "at most a loss in n" stands for a win in n or
 * fewer. */
#ifndef SIT_TABLES_CODEC_BOUNDS_H
#define SIT_TABLES_CODEC_BOUNDS_H

#include "tables/values/score.h"

enum { SIT_BOUND_AT_MOST = INT16_MIN, SIT_BOUND_ANY = SIT_BOUND_AT_MOST | SIT_SCORE_TOP };

#endif
