#include "gen/parts/coding/delay_lists.h"

static sit_status list_group(sit_delay_walk *walk, uint32_t group, sit_error *error) {
    if (walk->groups_listed == group + 1)
        return SIT_OK;
    const sit_delay_source *source = walk->source;
    sit_status status = source->list(source->context, walk->worker,
                                     (sit_delay_request){source->part, walk->side->side, group},
                                     &walk->scratch->delays, error);
    walk->groups_listed = group + 1;
    walk->has_delays = status == SIT_OK;
    return status == SIT_MISSING ? SIT_OK : status;
}

static bool blocks_have_room(const uint32_t *first, size_t positions, int block_bits) {
    for (size_t at = 0, end = 0; at < positions; at = end) {
        end = at + ((size_t)1 << block_bits);
        if (first[end < positions ? end : positions] - first[at] > SIT_MAX_BLOCK_DELAYS)
            return false;
    }
    return true;
}

sit_status sit_take_delay_census(sit_delay_walk *walk, sit_side_span span, sit_part_census *census,
                                 sit_error *error) {
    *census = (sit_part_census){0};
    for (uint32_t group = span.first / SIT_GROUP_SLICES; group * SIT_GROUP_SLICES < span.end;
         group++) {
        sit_status status = list_group(walk, group, error);
        if (status != SIT_OK)
            return status;
        if (!walk->has_delays)
            continue;
        const uint32_t *first = walk->scratch->delays.first;
        size_t positions =
            (size_t)sit_group_slices(&walk->side->index, group) * SIT_SLICE_POSITIONS;
        census->delays += first[positions];
        while (!blocks_have_room(first, positions, SIT_MAX_DELAY_BLOCK_BITS - census->halvings))
            census->halvings++;
    }
    return SIT_OK;
}

sit_coding sit_coding_for_delay_census(const sit_part_census *census, const sit_part_index *index) {
    int block_bits = SIT_MAX_DELAY_BLOCK_BITS - census->halvings;
    if (index->slices == 1 && block_bits > SIT_MIN_PART_BLOCK_BITS)
        block_bits = SIT_MIN_PART_BLOCK_BITS;
    return census->delays ? sit_coding_for_part_delays(block_bits) : (sit_coding){0};
}

sit_status sit_code_delay_blocks(sit_delay_walk *walk, const sit_coding *coding, uint32_t first,
                                 uint32_t count, uint64_t *listed, sit_error *error) {
    sit_part_scratch *scratch = walk->scratch;
    uint32_t group_blocks = SIT_GROUP_POSITIONS >> coding->block_bits;
    *listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        sit_status status = list_group(walk, (first + i) / group_blocks, error);
        if (status != SIT_OK)
            return status;
        if (!walk->has_delays)
            continue;
        sit_chunk_delays block = scratch->delays;
        block.first += (size_t)((first + i) % group_blocks) << coding->block_bits;
        if (block.first[(size_t)1 << coding->block_bits] == block.first[0])
            continue;
        sit_encode_delays(scratch->encoder, coding, &block, 1, &scratch->bytes);
        *listed |= 1ULL << i;
    }
    return SIT_OK;
}
