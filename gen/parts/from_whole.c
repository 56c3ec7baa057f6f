/* The wanted slots are cut into runs, and each run has a journal. A chunk of the table gives each
 * run one record for every placement of the kings that it stands for. Once all are there, a run is
 * turned on its side, into slices. */
#include "gen/parts/from_whole.h"

#include "gen/bulk/bulk.h"
#include "gen/bulk/footprint.h"
#include "gen/parts/slots.h"
#include "gen/store/by_slice.h"
#include "gen/store/score_records.h"

#include <stdlib.h>
#include <string.h>

/* With fewer pages to each, the journals would go to disk in crumbs. */
enum { RUN_SLOTS = SIT_RECORD_SCORES, LEAST_RUN_PAGES = 8 };

/* The placements of the kings that a chunk stands for, in the colours of the parts. */
typedef struct {
    int count;
    uint16_t place[SIT_SYMMETRIES];
    uint8_t symmetry[SIT_SYMMETRIES];
} chunk_images;

typedef struct {
    _Alignas(64) sit_score slices[SIT_GROUP_POSITIONS];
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

static void gather(const reading *self, const sit_score *chunk, int symmetry, uint32_t run,
                   sit_score gathered[RUN_SLOTS]) {
    uint32_t files = (uint32_t)((sit_chunk_positions(&self->layout) - 1) / 63 * 7);
    uint32_t mirrors =
        (symmetry & SIT_MIRROR_FILES ? files : 0) | (symmetry & SIT_MIRROR_RANKS ? files << 3 : 0);
    bool transposes = symmetry & SIT_TRANSPOSE;
    const uint32_t *indices = self->indices + (size_t)run * RUN_SLOTS;
    size_t count = (run_slots(self, run) + 63) / 64 * 64;
    if (self->in_rows) {
        for (size_t i = 0; i < count; i += 64)
            sit_rearrange_row(chunk + (transformed(indices[i], mirrors, files, transposes) & ~63U),
                              symmetry ^ (self->turn ? SIT_MIRROR_RANKS : 0), gathered + i);
        return;
    }
    uint32_t at[RUN_SLOTS];
    for (size_t i = 0; i < RUN_SLOTS; i++)
        at[i] = transformed(indices[i], mirrors, files, transposes);
    SIT_UNROLL
    for (size_t i = 0; i < count; i++)
        gathered[i] = chunk[at[i]];
}

static sit_status read_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    const reading *self = context;
    sit_spill_io *io = &room_of(self, worker)->io;
    uint32_t chunk = sit_bulk_chunk(self->bulk, item);
    const chunk_images *images = &self->images[chunk];
    const sit_score *scores = NULL;
    sit_status status = sit_bulk_read(self->bulk, worker, self->side, chunk, &scores, error);
    for (uint32_t run = 0; run < self->runs && status == SIT_OK; run++) {
        _Alignas(64) sit_score gathered[SIT_SYMMETRIES][RUN_SLOTS];
        for (int i = 0; i < images->count; i++)
            gather(self, scores, images->symmetry[i], run, gathered[i]);
        bool enough = true;
        sit_score_range range;
        pthread_mutex_lock(&self->locks[run]);
        for (int i = 0; i < images->count; i++)
            enough &=
                sit_record_scores(journal_of(self, run), self->journals.pages, io->kernels,
                                  images->place[i], gathered[i], run_slots(self, run), &range);
        sit_journals_settle(&self->journals, io, SIT_WHITE, SIT_WINS, run);
        pthread_mutex_unlock(&self->locks[run]);
        status =
            enough ? sit_spill_status(io, error) : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    return status;
}

/* Gives the 64 places of a row their scores in the `row`th 64 slots of a run. False, with nothing
 * given, if all are draws. */
static bool unpack_square(const worker_room *own, size_t first_place, int row,
                          sit_score square[64 * 64]) {
    uint64_t given = 0;
    for (size_t i = 0; i < 64; i++) {
        const size_t *first = &own->by_place.first[2 * (first_place + i)];
        if (first[0] == first[1])
            continue;
        const sit_record *record = own->by_place.records[first[0]];
        uint64_t rows = sit_form_of_record(record).rows;
        if (rows >> row & 1) {
            sit_recorded_rows(record, own->io.kernels, (size_t)sit_count(rows & (sit_bit(row) - 1)),
                              1, square + 64 * i);
            given |= sit_bit((int)i);
        }
    }
    for (uint64_t left = given ? ~given : 0; left;)
        sit_fill_with_draws(square + 64 * (size_t)sit_pop(&left), 64);
    return given;
}

static sit_status turn_slots(const reading *self, worker_room *own, uint32_t run, int row_of_run,
                             sit_error *error) {
    size_t from_at[64];
    size_t to_at[64];
    for (size_t i = 0; i < 64; i++) {
        from_at[i] = 64 * i;
        to_at[i] = i * SIT_SLICE_POSITIONS;
    }
    uint64_t rows = 0;
    for (int row = 0; row < 64; row++) {
        _Alignas(64) sit_score square[64 * 64];
        if (!unpack_square(own, 64 * (size_t)row, row_of_run, square))
            continue;
        own->io.kernels->transpose(square, from_at, own->slices + 64 * (size_t)row, to_at);
        rows |= sit_bit(row);
    }
    sit_status status = SIT_OK;
    uint32_t slot = run * RUN_SLOTS + 64 * (uint32_t)row_of_run;
    for (size_t i = 0; i < 64 && rows && slot < self->slots && status == SIT_OK; i++, slot++) {
        const sit_part_scores *scores = self->scores[slot / self->part_slots];
        if (slot % self->part_slots < scores->index.slices)
            status = sit_part_scores_set_rows(scores, slot % self->part_slots, rows,
                                              own->slices + to_at[i], error);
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
    for (int row = 0; 64 * (size_t)row < run_slots(self, run) && status == SIT_OK; row++)
        status = turn_slots(self, own, run, row, error);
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
    self->journals.spill->uses_zstd = true;
    return sit_spill_open_nameless(self->journals.spill, room->work_path, error);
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
    status = sit_bulk_open_source(reader->path_list, reader->rules, source, reader->pool,
                                  &self->bulk, error);
    if (status == SIT_OK)
        status = sit_pool_run(reader->pool, self->layout.chunks, read_chunk, self, error);
    sit_bulk_close(self->bulk);
    reader->room->free_bytes -= (int64_t)sit_page_store_used_bytes(self->journals.pages);
    if (status == SIT_OK)
        status = sit_pool_run(reader->pool, self->runs, turn_run, self, error);
    for (int i = 0; i < threads; i++) {
        sit_region_free(&room_of(self, i)->by_place.room);
        sit_spill_io_release(&room_of(self, i)->io);
    }
    sit_region_free(&self->workers);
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

/* Of all the ending's canonical parts. */
static uint64_t most_slots(sit_material material) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    bool halved = sit_least_parts(material) > 0;
    return (sit_chunk_positions(&layout) >> halved) / (uint64_t)sit_layout_duplicates(&layout);
}

uint64_t sit_read_scores_bytes(sit_material material) {
    return most_slots(material) * (sizeof(sit_kept_slice) + sizeof(sit_kept_group) / 32);
}

uint64_t sit_reading_bytes(const sit_rules *rules, sit_source source, int threads) {
    /* A run's records, wide and read back from disk, in room that is twice what they need. */
    enum { SORTING_BYTES = 4 * RUN_SLOTS * SIT_SLICE_POSITIONS, SEGMENTS_A_RUN = 256 };
    sit_layout layout;
    sit_layout_init(&layout, source.material);
    sit_footprint bulk = sit_footprint_of_source(rules, source, threads);
    uint64_t runs = most_slots(source.material) / RUN_SLOTS + 1;
    uint64_t run_bytes = RUN_SLOTS * sizeof(uint32_t) + LEAST_RUN_PAGES * sizeof(sit_page) +
                         SEGMENTS_A_RUN * sizeof(sit_segment);
    uint64_t thread_bytes = sizeof(worker_room) + (layout.axes > 2 ? SORTING_BYTES : 0) +
                            3 * sit_chunk_positions(&layout) * sizeof(sit_score);
    return sizeof(reading) + bulk.held_bytes + bulk.working_bytes + runs * run_bytes +
           (uint64_t)threads * thread_bytes;
}
