#include "gen/solve/promotions.h"

sit_status sit_best_promotions(const sit_pass *pass, sit_scratch *scratch, const int king[2],
                               sit_color side, sit_last_made *last, sit_score *best,
                               sit_error *error) {
    sit_exact_chunk chunk = {&pass->frame->layout, king, side,
                             scratch->chunk[SIT_SCRATCH_CHUNKS - 1]};
    return sit_exact_promotions(&pass->sources, scratch->worker, chunk, last,
                                scratch->chunk[SIT_SCRATCH_CHUNKS - 2], best, error);
}
