#include "tables/file/part_tally.h"

#include "core/moves.h"

/* False if no legal position has the index. */
static bool find_position(const sit_part_index *index, uint64_t at, sit_color side,
                          sit_position *position) {
    if (!sit_slice_men(index, (uint32_t)(at / SIT_SLICE_POSITIONS), position))
        return false;
    position->to_move = side;
    sit_put(position, SIT_BLACK, SIT_KING, (int)(at / 64 % 64));
    sit_put(position, SIT_WHITE, SIT_KING, (int)(at % 64));
    return sit_count(sit_occupied(position)) == sit_material_men(index->part.material) &&
           sit_position_check(position, NULL) == SIT_OK;
}

static bool get_tally(const sit_stored_part *part, sit_color side, bool wins, sit_reader *in,
                      sit_part_tally *tally) {
    int stride = sit_tally_stride(part->file->metric);
    uint64_t positions = (uint64_t)part->index.slices * SIT_SLICE_POSITIONS;
    if (!(tally->count = (int)sit_get_number(in, SIT_MAX_PLIES / (uint64_t)stride)))
        return !in->failed;
    int span = (tally->count - 1) * stride;
    int least = (int)sit_get_number(in, (uint64_t)(SIT_MAX_PLIES - span));
    tally->first = wins ? sit_win_in(least) : sit_loss_in(least);
    tally->last = wins ? sit_win_in(least + span) : sit_loss_in(least + span);
    tally->step = wins ? -stride : stride;
    tally->placements = *in;
    for (int i = 0; i < tally->count; i++)
        sit_get_number(in, positions);
    uint64_t at = sit_get_number(in, positions - 1);
    return !in->failed && find_position(&part->index, at, side, &tally->longest);
}

sit_status sit_get_part_tallies(const sit_stored_part *part, sit_part_tally tallies[2][2],
                                sit_error *error) {
    memset(tallies, 0, 2 * sizeof *tallies);
    if (!part->head || !sit_has_tallies(part->file->metric))
        return SIT_OK;
    sit_reader in = {part->tallies, part->head_end, false};
    bool sound = true;
    for (int i = 0; i < 4 && sound; i++)
        sound = get_tally(part, i / 2, i % 2, &in, &tallies[i / 2][i % 2]);
    return sound && in.at == in.end ? SIT_OK
                                    : sit_fail_part(part, "the head makes no sense", error);
}
