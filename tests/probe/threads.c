/* Usage: test_probe_threads DIR, where $SITB_TEST_TABLES overrides DIR.
 * Eight threads probe one set with a tiny cache, and must get what one thread got with a large one.
 * It is a plain program because Criterion cannot start under ThreadSanitizer. */
#include "probe/sitb.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 2000, WALK_PLIES = 40, THREADS = 8, PROBES = 2000, TINY_CACHE_BYTES = 96 << 10 };

typedef struct {
    sitb_position position;
    sitb_answer answer;
} sample;

typedef struct {
    sitb_set *set;
    const sample *samples;
    unsigned seed;
    int wrong;
    int cached;
} worker;

static void require(sitb_status status, const sitb_error *error) {
    if (status != SITB_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

static sitb_set *open_set(const char *dir, size_t cache_bytes) {
    sitb_options options = {.path = dir, .rules_name = "fairy", .cache_bytes = cache_bytes};
    sitb_set *set = NULL;
    sitb_error error;
    require(sitb_open(&options, &set, &error), &error);
    return set;
}

/* The positions of random games. */
static void make_samples(const char *dir, sample *samples) {
    static const char *const starts[] = {"8/8/2k5/8/5s2/8/1R2K3/8 w", "8/8/2k5/8/8/2S2F2/4K3/8 w",
                                         "8/8/2k2p2/8/8/1P6/4K3/8 w", "8/2n5/2k5/8/8/8/1R2K3/8 w",
                                         "8/8/2k5/8/8/2S2P2/4K3/8 w"};
    sitb_set *set = open_set(dir, 0);
    sitb_position position;
    sitb_error error;
    unsigned seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        if (i % WALK_PLIES == 0)
            require(sitb_parse_fen(set, starts[i / WALK_PLIES % 5], &position, &error), &error);
        sitb_move moves[SITB_MAX_MOVES];
        size_t count = 0;
        require(sitb_legal_moves(&position, moves, &count, &error), &error);
        if (count)
            require(sitb_play(set, &position, moves[rand_r(&seed) % count], &error), &error);
        samples[i].position = position;
        require(sitb_probe_distances(set, &position, &samples[i].answer, &error), &error);
    }
    sitb_close(set);
}

static void *probe_at_random(void *argument) {
    worker *w = argument;
    for (int i = 0; i < PROBES; i++) {
        /* Most probes go to a few positions, so that hits race with the writes of the misses. */
        const sample *s = &w->samples[rand_r(&w->seed) % (i % 8 ? 4 : SAMPLES)];
        sitb_result result = SITB_UNKNOWN;
        sitb_status status = sitb_probe_result_cached(w->set, &s->position, &result, NULL);
        w->cached += status == SITB_OK;
        w->wrong += status == SITB_OK ? result != s->answer.result : status != SITB_NOT_CACHED;
        sitb_answer answer;
        w->wrong += sitb_probe_distances(w->set, &s->position, &answer, NULL) != SITB_OK ||
                    memcmp(&answer, &s->answer, sizeof answer) != 0;
    }
    return NULL;
}

int main(int argc, char **argv) {
    const char *dir = getenv("SITB_TEST_TABLES");
    if (!dir || !*dir)
        dir = argc == 2 ? argv[1] : "";
    static sample samples[SAMPLES];
    make_samples(dir, samples);

    sitb_set *set = open_set(dir, TINY_CACHE_BYTES);
    worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.set = set, .samples = samples, .seed = 2U + (unsigned)i};
        if (pthread_create(&threads[i], NULL, probe_at_random, &workers[i]) != 0)
            abort();
    }
    int wrong = 0;
    int cached = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        wrong += workers[i].wrong;
        cached += workers[i].cached;
    }
    sitb_close(set);
    printf("%d wrong; %d of %d were cached\n", wrong, cached, THREADS * PROBES);
    /* With no hits or no misses, the race that this is for did not take place. */
    return wrong || cached == 0 || cached == THREADS * PROBES;
}
