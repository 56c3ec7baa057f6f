#include "tools/bench/library.h"

static sit_status failed(const sitb_error *cause, sit_error *error) {
    return sit_fail(error, SIT_SYSTEM, "a probe failed: %s", cause->message);
}

sit_status bench_probe_result(void *library, const sitb_position *position, uint64_t *digest,
                              sit_error *error) {
    sitb_result result = SITB_UNKNOWN;
    sitb_error cause;
    if (sitb_probe_result(library, position, &result, &cause) != SITB_OK)
        return failed(&cause, error);
    *digest = bench_result_digest(result);
    return SIT_OK;
}

sit_status bench_probe_distances(void *library, const sitb_position *position, uint64_t *digest,
                                 sit_error *error) {
    sitb_answer answer;
    sitb_error cause;
    if (sitb_probe_distances(library, position, &answer, &cause) != SITB_OK)
        return failed(&cause, error);
    *digest = bench_result_digest(answer.result);
    return SIT_OK;
}

sit_status bench_probe_root(void *library, const sitb_position *position, uint64_t *digest,
                            sit_error *error) {
    sitb_root root;
    sitb_error cause;
    if (sitb_probe_root(library, position, NULL, 0, &root, &cause) != SITB_OK)
        return failed(&cause, error);
    *digest = 0;
    for (int i = 0; i < root.move_count; i++)
        *digest += bench_move_digest(root.moves[i].result);
    return SIT_OK;
}
