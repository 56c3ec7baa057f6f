#include "gen/solve/exits.h"

#include "gen/solve/budget.h"
#include "gen/solve/sources.h"
#include "gen/store/by_ply.h"
#include "tables/index/slice_sets.h"

#include <stdlib.h>

typedef struct {
    sit_pass *pass;
    uint32_t first_chunk;
    uint32_t sections;
    sit_by_ply *waiting; /* by leader and section */
} finding;

/* One side's exits from one chunk. */
typedef struct {
    const finding *job;
    sit_color side;
    const sit_geometry_chunk *kings;
    sit_captures captures;
    sit_by_ply *waiting; /* by section */
} chunk_exits;

static sit_status find_in_section(void *context, int worker, uint32_t section, sit_error *error) {
    const chunk_exits *exits = context;
    const sit_pass *pass = exits->job->pass;
    const sit_kernels *kernels = pass->kernels;
    const sit_layout *layout = &pass->geometry->layout;
    sit_scratch *scratch = pass->scratch[worker];
    uint32_t slice = sit_section_start(pass->geometry->slices, section, exits->job->sections);
    uint32_t end = sit_section_start(pass->geometry->slices, section + 1, exits->job->sections);
    for (; slice < end; slice++) {
        sit_slice at = sit_slice_at(layout, exits->kings->king, slice);
        uint64_t kept_rows = pass->geometry->kept_rows[slice];
        if (!at.possible || !kept_rows)
            continue;
        _Alignas(64) sit_score best[64 * 64];
        uint64_t legal[64];
        uint64_t unused[64];
        sit_slice_safe(layout, &at, sit_opponent(exits->side), legal);
        scratch->counts.legal[exits->side] +=
            (uint64_t)exits->kings->weight * kernels->pack(legal, kept_rows, unused);
        kernels->best_capture(layout, &at, slice, exits->captures.list, exits->captures.count,
                              sit_first(kept_rows), best);
        kernels->sort(best, legal, kept_rows & sit_all_rows(layout), &scratch->sorted);
        if (!sit_by_ply_add(&exits->waiting[section], kernels, &scratch->sorted, slice))
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    return SIT_OK;
}

static sit_status find_in_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    const finding *job = context;
    const sit_pass *pass = job->pass;
    sit_scratch *scratch = pass->scratch[worker];
    uint32_t chunk = job->first_chunk + item / 2;
    sit_color side = item % 2;
    if (worker == 0)
        sit_pass_report(pass, SIT_STAGE_DEPENDENCIES,
                        (double)chunk / pass->geometry->layout.chunks);
    chunk_exits exits = {job, side, &pass->geometry->chunk[chunk],
                         .waiting = job->waiting + (size_t)worker * job->sections};
    sit_sources_captures(pass, scratch, exits.kings->king, side, &exits.captures);
    sit_status status = sit_spill_status(&scratch->io, error);
    if (status == SIT_OK)
        status = sit_pool_share(pass->pool, worker, job->sections, find_in_section, &exits, error);
    if (status != SIT_OK)
        return status;
    if (!sit_by_ply_write_sections(exits.waiting, job->sections, &pass->exits, side, chunk,
                                   scratch->counts.exits[side]))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_journals_settle(&pass->exits, &scratch->io, side, SIT_WINS, chunk);
    sit_journals_settle(&pass->exits, &scratch->io, side, SIT_LOSSES, chunk);
    return sit_spill_status(&scratch->io, error);
}

sit_status sit_exits_find(sit_pass *pass, sit_error *error) {
    finding job = {.pass = pass, .sections = sit_pass_sections(pass, pass->geometry->slices)};
    size_t lists = (size_t)pass->budget.leaders * job.sections;
    job.waiting = calloc(lists, sizeof *job.waiting);
    if (!job.waiting)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    const sit_layout *layout = &pass->geometry->layout;
    sit_reader saved = sit_pass_saved_state(pass, SIT_FINDING_EXITS);
    job.first_chunk = (uint32_t)sit_get_number(&saved, layout->chunks);
    sit_status status = SIT_OK;
    sit_buffer state = {0};
    while (job.first_chunk < layout->chunks && status == SIT_OK) {
        uint32_t count = sit_batch_chunks(layout, job.first_chunk, pass->budget.leaders);
        status = sit_pass_lead(pass, 2 * count, find_in_chunk, &job, error);
        job.first_chunk += count;
        if (status == SIT_OK && sit_checkpoint_due(pass->checkpoint)) {
            state.size = 0;
            sit_put_number(&state, job.first_chunk);
            status = sit_pass_save(pass, SIT_FINDING_EXITS, &state, NULL, error);
        }
    }
    free(state.data);
    for (size_t i = 0; i < lists; i++)
        sit_by_ply_release(&job.waiting[i]);
    free(job.waiting);
    return status;
}
