/* The mates that the move rule allows from a halfmove clock of 0, while a count runs. */
#ifndef SIT_GEN_PARTS_CODING_FRESH_CLOCK_H
#define SIT_GEN_PARTS_CODING_FRESH_CLOCK_H

#include "gen/parts/coding/coder.h"
#include "tables/file/stored_part.h"

/* Turns a group of a running count's DTM into those, by the part's DTH. It reads a block only where
 * a mate is longer than the move rule. */
sit_status sit_delay_mates(const sit_stored_part *delays, sit_color side, uint32_t group,
                           const sit_slice_scores kept[SIT_GROUP_SLICES], sit_decoder *decoder,
                           sit_error *error);

#endif
