#include "gen/parts/by_chunk.h"

#include "gen/parts/slots.h"
#include "gen/store/delay_records.h"
#include "gen/store/score_records.h"

#include <stdlib.h>
#include <string.h>

/* The gap keeps the places of a row in different sets of the processor's cache. */
enum { RUN_SLOTS = SIT_RECORD_SCORES, PLACE_BYTES = RUN_SLOTS * sizeof(sit_score) + 64 };

typedef struct {
    uint8_t by_place[64][PLACE_BYTES]; /* one row's */
    /* For the slices that cannot be read where they lie. */
    uint8_t spare[RUN_SLOTS][SIT_MAX_KEPT_BYTES + 64];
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

static sit_journal *journal_of(const moving *job, target to, sit_outcome outcome) {
    return &job->self->pass->solved.of[to.side][outcome][to.chunk];
}

/* A lock guards the chunks of a side that have the black king on one square or its mirror image.
 * So the places of a part's row mostly share one. */
static pthread_mutex_t *lock_of(const moving *job, target to) {
    int black = job->self->pass->geometry->chunk[to.chunk].king[SIT_BLACK];
    return &job->self->locks[64 * to.side + (black & 4 ? black ^ 7 : black)];
}

/* `*held` is NULL or locked, and so may `wanted` be. */
static void change_lock(pthread_mutex_t **held, pthread_mutex_t *wanted) {
    if (*held && *held != wanted)
        pthread_mutex_unlock(*held);
    if (wanted && *held != wanted)
        pthread_mutex_lock(wanted);
    *held = wanted;
}

static sit_status settle(const moving *job, int worker, target to, bool enough, sit_error *error) {
    const sit_pass *pass = job->self->pass;
    sit_journals_settle(&pass->solved, pass->io[worker], to.side, SIT_WINS, to.chunk);
    return enough ? sit_spill_status(pass->io[worker], error)
                  : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

/* ---- Scores ---- */

/* Some slots of one side, while they are turned. */
typedef struct {
    sit_color side;
    uint32_t first, count;
    turning_room *room;
    bool is_narrow; /* all of them, or else none */
    uint64_t rows[RUN_SLOTS];
    const uint8_t *next_row[RUN_SLOTS];
    uint64_t rows_of_64[SIT_RECORD_ROWS]; /* those that any of each 64 slots has */
} run;

/* False if it is to be narrow and is not. */
static bool take_slices(const moving *job, run *own) {
    memset(own->rows, 0, sizeof own->rows);
    memset(own->rows_of_64, 0, sizeof own->rows_of_64);
    for (uint32_t i = 0; i < own->count; i++) {
        const sit_part_scores *scores =
            &job->solver->solved[(own->first + i) / job->part_slots].side[own->side];
        uint32_t slice = (own->first + i) % job->part_slots;
        uint8_t *spare = own->room->spare[i];
        if (slice >= scores->index.slices || !scores->slice[slice].rows)
            continue;
        if (own->is_narrow && scores->slice[slice].draw != SIT_NARROW_DRAW)
            return false;
        sit_kept_rows kept =
            own->is_narrow
                ? sit_part_scores_view(scores, slice, spare)
                : (sit_kept_rows){sit_part_scores_rows(scores, slice, (sit_score *)spare).rows,
                                  .bytes = spare};
        own->rows_of_64[i / 64] |= own->rows[i] = kept.rows;
        own->next_row[i] = kept.bytes;
    }
    return true;
}

/* Takes the rows in rising order, and returns the 64s of slots that have this one. */
static uint8_t turn_row(const moving *job, run *own, int row) {
    size_t row_bytes = sit_row_bytes(own->is_narrow);
    const uint8_t *draws = sit_row_of_draws(own->is_narrow);
    unsigned given = 0;
    for (size_t at = 0; at < SIT_RECORD_ROWS; at++) {
        if (!(own->rows_of_64[at] >> row & 1))
            continue;
        const uint8_t *from[64];
        for (size_t i = 0, slot = 64 * at; i < 64; i++, slot++) {
            from[i] = draws;
            if (own->rows[slot] >> row & 1) {
                from[i] = own->next_row[slot];
                __builtin_prefetch(own->next_row[slot] += row_bytes, 0, 2);
            }
        }
        job->self->pass->kernels->transpose_rows(
            from, own->is_narrow, own->room->by_place[0] + at * row_bytes, PLACE_BYTES);
        given |= 1U << at;
    }
    return (uint8_t)given;
}

static sit_status move_row(const moving *job, int worker, const run *own, int row,
                           sit_record_form form, int colors, sit_error *error) {
    enum { AHEAD = 3 };
    const sit_pass *pass = job->self->pass;
    const sit_score_recorder recorder = {pass->pages, pass->kernels, sit_narrow_form(pass->metric)};
    target to[64];
    int places[64];
    int count = 0;
    for (sit_bitboard apart = sit_apart_from[row]; apart; count++) {
        places[count] = sit_pop(&apart);
        to[count] = target_of(job, own->side, 64 * row + places[count], colors);
    }
    size_t words =
        SIT_RECORD_HEAD_WORDS + (size_t)sit_count(form.rows) * sit_row_bytes(form.is_narrow) / 8;
    sit_status status = SIT_OK;
    pthread_mutex_t *held = NULL;
    for (int i = 0; i < count && status == SIT_OK; i++) {
        change_lock(&held, lock_of(job, to[i]));
        if (!colors && i + 2 * AHEAD < count)
            __builtin_prefetch(journal_of(job, to[i + 2 * AHEAD], SIT_WINS), 1);
        if (!colors && i + AHEAD < count)
            sit_journal_expect_adding(journal_of(job, to[i + AHEAD], SIT_WINS), words);
        bool enough =
            sit_record_scores(&recorder, journal_of(job, to[i], SIT_WINS),
                              to[i].first_slot + own->first, form, own->room->by_place[places[i]]);
        status = settle(job, worker, to[i], enough, error);
    }
    change_lock(&held, NULL);
    return status;
}

/* The sides take turns, since they share no lock. */
static sit_status move_scores(void *context, int worker, uint32_t item, sit_error *error) {
    const moving *job = context;
    run own = {.side = item % 2,
               .first = item / 2 * RUN_SLOTS,
               .room = job->self->rooms[worker].data,
               .is_narrow = true};
    own.count = job->slots - own.first < RUN_SLOTS ? job->slots - own.first : RUN_SLOTS;
    while (!take_slices(job, &own))
        own.is_narrow = false;
    sit_status status = SIT_OK;
    for (int row = 0; row < 64 && status == SIT_OK; row++) {
        sit_record_form form = {(uint16_t)own.count, turn_row(job, &own, row), own.is_narrow};
        for (int colors = 0; form.rows && colors < job->self->turns && status == SIT_OK;
             colors += SIT_TURN_COLORS)
            status = move_row(job, worker, &own, row, form, colors, error);
    }
    return status;
}

/* Lets the statistics find their examples. */
static void note_longest(const moving *job, const sit_part_scores *scores) {
    for (sit_outcome outcome = SIT_WINS; outcome <= SIT_LOSSES; outcome++) {
        const sit_distances *own = &scores->distances[outcome == SIT_WINS];
        for (int colors = 0; own->total && colors < job->self->turns; colors += SIT_TURN_COLORS) {
            int place = (int)(own->longest_at % SIT_SLICE_POSITIONS);
            sit_journal *journal =
                journal_of(job, target_of(job, scores->side, place, colors), outcome);
            journal->longest_plies =
                own->longest > journal->longest_plies ? own->longest : journal->longest_plies;
        }
    }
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
    sit_journal *journal = journal_of(job, to, SIT_WINS);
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
    return settle(job, worker, to, enough, error);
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
    pthread_mutex_t *held = NULL;
    for (uint32_t place = 0, first = 0; place < SIT_SLICE_POSITIONS && status == SIT_OK;
         first = list.next[place++]) {
        size_t count = list.next[place] - first;
        if (!count)
            continue;
        target to = target_of(job, list.side, (int)place, 0);
        to.first_slot += slot_of_group(job, list.first_group);
        if (repeats)
            count = drop_repeats(job->self->pass, to, list.delays + first, count);
        change_lock(&held, lock_of(job, to));
        status = add_delays(job, worker, to, list.delays + first, count, error);
    }
    change_lock(&held, NULL);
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
                                : (job.slots + RUN_SLOTS - 1) / RUN_SLOTS;
    for (size_t i = 0; i < 2 * solver->count; i++)
        note_longest(&job, &solver->solved[i / 2].side[i % 2]);
    return sit_pool_run(self->pass->pool, 2 * job.side_tasks,
                        has_delays ? move_delays : move_scores, &job, error);
}

uint64_t sit_by_chunk_worker_bytes(sit_metric solved) {
    enum { DELAYS_A_POSITION = 12 };
    return solved == SIT_DTH
               ? (uint64_t)DELAYS_A_POSITION * SIT_GROUP_POSITIONS * sizeof(sit_slot_delay)
               : sizeof(turning_room);
}

enum { LOCKS = 2 * 64 };

sit_status sit_by_chunk_open(sit_by_chunk *self, sit_error *error) {
    int threads = sit_pool_threads(self->pass->pool);
    self->rooms = calloc((size_t)threads, sizeof *self->rooms);
    if (!self->rooms || !(self->locks = calloc(LOCKS, sizeof(pthread_mutex_t))))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < LOCKS; i++)
        pthread_mutex_init(&self->locks[i], NULL);
    sit_status status = SIT_OK;
    for (int i = 0; i < threads && status == SIT_OK; i++)
        status = sit_region_new(&self->rooms[i], sizeof(turning_room), error);
    return status;
}

void sit_by_chunk_close(sit_by_chunk *self) {
    for (size_t i = 0; self->locks && i < LOCKS; i++)
        pthread_mutex_destroy(&self->locks[i]);
    for (int i = 0; self->rooms && i < sit_pool_threads(self->pass->pool); i++)
        sit_region_free(&self->rooms[i]);
    free(self->locks);
    free(self->rooms);
}
