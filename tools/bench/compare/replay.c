#include "tools/bench/compare/replay.h"

#include "tools/bench/compare/search.h"
#include "tools/bench/compare/syzygy.h"
#include "tools/bench/compare/tables.h"
#include "tools/bench/compare/timing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

static sit_status need_tables(const comparison *c, int men, sit_error *error) {
    size_t count = sit_material_list(men, NULL, 0);
    sit_material *endings = calloc(count, sizeof *endings);
    if (!endings)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_material_list(men, endings, count);
    sit_status status = SIT_OK;
    for (size_t i = 0; i < count && status == SIT_OK; i++)
        if (compare_is_chess(endings[i]) &&
            (status = syzygy_need(c, endings[i], false, error)) == SIT_OK)
            status = compare_need(c, STANDARD, &(compare_work){.material = endings[i]},
                                  BENCH_METRICS, error);
    free(endings);
    return status;
}

/* A recording is the codes, and then this, in the machine's byte order. */
static uint64_t checksum(const bench_sample *sample) {
    return XXH3_64bits_withSeed(sample->codes, sample->count * sizeof *sample->codes,
                                (uint64_t)sample->mixed_men);
}

static sit_status read_recording(const char *path, bench_sample *sample, sit_error *error) {
    FILE *file = fopen(path, "re");
    if (!file)
        return sit_fail(error, SIT_SYSTEM, "cannot read %s: %s", path, strerror(errno));
    bool fits =
        fread(sample->codes, sizeof *sample->codes, sample->count + 1, file) == sample->count + 1 &&
        sample->codes[sample->count] == checksum(sample);
    fclose(file);
    return fits ? SIT_OK
                : sit_fail(error, SIT_BAD_INPUT,
                           "%s is not a recording of %zu probes of %d men; name a new file", path,
                           sample->count, sample->mixed_men);
}

static sit_status write_recording(const char *path, bench_sample *sample, sit_error *error) {
    sample->codes[sample->count] = checksum(sample);
    FILE *file = fopen(path, "wxe");
    bool written = file && fwrite(sample->codes, sizeof *sample->codes, sample->count + 1, file) ==
                               sample->count + 1;
    if (file && fclose(file) == 0 && written)
        return SIT_OK;
    sit_status status = sit_fail(error, SIT_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    if (file)
        remove(path);
    return status;
}

static sit_status record(const comparison *c, bench_sample *sample, sit_error *error) {
    sit_set *set = NULL;
    sit_status status = sit_set_open(c->tables[STANDARD], &c->arguments->rules,
                                     BENCH_AMPLE_CACHE_BYTES, &set, error);
    if (status == SIT_OK)
        status = compare_record_searches(set, sample, error);
    sit_set_close(set);
    return status == SIT_OK ? write_recording(c->recording, sample, error) : status;
}

static sit_status measure_blocks(comparison *c, const bench_sample *sample, const char *name,
                                 sit_error *error) {
    bench_set set;
    sit_status status = bench_set_open(NULL, c->tables[STANDARD], &c->arguments->rules,
                                       BENCH_AMPLE_CACHE_BYTES, &set, error);
    const bench_run pass = {bench_probe_result, &set, *sample, .threads = 1, .whole_passes = true};
    double per_second = 0;
    if (status == SIT_OK)
        status = bench_time_probes(&pass, &per_second, error);
    uint64_t bytes = status == SIT_OK ? sit_block_cache_filled_bytes(&set.set->cache) : 0;
    c->replay_block_bytes = (size_t)bytes;
    if (status == SIT_OK)
        status = compare_note(&c->subjects, name, REPLAY_BLOCK_BYTES, (double)bytes, error);
    bench_set_close(&set);
    return status == SIT_OK ? compare_note(&c->subjects, name, REPLAY_CACHE_BYTES,
                                           BENCH_SMALL_CACHE_BYTES, error)
                            : status;
}

sit_status compare_replay(comparison *c, const compare_work *work, sit_error *error) {
    static const compare_timing timings[] = {{PEER_REPLAY_NS, PEER, FIRST_PASS},
                                             {OUR_REPLAY_NS, STANDARD, SMALL_FIRST_PASS},
                                             {OUR_HALF_REPLAY_NS, STANDARD, HALF_FIRST_PASS},
                                             {OUR_THIRD_REPLAY_NS, STANDARD, THIRD_FIRST_PASS},
                                             {OUR_TIGHT_REPLAY_NS, STANDARD, QUARTER_FIRST_PASS},
                                             {0}};
    size_t count = (size_t)c->replayed_probes;
    bench_sample sample = {
        .count = count, .codes = calloc(count + 1, sizeof(uint64_t)), .mixed_men = work->men};
    if (!sample.codes)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for %zu probes", count);
    sit_status status = need_tables(c, work->men, error);
    if (status == SIT_OK)
        status = access(c->recording, F_OK) == 0 ? read_recording(c->recording, &sample, error)
                                                 : record(c, &sample, error);
    if (status == SIT_OK && c->round == 1)
        status = compare_agree(c, STANDARD, PEER, RESULTS, &sample, error);
    if (status == SIT_OK && c->round == 1)
        status = measure_blocks(c, &sample, work->name, error);
    if (status == SIT_OK)
        status = compare_time(c, timings, RESULTS, &sample, work->name, error);
    free(sample.codes);
    return status;
}
