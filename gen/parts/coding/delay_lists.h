/* The mate delays of a side of a part, from the solver's lists to blocks.
 *
 * They are too many to keep, so the solver lists a group at a time, twice: once to find how large
 * a block can be, and once to be coded. */
#ifndef SIT_GEN_PARTS_CODING_DELAY_LISTS_H
#define SIT_GEN_PARTS_CODING_DELAY_LISTS_H

#include "gen/parts/coding/block_bounds.h"
#include "gen/parts/coding/coder.h"

/* One group of one side of the `part`th of the parts that are being added. */
typedef struct {
    size_t part;
    sit_color side;
    uint32_t group;
} sit_delay_request;

/* Gives a list for every place of the group's slices, with what docs/format.md has each side store.
 * Returns SIT_MISSING, and leaves `error` alone, if all are empty. Any worker of the pool may call
 * it, any number of times. */
typedef sit_status sit_delay_lister(void *context, int worker, sit_delay_request request,
                                    sit_chunk_delays *lists, sit_error *error);

typedef struct {
    sit_delay_lister *list;
    void *context;
    size_t part;
} sit_delay_source;

/* One worker's way through a side. The rest starts as zeros. */
typedef struct {
    const sit_delay_source *source;
    const sit_part_scores *side; /* only to say which it is */
    int worker;
    sit_part_scratch *scratch;

    uint32_t groups_listed; /* the scratch has the last of them */
    bool has_delays;
} sit_delay_walk;

sit_status sit_take_delay_census(sit_delay_walk *walk, sit_side_span span, sit_part_census *census,
                                 sit_error *error);

/* One with no symbols if the side has no delays. */
sit_coding sit_coding_for_delay_census(const sit_part_census *census, const sit_part_index *index);

/* Adds to the scratch's bytes those of up to 64 blocks that have delays, as sit_encode_delays()
 * does, and gives a bit for each. */
sit_status sit_code_delay_blocks(sit_delay_walk *walk, const sit_coding *coding, uint32_t first,
                                 uint32_t count, uint64_t *listed, sit_error *error);

#endif
