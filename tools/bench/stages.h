/* The time and peak memory of each stage of making one ending. */
#ifndef SIT_TOOLS_BENCH_STAGES_H
#define SIT_TOOLS_BENCH_STAGES_H

#include "gen/jobs/generate.h"

typedef struct {
    double seconds;
    uint64_t peak_bytes; /* of the whole process; 0 where the kernel does not tell */
} bench_cost;

typedef struct {
    bench_cost whole;
    bench_cost stages[SIT_STAGES];
} bench_costs;

/* Deletes the job's files and makes them again. It sets the progress call of `options` itself. */
sit_status bench_time_stages(sit_generate_options options, sit_job job, bench_costs *costs,
                             sit_error *error);

/* 0 for a file that is not there. */
uint64_t bench_file_bytes(const char *path);
uint64_t bench_table_bytes(const char *dir, const sit_rules *rules, sit_material material,
                           sit_metric metric);

#endif
