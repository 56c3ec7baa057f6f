#include "gen/parts/batch.h"

#include <stdlib.h>

sit_status sit_batch_open(sit_batch *batch, sit_error *error) {
    int threads = sit_pool_threads(batch->pool);
    batch->workers = calloc((size_t)threads, sizeof(sit_batch_worker *));
    if (!batch->workers)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (int i = 0; i < threads; i++) {
        sit_region region;
        sit_status status = sit_region_new(&region, sizeof(sit_batch_worker), error);
        if (status != SIT_OK)
            return status;
        batch->workers[i] = region.data;
        batch->workers[i]->region = region;
        batch->workers[i]->io.kernels = batch->kernels;
    }
    return SIT_OK;
}

static void close_journals(sit_batch *batch) {
    sit_journals_close(&batch->exits);
    sit_journals_close(&batch->solved);
    batch->exits = batch->solved = (sit_journals){0};
}

void sit_batch_close(sit_batch *batch) {
    close_journals(batch);
    for (int i = 0; batch->workers && i < sit_pool_threads(batch->pool) && batch->workers[i]; i++) {
        sit_batch_worker *worker = batch->workers[i];
        sit_region region = worker->region;
        sit_by_ply_release(&worker->by_ply);
        sit_region_free(&worker->by_slice.room);
        sit_spill_io_release(&worker->io);
        sit_region_free(&region);
    }
    free(batch->workers);
    sit_region_free(&batch->room);
}

/* Hands out a region piece by piece, or with no region only adds up the pieces. */
typedef struct {
    char *start;
    size_t used;
} carving;

static void *carve(carving *room, size_t count, size_t size) {
    /* The gap keeps the same slice of each bitmap in different sets of the processor's cache. */
    enum { LINE_BYTES = 64, GAP_BYTES = 41 * LINE_BYTES };
    size_t first = room->used;
    room->used += (count * size + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES + GAP_BYTES;
    return room->start ? room->start + first : NULL;
}

static int most_moves(sit_color color, sit_piece piece) {
    int most = 0;
    for (int square = 0; square < 64; square++) {
        int moves = sit_count(sit_quiet_targets(color, piece, square, 0));
        most = moves > most ? moves : most;
    }
    return most;
}

static void lay_out_neighbours(sit_batch *batch, carving *room) {
    size_t slices = (size_t)batch->groups * SIT_GROUP_SLICES;
    batch->cross = carve(room, (size_t)64 * 64, sizeof *batch->cross);
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        sit_neighbour_slices *own = &batch->neighbours[side];
        *own = (sit_neighbour_slices){.empty_slice = (uint32_t)slices, .cross = batch->cross};
        for (sit_piece piece = 0; piece < SIT_PIECE_KINDS; piece++)
            if (piece != SIT_KING && piece != SIT_PAWN && batch->material.men[side][piece])
                *(sit_slides(piece) ? &own->slides : &own->steps) +=
                    batch->material.men[side][piece] * most_moves(side, piece);
        own->slices = carve(room, slices * (size_t)(own->steps + own->slides), sizeof *own->slices);
        own->ways = carve(room, slices * (size_t)own->slides, sizeof *own->ways);
    }
}

static void lay_out_bitmaps(sit_batch *batch, carving *room) {
    lay_out_neighbours(batch, room);
    /* With the one that is always empty. */
    size_t slices = (size_t)batch->groups * SIT_GROUP_SLICES + 1;
    enum { BITMAPS = 5 };
    sit_bitmap *bitmaps[BITMAPS] = {&batch->unsaved[0], &batch->unsaved[1], &batch->not_won,
                                    &batch->lost[0], &batch->lost[1]};
    for (size_t i = 0; i < BITMAPS; i++) {
        bitmaps[i]->words = carve(room, 64 * slices, sizeof(uint64_t));
        bitmaps[i]->rows = carve(room, slices, sizeof(uint64_t));
    }
    batch->cornered = carve(room, slices, sizeof(uint64_t));
    batch->won_rows = carve(room, slices, sizeof(uint64_t));
    batch->swept = carve(room, batch->groups, sizeof *batch->swept);
    for (int i = 0; i < SIT_MARK_SETS; i++) {
        batch->marks[i].rows = carve(room, slices, sizeof *batch->marks[i].rows);
        batch->marks[i].any = carve(room, batch->groups, sizeof *batch->marks[i].any);
    }
    for (int i = 0; i < 2; i++)
        batch->next_exit[i] = carve(room, batch->groups, sizeof(sit_cursor));
}

static void lay_out_layers(sit_part_layer *layer, size_t slices, carving *room) {
    uint8_t **arrays[] = {&layer->white, &layer->white_dtm, &layer->black, &layer->black_next,
                          &layer->black_floor};
    uint64_t **rows[] = {&layer->white_open, &layer->black_open, &layer->white_changed,
                         &layer->black_changed, &layer->black_waiting};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        *arrays[i] = carve(room, slices, SIT_SLICE_POSITIONS);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        *rows[i] = carve(room, slices, sizeof(uint64_t));
}

static size_t lay_out(sit_batch *batch) {
    carving room = {batch->room.data, 0};
    size_t slices = (size_t)batch->groups * SIT_GROUP_SLICES;
    batch->part_of = carve(&room, batch->groups, sizeof(sit_batch_part *));
    batch->pieces = carve(&room, slices, sizeof *batch->pieces);
    if (batch->metric == SIT_DTH)
        lay_out_layers(&batch->layer, slices, &room);
    else
        lay_out_bitmaps(batch, &room);
    return room.used;
}

uint64_t sit_batch_bytes(sit_material material, sit_metric metric, uint32_t groups) {
    return lay_out(&(sit_batch){.material = material, .metric = metric, .groups = groups});
}

uint64_t sit_batch_worker_bytes(void) {
    /* A group's exits wait to be sorted by ply, in room that doubles as it grows. */
    return sizeof(sit_batch_worker) + 2 * (uint64_t)SIT_GROUP_POSITIONS * sizeof(uint64_t);
}

static sit_status open_journals(const sit_batch *batch, sit_journals *journals, bool by_ply,
                                const char *work_path, sit_error *error) {
    return sit_journals_open(journals, batch->groups, batch->pages, by_ply)
               ? sit_spill_open_nameless(journals->spill, work_path, error)
               : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

sit_status sit_batch_start(sit_batch *batch, sit_metric metric, sit_batch_part *parts, size_t count,
                           uint64_t journal_bytes, const char *work_path, sit_error *error) {
    close_journals(batch);
    batch->material = parts->index.part.material;
    batch->metric = metric;
    batch->parts = parts;
    batch->count = count;
    batch->groups = batch->slices = 0;
    for (sit_batch_part *part = parts; part < parts + count; part++) {
        part->first_group = batch->groups;
        batch->groups += sit_part_groups(&part->index);
        batch->slices += part->index.slices;
    }
    size_t bytes = sit_batch_bytes(batch->material, metric, batch->groups);
    if (bytes > batch->room.bytes) {
        sit_region_free(&batch->room);
        sit_status status = sit_region_new(&batch->room, bytes, error);
        if (status != SIT_OK)
            return status;
    }
    lay_out(batch);
    for (int way = 0; way < 64 * 64 && metric != SIT_DTH; way++)
        batch->cross[way] = sit_between(way / 64, way % 64);
    for (const sit_batch_part *part = parts; part < parts + count; part++)
        for (uint32_t i = 0; i < sit_part_groups(&part->index); i++)
            batch->part_of[part->first_group + i] = part;
    for (int i = 0; i < sit_pool_threads(batch->pool); i++)
        batch->workers[i]->io.holding = NULL;

    sit_page_store_share(batch->pages, journal_bytes, 8 * (size_t)batch->groups);
    sit_status status = open_journals(batch, &batch->exits, true, work_path, error);
    return status == SIT_OK ? open_journals(batch, &batch->solved, false, work_path, error)
                            : status;
}
