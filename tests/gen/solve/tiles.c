#include "gen/solve/tiles.h"

#include "tests/support/positions.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static uint32_t count_sound_tiles(const sit_geometry *geometry, sit_color mover, int threads) {
    sit_tiles tiles;
    sit_tiles_lay(&tiles, geometry, mover, threads);
    cr_assert_eq(tiles.first[0], 0);
    cr_assert_eq(tiles.first[tiles.count], geometry->layout.chunks);
    bool seen[SIT_MAX_TILES] = {false};
    for (uint32_t tile = 0; tile < tiles.count; tile++) {
        int size = tiles.first[tile + 1] - tiles.first[tile];
        cr_assert(size > 0 && size <= SIT_TILE_CHUNKS);
        const uint16_t *chunks = tiles.chunk + tiles.first[tile];
        for (int i = 0; i < size; i++) {
            cr_assert(chunks[i] < geometry->layout.chunks && !seen[chunks[i]]);
            seen[chunks[i]] = true;
            cr_assert_eq(geometry->chunk[chunks[i]].king[!mover],
                         geometry->chunk[*chunks].king[!mover]);
        }
    }
    return tiles.count;
}

Test(tiles, hold_every_chunk_once_and_leave_no_thread_idle) {
    static const char *const endings[] = {"KRvK", "KRSvKNP"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        sit_geometry *geometry = sit_geometry_new(test_material(endings[i]), true);
        for (sit_color mover = SIT_WHITE; mover <= SIT_BLACK; mover++) {
            cr_expect_lt(count_sound_tiles(geometry, mover, 2), geometry->layout.chunks / 4);
            for (int threads = 1; threads <= 256; threads *= 2)
                cr_expect_geq(count_sound_tiles(geometry, mover, threads), (uint32_t)threads);
            cr_expect_eq(count_sound_tiles(geometry, mover, 1000), geometry->layout.chunks);
        }
        free(geometry);
    }
}
