/* The estimates are averages over the five- and six-man endings, timed as docs/performance.md and
 * docs/six-men.md say. A whole set comes out close; one ending may be several times off, since how
 * much of it is decisive is only guessed, from the material. */
#include "gen/jobs/job_forecast.h"

#include "gen/solve/budget.h"
#include "tables/index/layout.h"

#include <stdlib.h>

/* For each position that can occur, in an ending that is mostly drawn and one that is mostly not.
 */
static const double file_bytes[SIT_METRICS][2] = {
    [SIT_WDL] = {0.004, 0.007}, [SIT_DTM] = {0.02, 0.17}, [SIT_DTZ] = {0.005, 0.035}};
static const double journal_bytes[2] = {0.5, 1.8};
static const double thread_nanoseconds[2] = {8.5, 13};

/* The share of its size that a journal takes on disk. */
#define SPILL_RATIO 0.5
/* Past five men a chunk no longer fits the processor's cache, and journals go to disk. */
#define LARGE_CHUNK_SLOWDOWN 1.8
/* Their distances also vary more from one position to the next. */
#define LARGE_FILE_GROWTH 1.4

static double decisive_share(sit_material material) {
    static const int tenths[SIT_PIECE_KINDS] = {0, 50, 30, 27, 15, 14};
    int lead = 0;
    for (int piece = 0; piece < SIT_PIECE_KINDS; piece++)
        lead += tenths[piece] * (material.men[SIT_WHITE][piece] - material.men[SIT_BLACK][piece]);
    int men = sit_material_men(material);
    /* The more men there are, the smaller the lead that wins. */
    if (abs(lead) >= (men < 5 ? 35 : 20))
        return 1;
    return men > 5 ? 0.3 : 0;
}

static double blend(const double figures[2], double share) {
    return figures[0] + share * (figures[1] - figures[0]);
}

static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }

sit_job_forecast sit_forecast_job(const sit_rules *rules, sit_job job, int threads,
                                  uint64_t budget_bytes) {
    sit_layout layout;
    sit_layout_init(&layout, job.material);
    double positions = (double)sit_ending_positions(job.material);
    for (int axis = 0; axis < layout.axes; axis++)
        positions *=
            sit_count(sit_allowed_squares(layout.man[axis].color, layout.man[axis].piece)) / 64.0;
    double share = decisive_share(job.material);
    bool large = layout.axes > 3;

    sit_job_forecast forecast = {.threads = threads};
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        if (job.metrics >> metric & 1)
            forecast.file_bytes +=
                (uint64_t)(blend(file_bytes[metric], share) * positions *
                           (large ? LARGE_FILE_GROWTH : 1) / sit_layout_duplicates(&layout)) +
                20 * (uint64_t)layout.chunks;
    for (sit_metric pass = SIT_WDL; pass < SIT_METRICS; pass++) {
        if (!sit_pass_files(rules, job, pass))
            continue;
        sit_budget budget = sit_pass_budget(rules, job.material, pass, threads, budget_bytes);
        forecast.least_memory_bytes = most(forecast.least_memory_bytes, budget.least_bytes);
        forecast.memory_bytes = most(
            forecast.memory_bytes, budget.least_bytes + budget.layers_bytes + budget.journal_bytes);
        double excess = blend(journal_bytes, share) * positions - (double)budget.journal_bytes;
        forecast.spill_bytes =
            most(forecast.spill_bytes,
                 budget.layers_disk_bytes + (excess > 0 ? (uint64_t)(SPILL_RATIO * excess) : 0));
        forecast.seconds += 1e-9 * blend(thread_nanoseconds, share) * positions / threads *
                            (large ? LARGE_CHUNK_SLOWDOWN : 1);
    }
    return forecast;
}
