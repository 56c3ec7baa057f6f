#include "tools/bench/compare/timing.h"

typedef struct {
    compare_entrant who;
    bench_set set;
    bench_run run;
} prober;

/* Close it even on failure. */
static sit_status open_prober(comparison *c, compare_entrant who, compare_question question,
                              size_t cache_bytes, prober *p, sit_error *error) {
    static bench_probe *const probes[] = {bench_probe_result, bench_probe_distances,
                                          bench_probe_root, bench_probe_moves};
    p->who = who;
    p->run = (bench_run){
        .probe = probes[question], .library = &p->set, .threads = 1, .whole_passes = true};
    if (who != PEER)
        return bench_set_open(who == EARLIER ? &c->earlier_library : NULL, c->tables[who],
                              &c->arguments->rules, cache_bytes, &p->set, error);
    p->run.probe = question == RESULTS ? fathom_probe_result : fathom_probe_root;
    p->run.library = &c->fathom;
    char path[2 * SIT_PATH_BYTES];
    snprintf(path, sizeof path, "%s:%s", c->tables[PEER], c->scratch);
    return c->fathom.init(path) ? SIT_OK : sit_fail(error, SIT_SYSTEM, "Fathom does not start");
}

static void close_prober(comparison *c, const prober *p) {
    if (p->who == PEER)
        c->fathom.release();
    else
        bench_set_close(&p->set);
}

/* Ours is asked first, since it refuses a position that is not legal. */
static sit_status ask_both(const prober both[2], compare_question question,
                           const bench_sample *sample, sit_error *error) {
    static const char *const asked[] = {"the result", "the values", "the moves", "the moves"};
    sit_status status = SIT_OK;
    for (size_t i = 0; i < sample->count && status == SIT_OK; i++) {
        sitb_position position = bench_sample_at(sample, i);
        uint64_t digests[2] = {0};
        for (int side = 0; side < 2 && status == SIT_OK; side++)
            status = both[side].run.probe(both[side].run.library, &position, &digests[side], error);
        char fen[SITB_FEN_BYTES];
        if (status == SIT_OK && digests[0] != digests[1])
            status = sit_fail(error, SIT_CORRUPT, "%s and sitb disagree on %s of %s",
                              both[1].who == PEER ? "Fathom" : "the earlier sitb", asked[question],
                              sitb_write_fen(&position, fen, NULL) == SITB_OK ? fen : "a position");
    }
    return status;
}

sit_status compare_agree(comparison *c, compare_entrant ours, compare_entrant other,
                         compare_question question, const bench_sample *sample, sit_error *error) {
    prober both[2];
    sit_status status = open_prober(c, ours, question, SITB_DEFAULT_CACHE_BYTES, &both[0], error);
    if (status == SIT_OK) {
        status = open_prober(c, other, question, SITB_DEFAULT_CACHE_BYTES, &both[1], error);
        if (status == SIT_OK)
            status = ask_both(both, question, sample, error);
        close_prober(c, &both[1]);
    }
    close_prober(c, &both[0]);
    return status;
}

static sit_status time_one(comparison *c, const compare_timing *timing, compare_question question,
                           const bench_sample *sample, double *per_second, sit_error *error) {
    compare_setting setting = timing->setting;
    const size_t cache_bytes[] = {[CACHED] = BENCH_AMPLE_CACHE_BYTES,
                                  [CACHED_TWO_THREADS] = BENCH_AMPLE_CACHE_BYTES,
                                  [UNCACHED] = BENCH_NO_CACHE_BYTES,
                                  [FIRST_PASS] = BENCH_AMPLE_CACHE_BYTES,
                                  [SMALL_FIRST_PASS] = BENCH_SMALL_CACHE_BYTES,
                                  [HALF_FIRST_PASS] = c->replay_block_bytes / 2,
                                  [THIRD_FIRST_PASS] = c->replay_block_bytes / 3,
                                  [QUARTER_FIRST_PASS] = c->replay_block_bytes / 4};
    prober p;
    sit_status status = open_prober(c, timing->who, question, cache_bytes[setting], &p, error);
    p.run.sample = *sample;
    p.run.whole_passes = setting != UNCACHED;
    if (status == SIT_OK)
        status = bench_time_probes(&p.run, per_second, error);
    p.run.seconds = c->probing.milliseconds / 1000.0;
    p.run.threads = setting == CACHED_TWO_THREADS ? 2 : 1;
    if (status == SIT_OK && setting < FIRST_PASS)
        status = bench_time_probes(&p.run, per_second, error);
    close_prober(c, &p);
    return status;
}

sit_status compare_time(comparison *c, const compare_timing *timings, compare_question question,
                        const bench_sample *sample, const char *subject, sit_error *error) {
    sit_status status = SIT_OK;
    for (; timings->figure && sample->count && status == SIT_OK; timings++) {
        double per_second = 0;
        if (c->wanted[timings->figure] &&
            (status = time_one(c, timings, question, sample, &per_second, error)) == SIT_OK)
            status = compare_note(&c->subjects, subject, timings->figure, 1e9 / per_second, error);
    }
    return status;
}
