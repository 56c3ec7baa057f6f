#include "gen/parts/results.h"

#include <string.h>

typedef struct {
    const sit_batch *batch;
    const sit_solved_part *solved;
} gathering;

static sit_status paint_slice(const sit_by_slice *sorted, size_t own, const sit_part_scores *scores,
                              uint32_t slice, sit_error *error) {
    const sit_kernels *kernels = scores->room->kernels;
    uint64_t rows = 0;
    for (size_t i = sorted->first[2 * own]; i < sorted->first[2 * own + 2]; i++)
        rows |= sorted->records[i]->rows;
    if (!rows)
        return SIT_OK;
    sit_position men;
    uint64_t legal[64];
    _Alignas(64) sit_score painted[SIT_SLICE_POSITIONS];
    sit_slice_men(&scores->index, slice, &men);
    sit_safe_places(&men, sit_opponent(scores->side), legal);
    kernels->draw_rows(rows, legal, painted);
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++) {
        const size_t *first = &sorted->first[2 * own + outcome];
        for (size_t i = first[0]; i < first[1]; i++) {
            const sit_record *record = sorted->records[i];
            kernels->paint(painted, record->rows, record->set,
                           sit_outcome_score(outcome, record->ply));
        }
    }
    sit_score *next = painted;
    for (uint64_t left = rows; left; next += 64)
        memmove(next, painted + 64 * (size_t)sit_pop(&left), 64 * sizeof *next);
    return sit_part_scores_put(scores, slice, (sit_slice_scores){rows, painted}, error);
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
    sit_status status = SIT_OK;
    for (uint32_t own = 0; own < group.count && status == SIT_OK; own++)
        status = paint_slice(sorted, own, scores, group.first + own, error);
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++)
        sit_journal_clear(&batch->solved.of[side][outcome][at], batch->pages);
    return status;
}

sit_status sit_batch_results(const sit_batch *batch, const sit_solved_part *solved,
                             sit_error *error) {
    return sit_pool_run(batch->pool, 2 * batch->groups, gather_group, &(gathering){batch, solved},
                        error);
}
