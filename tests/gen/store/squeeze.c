/* The spill's coding. A checkpoint may be resumed on another processor, so every instruction set
 * must write the same bytes. */
#include "gen/kernels/kernels.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>
#include <stdlib.h>

/* `squeezed` has just the room that is promised, for the sanitizers to watch. */
static void expect_coding(const sit_kernels *kernels, const uint64_t *words, size_t count,
                          const uint8_t *expected, size_t bytes) {
    uint8_t *squeezed = malloc(9 * count);
    uint64_t *back = malloc(count * sizeof *back);
    cr_assert(squeezed && back);
    cr_expect_eq(kernels->squeeze(words, count, squeezed), bytes);
    cr_expect_arr_eq(squeezed, expected, bytes);
    kernels->unsqueeze(squeezed, count, back);
    cr_expect_arr_eq(back, words, count * sizeof *back);
    free(squeezed);
    free(back);
}

static void try_isa(const char *isa) {
    const sit_kernels *kernels = NULL;
    if (sit_kernels_choose(isa, &kernels, NULL) != SIT_OK)
        cr_skip_test("this processor lacks %s", isa);
    expect_coding(kernels, (const uint64_t[]){0}, 1, (const uint8_t[]){0}, 1);
    expect_coding(kernels, (const uint64_t[]){0x8877665544332211}, 1,
                  (const uint8_t[]){0xFF, 0x11, 0x22, 0x33, 0x44, 0x55, 0x66, 0x77, 0x88}, 9);

    uint64_t seed = 5;
    uint64_t words[256] = {0};
    uint8_t expected[256 * 9];
    size_t bytes = 256;
    for (int mask = 0; mask < 256; mask++) {
        expected[mask] = (uint8_t)mask;
        for (int byte = 0; byte < 8; byte++)
            if (mask >> byte & 1) {
                expected[bytes] = (uint8_t)(1 + test_random(&seed, 255));
                words[mask] |= (uint64_t)expected[bytes++] << 8 * byte;
            }
    }
    expect_coding(kernels, words, 256, expected, bytes);
}

Test(squeeze, portable) { try_isa("portable"); }
Test(squeeze, avx2) { try_isa("avx2"); }
Test(squeeze, avx512) { try_isa("avx512"); }
