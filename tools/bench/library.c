#include "tools/bench/library.h"

#include "probe/set.h"

#include <dlfcn.h>
#include <string.h>
#include <xxhash.h>

/* C has no cast from an object's pointer to a function's. */
bool bench_find_function(void *handle, const char *name, void *function) {
    void *address = dlsym(handle, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

sit_status bench_library_load(const char *path, bench_library *library, sit_error *error) {
    void *handle = dlopen(path, RTLD_NOW);
    if (handle && bench_find_function(handle, "sitb_open", &library->open) &&
        bench_find_function(handle, "sitb_close", &library->close) &&
        bench_find_function(handle, "sitb_probe_result", &library->result) &&
        bench_find_function(handle, "sitb_probe_distances", &library->distances) &&
        bench_find_function(handle, "sitb_probe_root", &library->root))
        return SIT_OK;
    return sit_fail(error, SIT_BAD_INPUT, "--earlier-library needs libsitb as a shared library: %s",
                    dlerror());
}

static sit_status failed(const sitb_error *cause, sit_error *error) {
    return sit_fail(error, SIT_SYSTEM, "a probe failed: %s", cause->message);
}

sit_status bench_set_open(const bench_library *library, const char *path, const sit_rules *rules,
                          size_t cache_bytes, bench_set *set, sit_error *error) {
    static const bench_library ours = {sitb_open, sitb_close, sitb_probe_result,
                                       sitb_probe_distances, sitb_probe_root};
    *set = (bench_set){library ? library : &ours, NULL};
    if (!library)
        return sit_set_open(path, rules, cache_bytes, &set->set, error);
    const sitb_options options = {
        .path = path, .rules_name = rules->name, .cache_bytes = cache_bytes};
    sitb_error cause;
    return library->open(&options, &set->set, &cause) == SITB_OK ? SIT_OK : failed(&cause, error);
}

void bench_set_close(const bench_set *set) { set->library->close(set->set); }

sit_status bench_probe_result(void *library, const sitb_position *position, uint64_t *digest,
                              sit_error *error) {
    const bench_set *from = library;
    sitb_result result = SITB_UNKNOWN;
    sitb_error cause;
    if (from->library->result(from->set, position, &result, &cause) != SITB_OK)
        return failed(&cause, error);
    *digest = bench_result_digest(result);
    return SIT_OK;
}

static uint64_t answer_digest(const sitb_answer *answer, uint64_t seed) {
    const int32_t values[] = {answer->result,    answer->fresh_result, answer->dtm_plies,
                              answer->dtz_plies, answer->game_over,    answer->claim_draw};
    return XXH3_64bits_withSeed(values, sizeof values, seed);
}

sit_status bench_probe_distances(void *library, const sitb_position *position, uint64_t *digest,
                                 sit_error *error) {
    const bench_set *from = library;
    sitb_answer answer;
    sitb_error cause;
    if (from->library->distances(from->set, position, &answer, &cause) != SITB_OK)
        return failed(&cause, error);
    *digest = answer_digest(&answer, 0);
    return SIT_OK;
}

static sit_status probe_root(const bench_set *from, const sitb_position *position, sitb_root *root,
                             sit_error *error) {
    sitb_error cause;
    return from->library->root(from->set, position, NULL, 0, root, &cause) == SITB_OK
               ? SIT_OK
               : failed(&cause, error);
}

sit_status bench_probe_root(void *library, const sitb_position *position, uint64_t *digest,
                            sit_error *error) {
    sitb_root root;
    sit_status status = probe_root(library, position, &root, error);
    *digest = 0;
    for (int i = 0; status == SIT_OK && i < root.move_count; i++)
        *digest += bench_move_digest(root.moves[i].result);
    return status;
}

sit_status bench_probe_moves(void *library, const sitb_position *position, uint64_t *digest,
                             sit_error *error) {
    sitb_root root;
    sit_status status = probe_root(library, position, &root, error);
    *digest = 0;
    for (int i = 0; status == SIT_OK && i < root.move_count; i++) {
        sitb_move move = root.moves[i].move;
        *digest +=
            answer_digest(&root.moves[i].after, (move.from * 64U + move.to) * 2 + move.promotes);
    }
    return status;
}
