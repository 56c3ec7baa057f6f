#include "tools/bench/compare/probers.h"

#include "tools/bench/compare/search.h"
#include "tools/bench/compare/syzygy.h"
#include "tools/bench/compare/tables.h"
#include "tools/bench/library.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    comparison *c;
    compare_entrant peer;
    bench_probe *our_probe, *peer_probe;
    bench_sample sample;
    size_t block_bytes; /* what the sample's blocks take in a cache with room for all */
    void *libraries[COMPARE_ENTRANTS]; /* those that are open */
} probing;

/* These keep their caches from turn to turn. The rest start each turn with an empty one. */
static bool is_cached(compare_entrant who) {
    return who == PEER_RESULT || who == OUR_RESULT || who == OUR_TWO_THREAD_RESULT ||
           who == PEER_ROOT || who == OUR_ROOT;
}

static size_t cache_bytes_of(const probing *job, compare_entrant who) {
    switch (who) {
    case OUR_UNCACHED_RESULT:
        return BENCH_NO_CACHE_BYTES;
    case OUR_SMALL_CACHE_RESULT:
    case OUR_REPLAY:
        return BENCH_SMALL_CACHE_BYTES;
    case OUR_HALF_REPLAY:
        return job->block_bytes / 2;
    case OUR_THIRD_REPLAY:
        return job->block_bytes / 3;
    case OUR_QUARTER_REPLAY:
        return job->block_bytes / 4;
    default:
        return BENCH_AMPLE_CACHE_BYTES;
    }
}

static sit_status open_library(probing *job, compare_entrant who, sit_error *error) {
    comparison *c = job->c;
    if (who != job->peer) {
        sit_set *set = NULL;
        sit_status status =
            sit_set_open(c->tables, c->rules, cache_bytes_of(job, who), &set, error);
        job->libraries[who] = set;
        return status;
    }
    char path[2 * SIT_PATH_BYTES];
    snprintf(path, sizeof path, "%s:%s", c->syzygy_tables, c->scratch);
    if (!c->fathom.init(path))
        return sit_fail(error, SIT_SYSTEM, "Fathom does not start");
    job->libraries[who] = &c->fathom;
    return SIT_OK;
}

static void close_library(probing *job, compare_entrant who) {
    if (who != job->peer)
        sit_set_close(job->libraries[who]);
    else if (job->libraries[who])
        job->c->fathom.release();
    job->libraries[who] = NULL;
}

static sit_status ask_both(const probing *job, sit_set *set, const sitb_position *position,
                           sit_error *error) {
    uint64_t ours = 0;
    uint64_t theirs = 0;
    /* Ours is asked first, since it refuses a position that is not legal. */
    sit_status status = job->our_probe(set, position, &ours, error);
    if (status == SIT_OK)
        status = job->peer_probe(&job->c->fathom, position, &theirs, error);
    if (status != SIT_OK || ours == theirs)
        return status;
    char fen[SITB_FEN_BYTES];
    return sit_fail(error, SIT_CORRUPT, "Fathom and sitb disagree on the %s of %s",
                    job->peer == PEER_ROOT ? "moves" : "result",
                    sitb_write_fen(position, fen, NULL) == SITB_OK ? fen : "a position");
}

/* This also reads the files into the system's cache, and measures the blocks. */
static sit_status check_agreement(probing *job, sit_error *error) {
    sit_set *set = NULL;
    sit_status status =
        sit_set_open(job->c->tables, job->c->rules, BENCH_AMPLE_CACHE_BYTES, &set, error);
    if (status == SIT_OK)
        status = open_library(job, job->peer, error);
    for (size_t i = 0; i < job->sample.count && status == SIT_OK; i++) {
        sitb_position position = bench_sample_at(&job->sample, i);
        status = ask_both(job, set, &position, error);
    }
    if (status == SIT_OK)
        job->block_bytes = (size_t)sit_block_cache_filled_bytes(&set->cache);
    close_library(job, job->peer);
    sit_set_close(set);
    return status;
}

static sit_status probe_once(void *context, compare_entrant who, double values[COMPARE_MEASURES],
                             sit_error *error) {
    probing *job = context;
    sit_status status = job->libraries[who] ? SIT_OK : open_library(job, who, error);
    const bench_run pass = {.probe = who == job->peer ? job->peer_probe : job->our_probe,
                            .library = job->libraries[who],
                            .sample = job->sample,
                            .threads = who == OUR_TWO_THREAD_RESULT ? 2 : 1,
                            .whole_passes = true};
    double per_second = 0;
    /* The last entrant has had the processor's caches, so a first pass wins them back. */
    for (int passes = is_cached(who) ? 2 : 1; passes && status == SIT_OK; passes--)
        status = bench_time_probes(&pass, &per_second, error);
    if (status != SIT_OK)
        return status;
    values[PROBE_NS] = 1e9 / per_second;
    values[SECONDS] = (double)job->sample.count * pass.threads / per_second;
    if (!is_cached(who))
        close_library(job, who);
    return SIT_OK;
}

static sit_status hold(probing *job, uint32_t entrants, compare_subject *subject,
                       sit_error *error) {
    sit_status status = check_agreement(job, error);
    if (status == SIT_OK)
        status =
            compare_take_turns(entrants, job->c->due, probe_once, job, subject->records, error);
    for (compare_entrant who = 0; who < COMPARE_ENTRANTS; who++)
        close_library(job, who);
    return status;
}

static sit_status need_tables(const probing *job, sit_material material, sit_error *error) {
    sit_status status = syzygy_need(job->c, material, job->peer == PEER_ROOT, error);
    return status == SIT_OK ? compare_need(job->c, material, error) : status;
}

static sit_status hold_at_random(probing job, size_t positions, uint32_t entrants,
                                 compare_subject *subject, sit_error *error) {
    sit_status status = need_tables(&job, subject->material, error);
    if (status == SIT_OK)
        status = bench_sample_make(subject->material, 0, positions, &job.sample, error);
    if (status == SIT_OK)
        status = hold(&job, entrants, subject, error);
    free(job.sample.codes);
    return status;
}

sit_status compare_results(comparison *c, uint32_t entrants, compare_subject *subject,
                           sit_error *error) {
    probing job = {c, PEER_RESULT, bench_probe_result, .peer_probe = fathom_probe_result};
    return hold_at_random(job, (size_t)c->positions, entrants, subject, error);
}

sit_status compare_roots(comparison *c, uint32_t entrants, compare_subject *subject,
                         sit_error *error) {
    probing job = {c, PEER_ROOT, bench_probe_root, .peer_probe = fathom_probe_root};
    size_t positions = ((size_t)c->positions + BENCH_ROOT_SHARE - 1) / BENCH_ROOT_SHARE;
    return hold_at_random(job, positions, entrants, subject, error);
}

static sit_status need_all_tables(const probing *job, int men, sit_error *error) {
    size_t count = sit_material_list(men, NULL, 0);
    sit_material *endings = calloc(count, sizeof *endings);
    if (!endings)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_material_list(men, endings, count);
    sit_status status = SIT_OK;
    for (size_t i = 0; i < count && status == SIT_OK; i++)
        if (compare_is_chess(endings[i]))
            status = need_tables(job, endings[i], error);
    free(endings);
    return status;
}

sit_status compare_replay(comparison *c, uint32_t entrants, compare_subject *subject,
                          sit_error *error) {
    probing job = {c, PEER_REPLAY, bench_probe_result, .peer_probe = fathom_probe_result};
    size_t count = (size_t)c->replayed_probes;
    job.sample = (bench_sample){.count = count,
                                .codes = calloc(count, sizeof(uint64_t)),
                                .mixed_men = sit_material_men(subject->material)};
    if (!job.sample.codes)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for %zu probes", count);
    sit_set *set = NULL;
    sit_status status = need_all_tables(&job, job.sample.mixed_men, error);
    if (status == SIT_OK)
        status = sit_set_open(c->tables, c->rules, BENCH_AMPLE_CACHE_BYTES, &set, error);
    if (status == SIT_OK)
        status = compare_record_searches(set, &job.sample, error);
    sit_set_close(set);
    if (status == SIT_OK)
        status = hold(&job, entrants, subject, error);
    if (status == SIT_OK)
        fprintf(stderr, "The search's blocks take %.1f MB in the cache.\n",
                (double)job.block_bytes / 1e6);
    free(job.sample.codes);
    return status;
}
