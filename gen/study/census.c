/* Totals come from the files' headers. The scan adds their quiet shares, and parts the cursed
 * results between the limits. Which results are cursed is for the stored WDL alone to say. */
#include "gen/study/census.h"

#include "gen/study/mates.h"
#include "gen/study/quiet.h"
#include "gen/study/summary.h"

#include <stdlib.h>

enum { CURSED_RESULTS = 1 << SIT_STORED_BLESSED | 1 << SIT_STORED_CURSED };

typedef struct {
    sit_set *set;
    sit_scan scan;
    sit_chunks *wdl, *dtm; /* the second is NULL where no distance is needed */
    bool runs_on_dtr;      /* its distances then say nothing of a count to come */
    bool counts_mates, parts_spoiled;
    int longest_counted_win_plies;
    bool row_may_change;
    sit_census_side (*found)[2]; /* by worker */
} counting;

static bool has_distance(sit_score score) { return sit_is_win(score) || sit_is_loss(score); }

static sit_status find_spoiler(const counting *job, const sit_scan_chunk *chunk, sit_color side,
                               size_t index, sit_score dtm, int *spoiler, sit_error *error) {
    const sit_rules *rules = &job->set->rules;
    int excess = 0;
    sit_status status = SIT_OK;
    if (!rules->move_rule_plies || !rules->count_rows) {
        excess = rules->count_rows;
    } else if (job->runs_on_dtr || (job->row_may_change && side == SIT_WHITE)) {
        sit_prober prober;
        sit_prober_init(&prober, job->set, error);
        sit_position position =
            sit_position_under(rules, sit_position_at(chunk->layout, chunk->king, index, side));
        status = sit_count_excess_plies(&prober, &position, &excess);
    } else if (job->longest_counted_win_plies) {
        excess = sit_score_plies(dtm) - job->longest_counted_win_plies;
    } else {
        excess = !has_distance(dtm);
    }
    *spoiler = excess > 0 ? SIT_SPOILED_BY_COUNT : SIT_SPOILED_BY_MOVE_RULE;
    return status;
}

static sit_status add_spoiled(const counting *job, const sit_scan_chunk *chunk, sit_color side,
                              const uint64_t *cursed, const uint64_t *quiet, const sit_score *dtm,
                              sit_error *error) {
    sit_census_side *found = &job->found[chunk->worker][side];
    for (size_t row = 0; row < chunk->rows; row++)
        for (uint64_t left = cursed[row]; left;) {
            size_t index = 64 * row + (size_t)sit_pop(&left);
            sit_score score = (sit_score)(dtm ? dtm[index] : SIT_SCORE_DRAW);
            int spoiler = 0;
            sit_status status = find_spoiler(job, chunk, side, index, score, &spoiler, error);
            if (status != SIT_OK)
                return status;
            bool is_quiet = quiet[row] >> index % 64 & 1;
            sit_placements_add(&found->spoiled[spoiler],
                               (sit_placements){chunk->weight, is_quiet * chunk->weight});
            sit_pick_offer(&found->nearest_spoiled[spoiler],
                           sit_pick_of(is_quiet, has_distance(score) ? sit_score_plies(score) : 0,
                                       sit_scan_place(chunk, index)));
        }
    return SIT_OK;
}

static void add_quiet_mates(const sit_scan_chunk *chunk, const uint64_t *quiet,
                            const sit_score *dtm, sit_census_side *found) {
    for (size_t row = 0; row < chunk->rows; row++) {
        if (!quiet[row])
            continue;
        const sit_score *scores = dtm + 64 * row;
        uint64_t mates = quiet[row] & ~sit_row_between(scores, SIT_SCORE_BLESSED, SIT_SCORE_CURSED);
        while (mates) {
            size_t bit = (size_t)sit_pop(&mates);
            int plies = sit_score_plies(scores[bit]);
            sit_pick_offer(&found->mate_example[plies],
                           sit_pick_of(true, 0, sit_scan_place(chunk, 64 * row + bit)));
            found->mates[plies].quiet += chunk->weight;
        }
    }
}

static void add_quiet_results(const sit_scan_chunk *chunk, const uint64_t *quiet,
                              const sit_score *wdl, sit_census_side *found) {
    for (size_t row = 0; row < chunk->rows; row++)
        for (uint64_t left = quiet[row]; left;) {
            sit_score score = wdl[64 * row + (size_t)sit_first(left)];
            sit_stored_result result = sit_stored_result_of(score);
            uint64_t alike = left & sit_row_having(wdl + 64 * row, 1U << result);
            found->results[result].quiet += chunk->weight * (uint64_t)sit_count(alike);
            left ^= alike;
        }
}

static sit_status count_side(const counting *job, const sit_scan_chunk *chunk, sit_color side,
                             const uint64_t *quiet, sit_error *error) {
    sit_census_side *found = &job->found[chunk->worker][side];
    const sit_score *wdl = NULL;
    sit_status status = sit_chunks_read(job->wdl, chunk->worker, side, chunk->number, &wdl, error);
    if (status != SIT_OK)
        return status;
    add_quiet_results(chunk, quiet, wdl, found);
    if (!job->parts_spoiled)
        return SIT_OK;
    uint64_t *cursed = chunk->set[1];
    sit_scan_placements(chunk, side, cursed);
    sit_scan_keep_results(chunk, wdl, CURSED_RESULTS, cursed);

    const sit_score *dtm = NULL;
    if (job->dtm && (job->counts_mates || !sit_scan_is_empty(chunk, cursed)))
        status = sit_chunks_read(job->dtm, chunk->worker, side, chunk->number, &dtm, error);
    if (status != SIT_OK)
        return status;
    if (dtm && job->counts_mates)
        add_quiet_mates(chunk, quiet, dtm, found);
    return add_spoiled(job, chunk, side, cursed, quiet, dtm, error);
}

static sit_status count_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    const counting *job = context;
    uint32_t number = job->dtm ? sit_chunks_number(job->dtm, item) : item;
    sit_scan_chunk chunk = sit_scan_chunk_at(&job->scan, worker, number);
    const uint64_t *quiet = sit_scan_quiet(&chunk);
    sit_status status = count_side(job, &chunk, SIT_WHITE, quiet, error);
    return status == SIT_OK ? count_side(job, &chunk, SIT_BLACK, quiet, error) : status;
}

static void gather(sit_census_side *sum, const sit_census_side *part) {
    for (int result = 0; result < SIT_STORED_RESULTS; result++)
        sit_placements_add(&sum->results[result], part->results[result]);
    for (int spoiler = 0; spoiler < SIT_SPOILERS; spoiler++) {
        sit_placements_add(&sum->spoiled[spoiler], part->spoiled[spoiler]);
        sit_pick_offer(&sum->nearest_spoiled[spoiler], part->nearest_spoiled[spoiler]);
    }
    for (int plies = 0; plies <= SIT_MAX_PLIES; plies++) {
        sit_placements_add(&sum->mates[plies], part->mates[plies]);
        sit_pick_offer(&sum->mate_example[plies], part->mate_example[plies]);
    }
}

static sit_status add_totals(const sit_set *set, sit_metric metric, sit_census *census,
                             sit_error *error) {
    sit_summary *table = NULL;
    sit_status status =
        sit_summary_find(set->path, &set->rules, census->layout.material, metric, &table, error);
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++) {
        const sit_stats *stats = &table->side[side];
        sit_census_side *to = &census->side[side];
        for (const sit_tally *it = stats->tally; it < stats->tally + stats->count; it++)
            if (metric == SIT_WDL)
                to->results[sit_stored_result_of(it->score)].all += it->placements;
            else if (has_distance(it->score) && sit_score_plies(it->score) <= SIT_MAX_PLIES)
                to->mates[sit_score_plies(it->score)].all += it->placements;
        census->longest_mate[side][0] = sit_position_under(&set->rules, stats->longest_loss);
        census->longest_mate[side][1] = sit_position_under(&set->rules, stats->longest_win);
    }
    sit_summary_free(table);
    return status;
}

static sit_status scan_ending(counting *job, sit_pool *pool, sit_material material,
                              sit_metric mates, sit_error *error) {
    const sit_set *set = job->set;
    bool both_limits = set->rules.move_rule_plies && set->rules.count_rows;
    sit_status status = sit_scan_open(&job->scan, material, pool, error);
    if (status == SIT_OK)
        status = sit_chunks_open(set->path, &set->rules, material, SIT_WDL, pool, &job->wdl, error);
    if (status == SIT_OK && (job->counts_mates || (both_limits && job->parts_spoiled)))
        status = sit_chunks_open(set->path, &set->rules, material,
                                 job->counts_mates ? mates : SIT_DTM, pool, &job->dtm, error);
    if (status == SIT_OK)
        status = sit_pool_run_in_step(pool, job->scan.layout.chunks, count_chunk, job, error);
    sit_chunks_close(job->wdl);
    sit_chunks_close(job->dtm);
    sit_scan_close(&job->scan);
    return status;
}

static sit_status take(sit_set *set, sit_pool *pool, sit_material material, sit_metric mates,
                       bool parts_spoiled, sit_census **census, sit_error *error) {
    int threads = sit_pool_threads(pool);
    counting job = {.set = set,
                    .counts_mates = mates != SIT_WDL,
                    .parts_spoiled = parts_spoiled,
                    .runs_on_dtr = mates == SIT_DTR,
                    .longest_counted_win_plies =
                        sit_rules_longest_counted_win_plies(&set->rules, material),
                    .row_may_change = sit_rules_promotion_changes_limit(&set->rules, material),
                    .found = calloc((size_t)threads, sizeof *job.found)};
    sit_census *made = calloc(1, sizeof *made);
    if (!made || !job.found) {
        free(made);
        free(job.found);
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    sit_layout_init(&made->layout, material);
    sit_status status = add_totals(set, SIT_WDL, made, error);
    if (status == SIT_OK && job.counts_mates)
        status = add_totals(set, mates, made, error);
    if (status == SIT_OK)
        status = scan_ending(&job, pool, material, mates, error);
    for (int worker = 0; worker < threads; worker++)
        for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
            gather(&made->side[side], &job.found[worker][side]);
    free(job.found);
    if (status == SIT_OK)
        *census = made;
    else
        free(made);
    return status;
}

sit_status sit_census_take(sit_set *set, sit_pool *pool, sit_material material, sit_metric mates,
                           sit_census **census, sit_error *error) {
    return take(set, pool, material, mates, true, census, error);
}

sit_status sit_census_take_results(sit_set *set, sit_pool *pool, sit_material material,
                                   sit_census **census, sit_error *error) {
    return take(set, pool, material, SIT_WDL, false, census, error);
}
