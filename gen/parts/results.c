#include "gen/parts/results.h"

#include <string.h>

typedef struct {
    const sit_batch *batch;
    const sit_solved_part *solved;
} gathering;

static void paint_slice(const sit_kernels *kernels, const sit_by_slice *sorted, uint32_t own,
                        const sit_part_scores *scores, uint32_t slice) {
    sit_position men;
    uint64_t legal[64];
    _Alignas(64) sit_score painted[SIT_SLICE_POSITIONS];
    sit_slice_men(&scores->index, slice, &men);
    sit_safe_places(&men, sit_opponent(scores->side), legal);
    kernels->draw_rows(scores->slice[slice].rows, legal, painted);
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++) {
        const size_t *first = &sorted->first[2 * own + outcome];
        for (size_t i = first[0]; i < first[1]; i++) {
            const sit_record *record = sorted->records[i];
            kernels->paint(painted, record->rows, record->set,
                           sit_outcome_score(outcome, record->ply));
        }
    }
    sit_score *next = scores->slice[slice].scores;
    for (uint64_t rows = scores->slice[slice].rows; rows; next += 64)
        memcpy(next, painted + 64 * (size_t)sit_pop(&rows), 64 * sizeof *next);
}

static sit_status gather_group(void *context, int number, uint32_t item, sit_error *error) {
    const gathering *job = context;
    const sit_batch *batch = job->batch;
    sit_batch_worker *worker = batch->workers[number];
    const sit_by_slice *sorted = &worker->by_slice;
    sit_color side = item / batch->groups;
    uint32_t at = item % batch->groups;
    sit_group group = sit_batch_group(batch, at);
    const sit_part_scores *scores = &job->solved[group.part - batch->parts].side[side];
    if (!sit_sort_by_slice(&worker->by_slice, &batch->solved, &worker->io, side, at, group.count))
        return sit_spill_status(&worker->io, error);
    uint64_t rows[SIT_GROUP_SLICES] = {0};
    for (size_t own = 0; own < group.count; own++)
        for (size_t i = sorted->first[2 * own]; i < sorted->first[2 * own + 2]; i++)
            rows[own] |= sorted->records[i]->rows;
    sit_status status =
        sit_part_scores_reserve(scores, group.first / SIT_GROUP_SLICES, rows, error);
    for (uint32_t own = 0; own < group.count && status == SIT_OK; own++)
        if (rows[own])
            paint_slice(batch->kernels, sorted, own, scores, group.first + own);
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        sit_journal_clear(&batch->solved.of[side][outcome][at], batch->pages);
    return status;
}

sit_status sit_batch_results(const sit_batch *batch, const sit_solved_part *solved,
                             sit_error *error) {
    return sit_pool_run(batch->pool, 2 * batch->groups, gather_group, &(gathering){batch, solved},
                        error);
}
