#include "gen/solve/summary.h"

#include <stdlib.h>

int sit_longest_true_plies(const sit_pass *pass) {
    int plies = sit_rules_longest_fitting_mate_plies(pass->options->rules, pass->material);
    return plies ? plies : SIT_MAX_PLIES;
}

static sit_score result_of(sit_score score, int longest_plies) {
    if (score == SIT_SCORE_DRAW)
        return score;
    sit_score result = sit_score_plies(score) > longest_plies ? SIT_SCORE_CURSED : SIT_SCORE_WIN;
    return (sit_score)(score > SIT_SCORE_DRAW ? result : sit_score_negated(result));
}

/* The first position of the earliest chunk that has the score. */
static sit_position find_example(const sit_pass *pass, sit_color side, sit_score score) {
    sit_outcome outcome = sit_is_win(score) ? SIT_WINS : SIT_LOSSES;
    int ply = sit_score_plies(score);
    for (uint32_t chunk = 0; chunk < pass->frame->layout.chunks; chunk++) {
        sit_cursor cursor = sit_journals_start(&pass->solved, side, outcome, chunk);
        if (cursor.journal->longest_plies < ply)
            continue;
        for (const sit_record *record; (record = sit_cursor_next(&cursor, &pass->scratch[0]->io));)
            if (record->ply == ply) {
                size_t row = (size_t)record->slice * 64 + (size_t)sit_first(record->rows);
                return sit_position_at(&pass->frame->layout, pass->frame->chunk[chunk].king,
                                       row * 64 + (size_t)sit_first(record->set[0]), side);
            }
    }
    return (sit_position){0};
}

static uint64_t count_placements(const sit_counts *counts, sit_color side, int score) {
    if (score != SIT_SCORE_DRAW)
        return counts->placements[side][score];
    uint64_t placements = counts->legal[side];
    for (int other = 0; other <= SIT_SCORE_TOP; other++)
        placements -= counts->placements[side][other];
    return placements;
}

sit_status sit_summarize(const sit_pass *pass, sit_metric metric, sit_color side, sit_stats *stats,
                         sit_error *error) {
    *stats = (sit_stats){.tally = calloc(SIT_SCORE_TOP, sizeof(sit_tally))};
    if (!stats->tally)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    const sit_counts *counts = sit_pass_gather_counts(pass);
    uint64_t duplicates = (uint64_t)sit_layout_duplicates(&pass->frame->layout);
    int longest_plies = sit_longest_true_plies(pass);
    sit_score longest_win = SIT_SCORE_NONE;
    sit_score longest_loss = SIT_SCORE_NONE;
    for (int solved = SIT_SCORE_MATED; solved <= SIT_SCORE_TOP; solved++) {
        uint64_t placements = count_placements(counts, side, solved);
        if (!placements)
            continue;
        sit_score score = (sit_score)solved;
        if (metric == SIT_WDL)
            score = result_of(score, longest_plies);
        else if (sit_is_loss(score))
            longest_loss = score;
        else if (sit_is_win(score) && !longest_win)
            longest_win = score;
        if (!stats->count || stats->tally[stats->count - 1].score != score)
            stats->tally[stats->count++].score = score;
        stats->tally[stats->count - 1].placements += placements / duplicates;
    }
    if (longest_win)
        stats->longest_win = find_example(pass, side, longest_win);
    if (longest_loss)
        stats->longest_loss = find_example(pass, side, longest_loss);
    return sit_spill_status(&pass->scratch[0]->io, error);
}
