/* The wanted slices are packed into tiles of 64. A chunk of the table gives each tile one row for
 * every placement of the kings that it stands for. Once all are there, a tile is turned on its
 * side, into slices. */
#include "gen/parts/from_whole.h"

#include "gen/bulk/bulk.h"
#include "gen/bulk/footprint.h"
#include "gen/machine/region.h"

#include <stdlib.h>
#include <string.h>

/* A group, which never lies across two tiles. */
typedef struct {
    const sit_part_scores *scores;
    uint32_t group;
    uint32_t first_slot;
} wanted_group;

enum {
    PAGE_PLACES = SIT_PAGE_BYTES / sizeof(sit_score) / SIT_GROUP_SLICES,
    TILE_PAGES = SIT_SLICE_POSITIONS / PAGE_PLACES
};

typedef struct {
    sit_page *page[TILE_PAGES];
    size_t first, end; /* of the wanted groups */
} tile;

/* The placements of the kings that a chunk stands for. */
typedef struct {
    int count;
    uint8_t king[SIT_SYMMETRIES][2];
    uint8_t symmetry[SIT_SYMMETRIES];
} chunk_images;

typedef struct {
    const sit_whole_reader *reader;
    sit_bulk *bulk;
    sit_layout layout;
    sit_color side;
    chunk_images images[SIT_MAX_CHUNKS];

    uint32_t tile_count;
    tile tiles[SIT_GROUPS_A_READING];
    uint32_t index[SIT_SYMMETRIES][SIT_GROUPS_A_READING]
                  [SIT_GROUP_SLICES]; /* in a chunk, by slot */
    wanted_group *wanted;
    size_t wanted_count;
    sit_region room; /* a group's positions for each thread */
} reading;

/* The scores of a tile's slots for one placement of the kings. */
static sit_score *row_of(const tile *own, size_t place) {
    return (sit_score *)sit_page_bytes(own->page[place / PAGE_PLACES]) +
           place % PAGE_PLACES * SIT_GROUP_SLICES;
}

static void find_images(reading *self) {
    for (int white = 0; white < 64; white++)
        for (sit_bitboard apart = sit_apart_from[white]; apart;) {
            int black = sit_pop(&apart);
            sit_placing placing = sit_layout_place(&self->layout, white, black);
            chunk_images *images = &self->images[placing.chunk];
            images->king[images->count][SIT_WHITE] = (uint8_t)white;
            images->king[images->count][SIT_BLACK] = (uint8_t)black;
            images->symmetry[images->count++] = (uint8_t)placing.symmetry;
        }
}

/* In the last tile. A slot that has no positions keeps whatever index it had. */
static void place_slice(reading *self, const sit_part_index *index, uint32_t slice, uint32_t slot) {
    sit_position men;
    if (!sit_slice_men(index, slice, &men))
        return;
    uint32_t at[SIT_SYMMETRIES] = {0};
    for (int axis = 0; axis < self->layout.axes; axis++) {
        sit_man man = self->layout.man[axis];
        int square = sit_first(sit_men(&men, man.color, man.piece));
        sit_remove(&men, sit_bit(square));
        for (int symmetry = 0; symmetry < SIT_SYMMETRIES; symmetry++)
            at[symmetry] = at[symmetry] << 6 | (uint32_t)sit_transform(symmetry, square);
    }
    for (int symmetry = 0; symmetry < SIT_SYMMETRIES; symmetry++)
        self->index[symmetry][self->tile_count - 1][slot] = at[symmetry];
}

/* False if no tile has room. */
static bool add_group(reading *self, const sit_part_scores *scores, uint32_t group) {
    uint32_t slices = sit_group_slices(&scores->index, group);
    uint32_t slot = SIT_GROUP_SLICES;
    if (self->tile_count) {
        const wanted_group *last = &self->wanted[self->wanted_count - 1];
        slot = last->first_slot + sit_group_slices(&last->scores->index, last->group);
    }
    if (slot + slices > SIT_GROUP_SLICES) {
        if (self->tile_count == self->reader->most_groups)
            return false;
        self->tiles[self->tile_count++] = (tile){.first = self->wanted_count};
        slot = 0;
    }
    tile *in = &self->tiles[self->tile_count - 1];
    self->wanted[self->wanted_count++] = (wanted_group){scores, group, slot};
    in->end = self->wanted_count;
    for (uint32_t i = 0; i < slices; i++)
        place_slice(self, &scores->index, group * SIT_GROUP_SLICES + i, slot + i);
    return true;
}

/* The tiles' rows are scattered, and so are the addresses of their pages. */
static void expect_row(const reading *self, uint32_t number, size_t place) {
    enum { AHEAD_TILES = 8 };
    if (number + 2 * AHEAD_TILES >= self->tile_count)
        return;
    __builtin_prefetch(&self->tiles[number + 2 * AHEAD_TILES].page[place / PAGE_PLACES]);
    const sit_score *row = row_of(&self->tiles[number + AHEAD_TILES], place);
    __builtin_prefetch(row, 1);
    __builtin_prefetch(row + SIT_GROUP_SLICES / 2, 1);
}

static sit_status read_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    const reading *self = context;
    uint32_t chunk = sit_bulk_chunk(self->bulk, item);
    const sit_score *scores = NULL;
    sit_status status = sit_bulk_read(self->bulk, worker, self->side, chunk, &scores, error);
    const chunk_images *images = &self->images[chunk];
    for (int i = 0; i < images->count && status == SIT_OK; i++) {
        const uint8_t *king = images->king[i];
        size_t place = 64 * (size_t)king[SIT_BLACK] + king[SIT_WHITE];
        for (uint32_t number = 0; number < self->tile_count; number++) {
            const tile *own = &self->tiles[number];
            const uint32_t *index = self->index[images->symmetry[i]][number];
            expect_row(self, number, place);
            sit_score *row = row_of(own, place);
            for (int slot = 0; slot < SIT_GROUP_SLICES; slot++)
                row[slot] = scores[index[slot]];
        }
    }
    return status;
}

static void release_tile(const reading *self, tile *own) {
    for (size_t i = 0; i < TILE_PAGES && own->page[i]; own->page[i++] = NULL)
        sit_page_store_take_back(self->reader->room->pages, own->page[i], own->page[i]);
}

static sit_status set_tile(void *context, int worker, uint32_t number, sit_error *error) {
    reading *self = context;
    tile *own = &self->tiles[number];
    sit_score *slices = (sit_score *)self->room.data + (size_t)worker * SIT_GROUP_POSITIONS;
    size_t from_at[64];
    size_t to_at[64];
    for (size_t i = 0; i < 64; i++) {
        from_at[i] = i * SIT_GROUP_SLICES;
        to_at[i] = i * SIT_SLICE_POSITIONS;
    }
    for (size_t row = 0; row < 64; row++) {
        _Alignas(64) sit_score square[64 * SIT_GROUP_SLICES];
        for (size_t place = 0; place < 64; place += PAGE_PLACES)
            memcpy(square + from_at[place], row_of(own, 64 * row + place), SIT_PAGE_BYTES);
        self->reader->room->kernels->transpose(square, from_at, slices + 64 * row, to_at);
    }
    release_tile(self, own);
    sit_status status = SIT_OK;
    for (const wanted_group *each = self->wanted + own->first; each < self->wanted + own->end;
         each++)
        for (uint32_t i = 0;
             i < sit_group_slices(&each->scores->index, each->group) && status == SIT_OK; i++)
            status = sit_part_scores_set(each->scores, each->group * SIT_GROUP_SLICES + i,
                                         slices + to_at[each->first_slot + i], error);
    return status;
}

static sit_status take_pages(void *context, int worker, uint32_t number, sit_error *error) {
    (void)worker;
    reading *self = context;
    for (size_t i = 0; i < TILE_PAGES; i++)
        if (!(self->tiles[number].page[i] = sit_page_store_lend(self->reader->room->pages)))
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_OK;
}

static size_t room_bytes(int threads) {
    return (size_t)threads * SIT_GROUP_POSITIONS * sizeof(sit_score);
}

static sit_status read_tiles(reading *self, sit_error *error) {
    sit_pool *pool = self->reader->pool;
    sit_status status = sit_pool_run(pool, self->tile_count, take_pages, self, error);
    if (status == SIT_OK)
        status = sit_pool_run(pool, self->layout.chunks, read_chunk, self, error);
    if (status == SIT_OK)
        status = sit_pool_run(pool, self->tile_count, set_tile, self, error);
    while (self->tile_count)
        release_tile(self, &self->tiles[--self->tile_count]);
    self->wanted_count = 0;
    return status;
}

sit_status sit_read_from_whole(const sit_whole_reader *reader, sit_source source,
                               sit_part_scores *const *scores, size_t count, sit_error *error) {
    reading *self = calloc(1, sizeof *self);
    wanted_group *wanted = calloc((size_t)SIT_GROUPS_A_READING * SIT_GROUP_SLICES, sizeof *wanted);
    if (!self || !wanted) {
        free(wanted);
        free(self);
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    self->reader = reader;
    self->wanted = wanted;
    self->side = source.side;
    sit_layout_init(&self->layout, source.material);
    find_images(self);
    sit_status status = sit_bulk_open_source(reader->path_list, reader->rules, source, reader->pool,
                                             &self->bulk, error);
    if (status == SIT_OK)
        status = sit_region_new(&self->room, room_bytes(sit_pool_threads(reader->pool)), error);
    for (size_t i = 0; i < count; i++)
        for (uint32_t group = 0; group < sit_part_groups(&scores[i]->index); group++)
            while (status == SIT_OK && !add_group(self, scores[i], group))
                status = read_tiles(self, error);
    if (status == SIT_OK)
        status = read_tiles(self, error);
    sit_bulk_close(self->bulk);
    sit_region_free(&self->room);
    free(wanted);
    free(self);
    return status;
}

uint64_t sit_from_whole_bytes(const sit_rules *rules, sit_material material, sit_metric metric,
                              int threads) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    sit_footprint bulk = sit_footprint_of((sit_origin){rules, material, metric}, true, threads);
    return sizeof(reading) + room_bytes(threads) + bulk.held_bytes + bulk.working_bytes +
           3 * (uint64_t)threads * sit_chunk_positions(&layout) * sizeof(sit_score);
}
