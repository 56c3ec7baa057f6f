/* Only the attacker's DTM is read. It waits in SIT_DEFENDER_NEXT, which no layer uses yet, and one
 * step of the lone king from there gives the floor. */
#include "gen/solve/layer_start.h"

#include "gen/solve/sources.h"
#include "tables/index/slice_sets.h"

#include <string.h>

static void report(const sit_pass *pass, int worker, double done) {
    if (worker == 0)
        sit_pass_report(pass, SIT_STAGE_DEPENDENCIES, done);
}

/* False if a mate is too long for a byte. The loop has no branch, so that it takes vectors. */
static bool seed_attacker(const sit_score *restrict dtm, size_t count, uint8_t *restrict fastest,
                          uint8_t *restrict own) {
    sit_layer_moves(dtm, count, fastest);
    uint8_t too_long = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t drawn = (uint8_t) - (dtm[i] == SIT_SCORE_DRAW);
        too_long |= (uint8_t)((fastest[i] >= SIT_NEVER_MATE) & ~drawn);
        own[i] = (uint8_t)((-(fastest[i] != 0) & ~drawn) | (SIT_NEVER_MATE & drawn));
    }
    return !too_long;
}

static sit_status start_attacker(void *context, int worker, uint32_t chunk, sit_error *error) {
    const sit_pass *pass = context;
    const sit_layout *layout = &pass->geometry->layout;
    sit_scratch *scratch = pass->scratch[worker];
    report(pass, worker, 0.75 * chunk / layout->chunks);
    sit_status status = sit_sources_own(pass, scratch, chunk, SIT_WHITE, scratch->chunk[0], error);
    if (status == SIT_OK &&
        !seed_attacker(scratch->chunk[0], sit_chunk_positions(layout),
                       sit_layer_slice(&pass->layers, SIT_DEFENDER_NEXT, chunk, 0),
                       sit_layer_slice(&pass->layers, SIT_ATTACKER, chunk, 0)))
        status = sit_layer_fail_too_long(error);
    sit_layer_arrays_put_away(&pass->layers, chunk);
    return status == SIT_OK ? sit_spill_status(&scratch->io, error) : status;
}

/* A floor of 0 has no legal move. In layer 0 only such a checkmate counts. */
static void judge_stuck(const sit_layout *layout, const sit_slice *at, uint8_t *floor,
                        uint8_t *own) {
    size_t positions = 64 * (size_t)sit_slice_rows(layout);
    uint8_t *stuck = memchr(floor, 0, positions);
    uint64_t unchecked[64];
    if (stuck)
        sit_slice_safe(layout, at, SIT_BLACK, unchecked);
    while (stuck) {
        size_t i = (size_t)(stuck - floor);
        own[i] = floor[i] = unchecked[i / 64] >> i % 64 & 1 ? SIT_NO_MATE : 0;
        stuck = memchr(stuck + 1, 0, positions - i - 1);
    }
}

static void start_defender_slice(const sit_pass *pass, const sit_captures *captures, uint32_t chunk,
                                 uint32_t slice) {
    const sit_layout *layout = &pass->geometry->layout;
    size_t positions = sit_layer_slice_bytes(pass->geometry);
    uint8_t *own = sit_layer_slice(&pass->layers, SIT_DEFENDER, chunk, slice);
    uint8_t *floor = sit_layer_slice(&pass->layers, SIT_DEFENDER_FLOOR, chunk, slice);
    memset(own, SIT_NO_MATE, positions);
    memset(floor, SIT_NO_MATE, positions);
    sit_slice at = sit_slice_at(layout, pass->geometry->chunk[chunk].king, slice);
    if (!at.possible)
        return;

    _Alignas(64) sit_score best[64 * 64];
    _Alignas(64) uint8_t captured[64 * 64];
    uint64_t legal[64];
    pass->kernels->best_capture(layout, &at, slice, captures->list, captures->count, 0, best);
    sit_slice_safe(layout, &at, SIT_WHITE, legal);
    pass->kernels->fill_outside(best, legal, sit_slice_rows(layout), SIT_SCORE_DRAW);
    sit_layer_moves(best, positions, captured);

    uint64_t open = ~0ULL >> (64 - sit_slice_rows(layout));
    sit_layer_work work = {.geometry = pass->geometry,
                           .chunk = chunk,
                           .slice = slice,
                           .other = sit_layer_slice(&pass->layers, SIT_DEFENDER_NEXT, 0, 0),
                           .open = &open};
    pass->kernels->defend(&work, captured, own, floor);
    judge_stuck(layout, &at, floor, own);
}

static sit_status start_defender(void *context, int worker, uint32_t chunk, sit_error *error) {
    const sit_pass *pass = context;
    sit_scratch *scratch = pass->scratch[worker];
    report(pass, worker, 0.75 + 0.25 * chunk / pass->geometry->layout.chunks);
    sit_captures captures;
    sit_sources_captures(pass, scratch, pass->geometry->chunk[chunk].king, SIT_BLACK, &captures);
    for (uint32_t slice = 0; slice < pass->geometry->slices; slice++)
        start_defender_slice(pass, &captures, chunk, slice);
    sit_layer_arrays_put_away(&pass->layers, chunk);
    sit_layer_arrays_put_away_after(&pass->layers, SIT_DEFENDER_NEXT, chunk, SIT_BLACK);
    return sit_spill_status(&scratch->io, error);
}

sit_status sit_layers_start(sit_pass *pass, sit_error *error) {
    uint32_t chunks = pass->geometry->layout.chunks;
    sit_status status = sit_pool_run(pass->pool, chunks, start_attacker, pass, error);
    return status == SIT_OK ? sit_pool_run(pass->pool, chunks, start_defender, pass, error)
                            : status;
}
