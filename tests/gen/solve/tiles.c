#include "gen/solve/tiles.h"

#include "tests/support/positions.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static uint32_t count_sound_tiles(const sit_frame *frame, sit_color mover, int threads) {
    sit_tiles tiles;
    sit_tiles_lay(&tiles, frame, mover, threads);
    cr_assert_eq(tiles.first[0], 0);
    cr_assert_eq(tiles.first[tiles.count], frame->layout.chunks);
    bool seen[SIT_MAX_TILES] = {false};
    for (uint32_t tile = 0; tile < tiles.count; tile++) {
        int size = tiles.first[tile + 1] - tiles.first[tile];
        cr_assert(size > 0 && size <= SIT_TILE_CHUNKS);
        const uint16_t *chunks = tiles.chunk + tiles.first[tile];
        for (int i = 0; i < size; i++) {
            cr_assert(chunks[i] < frame->layout.chunks && !seen[chunks[i]]);
            seen[chunks[i]] = true;
            cr_assert_eq(frame->chunk[chunks[i]].king[!mover], frame->chunk[*chunks].king[!mover]);
        }
    }
    return tiles.count;
}

Test(tiles, hold_every_chunk_once_and_leave_no_thread_idle) {
    static const char *const endings[] = {"KRvK", "KRSvKNP"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        sit_frame *frame = sit_frame_new(test_material(endings[i]), true);
        for (sit_color mover = SIT_WHITE; mover <= SIT_BLACK; mover++) {
            cr_expect_lt(count_sound_tiles(frame, mover, 2), frame->layout.chunks / 4);
            for (int threads = 1; threads <= 256; threads *= 2)
                cr_expect_geq(count_sound_tiles(frame, mover, threads), (uint32_t)threads);
            cr_expect_eq(count_sound_tiles(frame, mover, 1000), frame->layout.chunks);
        }
        free(frame);
    }
}
