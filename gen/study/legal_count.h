/* How many legal placements an ending has, counted without visiting them. */
#ifndef SIT_GEN_STUDY_LEGAL_COUNT_H
#define SIT_GEN_STUDY_LEGAL_COUNT_H

#include "core/position.h"

/* As tables/values/stats.h counts, for an ending of up to SIT_MAX_TABLE_MEN. */
uint64_t sit_legal_placements(sit_material material, sit_color to_move);

#endif
