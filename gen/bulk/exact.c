#include "gen/bulk/exact.h"

#include "gen/bulk/fresh.h"
#include "gen/machine/region.h"
#include "tables/index/rearrange.h"
#include "tables/index/slice_sets.h"

#include <assert.h>
#include <stdlib.h>

/* An ending with one side to move. */
typedef struct sit_exact_table {
    struct sit_exact_table *next;
    sit_material material; /* canonical, and `side` is in its colours */
    sit_color side;
    int longest_win_plies; /* see sit_score_of_exit() */
    sit_table *file;
    bool at_clock;     /* its mates must be those that the move rule allows from a clock of 0 */
    sit_table *steps;  /* its DTH for that, if it has one */
    bool before_count; /* its mates must be those that the count allows, after any first move */
    sit_region whole;  /* exact scores in the file's layout, if held whole */
} loaded_table;

struct sit_exact_worker {
    sit_decoder *decoder;
    sit_chunk_steps steps;
    sit_region views; /* of a chunk's captures */
};

static loaded_table *find(const sit_exact *exact, sit_material material, sit_color side) {
    if (!sit_material_is_canonical(material)) {
        material = sit_material_swapped(material);
        side = sit_opponent(side);
    }
    loaded_table *table = exact->tables;
    while (table && !(table->side == side && sit_material_equal(table->material, material)))
        table = table->next;
    return table;
}

/* Where the table keeps a chunk of `material`, and its names for the men. */
static sit_placing place(const loaded_table *table, sit_material material, const int king[2],
                         sit_man *men) {
    const sit_layout *layout = sit_table_layout(table->file, table->side);
    if (sit_material_is_canonical(material))
        return sit_layout_place(layout, king[SIT_WHITE], king[SIT_BLACK]);
    for (int axis = 0; axis < layout->axes; axis++)
        men[axis].color = sit_opponent(men[axis].color);
    sit_placing placing = sit_layout_place(layout, king[SIT_BLACK] ^ 56, king[SIT_WHITE] ^ 56);
    placing.symmetry ^= SIT_MIRROR_RANKS;
    return placing;
}

static void to_exits(const sit_exact *exact, const loaded_table *table, sit_score *chunk) {
    exact->kernels->to_exits(chunk, sit_chunk_positions(sit_table_layout(table->file, table->side)),
                             exact->metric == SIT_WDL ? SIT_WDL : SIT_DTM,
                             table->longest_win_plies);
}

static void add_capture(const sit_exact *exact, const sit_layout *layout, const loaded_table *table,
                        sit_material after, const int king[2], sit_capture capture,
                        sit_score *views, sit_captures *captures) {
    sit_score *view = views + captures->count * (sit_chunk_positions(layout) / 64);
    capture.view = view;
    captures->list[captures->count++] = capture;
    if (!table) {
        assert(sit_material_men(after) == 2);
        *view = SIT_SCORE_DRAW; /* two bare kings */
        return;
    }
    sit_man men[SIT_MAX_AXES] = {{0}};
    int dropped = capture.capturer < 0 ? capture.victim : capture.capturer;
    for (int axis = 0, kept = 0; axis < layout->axes; axis++)
        if (axis != dropped)
            men[kept++] = layout->man[axis == capture.victim ? capture.capturer : axis];
    sit_placing placing = place(table, after, king, men);
    const sit_score *whole = table->whole.data;
    assert(whole);
    sit_rearrange(sit_table_layout(table->file, table->side),
                  whole + placing.chunk * (sit_chunk_positions(layout) / 64), men, placing.symmetry,
                  view);
    to_exits(exact, table, view);
}

void sit_exact_captures(const sit_exact *exact, int worker, const sit_layout *layout,
                        const int king[2], sit_color side, sit_captures *captures) {
    const sit_bitboard *steps = sit_open_attacks[side][SIT_KING];
    sit_color other = sit_opponent(side);
    captures->count = 0;
    for (int victim = 0; victim < layout->axes; victim++) {
        if (layout->man[victim].color == side)
            continue;
        sit_material after = layout->material;
        after.men[other][layout->man[victim].piece]--;
        const loaded_table *table = find(exact, after, other);
        for (int capturer = 0; capturer < layout->axes; capturer++)
            if (layout->man[capturer].color == side)
                add_capture(exact, layout, table, after, king,
                            (sit_capture){.capturer = capturer, .victim = victim},
                            exact->workers[worker].views.data, captures);
        int moved[2] = {king[0], king[1]};
        for (sit_bitboard targets = steps[king[side]] & ~steps[king[other]]; targets;) {
            moved[side] = sit_pop(&targets);
            add_capture(exact, layout, table, after, moved,
                        (sit_capture){.capturer = -1, .victim = victim, .king_target = moved[side]},
                        exact->workers[worker].views.data, captures);
        }
    }
}

/* With like men in rising order. */
static size_t index_in_chunk(const sit_layout *layout, sit_position position) {
    size_t index = 0;
    for (int axis = 0; axis < layout->axes; axis++) {
        int square =
            sit_first(sit_men(&position, layout->man[axis].color, layout->man[axis].piece));
        sit_remove(&position, sit_bit(square));
        index = index << 6 | (size_t)square;
    }
    return index;
}

/* Puts each mate that is longer than the move rule as the steps have it, if there are any. */
static sit_status apply_steps(const sit_exact *exact, int worker, const loaded_table *table,
                              uint32_t chunk, sit_score *scores, sit_error *error) {
    struct sit_exact_worker *own = &exact->workers[worker];
    const sit_layout *layout = sit_table_layout(table->file, table->side);
    int king[2];
    sit_chunk_kings(layout, chunk, king);
    bool read = false;
    for (size_t i = 0; i < sit_chunk_positions(layout); i++) {
        int shortfall = sit_score_plies(scores[i]) - exact->rules->move_rule_plies;
        if (shortfall <= 0 || !sit_has_plies(scores[i]))
            continue;
        if (table->steps && !read) {
            sit_status status = sit_table_read_steps(table->steps, table->side, chunk, own->decoder,
                                                     &own->steps, error);
            if (status != SIT_OK)
                return status;
            read = true;
        }
        sit_position position = sit_position_at(layout, king, i, table->side);
        int extra = table->steps
                        ? sit_extra_moves(
                              &own->steps,
                              index_in_chunk(sit_table_layout(table->steps, table->side), position),
                              shortfall)
                        : SIT_NO_STEP;
        int plies = sit_score_plies(scores[i]) + 2 * extra;
        if (extra == SIT_NO_STEP)
            scores[i] = SIT_SCORE_DRAW;
        else
            scores[i] = (sit_score)(sit_is_win(scores[i]) ? sit_win_in(plies) : sit_loss_in(plies));
    }
    return SIT_OK;
}

/* Decodes a chunk, and restores what the file leaves to captures. */
static sit_status decode(const sit_exact *exact, int worker, const loaded_table *table,
                         uint32_t chunk, sit_score *scores, sit_error *error) {
    sit_status status = sit_table_read_chunk(table->file, table->side, chunk,
                                             exact->workers[worker].decoder, scores, error);
    const sit_layout *layout = sit_table_layout(table->file, table->side);
    int king[2];
    sit_chunk_kings(layout, chunk, king);
    if (status == SIT_OK && table->at_clock)
        return apply_steps(exact, worker, table, chunk, scores, error);
    if (status == SIT_OK && table->before_count)
        return sit_fresh_mates((sit_fresh_chunk){exact->set, layout, king, table->side}, scores,
                               error);
    if (status != SIT_OK || !sit_table_leaves_captures(table->file))
        return status;
    sit_captures captures;
    sit_exact_captures(exact, worker, layout, king, table->side, &captures);
    int rows = sit_slice_rows(layout);
    for (uint32_t slice = 0; slice < sit_chunk_slices(layout); slice++) {
        sit_slice at = sit_slice_at(layout, king, slice);
        if (!at.possible)
            continue;
        _Alignas(64) sit_score best[64 * 64];
        uint64_t legal[64];
        sit_slice_safe(layout, &at, sit_opponent(table->side), legal);
        exact->kernels->best_capture(layout, &at, slice, captures.list, captures.count, best);
        exact->kernels->fill_outside(best, legal, rows, SIT_SCORE_NONE);
        exact->kernels->raise(scores + (size_t)slice * 64 * 64, best, 64 * (size_t)rows);
    }
    return SIT_OK;
}

sit_status sit_exact_read(const sit_exact *exact, int worker, sit_exact_chunk chunk,
                          sit_score *scores, sit_error *error) {
    const loaded_table *table = find(exact, chunk.layout->material, chunk.side);
    assert(table);
    sit_layout renamed = *chunk.layout;
    sit_placing placing = place(table, renamed.material, chunk.king, renamed.man);
    sit_status status = decode(exact, worker, table, placing.chunk, chunk.spare, error);
    if (status == SIT_OK)
        sit_rearrange(sit_table_layout(table->file, table->side), chunk.spare, renamed.man,
                      placing.symmetry, scores);
    return status;
}

sit_status sit_exact_read_exits(const sit_exact *exact, int worker, sit_exact_chunk chunk,
                                sit_score *scores, sit_error *error) {
    sit_status status = sit_exact_read(exact, worker, chunk, scores, error);
    if (status == SIT_OK)
        to_exits(exact, find(exact, chunk.layout->material, chunk.side), scores);
    return status;
}

static size_t whole_bytes(const sit_layout *layout) {
    return layout->chunks * sit_chunk_positions(layout) * sizeof(sit_score);
}

typedef struct {
    const sit_exact *exact;
    const loaded_table *table;
} loading;

static sit_status load_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    const loading *job = context;
    const sit_layout *layout = sit_table_layout(job->table->file, job->table->side);
    sit_score *whole = job->table->whole.data;
    return decode(job->exact, worker, job->table, chunk,
                  whole + chunk * sit_chunk_positions(layout), error);
}

sit_status sit_exact_load_captures(sit_exact *exact, sit_material material, sit_color side,
                                   sit_error *error) {
    sit_color other = sit_opponent(side);
    sit_status status = SIT_OK;
    for (sit_piece victim = SIT_ROOK; victim < SIT_PIECE_KINDS && status == SIT_OK; victim++) {
        sit_material after = material;
        if (after.men[other][victim]-- > 0)
            status = sit_exact_load(exact, after, other, error);
    }
    return status;
}

sit_status sit_exact_open_prober(sit_exact *exact, sit_error *error) {
    if (exact->set)
        return SIT_OK;
    sit_status status =
        sit_set_open(exact->path_list, exact->rules, SIT_FRESH_CACHE_BYTES, &exact->set, error);
    if (status == SIT_OK)
        exact->set->remember_misses = true;
    return status;
}

static sit_status open_files(sit_exact *exact, loaded_table *table, sit_error *error) {
    const sit_rules *rules = exact->rules;
    bool counting = exact->metric >= SIT_DTR ||
                    (exact->metric == SIT_DTM && sit_rules_count_row(rules, exact->material));
    sit_metric metric = counting ? sit_running_metric(rules, table->material) : exact->metric;
    sit_status status =
        sit_table_find(exact->path_list, rules, table->material, metric, &table->file, error);
    if (status != SIT_OK || sit_material_equal(table->material, exact->material))
        return status;
    table->at_clock =
        exact->metric == SIT_DTH &&
        sit_stats_longest_plies(sit_table_stats(table->file, table->side)) > rules->move_rule_plies;
    if (table->at_clock && sit_rules_can_restart_clock(rules, table->material))
        return sit_table_find(exact->path_list, rules, table->material, SIT_DTH, &table->steps,
                              error);
    if (exact->metric != SIT_DTM || counting)
        return SIT_OK;
    table->before_count =
        table->side == SIT_WHITE && sit_rules_promotion_changes_limit(rules, table->material);
    if (table->before_count)
        return sit_exact_open_prober(exact, error);
    table->longest_win_plies = sit_rules_longest_counted_win_plies(rules, table->material);
    return SIT_OK;
}

sit_status sit_exact_load(sit_exact *exact, sit_material material, sit_color side,
                          sit_error *error) {
    if (sit_material_men(material) == 2 || find(exact, material, side))
        return SIT_OK;
    loaded_table *table = malloc(sizeof *table);
    if (!table)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    *table =
        (loaded_table){.next = exact->tables,
                       .material = sit_material_canonical(material),
                       .side = sit_material_is_canonical(material) ? side : sit_opponent(side)};
    exact->tables = table;
    sit_status status = open_files(exact, table, error);
    if (status == SIT_OK && sit_table_leaves_captures(table->file))
        status = sit_exact_load_captures(exact, table->material, table->side, error);
    if (status != SIT_OK || sit_material_men(material) == sit_material_men(exact->material))
        return status;
    const sit_layout *layout = sit_table_layout(table->file, table->side);
    status = sit_region_new(&table->whole, whole_bytes(layout), error);
    if (status != SIT_OK)
        return status;
    return sit_pool_run(exact->pool, layout->chunks, load_chunk, &(loading){exact, table}, error);
}

/* It counts an ending once for each way to reach it. */
uint64_t sit_exact_captures_bytes(sit_material material, sit_color side) {
    uint64_t bytes = 0;
    for (sit_piece victim = SIT_ROOK; victim < SIT_PIECE_KINDS; victim++) {
        sit_material after = material;
        if (after.men[!side][victim]-- == 0 || sit_material_men(after) == 2)
            continue;
        sit_layout layout;
        sit_layout_init(&layout, after);
        bytes += whole_bytes(&layout) + sit_exact_captures_bytes(after, sit_opponent(side));
    }
    return bytes;
}

void sit_exact_unload(sit_exact *exact) {
    while (exact->tables) {
        loaded_table *table = exact->tables;
        exact->tables = table->next;
        sit_table_close(table->file);
        sit_table_close(table->steps);
        sit_region_free(&table->whole);
        free(table);
    }
}

size_t sit_exact_worker_bytes(const sit_layout *layout) {
    return SIT_MAX_CAPTURES * (sit_chunk_positions(layout) / 64) * sizeof(sit_score);
}

sit_status sit_exact_open(sit_exact *exact, sit_error *error) {
    int threads = sit_pool_threads(exact->pool);
    exact->tables = NULL;
    exact->workers = calloc((size_t)threads, sizeof *exact->workers);
    if (!exact->workers)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_layout layout;
    sit_layout_init(&layout, exact->material);
    sit_status status = SIT_OK;
    for (int i = 0; i < threads && status == SIT_OK; i++) {
        exact->workers[i].decoder = sit_decoder_new();
        status = exact->workers[i].decoder ? sit_region_new(&exact->workers[i].views,
                                                            sit_exact_worker_bytes(&layout), error)
                                           : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    return status;
}

void sit_exact_close(sit_exact *exact) {
    sit_exact_unload(exact);
    for (int i = 0; exact->workers && i < sit_pool_threads(exact->pool); i++) {
        sit_decoder_free(exact->workers[i].decoder);
        sit_region_free(&exact->workers[i].views);
        sit_chunk_steps_free(&exact->workers[i].steps);
    }
    free(exact->workers);
    sit_set_close(exact->set);
}
