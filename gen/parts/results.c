#include "gen/parts/results.h"

#include <string.h>

typedef struct {
    const sit_batch *batch;
    const sit_solved_part *solved;
} gathering;

/* One slice's records. */
typedef struct {
    const sit_record *const *first[SIT_LOSSES + 2]; /* of each outcome, and the end of the last */
    const sit_part_scores *scores;
    uint32_t slice;
    uint64_t rows, legal[64];
} painting;

/* Rows are moved a run at a time, as most slices lack only a few. */
static void close_up_rows(uint64_t rows, size_t row_bytes, uint8_t *slice) {
    for (uint8_t *next = slice; rows;) {
        uint64_t later = rows & (rows + (rows & -rows));
        const uint8_t *run = slice + row_bytes * (size_t)sit_first(rows);
        size_t bytes = row_bytes * (size_t)(64 - __builtin_clzll(rows ^ later) - sit_first(rows));
        if (next != run)
            memmove(next, run, bytes);
        next += bytes;
        rows = later;
    }
}

static sit_status paint_wide(const painting *job, sit_error *error) {
    const sit_kernels *kernels = job->scores->room->kernels;
    _Alignas(64) sit_score painted[SIT_SLICE_POSITIONS];
    kernels->draw_rows(job->rows, job->legal, painted);
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        for (const sit_record *const *each = job->first[outcome]; each < job->first[outcome + 1];
             each++)
            kernels->paint(painted, (*each)->rows, (*each)->set,
                           sit_outcome_score(outcome, (*each)->ply));
    close_up_rows(job->rows, sit_row_bytes(false), (uint8_t *)painted);
    return sit_part_scores_put(job->scores, job->slice, (sit_slice_scores){job->rows, painted},
                               error);
}

static void add_to_tally(sit_score_tally *tally, sit_score score, uint32_t count) {
    if (!sit_has_plies(score)) {
        *(score == SIT_SCORE_CURSED ? &tally->cursed : &tally->blessed) += count;
        return;
    }
    sit_score *range = sit_is_win(score) ? tally->wins : tally->losses;
    *(sit_is_win(score) ? &tally->won : &tally->lost) += count;
    range[0] = (sit_score)(score < range[0] ? score : range[0]);
    range[1] = (sit_score)(score > range[1] ? score : range[1]);
}

/* A side that its file leaves out has its first wins twice over, and needs no distances. So they
 * are put together, as wins in one. */
static void paint_left_wins(const painting *job, sit_narrowing form, uint8_t *painted,
                            sit_score_tally *tally) {
    const sit_kernels *kernels = job->scores->room->kernels;
    uint64_t won[64] = {0};
    for (const sit_record *const *each = job->first[SIT_WINS]; each < job->first[SIT_LOSSES];
         each++)
        if ((*each)->ply != SIT_CURSED_PLY)
            kernels->unpack((*each)->set, (*each)->rows, true, won);
    uint32_t count =
        kernels->paint_narrow(painted, ~0ULL, won, sit_narrow_score(SIT_SCORE_WIN, form));
    if (count)
        add_to_tally(tally, SIT_SCORE_WIN, count);
}

static sit_status paint_bytes(const painting *job, sit_narrowing form, bool is_left,
                              sit_error *error) {
    const sit_part_scores *scores = job->scores;
    const sit_kernels *kernels = scores->room->kernels;
    _Alignas(64) uint8_t painted[SIT_SLICE_POSITIONS];
    kernels->draw_narrow_rows(is_left ? ~0ULL : job->rows, job->legal, form.draw, painted);
    sit_score_tally tally = {.losses = {SIT_SCORE_TOP, 0}, .wins = {SIT_SCORE_TOP, 0}};
    if (is_left)
        paint_left_wins(job, form, painted, &tally);
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        for (const sit_record *const *each = job->first[outcome]; each < job->first[outcome + 1];
             each++) {
            sit_score score = sit_outcome_score(outcome, (*each)->ply);
            if (!is_left || !sit_is_win(score))
                add_to_tally(&tally, score,
                             kernels->paint_narrow(painted, (*each)->rows, (*each)->set,
                                                   sit_narrow_score(score, form)));
        }
    sit_part_census census = sit_slice_census(job->rows, &tally);
    sit_add_part_census(&scores->group[job->slice / SIT_GROUP_SLICES].census, &census);
    close_up_rows(job->rows, sit_row_bytes(true), painted);
    return sit_part_scores_put_bytes(scores, job->slice, job->rows, form.draw, painted, error);
}

static sit_status paint_slice(const sit_by_slice *sorted, size_t own, const sit_solved_part *solved,
                              sit_color side, uint32_t slice, sit_error *error) {
    painting job;
    job.scores = &solved->side[side];
    job.slice = slice;
    job.rows = 0;
    for (size_t i = 0; i < sizeof job.first / sizeof *job.first; i++)
        job.first[i] = sorted->records + sorted->first[2 * own + i];
    int longest_plies[2] = {0, 0};
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        for (const sit_record *const *each = job.first[outcome]; each < job.first[outcome + 1];
             each++) {
            int plies = (*each)->ply == SIT_CURSED_PLY ? 0 : (*each)->ply;
            longest_plies[outcome] =
                plies > longest_plies[outcome] ? plies : longest_plies[outcome];
            job.rows |= (*each)->rows;
        }
    if (!job.rows)
        return SIT_OK;
    sit_position men;
    sit_slice_men(&job.scores->index, slice, &men);
    sit_safe_places(&men, sit_opponent(side), job.legal);
    sit_narrowing form =
        sit_form_for(job.scores->narrow, longest_plies[SIT_LOSSES], longest_plies[SIT_WINS]);
    return form.draw ? paint_bytes(&job, form, solved->leaves[side], error)
                     : paint_wide(&job, error);
}

static sit_status gather_group(void *context, int number, uint32_t item, sit_error *error) {
    const gathering *job = context;
    const sit_batch *batch = job->batch;
    sit_batch_worker *worker = batch->workers[number];
    const sit_by_slice *sorted = &worker->by_slice;
    sit_color side = item / batch->groups;
    uint32_t at = item % batch->groups;
    sit_group group = sit_batch_group(batch, at);
    const sit_solved_part *solved = &job->solved[group.part - batch->parts];
    if (!sit_sort_by_slice(&worker->by_slice, &batch->solved, &worker->io, side, at, group.count))
        return sit_spill_status(&worker->io, error);
    sit_status status = SIT_OK;
    for (uint32_t own = 0; own < group.count && status == SIT_OK; own++)
        status = paint_slice(sorted, own, solved, side, group.first + own, error);
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        sit_journal_clear(&batch->solved.of[side][outcome][at], batch->pages);
    return status;
}

sit_status sit_batch_results(const sit_batch *batch, const sit_solved_part *solved,
                             sit_error *error) {
    return sit_pool_run(batch->pool, 2 * batch->groups, gather_group, &(gathering){batch, solved},
                        error);
}
