#include "gen/parts/census.h"

sit_part_census sit_slice_census(uint64_t rows, const sit_score_tally *tally) {
    return (sit_part_census){.rows = (uint64_t)sit_count(rows),
                             .slices = 1,
                             .placements = {[SIT_LOST] = tally->lost,
                                            [SIT_BLESSED_LOST] = tally->blessed,
                                            [SIT_CURSED_WON] = tally->cursed,
                                            [SIT_WON] = tally->won},
                             .losses = {tally->losses[0], tally->losses[1]},
                             .wins = {tally->wins[0], tally->wins[1]}};
}

static void widen(sit_score range[2], bool is_empty, const sit_score other[2]) {
    if (is_empty || other[0] < range[0])
        range[0] = other[0];
    if (is_empty || other[1] > range[1])
        range[1] = other[1];
}

void sit_add_part_census(sit_part_census *sum, const sit_part_census *more) {
    if (more->placements[SIT_LOST])
        widen(sum->losses, !sum->placements[SIT_LOST], more->losses);
    if (more->placements[SIT_WON])
        widen(sum->wins, !sum->placements[SIT_WON], more->wins);
    for (int i = 0; i < SIT_DECIDED_RESULTS; i++)
        sum->placements[i] += more->placements[i];
    sum->rows += more->rows;
    sum->slices += more->slices;
    sum->delays += more->delays;
    sum->halvings = more->halvings > sum->halvings ? more->halvings : sum->halvings;
}
