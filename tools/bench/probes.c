#include "tools/bench/probes.h"

#include "gen/machine/pool.h"
#include "tools/cli/progress.h"

#include <stdlib.h>
#include <time.h>

/* Positions set up at a time: few enough to stay in the first cache, and enough to hide the cost
 * of reading the clock. */
enum { BATCH = 64 };

typedef struct {
    double probes, seconds;
} tally;

typedef struct {
    const bench_run *run;
    double deadline;
    tally *tallies; /* by worker, so that one that takes two items still counts once */
} race;

static double thread_seconds(void) {
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static sit_status probe_until_deadline(void *context, int worker, uint32_t item, sit_error *error) {
    const race *r = context;
    const bench_run *run = r->run;
    size_t count = run->sample.count;
    size_t first = count * item / (size_t)run->threads;
    size_t done = 0;
    double busy = 0;
    double used = thread_seconds();
    double began = cli_seconds();
    double now = 0;
    do {
        size_t batch = count - done % count < BATCH ? count - done % count : BATCH;
        sitb_position positions[BATCH];
        for (size_t i = 0; i < batch; i++)
            positions[i] = bench_sample_at(&run->sample, (first + done + i) % count);
        double started = cli_seconds();
        for (size_t i = 0; i < batch; i++) {
            uint64_t digest = 0;
            sit_status status = run->probe(run->library, &positions[i], &digest, error);
            if (status != SIT_OK)
                return status;
        }
        now = cli_seconds();
        busy += now - started;
        done += batch;
    } while (now < r->deadline || (run->whole_passes && done % count));
    /* What other programs take is left out, unless waiting for other threads would go with it. */
    if (run->threads == 1)
        busy *= (thread_seconds() - used) / (cli_seconds() - began);
    r->tallies[worker].probes += (double)done;
    r->tallies[worker].seconds += busy;
    return SIT_OK;
}

sit_status bench_time_probes(const bench_run *run, double *per_second, sit_error *error) {
    race r = {.run = run, .tallies = calloc((size_t)run->threads, sizeof *r.tallies)};
    if (!r.tallies)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_pool *pool = NULL;
    sit_status status = sit_pool_new(run->threads, NULL, &pool, error);
    r.deadline = cli_seconds() + run->seconds;
    if (status == SIT_OK)
        status = sit_pool_run(pool, (uint32_t)run->threads, probe_until_deadline, &r, error);
    *per_second = 0;
    for (int i = 0; i < run->threads; i++)
        if (r.tallies[i].seconds > 0)
            *per_second += r.tallies[i].probes / r.tallies[i].seconds;
    sit_pool_free(pool);
    free(r.tallies);
    return status;
}
