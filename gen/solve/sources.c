#include "gen/solve/sources.h"

#include "tables/index/rearrange.h"
#include "tables/index/slice_sets.h"

#include <stdlib.h>

/* An ending with one side to move. */
struct sit_source {
    sit_source *next;
    sit_material material; /* canonical, and `side` is in its colours */
    sit_color side;
    int longest_win_plies; /* see sit_score_of_exit() */
    sit_table *table;
    sit_region whole; /* exact scores in the file's layout, if held whole */
};

static sit_source *find(const sit_pass *pass, sit_material material, sit_color side) {
    if (!sit_material_is_canonical(material)) {
        material = sit_material_swapped(material);
        side = sit_opponent(side);
    }
    sit_source *source = pass->sources;
    while (source && !(source->side == side && sit_material_equal(source->material, material)))
        source = source->next;
    return source;
}

/* Where the source keeps a chunk of `material`, and its names for the men. */
static sit_placing place(const sit_source *source, sit_material material, const int king[2],
                         sit_man *men) {
    const sit_layout *layout = sit_table_layout(source->table, source->side);
    if (sit_material_is_canonical(material))
        return sit_layout_place(layout, king[SIT_WHITE], king[SIT_BLACK]);
    for (int axis = 0; axis < layout->axes; axis++)
        men[axis].color = sit_opponent(men[axis].color);
    sit_placing placing = sit_layout_place(layout, king[SIT_BLACK] ^ 56, king[SIT_WHITE] ^ 56);
    placing.symmetry ^= SIT_MIRROR_RANKS;
    return placing;
}

static void make_view(const sit_pass *pass, const sit_source *source, const sit_score *chunk,
                      const sit_man *men, int symmetry, sit_score *view) {
    const sit_layout *layout = sit_table_layout(source->table, source->side);
    sit_rearrange(layout, chunk, men, symmetry, view);
    pass->kernels->to_exits(view, sit_chunk_positions(layout), pass->metric,
                            source->longest_win_plies);
}

static void add_capture(const sit_pass *pass, const sit_layout *layout, const sit_source *source,
                        sit_material after, const int king[2], sit_capture capture,
                        sit_score *views, sit_captures *captures) {
    sit_score *view = views + captures->count * (sit_chunk_positions(layout) / 64);
    capture.view = view;
    captures->list[captures->count++] = capture;
    if (!source) {
        *view = SIT_SCORE_DRAW; /* two bare kings */
        return;
    }
    sit_man men[SIT_MAX_AXES] = {{0}};
    int dropped = capture.capturer < 0 ? capture.victim : capture.capturer;
    for (int axis = 0, kept = 0; axis < layout->axes; axis++)
        if (axis != dropped)
            men[kept++] = layout->man[axis == capture.victim ? capture.capturer : axis];
    sit_placing placing = place(source, after, king, men);
    const sit_score *whole = source->whole.data;
    make_view(pass, source, whole + placing.chunk * (sit_chunk_positions(layout) / 64), men,
              placing.symmetry, view);
}

void sit_sources_captures(const sit_pass *pass, sit_scratch *scratch, const sit_layout *layout,
                          const int king[2], sit_color side, sit_captures *captures) {
    const sit_bitboard *steps = sit_open_attacks[side][SIT_KING];
    sit_color other = sit_opponent(side);
    captures->count = 0;
    for (int victim = 0; victim < layout->axes; victim++) {
        if (layout->man[victim].color == side)
            continue;
        sit_material after = layout->material;
        after.men[other][layout->man[victim].piece]--;
        const sit_source *source = find(pass, after, other);
        for (int capturer = 0; capturer < layout->axes; capturer++)
            if (layout->man[capturer].color == side)
                add_capture(pass, layout, source, after, king,
                            (sit_capture){.capturer = capturer, .victim = victim}, scratch->views,
                            captures);
        int moved[2] = {king[0], king[1]};
        for (sit_bitboard targets = steps[king[side]] & ~steps[king[other]]; targets;) {
            moved[side] = sit_pop(&targets);
            add_capture(pass, layout, source, after, moved,
                        (sit_capture){.capturer = -1, .victim = victim, .king_target = moved[side]},
                        scratch->views, captures);
        }
    }
}

/* Decodes a chunk, and restores what the file leaves to captures. */
static sit_status read_exact(const sit_pass *pass, sit_scratch *scratch, const sit_source *source,
                             uint32_t chunk, sit_score *scores, sit_error *error) {
    sit_status status =
        sit_table_read_chunk(source->table, source->side, chunk, scratch->decoder, scores, error);
    if (status != SIT_OK || !sit_table_leaves_captures(source->table))
        return status;
    const sit_layout *layout = sit_table_layout(source->table, source->side);
    int king[2];
    sit_chunk_kings(layout, chunk, king);
    sit_captures captures;
    sit_sources_captures(pass, scratch, layout, king, source->side, &captures);
    int rows = sit_slice_rows(layout);
    for (uint32_t slice = 0; slice < sit_chunk_slices(layout); slice++) {
        sit_slice at = sit_slice_at(layout, king, slice);
        if (!at.possible)
            continue;
        _Alignas(64) sit_score best[64 * 64];
        uint64_t legal[64];
        sit_slice_safe(layout, &at, sit_opponent(source->side), legal);
        pass->kernels->best_capture(layout, &at, slice, captures.list, captures.count, best);
        pass->kernels->fill_outside(best, legal, rows, SIT_SCORE_NONE);
        pass->kernels->raise(scores + (size_t)slice * 64 * 64, best, 64 * (size_t)rows);
    }
    return SIT_OK;
}

sit_status sit_sources_promotion(const sit_pass *pass, sit_scratch *scratch,
                                 const sit_layout *after, const int king[2], sit_color side,
                                 sit_score *view, sit_error *error) {
    const sit_source *source = find(pass, after->material, sit_opponent(side));
    sit_layout renamed = *after;
    sit_placing placing = place(source, after->material, king, renamed.man);
    sit_score *decoded = scratch->chunk[SIT_SCRATCH_CHUNKS - 1];
    sit_status status = read_exact(pass, scratch, source, placing.chunk, decoded, error);
    if (status == SIT_OK)
        make_view(pass, source, decoded, renamed.man, placing.symmetry, view);
    return status;
}

typedef struct {
    const sit_pass *pass;
    const sit_source *source;
} loading;

static sit_status load_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    const loading *job = context;
    const sit_layout *layout = sit_table_layout(job->source->table, job->source->side);
    sit_score *whole = job->source->whole.data;
    return read_exact(job->pass, job->pass->scratch[worker], job->source, chunk,
                      whole + chunk * sit_chunk_positions(layout), error);
}

static sit_status load(sit_pass *pass, sit_material material, sit_color side, sit_error *error);

static sit_status load_captures(sit_pass *pass, sit_material material, sit_color side,
                                sit_error *error) {
    sit_color other = sit_opponent(side);
    sit_status status = SIT_OK;
    for (sit_piece victim = SIT_ROOK; victim < SIT_PIECE_KINDS && status == SIT_OK; victim++) {
        sit_material after = material;
        if (after.men[other][victim]-- > 0)
            status = load(pass, after, other, error);
    }
    return status;
}

static sit_status load(sit_pass *pass, sit_material material, sit_color side, sit_error *error) {
    if (sit_material_men(material) == 2 || find(pass, material, side))
        return SIT_OK;
    sit_source *source = malloc(sizeof *source);
    if (!source)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    const sit_rules *rules = pass->options->rules;
    /* Within a counted ending DTM ignores every limit. */
    bool starts_count = !sit_rules_count_limit_plies(rules, pass->material);
    *source =
        (sit_source){.next = pass->sources,
                     .material = sit_material_canonical(material),
                     .side = sit_material_is_canonical(material) ? side : sit_opponent(side),
                     .longest_win_plies =
                         starts_count ? sit_rules_longest_counted_win_plies(rules, material) : 0};
    pass->sources = source;
    sit_status status = sit_table_find(pass->options->dir, rules, source->material, pass->metric,
                                       &source->table, error);
    if (status == SIT_OK && sit_table_leaves_captures(source->table))
        status = load_captures(pass, source->material, source->side, error);
    if (status != SIT_OK || sit_material_men(material) == sit_material_men(pass->material))
        return status;
    const sit_layout *layout = sit_table_layout(source->table, source->side);
    status = sit_region_new(
        &source->whole, layout->chunks * sit_chunk_positions(layout) * sizeof(sit_score), error);
    if (status != SIT_OK)
        return status;
    return sit_pool_run(pass->pool, layout->chunks, load_chunk, &(loading){pass, source}, error);
}

sit_status sit_sources_load(sit_pass *pass, sit_error *error) {
    sit_status status = SIT_OK;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++) {
        status = load_captures(pass, pass->material, side, error);
        if (status == SIT_OK && sit_material_can_promote(pass->material, side))
            status =
                load(pass, sit_material_promoted(pass->material, side), sit_opponent(side), error);
    }
    return status;
}

sit_status sit_sources_load_own(sit_pass *pass, sit_error *error) {
    sit_status status = load(pass, pass->material, SIT_WHITE, error);
    return status == SIT_OK ? load(pass, pass->material, SIT_BLACK, error) : status;
}

sit_status sit_sources_own(const sit_pass *pass, sit_scratch *scratch, sit_color side,
                           uint32_t chunk, sit_score *scores, sit_error *error) {
    const sit_source *source = find(pass, pass->material, side);
    sit_score *decoded = scratch->chunk[SIT_SCRATCH_CHUNKS - 1];
    sit_status status = read_exact(pass, scratch, source, chunk, decoded, error);
    if (status == SIT_OK)
        sit_rearrange(sit_table_layout(source->table, side), decoded, pass->frame->layout.man, 0,
                      scores);
    return status;
}

void sit_sources_free(sit_pass *pass) {
    while (pass->sources) {
        sit_source *source = pass->sources;
        pass->sources = source->next;
        sit_table_close(source->table);
        sit_region_free(&source->whole);
        free(source);
    }
}
