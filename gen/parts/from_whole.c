/* The wanted slots are cut into runs, and each run has a journal. A chunk of the table gives each
 * run one record for every placement of the kings that it stands for. Once all are there, a run is
 * turned on its side, into slices. */
#include "gen/parts/from_whole.h"

#include "gen/bulk/bulk.h"
#include "gen/bulk/footprint.h"
#include "gen/parts/plan.h"
#include "gen/parts/slots.h"
#include "gen/store/by_slice.h"
#include "gen/store/score_records.h"

#include <stdlib.h>
#include <string.h>

/* With fewer pages to each, the journals would go to disk in crumbs. */
enum { RUN_SLOTS = SIT_RECORD_SCORES, LEAST_RUN_PAGES = 8 };
/* The gap keeps the same row of each slice in different sets of the processor's cache. */
enum { SLICE_BYTES = SIT_MAX_KEPT_BYTES + 64 };

/* The placements of the kings that a chunk stands for, in the colours of the parts. */
typedef struct {
    int count;
    uint16_t place[SIT_SYMMETRIES];
    uint8_t symmetry[SIT_SYMMETRIES];
} chunk_images;

typedef struct {
    _Alignas(64) uint8_t slices[64][SLICE_BYTES];
    sit_by_slice by_place;
    sit_spill_io io;
} worker_room;

typedef struct {
    const sit_whole_reader *reader;
    sit_part_scores *const *scores;
    sit_bulk *bulk;
    sit_layout layout;
    sit_color side;
    int turn; /* from the parts to the table */
    chunk_images images[SIT_MAX_CHUNKS];

    uint32_t part_slots, slots, runs;
    uint32_t *indices; /* by slot, and on to the end of the last run */
    bool in_rows;
    sit_journals journals; /* of which white's wins are used */
    pthread_mutex_t *locks;
    sit_region workers;
    sit_region narrowed; /* a chunk for each worker */
} reading;

static worker_room *room_of(const reading *self, int worker) {
    return (worker_room *)self->workers.data + worker;
}

static sit_journal *journal_of(const reading *self, uint32_t run) {
    return &self->journals.of[SIT_WHITE][SIT_WINS][run];
}

static size_t run_slots(const reading *self, uint32_t run) {
    uint32_t left = self->slots - run * RUN_SLOTS;
    return left < RUN_SLOTS ? left : RUN_SLOTS;
}

static void find_images(reading *self) {
    for (int white = 0; white < 64; white++)
        for (sit_bitboard apart = sit_apart_from[white]; apart;) {
            int black = sit_pop(&apart);
            const int king[2] = {sit_square_turned(white, self->turn),
                                 sit_square_turned(black, self->turn)};
            bool swaps = self->turn != 0;
            sit_placing placing = sit_layout_place(&self->layout, king[swaps], king[!swaps]);
            chunk_images *images = &self->images[placing.chunk];
            images->place[images->count] = (uint16_t)(64 * black + white);
            images->symmetry[images->count++] = (uint8_t)placing.symmetry;
        }
}

/* sit_transform() for every man of an index at once. */
static uint32_t transformed(uint32_t index, uint32_t mirrors, uint32_t files, bool transposes) {
    index ^= mirrors;
    return transposes ? (index & files) << 3 | (index >> 3 & files) : index;
}

typedef struct {
    const uint8_t *bytes;
    bool is_narrow;
} chunk_scores;

static void gather(const reading *self, chunk_scores chunk, int symmetry, uint32_t run,
                   sit_score gathered[RUN_SLOTS]) {
    uint32_t files = (uint32_t)((sit_chunk_positions(&self->layout) - 1) / 63 * 7);
    uint32_t mirrors =
        (symmetry & SIT_MIRROR_FILES ? files : 0) | (symmetry & SIT_MIRROR_RANKS ? files << 3 : 0);
    bool transposes = symmetry & SIT_TRANSPOSE;
    const uint32_t *indices = self->indices + (size_t)run * RUN_SLOTS;
    const sit_score *wide = (const sit_score *)chunk.bytes;
    uint8_t *narrow = (uint8_t *)gathered;
    size_t count = (run_slots(self, run) + 63) / 64 * 64;
    if (self->in_rows) {
        symmetry ^= self->turn ? SIT_MIRROR_RANKS : 0;
        for (size_t i = 0; i < count; i += 64) {
            uint32_t row = transformed(indices[i], mirrors, files, transposes) & ~63U;
            if (chunk.is_narrow)
                self->reader->room->kernels->turn_narrow_row(chunk.bytes + row, symmetry,
                                                             narrow + i);
            else
                sit_rearrange_row(wide + row, symmetry, gathered + i);
        }
        return;
    }
    uint32_t at[RUN_SLOTS];
    for (size_t i = 0; i < RUN_SLOTS; i++)
        at[i] = transformed(indices[i], mirrors, files, transposes);
    for (size_t first = 0; first < count; first += 64)
        if (chunk.is_narrow)
            for (size_t i = first; i < first + 64; i++)
                narrow[i] = chunk.bytes[at[i]];
        else
            for (size_t i = first; i < first + 64; i++)
                gathered[i] = wide[at[i]];
}

static sit_status add_to_run(const reading *self, sit_spill_io *io, chunk_scores chunk,
                             const chunk_images *images, uint32_t run, sit_error *error) {
    size_t slots = run_slots(self, run);
    sit_record_form form = {(uint16_t)slots, (uint8_t)((1U << (slots + 63) / 64) - 1),
                            chunk.is_narrow};
    sit_journal *journal = journal_of(self, run);
    const sit_score_recorder recorder = {self->journals.pages, io->kernels,
                                         self->scores[0]->narrow};
    bool enough = true;
    pthread_mutex_lock(&self->locks[run]);
    for (int i = 0; i < images->count; i++) {
        _Alignas(64) sit_score gathered[RUN_SLOTS];
        sit_journal_expect_adding(journal, RUN_SLOTS / 8);
        gather(self, chunk, images->symmetry[i], run, gathered);
        enough &= sit_record_scores(&recorder, journal, images->place[i], form,
                                    (const uint8_t *)gathered);
    }
    sit_journals_settle(&self->journals, io, SIT_WHITE, SIT_WINS, run);
    pthread_mutex_unlock(&self->locks[run]);
    return enough ? sit_spill_status(io, error) : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

static sit_status read_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    const reading *self = context;
    sit_spill_io *io = &room_of(self, worker)->io;
    uint32_t number = sit_bulk_chunk(self->bulk, item);
    const sit_score *scores = NULL;
    sit_status status = sit_bulk_read(self->bulk, worker, self->side, number, &scores, error);
    if (status != SIT_OK)
        return status;
    size_t positions = sit_chunk_positions(&self->layout);
    uint8_t *narrowed = (uint8_t *)self->narrowed.data + (size_t)worker * positions;
    chunk_scores chunk = {
        narrowed, io->kernels->narrow(scores, positions, self->scores[0]->narrow, narrowed)};
    chunk.bytes = chunk.is_narrow ? narrowed : (const uint8_t *)scores;
    for (uint32_t run = 0; run < self->runs && status == SIT_OK; run++)
        status = add_to_run(self, io, chunk, &self->images[number], run, error);
    return status;
}

/* A run's records, while they are taken a row at a time. */
typedef struct {
    bool is_narrow;                                                 /* all of them */
    uint8_t rows[SIT_SLICE_POSITIONS], narrow[SIT_SLICE_POSITIONS]; /* by place */
    uint8_t rows_of_64[64];
    const uint8_t *next_row[SIT_SLICE_POSITIONS];
} run_records;

static void take_records(const sit_by_slice *by_place, run_records *records) {
    memset(records, 0, offsetof(run_records, next_row));
    records->is_narrow = true;
    for (size_t i = 0; i < by_place->first[2 * SIT_SLICE_POSITIONS]; i++) {
        const sit_record *record = by_place->records[i];
        sit_record_form form = sit_form_of_record(record);
        records->rows_of_64[record->slice / 64] |= records->rows[record->slice] = form.rows;
        records->is_narrow &= records->narrow[record->slice] = form.is_narrow;
        records->next_row[record->slice] = (const uint8_t *)record->set;
    }
}

/* Gives a row of the worker's 64 slices their scores, from the `at`th row of the records. */
static void turn_row(const reading *self, worker_room *own, run_records *records, size_t row,
                     int at) {
    const sit_kernels *kernels = own->io.kernels;
    const uint8_t *draws = sit_row_of_draws(records->is_narrow);
    const uint8_t *from[64];
    _Alignas(64) sit_score widened[64][64];
    for (size_t i = 0, place = 64 * row; i < 64; i++, place++) {
        from[i] = draws;
        if (!(records->rows[place] >> at & 1))
            continue;
        from[i] = records->next_row[place];
        __builtin_prefetch((records->next_row[place] += sit_row_bytes(records->narrow[place])) + 63,
                           0, 2);
        if (records->narrow[place] == records->is_narrow)
            continue;
        kernels->widen(from[i], 64, self->scores[0]->narrow, false, widened[i]);
        from[i] = (const uint8_t *)widened[i];
    }
    kernels->transpose_rows(from, records->is_narrow,
                            own->slices[0] + row * sit_row_bytes(records->is_narrow), SLICE_BYTES);
}

static sit_status turn_slots(const reading *self, worker_room *own, run_records *records,
                             uint32_t run, int at, sit_error *error) {
    uint64_t rows = 0;
    for (size_t row = 0; row < 64; row++)
        if (records->rows_of_64[row] >> at & 1) {
            turn_row(self, own, records, row, at);
            rows |= sit_bit((int)row);
        }
    sit_status status = SIT_OK;
    uint32_t slot = run * RUN_SLOTS + 64 * (uint32_t)at;
    for (size_t i = 0; i < 64 && rows && slot < self->slots && status == SIT_OK; i++, slot++) {
        const sit_part_scores *scores = self->scores[slot / self->part_slots];
        if (slot % self->part_slots < scores->index.slices)
            status = sit_part_scores_set_rows(scores, slot % self->part_slots, rows,
                                              records->is_narrow, own->slices[i], error);
    }
    return status;
}

static sit_status turn_run(void *context, int worker, uint32_t run, sit_error *error) {
    const reading *self = context;
    worker_room *own = room_of(self, worker);
    sit_journal *journal = journal_of(self, run);
    if (!journal->words)
        return SIT_OK;
    if (!sit_sort_by_slice(&own->by_place, &self->journals, &own->io, SIT_WHITE, run,
                           SIT_SLICE_POSITIONS))
        return sit_spill_status(&own->io, error);
    self->reader->room->free_bytes += (int64_t)(journal->pages * sizeof(sit_page));
    sit_status status = SIT_OK;
    run_records records;
    take_records(&own->by_place, &records);
    for (int at = 0; at < SIT_RECORD_ROWS && status == SIT_OK; at++)
        status = turn_slots(self, own, &records, run, at, error);
    sit_journal_clear(journal, self->journals.pages);
    return status;
}

static sit_status open_runs(reading *self, size_t count, sit_error *error) {
    sit_score_room *room = self->reader->room;
    const sit_part_index *index = &self->scores[0]->index;
    self->part_slots = sit_slots_of_part(index);
    self->slots = (uint32_t)count * self->part_slots;
    self->in_rows = sit_slots_make_rows(&self->layout, index, self->turn);
    uint32_t runs = (self->slots + RUN_SLOTS - 1) / RUN_SLOTS;
    sit_page_store *pages = self->journals.pages = sit_page_store_branch(room->pages);
    self->indices = calloc((size_t)runs * RUN_SLOTS, sizeof *self->indices);
    self->locks = calloc(runs, sizeof(pthread_mutex_t));
    if (!pages || !self->indices || !self->locks ||
        !sit_journals_open(&self->journals, runs, pages, false))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (; self->runs < runs; self->runs++)
        pthread_mutex_init(&self->locks[self->runs], NULL);
    for (size_t i = 0; i < count; i++)
        sit_index_slots(&self->layout, &self->scores[i]->index, self->turn,
                        self->indices + i * self->part_slots);
    uint64_t lent_bytes = room->free_bytes > 0 ? (uint64_t)room->free_bytes : 0;
    sit_page_store_share(pages, lent_bytes + (uint64_t)runs * LEAST_RUN_PAGES * sizeof(sit_page),
                         runs);
    sit_spill *spill = self->journals.spill;
    spill->uses_zstd = spill->is_nameless = true;
    memcpy(spill->path, room->work_path, sizeof spill->path);
    return SIT_OK;
}

static sit_status read_runs(reading *self, sit_source source, sit_error *error) {
    const sit_whole_reader *reader = self->reader;
    int threads = sit_pool_threads(reader->pool);
    sit_status status =
        sit_region_new(&self->workers, (size_t)threads * sizeof(worker_room), error);
    if (status != SIT_OK)
        return status;
    for (int i = 0; i < threads; i++)
        room_of(self, i)->io.kernels = reader->room->kernels;
    status = sit_region_new(&self->narrowed, (size_t)threads * sit_chunk_positions(&self->layout),
                            error);
    if (status == SIT_OK)
        status = sit_bulk_open_source(reader->path_list, reader->rules, source, reader->pool,
                                      reader->lender, &self->bulk, error);
    if (status == SIT_OK)
        status = sit_pool_run_in_step(reader->pool, self->layout.chunks, read_chunk, self, error);
    sit_bulk_close(self->bulk);
    reader->room->free_bytes -= (int64_t)sit_page_store_used_bytes(self->journals.pages);
    if (status == SIT_OK)
        status = sit_pool_run(reader->pool, self->runs, turn_run, self, error);
    for (int i = 0; i < threads; i++) {
        reader->room->damaged |= room_of(self, i)->io.damaged;
        sit_region_free(&room_of(self, i)->by_place.room);
        sit_spill_io_release(&room_of(self, i)->io);
    }
    sit_region_free(&self->workers);
    sit_region_free(&self->narrowed);
    return status;
}

sit_status sit_read_from_whole(const sit_whole_reader *reader, sit_source source,
                               sit_part_scores *const *scores, size_t count, sit_error *error) {
    reading *self = calloc(1, sizeof *self);
    if (!self)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    self->reader = reader;
    self->scores = scores;
    self->side = source.side;
    self->turn = scores[0]->side == source.side ? 0 : SIT_TURN_COLORS;
    sit_layout_init(&self->layout, source.material);
    if (reader->idle && sit_material_men(source.material) > SIT_WHOLE_MEN)
        sit_region_free(reader->idle);
    find_images(self);
    sit_status status = open_runs(self, count, error);
    if (status == SIT_OK)
        status = read_runs(self, source, error);
    sit_journals_close(&self->journals);
    sit_page_store_free(self->journals.pages);
    for (uint32_t run = 0; run < self->runs; run++)
        pthread_mutex_destroy(&self->locks[run]);
    free(self->locks);
    free(self->indices);
    free(self);
    return status;
}

uint64_t sit_most_slots(sit_material material) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    bool halved = sit_least_parts(material) > 0;
    return (sit_chunk_positions(&layout) >> halved) / (uint64_t)sit_layout_duplicates(&layout);
}

uint64_t sit_read_scores_bytes(sit_material material) {
    return sit_most_slots(material) * (sizeof(sit_kept_slice) + sizeof(sit_kept_group) / 32);
}

uint64_t sit_reading_bytes(const sit_rules *rules, sit_source source, int threads) {
    /* A run's records, wide and read back from disk, in room that is twice what they need. */
    enum { SORTING_BYTES = 4 * RUN_SLOTS * SIT_SLICE_POSITIONS, SEGMENTS_A_RUN = 256 };
    sit_layout layout;
    sit_layout_init(&layout, source.material);
    sit_footprint bulk = sit_footprint_of_source(rules, source, threads);
    uint64_t runs = sit_most_slots(source.material) / RUN_SLOTS + 1;
    uint64_t run_bytes = RUN_SLOTS * sizeof(uint32_t) + LEAST_RUN_PAGES * sizeof(sit_page) +
                         SEGMENTS_A_RUN * sizeof(sit_segment);
    uint64_t thread_bytes = sizeof(worker_room) + (layout.axes > 2 ? SORTING_BYTES : 0) +
                            sit_chunk_positions(&layout) * (1 + 3 * sizeof(sit_score));
    return sizeof(reading) + bulk.held_bytes + bulk.working_bytes + runs * run_bytes +
           (uint64_t)threads * thread_bytes;
}
