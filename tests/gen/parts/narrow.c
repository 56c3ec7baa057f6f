/* The kernels for narrow scores against plain definitions, on each instruction set. */
#include "gen/kernels/kernels.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>
#include <string.h>

static uint64_t random_word(uint64_t *seed) {
    return (uint64_t)test_random(seed, UINT32_MAX) << 32 ^ test_random(seed, UINT32_MAX);
}

static void expect_transposed(const sit_kernels *kernels, bool is_narrow) {
    enum { TO_BYTES = 192 };
    static uint8_t from[64][128];
    static uint8_t to[64][TO_BYTES];
    const uint8_t *rows[64];
    uint64_t seed = 5;
    for (size_t i = 0; i < sizeof from; i++)
        from[i / 128][i % 128] = (uint8_t)test_random(&seed, 256);
    for (int i = 0; i < 64; i++)
        rows[i] = from[5 * i % 64];
    kernels->transpose_rows(rows, is_narrow, to[0], TO_BYTES);
    size_t width = sit_row_bytes(is_narrow) / 64;
    size_t wrong = 0;
    for (size_t i = 0; i < SIT_SLICE_POSITIONS; i++)
        wrong += memcmp(&to[i / 64][i % 64 * width], &rows[i % 64][i / 64 * width], width) != 0;
    cr_expect_eq(wrong, 0);
}

static void expect_turned(const sit_kernels *kernels) {
    uint8_t squares[64];
    uint8_t turned[64];
    for (int square = 0; square < 64; square++)
        squares[square] = (uint8_t)square;
    int wrong = 0;
    for (int symmetry = 0; symmetry < SIT_SYMMETRIES; symmetry++) {
        kernels->turn_narrow_row(squares, symmetry, turned);
        for (int square = 0; square < 64; square++)
            wrong += turned[square] != sit_transform(symmetry, square);
    }
    cr_expect_eq(wrong, 0);
}

static sit_score random_score(uint64_t *seed, sit_metric metric, uint32_t most_steps) {
    int kind = (int)test_random(seed, 9);
    int steps = (int)test_random(seed, most_steps);
    if (kind < 3)
        return (sit_score)(SIT_SCORE_BLESSED + kind);
    if (metric == SIT_WDL)
        return (sit_score)(kind % 2 ? sit_win_in(1 + steps / 2) : sit_loss_in(steps));
    return (sit_score)(kind % 2 ? sit_win_in(2 * steps + 1) : sit_loss_in(2 * steps));
}

/* Adds an exit that leads to random scores, and raises `best` to what it is worth. */
static void add_random_exit(const sit_kernels *kernels, uint64_t *seed, sit_metric metric,
                            sit_slice_exits *exits, sit_score best[SIT_SLICE_POSITIONS]) {
    _Alignas(64) sit_score wide[SIT_SLICE_POSITIONS];
    _Alignas(64) uint8_t narrow[SIT_SLICE_POSITIONS];
    sit_slice_scores after = {random_word(seed) | SIT_RANK_1, wide};
    size_t count = 64 * (size_t)sit_count(after.rows);
    uint32_t most_steps = test_random(seed, 3) ? SIT_NARROW_STEPS : 400;
    for (size_t i = 0; i < count; i++)
        wide[i] = random_score(seed, metric, most_steps);
    sit_kept_rows kept = {after.rows, narrow,
                          kernels->narrow(wide, count, sit_narrow_form(metric), narrow),
                          test_random(seed, 2)};
    cr_assert_eq(kept.is_narrow, most_steps == SIT_NARROW_STEPS);
    kept.bytes = kept.is_narrow ? narrow : (const uint8_t *)wide;
    exits->limit_plies =
        metric == SIT_DTM && test_random(seed, 2) ? 1 + (int)test_random(seed, 300) : 0;
    uint64_t legal[64];
    for (int row = 0; row < 64; row++)
        legal[row] = random_word(seed);
    kernels->add_exit(exits, legal, kept);
    for (int place = 0; place < SIT_SLICE_POSITIONS; place++) {
        int to = kept.mirrored ? place ^ (64 * 7 + 7) : place;
        int score =
            after.rows >> to / 64 & 1 ? sit_kept_row(&after, to / 64)[to % 64] : SIT_SCORE_DRAW;
        if (metric == SIT_WDL && sit_has_plies((sit_score)score))
            score = score > SIT_SCORE_DRAW ? SIT_SCORE_WIN : SIT_SCORE_LOSS;
        sit_score worth = sit_score_of_exit(metric, (sit_score)score, exits->limit_plies);
        if (legal[place / 64] >> place % 64 & 1 && worth > best[place])
            best[place] = worth;
    }
}

static void expect_best_exits(const sit_kernels *kernels) {
    static sit_slice_exits exits;
    uint64_t seed = 7;
    for (int trial = 0; trial < 200; trial++) {
        sit_metric metric = trial % 4 ? SIT_DTM : SIT_WDL;
        sit_score best[SIT_SLICE_POSITIONS] = {0};
        memset(&exits, 0, offsetof(sit_slice_exits, best));
        for (int i = 0; i <= trial % 3; i++)
            add_random_exit(kernels, &seed, metric, &exits, best);
        kernels->settle_exits(&exits, metric);
        kernels->draw_rows(~exits.rows, exits.any, exits.best);
        cr_assert_eq(memcmp(exits.best, best, sizeof best), 0, "trial %d", trial);
    }
}

static void try_isa(const char *isa) {
    const sit_kernels *kernels = NULL;
    if (sit_kernels_choose(isa, &kernels, NULL) != SIT_OK)
        cr_skip_test("this processor lacks %s", isa);
    expect_transposed(kernels, true);
    expect_transposed(kernels, false);
    expect_turned(kernels);
    expect_best_exits(kernels);
}

Test(narrow, portable) { try_isa("portable"); }
Test(narrow, avx2) { try_isa("avx2"); }
Test(narrow, avx512) { try_isa("avx512"); }
