#include "gen/store/chunk_store.h"

#include "tests/support/files.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNKS = 6, RESIDENT = 2, STRIPS = 8, STRIP_WORDS = 64, WORDS = STRIPS * STRIP_WORDS };

static sit_chunk_store store;
static sit_spill_io *io;

static void set_up(void) {
    io = test_keep(calloc(1, sizeof *io));
    const char *path = test_format("%s/work", test_temp_dir());
    sit_store_shape shape = {CHUNKS, RESIDENT, WORDS, STRIP_WORDS};
    cr_assert_eq(sit_chunk_store_open(&store, shape, path, NULL), SIT_OK);
    cr_assert_neq(access(path, F_OK), 0);
}

static void tear_down(void) { sit_chunk_store_close(&store); }

TestSuite(chunk_store, .init = set_up, .fini = tear_down);

Test(chunk_store, is_like_an_array) {
    static uint64_t model[CHUNKS][WORDS];
    uint64_t seed = 5;
    for (int trial = 0; trial < 2000; trial++) {
        size_t first = test_random(&seed, STRIPS);
        sit_strips part = {test_random(&seed, CHUNKS), first * STRIP_WORDS,
                           (size_t)(1 + test_random(&seed, STRIPS - first)) * STRIP_WORDS};
        uint64_t *expected = model[part.chunk] + part.first_word;
        uint64_t words[WORDS];
        sit_chunk_store_read(&store, io, part, words);
        cr_assert_arr_eq(words, expected, part.words * sizeof *words, "trial %d", trial);
        if (trial % 7 == 0 && part.chunk >= RESIDENT) {
            sit_chunk_store_forget(&store, part.chunk);
            memset(model[part.chunk], 0, sizeof model[0]);
        } else if (trial % 2) {
            for (size_t i = 0; i < part.words; i++)
                expected[i] = test_random(&seed, UINT32_MAX);
            sit_chunk_store_write(&store, io, part, expected);
        }
    }
    cr_expect_eq(io->error.status, SIT_OK, "%s", io->error.message);
}

Test(chunk_store, notices_a_changed_byte) {
    uint64_t words[WORDS] = {1};
    sit_strips part = {RESIDENT, 0, WORDS};
    sit_chunk_store_write(&store, io, part, words);
    cr_assert_eq(pwrite(store.file.file, "x", 1, sizeof words - 1), 1);
    sit_chunk_store_read(&store, io, part, words);
    cr_expect(io->damaged && io->error.status == SIT_SYSTEM);
    cr_expect_eq(words[WORDS - 1], 0);
}
