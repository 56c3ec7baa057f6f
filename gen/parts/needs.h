/* Which scores one solve of a part builds on. */
#ifndef SIT_GEN_PARTS_NEEDS_H
#define SIT_GEN_PARTS_NEEDS_H

#include "gen/bulk/source.h"
#include "gen/parts/batch.h"

typedef struct {
    sit_part part; /* canonical, or that with the colours swapped */
    sit_color side;
    sit_metric metric;
    sit_treatment treatment;
    const sit_part_scores **place; /* in the batch's part, for the scores */
} sit_need;

enum { SIT_MAX_NEEDS = 2 * SIT_MAX_PART_EXITS + 4 };

/* Lists the exits of a part that has its index and room for them, with no scores yet. Returns how
 * many scores it needs. */
int sit_list_needs(const sit_rules *rules, sit_metric solved, sit_batch_part *part,
                   sit_need needs[SIT_MAX_NEEDS]);
/* The same for restoring one side of its DTM. The other side's goes to `own_dtm`. */
int sit_list_side_needs(const sit_rules *rules, sit_batch_part *part, sit_color side,
                        sit_need needs[SIT_MAX_NEEDS]);

#endif
