/* Time and spill are averages over the five- and six-man endings, on two cores of an AMD EPYC. A
 * whole set comes out close; one ending may be several times off. */
#include "gen/jobs/job_forecast.h"

#include "gen/jobs/figures.h"
#include "gen/jobs/sizes.h"
#include "gen/parts/into_whole.h"
#include "gen/solve/budget.h"

#include <math.h>

/* For each possible position, in an ending that is mostly drawn and one that is mostly not. */
static const double journal_bytes[2] = {0.5, 1.8};
static const double record_bytes[2] = {0.1, 2.2}; /* in their place, for a solve by parts */
static const double thread_nanoseconds[2] = {5.5, 8};
/* The DTM file of the second kind takes this much or more. */
#define DECISIVE_DTM_BYTES 0.05
#define JOURNAL_MARGIN 1.25

/* The share of its size that a journal takes on disk. */
#define SPILL_RATIO 0.34
#define RECORD_SPILL_RATIO 0.5
/* The journals of DTH follow the size of its file, and hardly shrink on disk. */
#define DELAY_JOURNAL_TIMES_FILE 5.5
/* Past five men a chunk no longer fits the processor's cache, and journals go to disk. */
#define LARGE_CHUNK_SLOWDOWN 1.8
/* DTH sweeps a byte for each position, where the others sweep a bit. */
#define LAYERS_SLOWDOWN 5
/* The smallest form tries more codings, and slower ones. DTH has only one. */
#define SMALLEST_SLOWDOWN 3
/* The share of a pass's work in which a leader's helpers have no part. */
#define UNSHARED_WORK 0.07
/* How often a solve reads or writes a bitmap that is on disk, and at how many bytes a second. */
static const double bitmap_transfers[2] = {20, 100};
#define DISK_RATE 2e9

static double slowdown_of(sit_metric pass, sit_form form) {
    if (pass == SIT_DTH)
        return LAYERS_SLOWDOWN;
    return form == SIT_FORM_SMALLEST ? SMALLEST_SLOWDOWN : 1;
}

/* The work files of a solve by parts that hold the scores of the whole tables which it reads. */
static double read_spill_bytes(sit_origin origin, const sit_budget *budget) {
    double bytes = origin.metric == SIT_DTH ? 2 * sit_read_bytes(origin.rules, origin.material) : 0;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        sit_source promoted;
        if (sit_promotion_source(origin, side, &promoted))
            bytes += sit_read_bytes(origin.rules, promoted.material);
    }
    return sit_read_spill_bytes(bytes, 0.75 * (double)budget->parts_bytes);
}

/* Takes in a pass whose journals are this large in memory, and `ratio` of that on disk. */
static void add_disk(sit_job_forecast *forecast, const sit_budget *budget, double journals,
                     double ratio, double other_bytes) {
    double paged = (double)sit_store_disk_bytes(budget->bitmaps);
    double sources = (double)budget->sources_disk_bytes;
    double arrays = other_bytes + (double)budget->layers_disk_bytes +
                    (budget->keeps_sources ? paged + sources : fmax(paged, sources));
    double bitmaps = 8.0 * budget->bitmaps.chunks * (double)budget->bitmaps.chunk_words;
    double kept = (double)budget->journal_bytes;
    sit_raise_to(&forecast->spill_bytes, arrays + ratio * fmax(0, journals - kept));
    journals *= JOURNAL_MARGIN;
    sit_raise_to(&forecast->safe_spill_bytes, arrays + ratio * fmax(0, journals - kept));
    /* A checkpoint puts every journal on disk. For a moment the bitmaps of two are there as well,
     * at half their size, but those are gone before the files take their room. */
    sit_raise_to(&forecast->safe_saved_bytes,
                 arrays + ratio * journals + fmax(0, bitmaps - (double)forecast->safe_file_bytes));
}

sit_job_forecast sit_forecast_job(const sit_rules *rules, sit_job job, sit_form form, int threads,
                                  uint64_t budget_bytes) {
    sit_job_forecast forecast = {.threads = threads};
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        if (job.metrics >> metric & 1) {
            sit_file_size size = sit_file_size_of(rules, job.material, metric, form);
            forecast.file_bytes += (uint64_t)size.likely_bytes;
            forecast.safe_file_bytes += (uint64_t)size.safe_bytes;
        }

    sit_layout layout;
    sit_layout_init(&layout, job.material);
    double positions = sit_possible_positions(job.material);
    double decisive =
        fmin(1, sit_file_size_of(rules, job.material, SIT_DTM, SIT_FORM_STANDARD).likely_bytes *
                    sit_layout_duplicates(&layout) / positions / DECISIVE_DTM_BYTES);
    for (sit_metric pass = 0; pass < SIT_METRICS; pass++) {
        if (!sit_pass_files(rules, job, pass))
            continue;
        sit_budget budget = sit_whole_budget(rules, job.material, pass, threads, budget_bytes);
        sit_raise_to(&forecast.least_memory_bytes, (double)budget.least_bytes);
        sit_raise_to(&forecast.memory_bytes, (double)budget.peak_bytes);
        double solved = sit_pass_builds_on_dtm(rules, job.material, pass)
                            ? positions
                            : positions / sit_geometry_folding(job.material);
        bool by_parts = sit_pass_goes_by_parts(rules, job.material, pass);
        double reading =
            by_parts ? read_spill_bytes((sit_origin){rules, job.material, pass}, &budget) : 0;
        if (pass == SIT_DTH)
            add_disk(&forecast, &budget,
                     DELAY_JOURNAL_TIMES_FILE *
                         sit_file_size_of(rules, job.material, pass, form).likely_bytes,
                     1, reading);
        else if (by_parts)
            add_disk(&forecast, &budget,
                     sit_blend(record_bytes, decisive) * positions / sit_layout_duplicates(&layout),
                     RECORD_SPILL_RATIO, reading);
        else
            add_disk(&forecast, &budget, sit_blend(journal_bytes, decisive) * solved, SPILL_RATIO,
                     0);
        forecast.has_bitmaps_on_disk |= sit_store_disk_bytes(budget.bitmaps) != 0;
        forecast.seconds += sit_blend(bitmap_transfers, decisive) *
                            (double)sit_store_disk_bytes(budget.bitmaps) / DISK_RATE;
        double longest_share = UNSHARED_WORK / budget.leaders + (1 - UNSHARED_WORK) / threads;
        forecast.seconds += 1e-9 * sit_blend(thread_nanoseconds, decisive) * solved *
                            longest_share * (layout.axes > 3 ? LARGE_CHUNK_SLOWDOWN : 1) *
                            slowdown_of(pass, form);
    }
    return forecast;
}

void sit_forecast_recoding(sit_job_forecast *forecast, const sit_rules *rules, sit_job job,
                           uint64_t budget_bytes) {
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        if (job.metrics >> metric & 1) {
            sit_budget budget =
                sit_recoding_budget(rules, job.material, metric, forecast->threads, budget_bytes);
            sit_raise_to(&forecast->least_memory_bytes, (double)budget.least_bytes);
            sit_raise_to(&forecast->memory_bytes, (double)budget.peak_bytes);
        }
}
