#include "gen/parts/by_chunk.h"

#include "gen/parts/slots.h"
#include "gen/store/delay_records.h"
#include "gen/store/score_records.h"

#include <stdlib.h>
#include <string.h>

/* Scores are turned a rank of the black king at a time, which the processor's own cache holds. */
enum { RUN_SLOTS = SIT_RECORD_SCORES, RANK_PLACES = 8 * 64 };

/* The gaps keep the rows in different sets of that cache. */
typedef struct {
    sit_score by_slot[RUN_SLOTS + 1][RANK_PLACES + 32]; /* the last starts with a row of draws */
    sit_score by_place[64][RUN_SLOTS + 32];
} turning_room;

typedef struct {
    const sit_by_chunk *self;
    const sit_part_solver *solver;
    uint32_t first_slot, part_slots, slots; /* the last, of the batch */
    uint32_t task_groups;                   /* for DTH */
    uint32_t side_tasks;
} moving;

/* Where the values of one side and place go. */
typedef struct {
    sit_color side;
    uint32_t chunk, first_slot;
} target;

static target target_of(const moving *job, sit_color side, int place, int colors) {
    bool swaps = colors != 0;
    const int king[2] = {sit_square_turned(place % 64, colors),
                         sit_square_turned(place / 64, colors)};
    sit_placing placing =
        sit_layout_place(&job->self->pass->geometry->layout, king[swaps], king[!swaps]);
    uint32_t turn = (uint32_t)colors | (placing.symmetry ? SIT_TURN_FILES : 0);
    return (target){side ^ swaps, placing.chunk, turn * job->self->slots + job->first_slot};
}

static sit_journal *lock_journal(const moving *job, target to) {
    const sit_pass *pass = job->self->pass;
    pthread_mutex_lock(&job->self->locks[to.side * pass->geometry->layout.chunks + to.chunk]);
    return &pass->solved.of[to.side][SIT_WINS][to.chunk];
}

static sit_status unlock_journal(const moving *job, int worker, target to, bool enough,
                                 sit_error *error) {
    const sit_pass *pass = job->self->pass;
    sit_journals_settle(&pass->solved, pass->io[worker], to.side, SIT_WINS, to.chunk);
    pthread_mutex_unlock(&job->self->locks[to.side * pass->geometry->layout.chunks + to.chunk]);
    return enough ? sit_spill_status(pass->io[worker], error)
                  : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

/* ---- Scores ---- */

static void raise_longest(sit_journal *journal, int plies) {
    journal->longest_plies = plies > journal->longest_plies ? plies : journal->longest_plies;
}

static sit_status add_scores(const moving *job, int worker, target to, sit_score *scores,
                             size_t count, sit_error *error) {
    const sit_pass *pass = job->self->pass;
    sit_score_range range;
    sit_journal *journal = lock_journal(job, to);
    bool enough = sit_record_scores(journal, pass->pages, pass->kernels, to.first_slot, scores,
                                    count, &range);
    raise_longest(journal, range.win_plies);
    raise_longest(&pass->solved.of[to.side][SIT_LOSSES][to.chunk], range.loss_plies);
    return unlock_journal(job, worker, to, enough, error);
}

/* Some slots of one side, while they are turned. */
typedef struct {
    sit_color side;
    uint32_t first, count;
    turning_room *room;
    /* By slot, the rank's rows that `by_slot` has, one after the other. */
    uint8_t rows[RUN_SLOTS];
    uint8_t rows_of_64[SIT_RECORD_ROWS]; /* those that any of each 64 slots has */
} run;

/* Returns the rows that any slot has. */
static unsigned take_rank(const moving *job, run *own, int rank) {
    memset(own->rows, 0, sizeof own->rows);
    memset(own->rows_of_64, 0, sizeof own->rows_of_64);
    unsigned any = 0;
    uint32_t slice = own->first % job->part_slots;
    const sit_solved_part *part = &job->solver->solved[own->first / job->part_slots];
    for (uint32_t i = 0; i < own->count; i++) {
        const sit_part_scores *scores = &part->side[own->side];
        if (slice < scores->index.slices)
            own->rows[i] = (uint8_t)(sit_part_scores_rows(scores, slice, SIT_RANK_1 << 8 * rank,
                                                          own->room->by_slot[i])
                                         .rows >>
                                     8 * rank);
        any |= own->rows_of_64[i / 64] |= own->rows[i];
        if (++slice == job->part_slots) {
            slice = 0;
            part++;
        }
    }
    return any;
}

static void turn_row(const moving *job, const run *own, int file) {
    enum { STRIDE = sizeof *own->room->by_slot / sizeof(sit_score) };
    size_t to_at[64];
    for (size_t i = 0; i < 64; i++)
        to_at[i] = i * (sizeof *own->room->by_place / sizeof(sit_score));
    for (size_t first = 0; first < own->count; first += 64) {
        sit_score *to = own->room->by_place[0] + first;
        if (!(own->rows_of_64[first / 64] >> file & 1)) {
            for (size_t i = 0; i < 64; i++)
                memset(to + to_at[i], 0, 64 * sizeof *to);
            continue;
        }
        size_t from_at[64];
        for (size_t i = 0; i < 64; i++) {
            unsigned rows = own->rows[first + i];
            from_at[i] = rows >> file & 1 ? (first + i) * STRIDE +
                                                64 * (size_t)sit_count(rows & ((1U << file) - 1))
                                          : (size_t)RUN_SLOTS * STRIDE;
        }
        job->self->pass->kernels->transpose(own->room->by_slot[0], from_at, to, to_at);
    }
}

static sit_status move_row(const moving *job, int worker, const run *own, int row,
                           sit_error *error) {
    sit_status status = SIT_OK;
    for (int colors = 0; colors < job->self->turns; colors += SIT_TURN_COLORS) {
        turn_row(job, own, row % 8);
        for (sit_bitboard apart = sit_apart_from[row]; apart && status == SIT_OK;) {
            int white = sit_pop(&apart);
            target to = target_of(job, own->side, 64 * row + white, colors);
            to.first_slot += own->first;
            status = add_scores(job, worker, to, own->room->by_place[white], own->count, error);
        }
    }
    return status;
}

static sit_status move_scores(void *context, int worker, uint32_t item, sit_error *error) {
    const moving *job = context;
    run own = {.side = item / job->side_tasks,
               .first = item % job->side_tasks / 8 * RUN_SLOTS,
               .room = job->self->rooms[worker].data};
    int rank = (int)(item % 8);
    own.count = job->slots - own.first < RUN_SLOTS ? job->slots - own.first : RUN_SLOTS;
    sit_status status = SIT_OK;
    for (uint64_t files = take_rank(job, &own, rank); files && status == SIT_OK;)
        status = move_row(job, worker, &own, 8 * rank + sit_pop(&files), error);
    return status;
}

/* ---- Delays ---- */

typedef struct {
    sit_color side;
    uint32_t first_group, end_group;
    uint32_t next[SIT_SLICE_POSITIONS];
    sit_slot_delay *delays; /* NULL while they are counted */
} listing;

static uint32_t slot_of_group(const moving *job, uint32_t at) {
    const sit_batch *batch = &job->solver->batch;
    sit_group group = sit_batch_group(batch, at);
    return (uint32_t)(group.part - batch->parts) * job->part_slots + group.first;
}

static bool list_delays(const moving *job, int worker, listing *list) {
    const sit_batch *batch = &job->solver->batch;
    sit_batch_worker *own = batch->workers[worker];
    for (uint32_t at = list->first_group; at < list->end_group; at++) {
        sit_group group = sit_batch_group(batch, at);
        if (!batch->solved.of[list->side][SIT_WINS][at].words)
            continue;
        if ((!list->delays || list->end_group > list->first_group + 1) &&
            !sit_sort_by_slice(&own->by_slice, &batch->solved, &own->io, list->side, at,
                               group.count))
            return false;
        uint32_t first = slot_of_group(job, at) - slot_of_group(job, list->first_group);
        for (uint32_t slice = 0; slice < group.count; slice++) {
            _Alignas(64) sit_score dtm[SIT_SLICE_POSITIONS];
            _Alignas(64) uint8_t moves[SIT_SLICE_POSITIONS];
            sit_slice_delays records = {&own->by_slice, slice, list->side, moves};
            if (!list->delays) {
                sit_count_delays(records, list->next);
            } else if (own->by_slice.first[2 * slice] != own->by_slice.first[2 * slice + 1]) {
                sit_part_scores_get(group.part->own_dtm[list->side], group.first + slice, dtm);
                sit_layer_moves(dtm, SIT_SLICE_POSITIONS, moves);
                sit_list_slot_delays(records, first + slice, list->next, list->delays);
            }
        }
    }
    return true;
}

/* A part that is its own mirror image has each position twice. */
static size_t drop_repeats(const sit_pass *pass, target to, sit_slot_delay *delays, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        delays[kept] = delays[i];
        kept += pass->slot_indices[to.first_slot + sit_slot_of_delay(delays[i])] != 0;
    }
    return kept;
}

static sit_status add_delays(const moving *job, int worker, target to, const sit_slot_delay *delays,
                             size_t count, sit_error *error) {
    sit_journal *journal = lock_journal(job, to);
    bool enough = true;
    for (size_t done = 0, some = 0; done < count && enough; done += some) {
        size_t words = sit_journal_room_words(journal);
        some = count - done < 2 * words ? count - done : 2 * words;
        words = (some + 1) / 2;
        sit_record *record =
            sit_journal_add(journal, job->self->pass->pages, to.first_slot, 0, some, (int)words);
        if ((enough = record)) {
            record->set[words - 1] = 0;
            memcpy(record->set, delays + done, some * sizeof *delays);
        }
    }
    return unlock_journal(job, worker, to, enough, error);
}

static bool has_repeats(const moving *job, const listing *list) {
    bool any = false;
    for (uint32_t at = list->first_group; at < list->end_group; at++) {
        const sit_part *part = &job->solver->batch.part_of[at]->index.part;
        sit_part image = sit_part_turned(part, SIT_TURN_FILES);
        any |= sit_part_equal(part, &image);
    }
    return any;
}

static sit_status move_delays(void *context, int worker, uint32_t item, sit_error *error) {
    const moving *job = context;
    const sit_batch *batch = &job->solver->batch;
    listing list = {.side = item / job->side_tasks,
                    .first_group = item % job->side_tasks * job->task_groups};
    list.end_group = list.first_group + job->task_groups;
    list.end_group = list.end_group < batch->groups ? list.end_group : batch->groups;
    if (!list_delays(job, worker, &list))
        return sit_spill_status(&batch->workers[worker]->io, error);
    uint32_t total = 0;
    for (size_t place = 0; place < SIT_SLICE_POSITIONS; place++) {
        uint32_t count = list.next[place];
        list.next[place] = total;
        total += count;
    }
    if (!total)
        return SIT_OK;
    sit_region *room = &job->self->rooms[worker];
    sit_status status = SIT_OK;
    if (room->bytes < total * sizeof *list.delays) {
        sit_region_free(room);
        status = sit_region_new(room, 2 * (size_t)total * sizeof *list.delays, error);
    }
    list.delays = room->data;
    if (status == SIT_OK && !list_delays(job, worker, &list))
        status = sit_spill_status(&batch->workers[worker]->io, error);
    bool repeats = has_repeats(job, &list);
    for (uint32_t place = 0, first = 0; place < SIT_SLICE_POSITIONS && status == SIT_OK;
         first = list.next[place++]) {
        size_t count = list.next[place] - first;
        if (!count)
            continue;
        target to = target_of(job, list.side, (int)place, 0);
        to.first_slot += slot_of_group(job, list.first_group);
        if (repeats)
            count = drop_repeats(job->self->pass, to, list.delays + first, count);
        status = add_delays(job, worker, to, list.delays + first, count, error);
    }
    return status;
}

/* ---- Both ---- */

sit_status sit_by_chunk_add(const sit_by_chunk *self, const sit_part_solver *solver,
                            uint32_t first_slot, sit_error *error) {
    moving job = {self, solver, first_slot, .part_slots = sit_slots_of_part(&solver->parts->index)};
    job.slots = (uint32_t)solver->count * job.part_slots;
    bool has_delays = self->pass->metric == SIT_DTH;
    job.task_groups = job.part_slots < SIT_GROUP_SLICES ? SIT_GROUP_SLICES / job.part_slots : 1;
    job.side_tasks = has_delays ? (solver->batch.groups + job.task_groups - 1) / job.task_groups
                                : 8 * ((job.slots + RUN_SLOTS - 1) / RUN_SLOTS);
    return sit_pool_run(self->pass->pool, 2 * job.side_tasks,
                        has_delays ? move_delays : move_scores, &job, error);
}

uint64_t sit_by_chunk_worker_bytes(sit_metric solved) {
    enum { DELAYS_A_POSITION = 12 };
    return solved == SIT_DTH
               ? (uint64_t)DELAYS_A_POSITION * SIT_GROUP_POSITIONS * sizeof(sit_slot_delay)
               : sizeof(turning_room);
}

sit_status sit_by_chunk_open(sit_by_chunk *self, sit_error *error) {
    const sit_pass *pass = self->pass;
    size_t journals = 2 * (size_t)pass->geometry->layout.chunks;
    self->rooms = calloc((size_t)sit_pool_threads(pass->pool), sizeof *self->rooms);
    if (!self->rooms || !(self->locks = calloc(journals, sizeof(pthread_mutex_t))))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < journals; i++)
        pthread_mutex_init(&self->locks[i], NULL);
    sit_status status = SIT_OK;
    for (int i = 0; i < sit_pool_threads(pass->pool) && status == SIT_OK; i++)
        if ((status = sit_region_new(&self->rooms[i], sizeof(turning_room), error)) == SIT_OK)
            sit_fill_with_draws(((turning_room *)self->rooms[i].data)->by_slot[RUN_SLOTS], 64);
    return status;
}

void sit_by_chunk_close(sit_by_chunk *self) {
    const sit_pass *pass = self->pass;
    for (size_t i = 0; self->locks && i < 2 * (size_t)pass->geometry->layout.chunks; i++)
        pthread_mutex_destroy(&self->locks[i]);
    for (int i = 0; self->rooms && i < sit_pool_threads(pass->pool); i++)
        sit_region_free(&self->rooms[i]);
    free(self->locks);
    free(self->rooms);
}
