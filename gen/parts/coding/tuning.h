/* Chooses how one side of a part is coded. The choice depends on its scores alone. */
#ifndef SIT_GEN_PARTS_CODING_TUNING_H
#define SIT_GEN_PARTS_CODING_TUNING_H

#include "gen/parts/coding/delay_lists.h"

typedef struct {
    const sit_part_scores *scores;
    sit_part_census census;
    sit_part_content content;
    bool is_left;             /* to the reader: it gets only its tallies */
    const sit_styles *styles; /* the file's, ready to encode */
    sit_delay_source delays;  /* for DTH, whose scores only say which side it is */
} sit_side_to_code;

/* False if memory is short. Release the coding even then. */
bool sit_tune_part_side(const sit_side_to_code *side, sit_part_scratch *scratch,
                        sit_part_coding *own);

#endif
