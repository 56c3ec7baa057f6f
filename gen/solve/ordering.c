#include "gen/solve/ordering.h"

#include <string.h>

bool sit_ordering_plan(sit_ordering *ordering, const sit_layout *layout, const sit_man *men) {
    int sources[SIT_MAX_AXES];
    sit_match_axes(layout, men, sources);
    int last = layout->axes - 1;
    ordering->layout = layout;
    for (int axis = 0; axis <= last; axis++)
        ordering->shift[sources[axis]] = sit_axis_shift(layout, axis);
    ordering->transposes = sources[last] != last;
    int across = ordering->transposes || last == 0 ? last : last - 1;
    for (size_t row = 0; row < 64; row++) {
        ordering->from_at[row] = 64 * row;
        ordering->to_at[row] = row << ordering->shift[across];
    }
    return sources[last] >= last - 1;
}

static size_t first_index(const sit_ordering *ordering, uint32_t slice) {
    size_t index = 0;
    for (int axis = sit_outer_axes(ordering->layout); axis-- > 0; slice >>= 6)
        index |= (size_t)(slice & 63) << ordering->shift[axis];
    return index;
}

/* The rows go to an outer cache, as in the nearest they would evict one another. */
void sit_ordering_expect(const sit_ordering *ordering, uint32_t slice, int first_row,
                         const sit_score *chunk) {
    chunk += first_index(ordering, slice);
    for (int row = ordering->transposes ? 0 : first_row; row < sit_slice_rows(ordering->layout);
         row++) {
        __builtin_prefetch(chunk + ordering->to_at[row], 0, 2);
        __builtin_prefetch(chunk + ordering->to_at[row] + 32, 0, 2);
    }
}

void sit_ordering_put(const sit_ordering *ordering, const sit_kernels *kernels, uint32_t slice,
                      int first_row, const sit_score *scores, sit_score *chunk) {
    chunk += first_index(ordering, slice);
    if (ordering->transposes) {
        kernels->transpose(scores, ordering->from_at, chunk, ordering->to_at);
        return;
    }
    for (int row = first_row; row < sit_slice_rows(ordering->layout); row++)
        memcpy(chunk + ordering->to_at[row], scores + ordering->from_at[row], 64 * sizeof *chunk);
}

typedef struct {
    const sit_pass *pass;
    const sit_score *from;
    const sit_man *men;
    sit_score *to;
    uint32_t sections;
} reordering;

static sit_status reorder_section(void *context, int worker, uint32_t section, sit_error *error) {
    (void)worker;
    (void)error;
    const reordering *job = context;
    const sit_geometry *geometry = job->pass->geometry;
    sit_rearrange_pieces(job->pass->kernels->transpose, &geometry->layout, job->from, job->men, 0,
                         sit_section_start(geometry->slices, section, job->sections),
                         sit_section_start(geometry->slices, section + 1, job->sections), job->to);
    return SIT_OK;
}

void sit_reorder_chunk(const sit_pass *pass, int worker, const sit_score *from, const sit_man *men,
                       sit_score *to) {
    reordering job = {pass, from, men, .sections = sit_pass_sections(pass, pass->geometry->slices)};
    job.to = to;
    sit_pool_share(pass->pool, worker, job.sections, reorder_section, &job, NULL);
}
