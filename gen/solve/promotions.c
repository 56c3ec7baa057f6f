#include "gen/solve/promotions.h"

sit_status sit_best_promotions(const sit_pass *pass, sit_scratch *scratch, const int king[2],
                               sit_color side, sit_last_made *last, sit_score *best,
                               sit_error *error) {
    sit_exact_chunk chunk = {&pass->geometry->layout, king, side,
                             scratch->chunk[SIT_SCRATCH_CHUNKS - 1]};
    return sit_exact_promotions(&pass->sources, scratch->worker, chunk, last,
                                scratch->chunk[SIT_SCRATCH_CHUNKS - 2], best, error);
}

sit_layout sit_promoting_layout(const sit_pass *pass) {
    sit_layout layout = pass->geometry->layout;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
        if (sit_material_can_promote(pass->material, side))
            sit_layout_init(&layout, sit_material_promoted(pass->material, side));
    return layout;
}

int sit_chunks_served(const sit_pass *pass, const sit_layout *promoting, uint32_t chunk,
                      uint32_t served[SIT_SYMMETRIES]) {
    int king[2];
    sit_chunk_kings(promoting, chunk, king);
    int count = 0;
    for (int symmetry = 0; symmetry < (promoting->eightfold ? SIT_SYMMETRIES : 1); symmetry++) {
        served[count] =
            sit_layout_place(&pass->geometry->layout, sit_transform(symmetry, king[SIT_WHITE]),
                             sit_transform(symmetry, king[SIT_BLACK]))
                .chunk;
        int first = 0;
        while (served[first] != served[count])
            first++;
        count += first == count;
    }
    return count;
}
