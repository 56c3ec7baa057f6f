#include "gen/parts/coding/tallies.h"

/* The index of the slice's first position that has the score. */
static uint64_t find_score(const sit_part_scores *scores, uint32_t slice, sit_score score) {
    _Alignas(64) sit_score room[SIT_SLICE_POSITIONS];
    const sit_score *row = room;
    for (uint64_t rows = sit_part_scores_rows(scores, slice, ~0ULL, room).rows; rows; row += 64) {
        uint64_t index = (uint64_t)slice * SIT_SLICE_POSITIONS + 64 * (uint64_t)sit_pop(&rows);
        for (uint64_t i = 0; i < 64; i++)
            if (row[i] == score)
                return index + i;
    }
    return 0;
}

void sit_put_tallies(const sit_part_scores *scores, const sit_part_census *census,
                     sit_metric metric, sit_buffer *out) {
    int stride = sit_tally_stride(metric);
    for (int wins = 0; wins < 2; wins++) {
        if (!census->placements[wins ? SIT_WON : SIT_LOST]) {
            sit_put_number(out, 0);
            continue;
        }
        const sit_score *ends = wins ? census->wins : census->losses;
        int shortest = sit_score_plies(ends[wins]);
        int longest = sit_score_plies(ends[!wins]);
        sit_put_number(out, 1 + (uint64_t)((longest - shortest) / stride));
        sit_put_number(out, (uint64_t)shortest);
        for (int plies = shortest; plies <= longest; plies += stride)
            sit_put_number(out, scores->distances[wins].placements[plies]);
        uint32_t slice = wins ? census->longest_win_slice : census->longest_loss_slice;
        sit_put_number(out, find_score(scores, slice, ends[!wins]));
    }
}
