#include "tools/bench/compare/fathom.h"

#include <dlfcn.h>
#include <string.h>

/* An answer has a result in its low bits, and all ones for a failure or the end of a list. */
#define NO_ANSWER 0xFFFFFFFFU
enum { RESULT_MASK = 15, RESULTS = 5, MOST_MOVES = 256 };

static const sitb_result results[RESULTS] = {SITB_LOSS, SITB_BLESSED_LOSS, SITB_DRAW,
                                             SITB_CURSED_WIN, SITB_WIN};

/* C has no cast from an object's pointer to a function's. */
static bool find_function(void *handle, const char *name, void *function) {
    void *address = dlsym(handle, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

sit_status fathom_load(const char *path, fathom *library, sit_error *error) {
    void *handle = dlopen(path, RTLD_NOW);
    if (handle && find_function(handle, "tb_init", &library->init) &&
        find_function(handle, "tb_probe_wdl_impl", &library->result) &&
        find_function(handle, "tb_probe_root_impl", &library->root) &&
        find_function(handle, "tb_free", &library->release))
        return SIT_OK;
    return sit_fail(error, SIT_BAD_INPUT, "--fathom needs Fathom as a shared library: %s",
                    dlerror());
}

static sit_status no_answer(sit_error *error) {
    return sit_fail(error, SIT_SYSTEM, "a probe of Fathom's failed; does it lack a Syzygy table?");
}

sit_status fathom_probe_result(void *library, const sitb_position *position, uint64_t *digest,
                               sit_error *error) {
    const fathom *peer = library;
    unsigned answer =
        peer->result(position->white, position->black, position->kings, 0, position->rooks, 0,
                     position->knights, 0, 0, position->side_to_move == SITB_WHITE);
    if (answer >= RESULTS)
        return no_answer(error);
    *digest = bench_result_digest(results[answer]);
    return SIT_OK;
}

sit_status fathom_probe_root(void *library, const sitb_position *position, uint64_t *digest,
                             sit_error *error) {
    const fathom *peer = library;
    unsigned moves[MOST_MOVES];
    moves[0] = NO_ANSWER;
    if (peer->root(position->white, position->black, position->kings, 0, position->rooks, 0,
                   position->knights, 0, 0, 0, position->side_to_move == SITB_WHITE,
                   moves) == NO_ANSWER)
        return no_answer(error);
    *digest = 0;
    for (const unsigned *move = moves; *move != NO_ANSWER; move++) {
        if ((*move & RESULT_MASK) >= RESULTS)
            return no_answer(error);
        *digest += bench_move_digest(results[*move & RESULT_MASK]);
    }
    return SIT_OK;
}
