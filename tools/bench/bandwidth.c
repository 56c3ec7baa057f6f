#include "tools/bench/bandwidth.h"

#include "gen/machine/pool.h"
#include "tools/cli/progress.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { ARRAY_BYTES = 256 << 20, PIECE_BYTES = 2 << 20, PIECES = ARRAY_BYTES / PIECE_BYTES };

static sit_status touch_piece(void *arrays, int worker, uint32_t piece, sit_error *error) {
    (void)worker, (void)error;
    memset((char *)arrays + (size_t)piece * PIECE_BYTES, 1, PIECE_BYTES);
    return SIT_OK;
}

static sit_status stream_piece(void *arrays, int worker, uint32_t piece, sit_error *error) {
    (void)worker, (void)error;
    const size_t words = PIECE_BYTES / sizeof(uint64_t);
    uint64_t *restrict to = (uint64_t *)arrays + piece * words;
    const uint64_t *restrict from = (uint64_t *)arrays + (PIECES + piece) * words;
    for (size_t i = 0; i < words; i++)
        to[i] |= from[i];
    return SIT_OK;
}

sit_status bench_bandwidth(int threads, double seconds, double *bytes_per_second,
                           sit_error *error) {
    const size_t bytes = 2 * (size_t)ARRAY_BYTES;
    void *arrays = aligned_alloc(PIECE_BYTES, bytes);
    if (!arrays)
        return sit_fail(error, SIT_NO_MEMORY, "no memory to measure its bandwidth");
    (void)madvise(arrays, bytes, MADV_HUGEPAGE);
    sit_pool *pool = NULL;
    sit_status status = sit_pool_new(threads, NULL, &pool, error);
    if (status == SIT_OK)
        status = sit_pool_run(pool, 2 * PIECES, touch_piece, arrays, error);
    double started = cli_seconds();
    for (int passes = 1; status == SIT_OK; passes++) {
        status = sit_pool_run(pool, PIECES, stream_piece, arrays, error);
        double taken = cli_seconds() - started;
        *bytes_per_second = 3.0 * ARRAY_BYTES * passes / taken;
        if (taken >= seconds)
            break;
    }
    sit_pool_free(pool);
    free(arrays);
    return status;
}
