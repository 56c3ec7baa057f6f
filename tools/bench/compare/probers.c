#include "tools/bench/compare/probers.h"

#include "probe/set.h"

#include <stdlib.h>

/* This is also what warms both sides' caches. */
static sit_status check_agreement(const bench_run *ours, const bench_run *theirs, const char *what,
                                  sit_error *error) {
    for (size_t i = 0; i < ours->sample.count; i++) {
        sitb_position position = bench_sample_at(&ours->sample, i);
        uint64_t digests[2] = {0};
        sit_status status = ours->probe(ours->library, &position, &digests[0], error);
        if (status == SIT_OK)
            status = theirs->probe(theirs->library, &position, &digests[1], error);
        if (status != SIT_OK)
            return status;
        char fen[SITB_FEN_BYTES];
        if (digests[0] != digests[1])
            return sit_fail(error, SIT_CORRUPT, "Fathom and sitb disagree on %s of %s", what,
                            sitb_write_fen(&position, fen, NULL) == SITB_OK ? fen : "a position");
    }
    return SIT_OK;
}

static sit_status time_run(const bench_run *run, compare_ending *ending, compare_figure figure,
                           sit_error *error) {
    double per_second = 0;
    sit_status status = bench_time_probes(run, &per_second, error);
    if (status == SIT_OK)
        compare_note(ending, figure, 1e9 / per_second);
    return status;
}

/* The runs of one stage, with our set newly opened. */
typedef sit_status stage(bench_run ours, bench_run theirs, compare_ending *ending,
                         sit_error *error);

static sit_status time_results(bench_run ours, bench_run theirs, compare_ending *ending,
                               sit_error *error) {
    sit_status status = check_agreement(&ours, &theirs, "the result", error);
    if (status == SIT_OK)
        status = time_run(&theirs, ending, PEER_RESULT_NS, error);
    if (status == SIT_OK)
        status = time_run(&ours, ending, OUR_RESULT_NS, error);
    ours.threads = 2;
    return status == SIT_OK ? time_run(&ours, ending, OUR_TWO_THREAD_RESULT_NS, error) : status;
}

static sit_status time_small_cache(bench_run ours, bench_run theirs, compare_ending *ending,
                                   sit_error *error) {
    sit_status status = check_agreement(&ours, &theirs, "the result", error);
    return status == SIT_OK ? time_run(&ours, ending, OUR_SMALL_CACHE_RESULT_NS, error) : status;
}

static sit_status time_roots(bench_run ours, bench_run theirs, compare_ending *ending,
                             sit_error *error) {
    ours.probe = bench_probe_root;
    theirs.probe = fathom_probe_root;
    ours.sample = theirs.sample = bench_sample_part(&ours.sample, BENCH_ROOT_SHARE);
    bench_run first_pass = ours;
    first_pass.seconds = 0;
    sit_status status = time_run(&first_pass, ending, OUR_FIRST_ROOT_NS, error);
    if (status == SIT_OK)
        status = check_agreement(&ours, &theirs, "the moves", error);
    if (status == SIT_OK)
        status = time_run(&theirs, ending, PEER_ROOT_NS, error);
    return status == SIT_OK ? time_run(&ours, ending, OUR_ROOT_NS, error) : status;
}

sit_status compare_probers(const compare_probing *probing, compare_ending *ending,
                           sit_error *error) {
    static const struct {
        stage *run;
        size_t cache_bytes;
    } stages[] = {{time_results, BENCH_AMPLE_CACHE_BYTES},
                  {time_small_cache, BENCH_SMALL_CACHE_BYTES},
                  {time_roots, BENCH_AMPLE_CACHE_BYTES}};
    bench_run ours = {.probe = bench_probe_result,
                      .threads = 1,
                      .seconds = probing->seconds,
                      .whole_passes = true};
    sit_status status =
        bench_sample_make(ending->material, 0, (size_t)probing->positions, &ours.sample, error);
    bench_run theirs = ours;
    theirs.probe = fathom_probe_result;
    theirs.library = probing->peer;
    for (size_t i = 0; i < sizeof stages / sizeof *stages && status == SIT_OK; i++) {
        sit_set *set = NULL;
        status = sit_set_open(probing->dir, probing->rules, stages[i].cache_bytes, &set, error);
        ours.library = set;
        if (status == SIT_OK)
            status = stages[i].run(ours, theirs, ending, error);
        sit_set_close(set);
    }
    free(ours.sample.codes);
    return status;
}
