/* Scores come back as they were put, whatever form they are kept in and wherever they lie. */
#include "tests/support/parts.h"
#include "tests/support/positions.h"
#include "tests/support/scene.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define LARGE_PART "7k/8/8/8/8/8/f7/2NFK3 w"

enum { SLICES = 48 };

/* Around the most that a byte holds, in steps of one ply and of two. */
static sit_slice_scores random_slice(uint64_t seed, sit_score room[SIT_SLICE_POSITIONS]) {
    uint32_t step = 1 + seed % 2;
    uint32_t codes =
        seed % 8 < 6 ? 250 + (uint32_t)seed % 8 / 2 * 2 - (uint32_t)seed / 8 % 2 : 4000;
    seed++;
    uint32_t losses = test_random(&seed, codes + 1);
    uint64_t rows = 1 + ((uint64_t)test_random(&seed, UINT32_MAX) << test_random(&seed, 33));
    for (int i = 0; i < 64 * sit_count(rows); i++) {
        uint32_t code = i ? i == 1 ? codes - 1 : test_random(&seed, codes + 4) : losses - !!losses;
        int score = code < losses  ? sit_loss_in((int)(step * code))
                    : code < codes ? sit_win_in((int)(step * (code - losses) + 1))
                    : code > codes ? SIT_SCORE_BLESSED + (int)(code - codes) - 1
                                   : SIT_SCORE_NONE;
        room[i] = (sit_score)score;
    }
    return (sit_slice_scores){rows, room};
}

static void put_slices(sit_part_scores *scores, sit_score_room *room, const char *isa,
                       uint64_t memory_bytes) {
    const sit_kernels *kernels = NULL;
    if (sit_kernels_choose(isa, &kernels, NULL) != SIT_OK)
        cr_assert_eq(sit_kernels_choose(NULL, &kernels, NULL), SIT_OK);
    sit_score_room_open(room, kernels, test_score_room()->pages, memory_bytes);
    snprintf(room->work_path, sizeof room->work_path, "%s/overflow", test_temp_dir());
    sit_part part = test_part_of(LARGE_PART);
    cr_assert_eq(sit_part_scores_open(scores, room, &part, SIT_WHITE, NULL), SIT_OK);
    for (uint32_t slice = 0; slice < SLICES; slice++) {
        _Alignas(64) sit_score kept[SIT_SLICE_POSITIONS];
        cr_assert_eq(sit_part_scores_put(scores, slice, random_slice(slice, kept), NULL), SIT_OK);
    }
}

static void expect_rows(const sit_part_scores *scores, uint32_t slice, uint64_t wanted) {
    _Alignas(64) sit_score room[2][SIT_SLICE_POSITIONS];
    sit_slice_scores put = random_slice(slice, room[0]);
    sit_slice_scores got = sit_part_scores_rows(scores, slice, wanted, room[1]);
    cr_assert_eq(got.rows & wanted, put.rows & wanted);
    for (uint64_t rows = got.rows; rows;) {
        int row = sit_pop(&rows);
        if (memcmp(sit_kept_row(&got, row), sit_kept_row(&put, row), 64 * sizeof(sit_score)) != 0)
            cr_assert_fail("row %d of slice %u comes back changed", row, slice);
    }
}

Test(scores, come_back_from_pages_and_from_the_work_file) {
    const char *const sets[] = {"portable", "avx2", "avx512"};
    for (int i = 0; i < 3; i++) {
        sit_score_room room;
        sit_part_scores scores;
        put_slices(&scores, &room, sets[i], 40000);
        cr_expect(!scores.slice[0].bytes.in_file && scores.slice[SLICES - 1].bytes.in_file);
        int narrow = 0;
        for (uint32_t slice = 0; slice < SLICES; slice++) {
            narrow += scores.slice[slice].bytes.count == 64 * sit_count(scores.slice[slice].rows);
            expect_rows(&scores, slice, ~0ULL);
            for (int row = 0; row < 64; row += 7)
                expect_rows(&scores, slice, sit_bit(row));
        }
        cr_expect(narrow > SLICES / 4 && narrow < 3 * SLICES / 4, "%d take bytes", narrow);
        cr_expect_eq(sit_score_room_status(&room, NULL), SIT_OK);
        sit_part_scores_close(&scores);
        cr_expect_eq(room.free_bytes, 40000);
        sit_score_room_close(&room);
    }
}

/* The file has no name, so it is reached through its descriptor. */
static int open_work_file(const char *path) {
    for (int file = 0; file < 1024; file++) {
        char link[64];
        char target[SIT_WORK_PATH_BYTES + 16] = "";
        snprintf(link, sizeof link, "/proc/self/fd/%d", file);
        if (readlink(link, target, sizeof target - 1) > 0 && strstr(target, strrchr(path, '/')))
            return open(link, O_WRONLY);
    }
    return -1;
}

Test(scores, a_damaged_work_file_fails_the_room) {
    sit_score_room room;
    sit_part_scores scores;
    put_slices(&scores, &room, NULL, 0);
    int file = open_work_file(room.work_path);
    cr_assert_eq(pwrite(file, "damage", 6, (off_t)scores.slice[5].bytes.offset), 6);
    close(file);
    _Alignas(64) sit_score got[SIT_SLICE_POSITIONS];
    cr_expect_eq(sit_part_scores_rows(&scores, 5, ~0ULL, got).rows, 0);
    sit_error error;
    cr_assert_eq(sit_score_room_status(&room, &error), SIT_SYSTEM);
    cr_expect(strstr(error.message, room.work_path), "%s", error.message);
    sit_part_scores_close(&scores);
    sit_score_room_close(&room);
}
