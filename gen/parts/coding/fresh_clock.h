/* The mates that the move rule allows from a halfmove clock of 0, while a count runs. */
#ifndef SIT_GEN_PARTS_CODING_FRESH_CLOCK_H
#define SIT_GEN_PARTS_CODING_FRESH_CLOCK_H

#include "gen/parts/coding/coder.h"
#include "tables/file/stored_part.h"

/* Turns a span of a running count's DTM into those, by the part's DTH. It reads a block only where
 * a mate is longer than the move rule. */
sit_status sit_delay_mates(const sit_stored_part *delays, const sit_part_scores *scores,
                           sit_side_span span, sit_decoder *decoder, sit_error *error);

#endif
