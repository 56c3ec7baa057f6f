#include "gen/parts/coding/tallies.h"

#include <stdlib.h>

/* Neighbours often have the same score, and so are counted apart, lest each wait for the last. */
enum { WAYS = 4 };
typedef uint32_t __attribute__((may_alias)) counters[WAYS];
_Static_assert((SIT_SCORE_TOP + 1) * sizeof(counters) <= SIT_GROUP_POSITIONS * sizeof(sit_score),
               "the counters lie in a worker's room for scores");

typedef struct {
    int least, count; /* plies */
} plies_range;

static plies_range range_of(const sit_part_census *census, bool wins) {
    const sit_score *ends = wins ? census->wins : census->losses;
    if (!census->placements[wins ? SIT_WON : SIT_LOST])
        return (plies_range){0, 0};
    return (plies_range){sit_score_plies(ends[wins]), ends[1] - ends[0] + 1};
}

static sit_score score_in(bool wins, int plies) {
    return wins ? sit_win_in(plies) : sit_loss_in(plies);
}

static void count_slice(const sit_slice_scores *slice, counters *counts) {
    const uint64_t draws = SIT_SCORE_DRAW * 0x0001000100010001ULL;
    const sit_score *end = slice->scores + 64 * (size_t)sit_count(slice->rows);
    for (const sit_score *at = slice->scores; at < end; at += 4 * WAYS) {
        uint64_t words[4];
        memcpy(words, at, sizeof words);
        /* Illegal positions have no bit set. */
        if (!((words[0] | words[1] | words[2] | words[3]) & ~draws))
            continue;
        SIT_UNROLL
        for (int i = 0; i < 4 * WAYS; i++)
            counts[at[i]][i % WAYS]++;
    }
}

static uint64_t find_score(const sit_part_scores *scores, sit_side_span span, sit_score score) {
    for (uint64_t slice = span.first; slice < span.end; slice++) {
        const sit_score *row = scores->slice[slice].scores;
        for (uint64_t rows = scores->slice[slice].rows; rows; row += 64) {
            uint64_t index = slice * SIT_SLICE_POSITIONS + 64 * (uint64_t)sit_pop(&rows);
            for (uint64_t i = 0; i < 64; i++)
                if (row[i] == score)
                    return index + i + 1;
        }
    }
    return 0;
}

bool sit_take_tallies(const sit_part_scores *scores, const sit_part_census *census,
                      sit_side_span span, sit_part_scratch *scratch, sit_part_tallies *tallies) {
    counters *counts = (counters *)scratch->scores;
    const plies_range ranges[2] = {range_of(census, false), range_of(census, true)};
    for (int wins = 0; wins < 2; wins++)
        if (ranges[wins].count)
            memset(counts[(wins ? census->wins : census->losses)[0]], 0,
                   (size_t)ranges[wins].count * sizeof *counts);
    for (uint32_t slice = span.first; slice < span.end; slice++)
        if (scores->slice[slice].rows)
            count_slice(&scores->slice[slice], counts);
    for (int wins = 0; wins < 2; wins++) {
        plies_range range = ranges[wins];
        if (!range.count)
            continue;
        uint64_t *own = tallies->placements[wins] = calloc((size_t)range.count, sizeof *own);
        if (!own)
            return false;
        for (int i = 0; i < range.count * WAYS; i++)
            own[i / WAYS] += counts[score_in(wins, range.least + i / WAYS)][i % WAYS];
        if (own[range.count - 1])
            tallies->longest[wins] =
                find_score(scores, span, score_in(wins, range.least + range.count - 1));
    }
    return true;
}

void sit_add_tallies(sit_part_tallies *sum, const sit_part_tallies *more,
                     const sit_part_census *census) {
    for (int wins = 0; wins < 2; wins++) {
        for (int i = range_of(census, wins).count; i-- > 0;)
            sum->placements[wins][i] += more->placements[wins][i];
        if (!sum->longest[wins])
            sum->longest[wins] = more->longest[wins];
    }
}

void sit_put_tallies(const sit_part_tallies *tallies, const sit_part_census *census,
                     sit_metric metric, sit_buffer *head) {
    int stride = sit_tally_stride(metric);
    for (int wins = 0; wins < 2; wins++) {
        plies_range range = range_of(census, wins);
        sit_put_number(head, (uint64_t)((range.count + stride - 1) / stride));
        if (!range.count)
            continue;
        sit_put_number(head, (uint64_t)range.least);
        for (int i = 0; i < range.count; i += stride)
            sit_put_number(head, tallies->placements[wins][i]);
        sit_put_number(head, tallies->longest[wins] - 1);
    }
}

void sit_tallies_release(sit_part_tallies *tallies) {
    free(tallies->placements[0]);
    free(tallies->placements[1]);
}
