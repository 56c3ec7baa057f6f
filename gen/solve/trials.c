#include "gen/solve/trials.h"

#include "gen/solve/ordering.h"
#include "gen/solve/results.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    sit_trials *trials;
    sit_round round;
    sit_voter_hits *hits; /* by coding and sample, while juries are chosen */
    sit_trial *sums;      /* by coding, otherwise */
} errand;

/* A sample is one chunk, or several of those that are a single slice or less. */
static uint32_t sample_chunks(const sit_layout *layout) { return layout->axes < 3 ? 12 : 1; }

static uint32_t stride_of(const sit_coding *coding, sit_round round) {
    return sit_chunk_blocks(coding) >= 4 * round.stride ? round.stride : 1;
}

/* Steps of the golden section leave any run of numbers evenly spread. */
static uint32_t numbered_chunk(const sit_layout *layout, uint32_t number) {
    return (uint32_t)((uint64_t)((number + 1) * 0x9E3779B9U) * layout->chunks >> 32);
}

/* Few codes are met, so they are passed over many at a time. */
static void move_counts(uint32_t own[SIT_CODES], uint32_t sum[SIT_CODES]) {
    enum { GROUP = 32 };
    for (size_t first = 0; first < SIT_CODES; first += GROUP) {
        uint32_t any = 0;
        for (size_t i = 0; i < GROUP; i++)
            any |= own[first + i];
        for (size_t code = first; any && code < first + GROUP; code++) {
            if (own[code])
                __atomic_fetch_add(&sum[code], own[code], __ATOMIC_RELAXED);
            own[code] = 0;
        }
    }
}

static void add_to_sum(sit_trial *own, int contexts, sit_trial *sum) {
    for (int context = 0; context < SIT_ITEM_CONTEXTS; context++) {
        if (context == contexts && context < SIT_MAX_CONTEXTS)
            context = SIT_MAX_CONTEXTS;
        move_counts(own->counts.of[context], sum->counts.of[context]);
    }
    __atomic_fetch_add(&sum->other_bytes, own->other_bytes, __ATOMIC_RELAXED);
    own->other_bytes = 0;
}

/* The chunk's bounds are in the scratch's first chunk, and as `*arranged`, if any, in its second.
 */
static void try_coding(const errand *work, sit_scratch *scratch, int number, uint32_t sample,
                       uint32_t chunk, const sit_layout **arranged, sit_trial *own) {
    const sit_trials *trials = work->trials;
    const sit_coding *coding = &trials->coding[number];
    const sit_layout *layout = &trials->pass->geometry->layout;
    if (work->hits && coding->method != SIT_BY_VOTE)
        return;
    if (!*arranged || memcmp((*arranged)->man, coding->layout.man,
                             (size_t)layout->axes * sizeof *layout->man) != 0)
        sit_reorder_chunk(trials->pass, scratch->worker, scratch->chunk[0], coding->layout.man,
                          scratch->chunk[1]);
    *arranged = &coding->layout;
    uint32_t blocks = sit_chunk_blocks(coding);
    uint32_t stride = stride_of(coding, work->round);
    if (!work->hits) {
        sit_try_chunk(scratch->encoder, coding, trials->side, chunk, scratch->chunk[1],
                      sample % stride, stride, own);
        add_to_sum(own, sit_coding_contexts(coding), &work->sums[number]);
        return;
    }
    size_t waves = 1 + SIT_SAMPLED_WAVES * stride / (blocks * sample_chunks(layout));
    for (uint32_t i = sample % stride; i < blocks; i += stride)
        sit_sample_block(scratch->encoder, coding, trials->side, chunk * blocks + i,
                         scratch->chunk[1] + ((size_t)i << coding->block_bits), waves,
                         &work->hits[(size_t)number * work->round.samples + sample]);
}

static sit_status try_sample(void *context, int worker, uint32_t sample, sit_error *error) {
    const errand *work = context;
    const sit_trials *trials = work->trials;
    const sit_pass *pass = trials->pass;
    sit_scratch *scratch = pass->scratch[worker];
    const atomic_bool *stop = pass->options->stop;
    sit_trial *own = calloc(1, sizeof *own);
    if (!own)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = SIT_OK;
    uint32_t chunks = sample_chunks(&pass->geometry->layout);
    for (uint32_t i = 0; i < chunks && status == SIT_OK; i++) {
        uint32_t chunk =
            numbered_chunk(&pass->geometry->layout, (trials->samples_taken + sample) * chunks + i);
        const sit_man *orders[SIT_METRICS] = {NULL};
        const sit_score *bounds[SIT_METRICS];
        orders[trials->coding[0].metric] = pass->geometry->layout.man;
        status = sit_chunk_bounds(pass, scratch, trials->side, chunk, orders, bounds, error);
        const sit_layout *arranged = NULL;
        for (int number = 0; number < trials->count && status == SIT_OK && !(stop && *stop);
             number++)
            try_coding(work, scratch, number, sample, chunk, &arranged, own);
    }
    if (status == SIT_OK && own->failed)
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    free(own);
    return status == SIT_OK ? sit_spill_status(&scratch->io, error) : status;
}

static sit_status run_errand(errand *work, sit_error *error) {
    if (!work->hits && !work->sums)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status =
        sit_pass_lead(work->trials->pass, work->round.samples, try_sample, work, error);
    work->trials->samples_taken += work->round.samples;
    return status;
}

sit_status sit_trials_choose_juries(sit_trials *trials, uint32_t samples, int juries,
                                    sit_error *error) {
    int count = trials->count;
    while (count && trials->coding[count - 1].method != SIT_BY_VOTE)
        count--;
    if (!count)
        return SIT_OK;
    errand work = {trials,
                   {samples, trials->pass->geometry->layout.axes > 3 ? 15 : 3},
                   .hits = calloc((size_t)count * samples, sizeof(sit_voter_hits))};
    sit_status status = run_errand(&work, error);
    for (size_t i = 0; i < (size_t)count && status == SIT_OK; i++)
        if (trials->coding[i].method == SIT_BY_VOTE)
            sit_choose_jury(&trials->coding[i], work.hits + i * samples, samples, 0);
    for (int i = 1; i < juries && status == SIT_OK; i++) {
        sit_coding *other = &trials->coding[trials->count++];
        *other = trials->coding[0];
        sit_choose_jury(other, work.hits, samples,
                        sit_jury_voters(other->jury.fine) * i / (juries - 1));
    }
    free(work.hits);
    return status;
}

sit_status sit_trials_run(sit_trials *trials, sit_round round, sit_error *error) {
    const sit_layout *layout = &trials->pass->geometry->layout;
    errand work = {trials, round, .sums = calloc((size_t)trials->count, sizeof(sit_trial))};
    sit_status status = run_errand(&work, error);
    for (int i = 0; i < trials->count && status == SIT_OK; i++) {
        const sit_coding *coding = &trials->coding[i];
        uint64_t bytes = work.sums[i].other_bytes +
                         sit_counted_bits(&work.sums[i].counts, sit_coding_contexts(coding)) / 8;
        trials->bytes[i] = bytes * stride_of(coding, round) * layout->chunks /
                           ((uint64_t)round.samples * sample_chunks(layout));
    }
    free(work.sums);
    return status;
}

sit_status sit_trials_fit(sit_trials *trials, sit_round round, int state_bits, sit_error *error) {
    sit_coding *coding = &trials->coding[0];
    int contexts = sit_coding_contexts(coding);
    if (!contexts)
        return SIT_OK;
    trials->count = 1;
    errand work = {trials, round, .sums = calloc(1, sizeof(sit_trial))};
    sit_status status = run_errand(&work, error);
    sit_model_free(coding->model);
    if (status == SIT_OK &&
        !(coding->model = sit_model_fit(&work.sums->counts, contexts, state_bits)))
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    free(work.sums);
    return status;
}
