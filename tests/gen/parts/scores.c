/* Scores come back as they were put, whatever form they are kept in and wherever they lie. */
#include "tests/support/parts.h"
#include "tests/support/positions.h"
#include "tests/support/scene.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define LARGE_PART "7k/8/8/8/8/8/f7/2NFK3 w"

enum { SLICES = 48 };

/* Around the longest that a byte holds. */
static sit_slice_scores random_slice(uint64_t seed, uint32_t step,
                                     sit_score room[SIT_SLICE_POSITIONS]) {
    static const uint32_t lengths[8] = {124, 125, 126, 127, 150, 151, 152, 4000};
    uint32_t steps = lengths[seed % 8];
    bool longest_wins = seed / 8 % 2;
    seed++;
    uint64_t rows = 1 + ((uint64_t)test_random(&seed, UINT32_MAX) << test_random(&seed, 33));
    for (int i = 0; i < 64 * sit_count(rows); i++) {
        uint32_t kind = i > 2 ? test_random(&seed, 12) : 4U + (i ? (uint32_t)i : longest_wins);
        uint32_t length = i ? (i < 3 ? 100 : 1 + test_random(&seed, 100)) : steps;
        int score = kind == 0  ? SIT_SCORE_NONE
                    : kind < 4 ? SIT_SCORE_BLESSED + (int)kind - 1
                    : kind % 2 ? sit_win_in((int)(step * length + step - 1))
                               : sit_loss_in((int)(step * length));
        room[i] = (sit_score)score;
    }
    return (sit_slice_scores){rows, room};
}

static void put_slices(sit_part_scores *scores, sit_score_room *room, sit_metric metric) {
    sit_part part = test_part_of(LARGE_PART);
    cr_assert_eq(sit_part_scores_open(scores, room, &part, SIT_WHITE, metric, NULL), SIT_OK);
    for (uint32_t slice = 0; slice < SLICES; slice++) {
        _Alignas(64) sit_score kept[SIT_SLICE_POSITIONS];
        cr_assert_eq(sit_part_scores_put(scores, slice,
                                         random_slice(slice, 1 + (metric == SIT_DTM), kept), NULL),
                     SIT_OK);
    }
}

static void open_room(sit_score_room *room, const char *isa, uint64_t memory_bytes) {
    const sit_kernels *kernels = NULL;
    if (sit_kernels_choose(isa, &kernels, NULL) != SIT_OK)
        cr_assert_eq(sit_kernels_choose(NULL, &kernels, NULL), SIT_OK);
    sit_score_room_open(room, kernels, test_score_room()->pages, memory_bytes);
    snprintf(room->work_path, sizeof room->work_path, "%s/overflow", test_temp_dir());
}

static void expect_slices(const sit_part_scores *scores, sit_metric metric) {
    for (uint32_t slice = 0; slice < SLICES; slice++) {
        _Alignas(64) sit_score room[2][SIT_SLICE_POSITIONS];
        sit_slice_scores put = random_slice(slice, 1 + (metric == SIT_DTM), room[0]);
        sit_slice_scores got = sit_part_scores_rows(scores, slice, room[1]);
        cr_assert_eq(got.rows, put.rows);
        cr_assert_eq(
            memcmp(got.scores, put.scores, 64 * sizeof(sit_score) * (size_t)sit_count(got.rows)), 0,
            "slice %u comes back changed", slice);
        cr_expect_eq(scores->slice[slice].draw == SIT_NARROW_DRAW, slice % 8 < 2, "slice %u",
                     slice);
        cr_expect_eq(scores->slice[slice].draw != 0, slice % 8 < 5, "slice %u", slice);
    }
}

Test(scores, come_back_from_pages_and_from_the_work_file) {
    const char *const sets[] = {"portable", "avx2", "avx512"};
    for (int i = 0; i < 6; i++) {
        sit_metric metric = i % 2 ? SIT_DTM : SIT_DTZ;
        sit_score_room room;
        sit_part_scores scores;
        open_room(&room, sets[i / 2], 40000);
        put_slices(&scores, &room, metric);
        cr_expect(!scores.slice[0].bytes.in_file && scores.slice[SLICES - 1].bytes.in_file);
        expect_slices(&scores, metric);
        cr_expect_eq(sit_score_room_status(&room, NULL), SIT_OK);
        sit_part_scores_close(&scores);
        cr_expect_eq(room.free_bytes, 40000);
        sit_score_room_close(&room);
    }
}

Test(scores, that_are_closed_leave_their_disk_to_the_next) {
    sit_score_room room;
    sit_part_scores scores[3];
    open_room(&room, NULL, 0);
    put_slices(&scores[0], &room, SIT_DTM);
    put_slices(&scores[1], &room, SIT_DTZ);
    uint64_t bytes = room.file.bytes;
    sit_part_scores_close(&scores[0]);
    put_slices(&scores[2], &room, SIT_DTM);
    cr_expect_eq(room.file.bytes, bytes);
    expect_slices(&scores[1], SIT_DTZ);
    expect_slices(&scores[2], SIT_DTM);
    sit_part_scores_close(&scores[1]);
    sit_part_scores_close(&scores[2]);
    sit_score_room_close(&room);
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
    open_room(&room, NULL, 0);
    put_slices(&scores, &room, SIT_DTM);
    int file = open_work_file(room.work_path);
    cr_assert_eq(pwrite(file, "damage", 6, (off_t)scores.slice[5].bytes.offset), 6);
    close(file);
    _Alignas(64) sit_score got[SIT_SLICE_POSITIONS];
    cr_expect_eq(sit_part_scores_rows(&scores, 5, got).rows, 0);
    sit_error error;
    cr_assert_eq(sit_score_room_status(&room, &error), SIT_SYSTEM);
    cr_expect(strstr(error.message, room.work_path), "%s", error.message);
    sit_part_scores_close(&scores);
    sit_score_room_close(&room);
}
