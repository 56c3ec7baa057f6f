#include "gen/solve/results.h"

#include "gen/solve/by_slot.h"
#include "gen/solve/ordering.h"
#include "gen/solve/recode.h"
#include "gen/solve/sides.h"
#include "gen/solve/sources.h"

#include <assert.h>
#include <stdlib.h>

/* The longest distance in the pass that is a win or a loss at fresh clocks. */
static int longest_true_plies(const sit_pass *pass) {
    int plies = sit_rules_longest_fitting_mate_plies(pass->options->rules, pass->material);
    return plies ? plies : SIT_MAX_PLIES;
}

bool sit_leaves_captures(const sit_pass *pass) {
    /* A capture does not restart a count, and a draw by material allows none. */
    return !sit_rules_count_can_run(pass->options->rules, pass->material) &&
           !sit_rules_drawn_by_material(pass->options->rules, pass->material);
}

static void paint(const sit_pass *pass, const sit_by_slice *sorted, uint32_t slice,
                  sit_score *solved) {
    enum { AHEAD_RECORDS = 8 };
    static const uint64_t nothing[64];
    pass->kernels->fill_outside(solved, nothing, sit_slice_rows(&pass->geometry->layout),
                                SIT_SCORE_DRAW);
    size_t all = sorted->first[2 * (size_t)pass->geometry->slices];
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++) {
        const size_t *first = &sorted->first[2 * slice + outcome];
        for (size_t i = first[0]; i < first[1]; i++) {
            const char *ahead =
                (const char *)sorted->records[i + AHEAD_RECORDS < all ? i + AHEAD_RECORDS : i];
            for (size_t line = 0; line < 4; line++)
                __builtin_prefetch(ahead + 64 * line);
            const sit_record *record = sorted->records[i];
            pass->kernels->paint(solved, record->rows, record->set,
                                 sit_outcome_score(outcome, record->ply));
        }
    }
}

void sit_expect_bounds(const sit_pass *pass, sit_scratch *scratch, sit_color side, uint32_t chunk) {
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        sit_journal_expect(&pass->solved.of[side][outcome][chunk], pass->solved.spill,
                           &scratch->io);
}

static bool leaves_results(const sit_pass *pass, sit_metric metric) {
    return sit_leaves_results(pass->options->rules, pass->material, metric, pass->options->form);
}

/* Where the bounds of a file go. */
typedef struct {
    sit_metric metric;
    bool leaves_results;
    sit_ordering ordering;
    sit_score *bounds;
} target;

typedef struct {
    const sit_pass *pass;
    const int *king;
    uint32_t sections;
    const sit_by_slice *journals;
    const sit_score *scores; /* the chunk's scores, in place of those; or NULL */
    bool leaves_captures;
    sit_captures captures;
    int longest_plies;
    int count;
    target targets[SIT_METRICS];
} bounding;

static void bound_slice(const bounding *job, const sit_slice *at, uint32_t slice) {
    const sit_pass *pass = job->pass;
    const sit_layout *layout = &pass->geometry->layout;
    int first_row = sit_first(pass->geometry->kept_rows[slice]);
    size_t first = 64 * (size_t)first_row;
    size_t end = 64 * (size_t)sit_slice_rows(layout);
    _Alignas(64) sit_score painted[64 * 64];
    _Alignas(64) sit_score best[64 * 64];
    _Alignas(64) sit_score bounds[64 * 64];
    sit_ordering_expect(&job->targets[0].ordering, slice, first_row, job->targets[0].bounds);
    if (!job->scores)
        paint(pass, job->journals, slice, painted);
    const sit_score *solved = job->scores ? job->scores + slice * end : painted;
    for (int i = 1; i < job->count; i++)
        sit_ordering_expect(&job->targets[i].ordering, slice, first_row, job->targets[i].bounds);
    if (job->leaves_captures)
        pass->kernels->best_capture(layout, at, slice, job->captures.list, job->captures.count,
                                    first_row, best);
    for (const target *each = job->targets; each < job->targets + job->count; each++) {
        pass->kernels->to_bounds(solved + first, job->leaves_captures ? best + first : NULL,
                                 end - first, each->metric, job->longest_plies, bounds + first);
        if (each->leaves_results)
            pass->kernels->to_lengths(bounds + first, end - first,
                                      sit_lengths_of(pass->options->rules, each->metric));
        sit_ordering_put(&each->ordering, pass->kernels, slice, first_row, bounds, each->bounds);
    }
}

static sit_status bound_section(void *context, int worker, uint32_t section, sit_error *error) {
    (void)worker;
    (void)error;
    const bounding *job = context;
    const sit_geometry *geometry = job->pass->geometry;
    uint32_t slice = sit_section_start(geometry->slices, section, job->sections);
    uint32_t end = sit_section_start(geometry->slices, section + 1, job->sections);
    for (; slice < end; slice++) {
        sit_slice at = sit_slice_at(&geometry->layout, job->king, slice);
        if (at.possible && geometry->kept_rows[slice])
            bound_slice(job, &at, slice);
    }
    return SIT_OK;
}

static sit_status bound_chunk(bounding *job, sit_scratch *scratch, sit_color side, uint32_t chunk,
                              sit_error *error) {
    const sit_pass *pass = job->pass;
    sit_status status = SIT_OK;
    if (pass->recodes) {
        job->scores = scratch->chunk[SIT_SCRATCH_CHUNKS - 2];
        status = sit_sources_own(pass, scratch, chunk, side, scratch->chunk[SIT_SCRATCH_CHUNKS - 2],
                                 error);
    } else if (pass->slot_indices) {
        job->scores = scratch->chunk[SIT_SCRATCH_CHUNKS - 2];
        sit_scores_by_slot(pass, scratch, side, chunk, scratch->chunk[SIT_SCRATCH_CHUNKS - 2]);
    } else if (!sit_sort_by_slice(&scratch->by_slice, &pass->solved, &scratch->io, side, chunk,
                                  pass->geometry->slices)) {
        status = sit_spill_status(&scratch->io, error);
    }
    if (status != SIT_OK)
        return status;
    job->king = pass->geometry->chunk[chunk].king;
    job->sections = sit_pass_sections(pass, pass->geometry->slices);
    job->leaves_captures = sit_leaves_captures(pass);
    if (job->leaves_captures)
        sit_sources_captures(pass, scratch, job->king, side, &job->captures);
    status = sit_spill_status(&scratch->io, error);
    return status == SIT_OK ? sit_pool_share(pass->pool, scratch->worker, job->sections,
                                             bound_section, job, error)
                            : status;
}

sit_status sit_chunk_bounds(const sit_pass *pass, sit_scratch *scratch, sit_color side,
                            uint32_t chunk, const sit_man *const orders[SIT_METRICS],
                            const sit_score *bounds[SIT_METRICS], sit_error *error) {
    const sit_layout *layout = &pass->geometry->layout;
    bounding job = {
        .pass = pass, .journals = &scratch->by_slice, .longest_plies = longest_true_plies(pass)};
    bool in_order[SIT_METRICS];
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        if (!orders[metric])
            continue;
        assert(job.count < SIT_SCRATCH_CHUNKS / 2);
        target *made = &job.targets[job.count];
        made->metric = metric;
        made->leaves_results = leaves_results(pass, metric);
        bounds[metric] = made->bounds = scratch->chunk[job.count];
        in_order[job.count] = sit_ordering_plan(&made->ordering, layout, orders[metric]);
        if (!in_order[job.count++])
            sit_ordering_plan(&made->ordering, layout, layout->man);
    }
    sit_status status = job.count ? bound_chunk(&job, scratch, side, chunk, error) : SIT_OK;
    sit_score *spare = scratch->chunk[SIT_SCRATCH_CHUNKS - 1];
    for (int i = 0; i < job.count && status == SIT_OK; i++) {
        if (in_order[i])
            continue;
        const target *late = &job.targets[i];
        sit_reorder_chunk(pass, scratch->worker, late->bounds, orders[late->metric], spare);
        bounds[late->metric] = spare;
        spare = late->bounds;
    }
    return status;
}

static sit_score result_of(sit_score score, int longest_plies) {
    if (score == SIT_SCORE_DRAW)
        return score;
    sit_score result = sit_score_plies(score) > longest_plies ? SIT_SCORE_CURSED : SIT_SCORE_WIN;
    return (sit_score)(score > SIT_SCORE_DRAW ? result : sit_score_negated(result));
}

/* Each gives the index of a position in the chunk that has the score, or SIZE_MAX. */
static size_t find_in_journal(const sit_pass *pass, sit_color side, uint32_t chunk,
                              sit_score score) {
    sit_cursor cursor =
        sit_journals_start(&pass->solved, side, sit_is_win(score) ? SIT_WINS : SIT_LOSSES, chunk);
    for (const sit_record *record; (record = sit_cursor_next(&cursor, &pass->scratch[0]->io));)
        if (record->ply == sit_score_plies(score))
            return ((size_t)record->slice * 64 + (size_t)sit_first(record->rows)) * 64 +
                   (size_t)sit_first(record->set[0]);
    return SIZE_MAX;
}

static size_t find_by_slot(const sit_pass *pass, sit_color side, uint32_t chunk, sit_score score) {
    sit_score *scores = pass->scratch[0]->chunk[0];
    sit_scores_by_slot(pass, pass->scratch[0], side, chunk, scores);
    for (size_t index = 0; index < sit_chunk_positions(&pass->geometry->layout); index++)
        if (scores[index] == score)
            return index;
    return SIZE_MAX;
}

/* A position of the earliest chunk that has the score. */
static sit_position find_example(const sit_pass *pass, sit_color side, sit_score score) {
    const sit_geometry *geometry = pass->geometry;
    const sit_journal *journals = pass->solved.of[side][sit_is_win(score) ? SIT_WINS : SIT_LOSSES];
    for (uint32_t chunk = 0; chunk < geometry->layout.chunks; chunk++) {
        if (journals[chunk].longest_plies < sit_score_plies(score))
            continue;
        size_t index =
            (pass->slot_indices ? find_by_slot : find_in_journal)(pass, side, chunk, score);
        if (index != SIZE_MAX)
            return sit_position_at(&geometry->layout, geometry->chunk[chunk].king, index, side);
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
    if (pass->recodes)
        return sit_recode_stats(pass, side, stats, error);
    *stats = (sit_stats){.tally = calloc(SIT_SCORE_TOP, sizeof(sit_tally))};
    if (!stats->tally)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    const sit_counts *counts = sit_pass_gather_counts(pass);
    uint64_t duplicates = (uint64_t)sit_layout_duplicates(&pass->geometry->layout);
    int longest_plies = longest_true_plies(pass);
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
