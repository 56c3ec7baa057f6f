#include "gen/solve/counted.h"

#include "gen/bulk/fresh.h"
#include "gen/solve/sources.h"
#include "tables/index/slice_sets.h"

static bool keep_slice(const sit_pass *pass, sit_scratch *scratch, sit_color side, uint32_t chunk,
                       uint32_t slice, const sit_score *results) {
    const sit_layout *layout = &pass->geometry->layout;
    const sit_geometry_chunk *kings = &pass->geometry->chunk[chunk];
    sit_slice at = sit_slice_at(layout, kings->king, slice);
    uint64_t legal[64];
    uint64_t unused[64];
    sit_slice_safe(layout, &at, sit_opponent(side), legal);
    scratch->counts.legal[side] +=
        (uint64_t)kings->weight * pass->kernels->pack(legal, ~0ULL, unused);
    const sit_sorted_slice *sorted = &scratch->sorted;
    pass->kernels->sort(results, legal, sit_all_rows(layout), &scratch->sorted);
    for (int slot = 0; slot < sorted->count; slot++) {
        sit_score score = sorted->score[slot];
        uint64_t rows = sorted->rows[slot];
        sit_outcome outcome = score > SIT_SCORE_DRAW ? SIT_WINS : SIT_LOSSES;
        sit_record *record = sit_journal_add(&pass->solved.of[side][outcome][chunk], pass->pages,
                                             slice, sit_score_plies(score), rows, sit_count(rows));
        if (!record)
            return false;
        scratch->counts.placements[side][score] +=
            (uint64_t)kings->weight * pass->kernels->pack(sorted->set[slot], rows, record->set);
    }
    return true;
}

static sit_status judge_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    const sit_pass *pass = context;
    const sit_layout *layout = &pass->geometry->layout;
    sit_scratch *scratch = pass->scratch[worker];
    uint32_t chunk = item / 2;
    sit_color side = item % 2;
    if (worker == 0)
        sit_pass_report(pass, SIT_STAGE_SOLVING, (double)chunk / layout->chunks);
    sit_score *scores = scratch->chunk[0];
    sit_status status = sit_sources_own(pass, scratch, chunk, side, scores, error);
    if (status == SIT_OK)
        status = sit_fresh_results(
            (sit_fresh_chunk){pass->sources.set, layout, pass->geometry->chunk[chunk].king, side},
            scores, error);
    for (uint32_t slice = 0; slice < pass->geometry->slices && status == SIT_OK; slice++)
        if (!keep_slice(pass, scratch, side, chunk, slice, scores + (size_t)slice * 64 * 64))
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_journals_settle(&pass->solved, &scratch->io, side, SIT_WINS, chunk);
    sit_journals_settle(&pass->solved, &scratch->io, side, SIT_LOSSES, chunk);
    return status == SIT_OK ? sit_spill_status(&scratch->io, error) : status;
}

sit_status sit_counted_results(sit_pass *pass, sit_error *error) {
    pass->sources.metric = SIT_DTM;
    sit_status status = sit_sources_load_own(pass, error);
    if (status == SIT_OK)
        status = sit_exact_pair_sides(&pass->sources, error);
    if (status == SIT_OK)
        status = sit_exact_open_prober(&pass->sources, error);
    return status == SIT_OK ? sit_pool_run(pass->pool, 2 * pass->geometry->layout.chunks,
                                           judge_chunk, pass, error)
                            : status;
}
