/* Families of parts do not lead to one another, so they are taken a *bundle* at a time. Between two
 * bundles no scores of the ending are in hand, and a checkpoint needs only the pass's journals. */
#include "gen/parts/into_whole.h"

#include "gen/parts/by_chunk.h"
#include "gen/parts/slots.h"
#include "gen/solve/budget.h"
#include "gen/solve/delays.h"
#include "tables/index/slice_sets.h"

#include <stdlib.h>

/* Enough to fill most batches, whose parts have the same depth. */
enum { BUNDLE_GROUPS = 4 * SIT_BATCH_GROUPS };

typedef struct {
    sit_pass *pass;
    sit_part_plan plan;   /* whose families are the bundles */
    sit_part_task *tasks; /* from the first job that is left */
    size_t first_job;
    uint32_t part_slots;
    sit_by_chunk chunks;
    sit_part_solver *solver;
} solving;

bool sit_pass_goes_by_parts(const sit_rules *rules, sit_material material, sit_metric metric) {
    return sit_material_pawns(material) &&
           (metric == SIT_DTH || !sit_pass_builds_on_dtm(rules, material, metric));
}

static int turns_of(sit_material material) {
    return sit_sides_are_alike(material) ? SIT_TURNS : SIT_TURN_COLORS;
}

static uint64_t solver_bytes(sit_origin origin, int threads) {
    /* A job, a task, and the sources' entries for it and for the parts that it leads to. */
    enum { PART_BYTES = 2500 };
    sit_part_index index = sit_part_index_of(&(sit_part){.material = origin.material});
    uint64_t parts = sit_least_parts(origin.material);
    uint64_t batch_bytes = sit_solver_bytes(&index, parts, origin.metric, threads);
    uint64_t most_bytes = batch_bytes;
    uint64_t kept_bytes = 0;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        sit_source sources[SIT_PIECE_KINDS + 2];
        int count = sit_capture_sources(origin, side, sources);
        count += sit_promotion_source(origin, side, &sources[count]);
        if (origin.metric == SIT_DTH)
            sources[count++] = sit_source_of(origin, origin.material, side);
        while (count--) {
            uint64_t bytes = sit_reading_bytes(origin.rules, sources[count], threads);
            bytes += sit_material_men(sources[count].material) > SIT_WHOLE_MEN ? 0 : batch_bytes;
            most_bytes = bytes > most_bytes ? bytes : most_bytes;
            kept_bytes += sit_read_scores_bytes(sources[count].material);
        }
    }
    return most_bytes + parts * PART_BYTES + kept_bytes +
           (uint64_t)threads * sit_by_chunk_worker_bytes(origin.metric);
}

sit_budget sit_whole_budget(const sit_rules *rules, sit_material material, sit_metric metric,
                            int threads, uint64_t budget_bytes) {
    sit_origin origin = {rules, material, metric};
    return sit_pass_goes_by_parts(rules, material, metric)
               ? sit_budget_by_slot(origin, solver_bytes(origin, threads), threads, budget_bytes)
               : sit_pass_budget(rules, material, metric, threads, budget_bytes);
}

static sit_status list_jobs(solving *self, sit_error *error) {
    sit_part_plan *plan = &self->plan;
    sit_material material = self->pass->material;
    size_t count = sit_part_list(material, NULL, 0);
    sit_part *parts = calloc(count, sizeof *parts);
    plan->jobs = calloc(count, sizeof *plan->jobs);
    if (!parts || !plan->jobs) {
        free(parts);
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    plan->count = sit_part_list(material, parts, count);
    for (size_t i = 0; i < count; i++)
        plan->jobs[i] = (sit_part_job){parts[i], sit_part_family(&parts[i]),
                                       .depth = sit_part_depth(&parts[i])};
    sit_part_index index = sit_part_index_of(parts);
    free(parts);
    self->part_slots = sit_slots_of_part(&index);
    sit_sort_part_jobs(plan->jobs, count);
    uint64_t family = 0;
    for (size_t i = 0, first = 0; i < count; i++) {
        if (plan->jobs[i].family != family &&
            (i - first) * sit_part_groups(&index) >= BUNDLE_GROUPS)
            first = i;
        family = plan->jobs[i].family;
        plan->jobs[i].family = first;
    }
    sit_sort_part_jobs(plan->jobs, count);
    return SIT_OK;
}

/* Whether an earlier turn gives the same part. */
static bool repeats(const sit_part *part, int turn) {
    sit_part turned = sit_part_turned(part, turn);
    for (int earlier = 0; earlier < turn; earlier++) {
        sit_part other = sit_part_turned(part, earlier);
        if (sit_part_equal(&turned, &other))
            return true;
    }
    return false;
}

/* A score may come twice, but a delay may not: its slot then gets no index. */
static sit_status index_slots(solving *self, sit_error *error) {
    sit_pass *pass = self->pass;
    const sit_layout *layout = &pass->geometry->layout;
    size_t slots = self->chunks.slots = (uint32_t)self->plan.count * self->part_slots;
    pass->slot_indices = calloc((size_t)self->chunks.turns * slots + 1, sizeof *pass->slot_indices);
    if (!pass->slot_indices)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < self->plan.count; i++) {
        sit_part_index index = sit_part_index_of(&self->plan.jobs[i].part);
        pass->slots_in_rows =
            sit_slots_make_rows(layout, &index, 0) ? SIT_TURN_COLORS * (uint32_t)slots : 0;
        for (int turn = 0; turn < self->chunks.turns; turn++)
            if (pass->metric != SIT_DTH || !repeats(&index.part, turn))
                sit_index_slots(layout, &index, turn,
                                pass->slot_indices + (size_t)turn * slots + i * self->part_slots);
    }
    return SIT_OK;
}

static void count_side(const sit_part_scores *scores, uint64_t weight, uint64_t *placements) {
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++) {
        const sit_distances *own = &scores->distances[outcome == SIT_WINS];
        for (int plies = 0; own->total && plies <= own->longest; plies++)
            placements[sit_outcome_score(outcome, plies)] += weight * own->placements[plies];
    }
    sit_part_census census = sit_part_scores_census(scores);
    placements[SIT_SCORE_CURSED] += weight * census.placements[SIT_CURSED_WON];
    placements[SIT_SCORE_BLESSED] += weight * census.placements[SIT_BLESSED_LOST];
}

static void count_batch(const solving *self) {
    const sit_pass *pass = self->pass;
    uint64_t weight = (uint64_t)sit_layout_duplicates(&pass->geometry->layout);
    for (size_t i = 0; i < 2 * self->solver->count; i++) {
        const sit_part_scores *scores = &self->solver->solved[i / 2].side[i % 2];
        for (int turn = 0; turn < self->chunks.turns; turn++)
            if (!repeats(&scores->index.part, turn))
                count_side(
                    scores, weight,
                    pass->scratch[0]->counts.placements[scores->side ^ turn / SIT_TURN_COLORS]);
    }
}

static sit_status count_legal(void *context, int worker, uint32_t chunk, sit_error *error) {
    (void)error;
    const sit_pass *pass = context;
    const sit_geometry *geometry = pass->geometry;
    for (uint32_t slice = 0; slice < geometry->slices; slice++) {
        sit_slice at = sit_slice_at(&geometry->layout, geometry->chunk[chunk].king, slice);
        for (sit_color side = SIT_WHITE;
             side <= SIT_BLACK && at.possible && geometry->kept_rows[slice]; side++) {
            uint64_t legal[64];
            uint64_t unused[64];
            sit_slice_safe(&geometry->layout, &at, sit_opponent(side), legal);
            pass->scratch[worker]->counts.legal[side] +=
                (uint64_t)geometry->chunk[chunk].weight *
                pass->kernels->pack(legal, geometry->kept_rows[slice], unused);
        }
    }
    return SIT_OK;
}

static void report(void *context, sit_stage stage, double done) {
    (void)stage;
    const solving *self = context;
    double before = (double)self->first_job / (double)self->plan.count;
    sit_pass_report(self->pass, SIT_STAGE_SOLVING, before + (1 - before) * done);
}

static sit_status save(const solving *self, size_t next_job, sit_error *error) {
    sit_buffer state = {0};
    sit_put_number(&state, next_job);
    sit_status status = sit_pass_save(self->pass, SIT_SOLVING, &state, NULL, error);
    free(state.data);
    return status;
}

/* `end` is that of the bundle's jobs. */
static sit_status solve_bundle(solving *self, size_t end, sit_error *error) {
    sit_part_solver *solver = self->solver;
    sit_status status = SIT_OK;
    for (size_t job; (job = self->first_job + solver->next_task) < end && status == SIT_OK;) {
        status = sit_part_solver_next(solver, end - self->first_job, self->pass->material, error);
        if (status == SIT_OK)
            status =
                sit_by_chunk_add(&self->chunks, solver, (uint32_t)job * self->part_slots, error);
        if (status == SIT_OK && self->pass->metric != SIT_DTH)
            count_batch(self);
    }
    if (status == SIT_OK)
        status = sit_score_room_status(&solver->room, error);
    if (status == SIT_OK && end < self->plan.count && sit_checkpoint_due(self->pass->checkpoint))
        status = save(self, end, error);
    return status;
}

static sit_status solve_jobs(solving *self, sit_error *error) {
    sit_pass *pass = self->pass;
    bool lends = pass->budget.keeps_sources && !pass->budget.sources_disk_bytes;
    const sit_part_job *jobs = self->plan.jobs;
    sit_reader saved = sit_pass_saved_state(pass, SIT_SOLVING);
    self->first_job = sit_get_number(&saved, self->plan.count - 1);
    size_t count = self->plan.count - self->first_job;
    if (!(self->tasks = calloc(count, sizeof *self->tasks)))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < count; i++)
        self->tasks[i] = (sit_part_task){&jobs[self->first_job + i], pass->metric, 0, true};
    sit_page_store_share(pass->pages, pass->budget.journal_bytes,
                         2 * (size_t)pass->geometry->layout.chunks);
    pass->solved.spill->uses_zstd = true;
    sit_status status = sit_by_chunk_open(&self->chunks, error);
    if (status == SIT_OK)
        status = sit_part_solver_open(
            &(sit_solver_options){&self->plan, NULL, pass->kernels, pass->pool, pass->pages,
                                  pass->budget.parts_bytes, self->tasks, count, report, self,
                                  lends ? &pass->sources : NULL},
            &self->solver, error);
    for (size_t end = self->first_job + 1; end <= self->plan.count && status == SIT_OK; end++)
        if (end == self->plan.count || jobs[end].family != jobs[end - 1].family)
            status = solve_bundle(self, end, error);
    pass->io[0]->damaged |= self->solver && sit_part_solver_damaged(self->solver);
    sit_part_solver_close(self->solver);
    sit_by_chunk_close(&self->chunks);
    free(self->tasks);
    return status;
}

/* Slots and indices have 32 bits. */
static sit_status check_reach(sit_material material, sit_error *error) {
    enum { MOST_MEN = 7 };
    char name[SIT_MATERIAL_NAME_BYTES];
    return sit_material_men(material) <= MOST_MEN
               ? SIT_OK
               : sit_fail(
                     error, SIT_BAD_INPUT,
                     "out of reach: %s has pawns, and whole tables of such endings stop at %d men",
                     sit_material_name(material, name), MOST_MEN);
}

sit_status sit_solve_into_whole(sit_pass *pass, sit_error *error) {
    solving self = {.pass = pass,
                    .plan = {.options = pass->options, .whole_men = SIT_MAX_TABLE_MEN},
                    .chunks = {pass, .turns = turns_of(pass->material)}};
    if (pass->metric == SIT_DTH)
        sit_order_men_for_delays(&pass->geometry->layout);
    sit_status status = check_reach(pass->material, error);
    if (status == SIT_OK)
        status = list_jobs(&self, error);
    if (status == SIT_OK)
        status = index_slots(&self, error);
    if (status == SIT_OK && pass->first_phase != SIT_EMITTING) {
        status = solve_jobs(&self, error);
        if (status == SIT_OK && pass->metric != SIT_DTH)
            status =
                sit_pool_run(pass->pool, pass->geometry->layout.chunks, count_legal, pass, error);
        if (status == SIT_OK)
            status = sit_pass_end_solving(pass, error);
    }
    sit_part_plan_free(&self.plan);
    return status == SIT_OK && pass->metric == SIT_DTH ? sit_size_blocks_by_slot(pass, error)
                                                       : status;
}
