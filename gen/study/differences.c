#include "gen/study/differences.h"

#include "gen/study/quiet.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    sit_scan scan;
    sit_chunks *wdl[2];
    sit_differences *found; /* by worker */
} comparison;

static void add(sit_difference *to, sit_difference more) {
    sit_placements_add(&to->placements, more.placements);
    sit_pick_offer(&to->example, more.example);
}

static sit_status compare_side(const comparison *job, const sit_scan_chunk *chunk, sit_color side,
                               const uint64_t *quiet, sit_error *error) {
    const sit_score *wdl[2] = {NULL, NULL};
    for (int i = 0; i < 2; i++) {
        sit_status status =
            sit_chunks_read(job->wdl[i], chunk->worker, side, chunk->number, &wdl[i], error);
        if (status != SIT_OK)
            return status;
    }
    uint64_t *legal = chunk->set[1];
    sit_scan_placements(chunk, side, legal);
    sit_differences *found = &job->found[chunk->worker];
    for (size_t row = 0; row < chunk->rows; row++) {
        found->placements.all += chunk->weight * (uint64_t)sit_count(legal[row]);
        found->placements.quiet += chunk->weight * (uint64_t)sit_count(quiet[row]);
        if (memcmp(wdl[0] + 64 * row, wdl[1] + 64 * row, 64 * sizeof(sit_score)) == 0)
            continue;
        for (uint64_t left = legal[row]; left;) {
            size_t index = 64 * row + (size_t)sit_pop(&left);
            sit_stored_result here = sit_stored_result_of(wdl[0][index]);
            sit_stored_result there = sit_stored_result_of(wdl[1][index]);
            bool is_quiet = quiet[row] >> index % 64 & 1;
            if (here != there)
                add(&found->of[side][here][there],
                    (sit_difference){{chunk->weight, is_quiet * chunk->weight},
                                     sit_pick_of(is_quiet, 0, sit_scan_place(chunk, index))});
        }
    }
    return SIT_OK;
}

static sit_status compare_chunk(void *context, int worker, uint32_t number, sit_error *error) {
    const comparison *job = context;
    sit_scan_chunk chunk = sit_scan_chunk_at(&job->scan, worker, number);
    const uint64_t *quiet = sit_scan_quiet(&chunk);
    sit_status status = compare_side(job, &chunk, SIT_WHITE, quiet, error);
    return status == SIT_OK ? compare_side(job, &chunk, SIT_BLACK, quiet, error) : status;
}

static void gather(sit_differences *sum, const sit_differences *part) {
    sit_placements_add(&sum->placements, part->placements);
    for (int side = 0; side < 2; side++)
        for (int here = 0; here < SIT_STORED_RESULTS; here++)
            for (int there = 0; there < SIT_STORED_RESULTS; there++)
                add(&sum->of[side][here][there], part->of[side][here][there]);
}

sit_status sit_differences_find(const char *path_list, const sit_rules *const rules[2],
                                sit_pool *pool, sit_material material, sit_differences *found,
                                sit_error *error) {
    comparison job = {.found = calloc((size_t)sit_pool_threads(pool), sizeof *job.found)};
    if (!job.found)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = sit_scan_open(&job.scan, material, pool, error);
    for (int i = 0; i < 2 && status == SIT_OK; i++)
        status = sit_chunks_open(path_list, rules[i], material, SIT_WDL, pool, &job.wdl[i], error);
    if (status == SIT_OK)
        status = sit_pool_run(pool, job.scan.layout.chunks, compare_chunk, &job, error);
    *found = (sit_differences){0};
    for (int worker = 0; worker < sit_pool_threads(pool); worker++)
        gather(found, &job.found[worker]);
    sit_chunks_close(job.wdl[0]);
    sit_chunks_close(job.wdl[1]);
    sit_scan_close(&job.scan);
    free(job.found);
    return status;
}
