/* The wanted slices are packed into tiles of 64. A chunk of the table gives each tile one row for
 * every placement of the kings that it stands for. Once all are there, a tile is turned on its
 * side, into slices. */
#include "gen/parts/from_whole.h"

#include "gen/bulk/bulk.h"
#include "gen/bulk/footprint.h"
#include "gen/machine/region.h"

#include <stdlib.h>

/* A group, which never lies across two tiles. */
typedef struct {
    const sit_part_scores *scores;
    uint32_t group;
    uint32_t first_slot;
} wanted_group;

typedef struct {
    size_t first, end;                                /* of the wanted groups */
    uint32_t index[SIT_SYMMETRIES][SIT_GROUP_SLICES]; /* in a chunk, of each slot */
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
    wanted_group *wanted;
    size_t wanted_count;
    sit_region room; /* a group's positions for each tile, and then for each thread */
} reading;

static sit_score *room_of(const reading *self, size_t number) {
    return (sit_score *)self->room.data + number * SIT_GROUP_POSITIONS;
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

static void place_slice(const reading *self, const sit_part_index *index, uint32_t slice, tile *in,
                        uint32_t slot) {
    sit_position men;
    if (!sit_slice_men(index, slice, &men))
        return;
    for (int axis = 0; axis < self->layout.axes; axis++) {
        sit_man man = self->layout.man[axis];
        int square = sit_first(sit_men(&men, man.color, man.piece));
        sit_remove(&men, sit_bit(square));
        for (int symmetry = 0; symmetry < SIT_SYMMETRIES; symmetry++)
            in->index[symmetry][slot] =
                in->index[symmetry][slot] << 6 | (uint32_t)sit_transform(symmetry, square);
    }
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
        if (self->tile_count == SIT_GROUPS_A_READING)
            return false;
        self->tiles[self->tile_count++] = (tile){.first = self->wanted_count};
        slot = 0;
    }
    tile *in = &self->tiles[self->tile_count - 1];
    self->wanted[self->wanted_count++] = (wanted_group){scores, group, slot};
    in->end = self->wanted_count;
    for (uint32_t i = 0; i < slices; i++)
        place_slice(self, &scores->index, group * SIT_GROUP_SLICES + i, in, slot + i);
    return true;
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
            const uint32_t *index = own->index[images->symmetry[i]];
            sit_score *row = room_of(self, number) + SIT_GROUP_SLICES * place;
            for (int slot = 0; slot < SIT_GROUP_SLICES; slot++)
                row[slot] = scores[index[slot]];
        }
    }
    return status;
}

static sit_status set_tile(void *context, int worker, uint32_t number, sit_error *error) {
    const reading *self = context;
    const sit_kernels *kernels = self->reader->kernels;
    sit_score *slices = room_of(self, self->tile_count + (size_t)worker);
    size_t from_at[64];
    size_t to_at[64];
    for (size_t i = 0; i < 64; i++) {
        from_at[i] = i * SIT_GROUP_SLICES;
        to_at[i] = i * SIT_SLICE_POSITIONS;
    }
    for (size_t row = 0; row < 64; row++)
        kernels->transpose(room_of(self, number) + 64 * row * SIT_GROUP_SLICES, from_at,
                           slices + 64 * row, to_at);
    sit_status status = SIT_OK;
    for (size_t i = self->tiles[number].first; i < self->tiles[number].end && status == SIT_OK;
         i++) {
        const wanted_group *own = &self->wanted[i];
        status = sit_part_scores_set(own->scores, kernels, own->group,
                                     slices + to_at[own->first_slot], error);
    }
    return status;
}

static size_t room_bytes(size_t tiles, int threads) {
    return (tiles + (size_t)threads) * SIT_GROUP_POSITIONS * sizeof(sit_score);
}

static sit_status read_tiles(reading *self, sit_error *error) {
    sit_pool *pool = self->reader->pool;
    sit_status status = SIT_OK;
    /* The first reading has the most tiles. */
    if (!self->room.data)
        status = sit_region_new(&self->room, room_bytes(self->tile_count, sit_pool_threads(pool)),
                                error);
    if (status == SIT_OK)
        status = sit_pool_run(pool, self->layout.chunks, read_chunk, self, error);
    if (status == SIT_OK)
        status = sit_pool_run(pool, self->tile_count, set_tile, self, error);
    self->tile_count = 0;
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
    /* A part has a slice for each place of a chunk at most. */
    size_t tiles = sit_chunk_positions(&layout) / SIT_GROUP_SLICES;
    sit_footprint bulk = sit_footprint_of((sit_origin){rules, material, metric}, true, threads);
    return sizeof(reading) +
           room_bytes(tiles < SIT_GROUPS_A_READING ? tiles : SIT_GROUPS_A_READING, threads) +
           bulk.held_bytes + bulk.working_bytes +
           3 * (uint64_t)threads * sit_chunk_positions(&layout) * sizeof(sit_score);
}
