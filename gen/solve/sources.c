#include "gen/solve/sources.h"

sit_status sit_sources_load(sit_pass *pass, sit_error *error) {
    sit_status status = SIT_OK;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++)
        status = sit_exact_load_captures(&pass->sources, side, error);
    return status;
}

sit_footprint sit_sources_footprint(const sit_rules *rules, sit_material material,
                                    sit_metric metric, int threads) {
    bool own = sit_pass_builds_on_dtm(rules, material, metric);
    sit_origin origin = {rules, material, own && metric == SIT_WDL ? SIT_DTM : metric};
    return sit_footprint_of(origin, own, threads);
}

void sit_sources_captures(const sit_pass *pass, const sit_scratch *scratch, const int king[2],
                          sit_color side, sit_captures *captures) {
    sit_exact_captures(&pass->sources, scratch->worker, &pass->geometry->layout, king, side,
                       captures);
}

sit_status sit_sources_load_own(sit_pass *pass, sit_error *error) {
    sit_status status = sit_exact_load(&pass->sources, pass->material, SIT_WHITE, error);
    return status == SIT_OK ? sit_exact_load(&pass->sources, pass->material, SIT_BLACK, error)
                            : status;
}

sit_status sit_sources_own(const sit_pass *pass, const sit_scratch *scratch, uint32_t chunk,
                           sit_color side, sit_score *scores, sit_error *error) {
    sit_exact_chunk own = {&pass->geometry->layout, pass->geometry->chunk[chunk].king, side,
                           scratch->chunk[SIT_SCRATCH_CHUNKS - 1]};
    return sit_exact_read(&pass->sources, scratch->worker, own, scores, error);
}
