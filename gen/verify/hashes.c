#include "gen/verify/hashes.h"

#include "gen/bulk/bulk.h"
#include "tables/file/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

void sit_hash_chunk(sit_chunk_hashes *hashes, const sit_layout *layout, sit_color side,
                    uint32_t chunk, const sit_score *scores) {
    hashes->of_chunk[side * layout->chunks + chunk] =
        XXH3_64bits(scores, sit_chunk_positions(layout) * sizeof *scores);
}

uint64_t sit_hash_of_chunks(const sit_chunk_hashes *hashes, const sit_layout *layout) {
    return XXH3_64bits(hashes->of_chunk, 2 * layout->chunks * sizeof *hashes->of_chunk);
}

typedef struct {
    const sit_verify_options *options;
    sit_bulk *bulk;
    sit_layout layout;
    double first, share;
    sit_chunk_hashes hashes;
} hashing;

static sit_status hash_item(void *context, int worker, uint32_t item, sit_error *error) {
    hashing *job = context;
    if (worker == 0)
        job->options->on_progress(job->options->context,
                                  job->first + job->share * item / (2 * job->layout.chunks));
    const sit_score *scores = NULL;
    sit_status status = sit_bulk_read(job->bulk, worker, item % 2, item / 2, &scores, error);
    if (status == SIT_OK)
        sit_hash_chunk(&job->hashes, &job->layout, item % 2, item / 2, scores);
    return status;
}

sit_status sit_hash_files(const sit_verify_options *options, sit_job job,
                          uint64_t hash[SIT_METRICS], sit_error *error) {
    sit_status status = SIT_OK;
    if (job.metrics >> SIT_DTZ & 1) {
        sit_verify_report report;
        status = sit_verify_whole(options, (sit_job){job.material, job.metrics & ~(1U << SIT_DTM)},
                                  &report, error);
        hash[SIT_DTZ] = report.hash[SIT_DTZ];
    }
    hashing work = {.options = options, .share = job.metrics >> SIT_DTM & 1 ? 0.5 : 1};
    sit_layout_init(&work.layout, job.material);
    for (sit_metric metric = SIT_WDL; metric <= SIT_DTM && status == SIT_OK; metric++) {
        if (!(job.metrics >> metric & 1))
            continue;
        status = sit_bulk_open(options->path_list, options->rules, job.material, metric,
                               options->pool, &work.bulk, error);
        if (status == SIT_OK)
            status = sit_pool_run(options->pool, 2 * work.layout.chunks, hash_item, &work, error);
        sit_bulk_close(work.bulk);
        hash[metric] = sit_hash_of_chunks(&work.hashes, &work.layout);
        work.first += work.share;
    }
    return status;
}

bool sit_listed_hash(const sit_rules *rules, sit_material material, sit_metric metric,
                     uint64_t *hash) {
    static const struct {
        const char *rules, *file;
        uint64_t hash;
    } list[] = {
#include "listed_hashes.inc"
        {0},
    };
    char name[SIT_MATERIAL_NAME_BYTES];
    char file[SIT_MATERIAL_NAME_BYTES + 4];
    snprintf(file, sizeof file, "%s.%s", sit_material_name(material, name),
             sit_metric_name(metric));
    for (size_t i = 0; list[i].file; i++) {
        const sit_rules *listed = sit_rules_builtin(list[i].rules);
        if (strcmp(list[i].file, file) == 0 && listed && sit_rules_equal(listed, rules)) {
            *hash = list[i].hash;
            return true;
        }
    }
    return false;
}
