/* Each way of making a chunk leaves its scores in one buffer and writes
 * over another, so a read takes two, and the second is the one that its result ends in. */
#include "gen/bulk/chunks.h"

#include "gen/bulk/fresh.h"
#include "gen/bulk/promotions.h"
#include "tables/index/rearrange.h"
#include "tables/index/slice_sets.h"

#include <assert.h>
#include <string.h>

/* One worker's share of one chunk. */
typedef struct {
    const sit_exact *exact;
    int worker;
    const sit_exact_table *table;
    int king[2];
    uint32_t chunk; /* of the kings; in a search, with the one that stands still as white's */
} making;

static void swap_colors(sit_layout *layout, int king[2]) {
    int white = king[SIT_BLACK] ^ 56;
    king[SIT_BLACK] = king[SIT_WHITE] ^ 56;
    king[SIT_WHITE] = white;
    for (int axis = 0; axis < layout->axes; axis++)
        layout->man[axis].color = sit_opponent(layout->man[axis].color);
}

static void to_exits(const sit_exact *exact, sit_origin origin, const sit_exact_table *table,
                     sit_score *scores) {
    exact->kernels->to_exits(scores, sit_chunk_positions(&table->layout),
                             table->source.metric == SIT_WDL ? SIT_WDL : SIT_DTM,
                             sit_source_limit_plies(origin, table->source));
}

/* The captures of a chunk, while their views are made. */
typedef struct {
    const sit_exact *exact;
    sit_origin origin;
    sit_exact_chunk chunk;
    const sit_captures *captures;
    sit_score *views;
    const sit_exact_table *tables[SIT_MAX_AXES]; /* by victim; NULL where bare kings are left */
} taking;

static sit_score *view_of(const taking *take, size_t number) {
    return take->views + (1 + number) * (sit_chunk_positions(take->chunk.layout) / 64);
}

static sit_material after_taking(const sit_layout *layout, int victim) {
    sit_material after = layout->material;
    after.men[layout->man[victim].color][layout->man[victim].piece]--;
    return after;
}

static sit_status make_view(void *context, int worker, uint32_t number, sit_error *error) {
    const taking *take = context;
    const sit_exact *exact = take->exact;
    const sit_layout *layout = take->chunk.layout;
    sit_capture capture = take->captures->list[number];
    const sit_exact_table *table = take->tables[capture.victim];
    sit_score *view = view_of(take, number);
    if (!table) {
        assert(layout->axes == 1);
        *view = SIT_SCORE_DRAW;
        return SIT_OK;
    }
    sit_layout left = {.material = after_taking(layout, capture.victim)};
    int dropped = capture.capturer < 0 ? capture.victim : capture.capturer;
    for (int axis = 0; axis < layout->axes; axis++)
        if (axis != dropped)
            left.man[left.axes++] = layout->man[axis == capture.victim ? capture.capturer : axis];
    int king[2] = {take->chunk.king[0], take->chunk.king[1]};
    if (capture.capturer < 0)
        king[take->chunk.side] = capture.king_target;
    /* The table is held, so it can fail only in the worker's io. */
    sit_exact_chunk chunk = {
        .layout = &left, .king = king, .spare = exact->workers[worker].views.data};
    sit_exact_read_table(exact, worker, table, chunk, view, NULL);
    to_exits(exact, take->origin, table, view);
    return exact->work_path ? sit_spill_status(exact->io[worker], error) : SIT_OK;
}

static void list_captures(const sit_exact *exact, int worker, sit_origin origin,
                          sit_exact_chunk chunk, sit_captures *captures) {
    const sit_layout *layout = chunk.layout;
    sit_color other = sit_opponent(chunk.side);
    const sit_bitboard *steps = sit_open_attacks[chunk.side][SIT_KING];
    taking take = {exact, origin, chunk, captures, exact->workers[worker].views.data, {NULL}};
    uint32_t count = 0;
    for (int victim = 0; victim < layout->axes; victim++) {
        if (layout->man[victim].color == chunk.side)
            continue;
        if (layout->axes > 1)
            take.tables[victim] =
                sit_exact_find(exact, sit_source_of(origin, after_taking(layout, victim), other));
        for (int capturer = 0; capturer < layout->axes; capturer++)
            if (layout->man[capturer].color == chunk.side)
                captures->list[count++] = (sit_capture){.capturer = capturer, .victim = victim};
        for (sit_bitboard targets = steps[chunk.king[chunk.side]] & ~steps[chunk.king[other]];
             targets;)
            captures->list[count++] =
                (sit_capture){.capturer = -1, .victim = victim, .king_target = sit_pop(&targets)};
    }
    captures->count = (int)count;
    for (uint32_t i = 0; i < count; i++)
        captures->list[i].view = view_of(&take, i);
    sit_pool_share(exact->pool, worker, count, make_view, &take,
                   exact->work_path ? &exact->io[worker]->error : NULL);
}

void sit_exact_captures(const sit_exact *exact, int worker, const sit_layout *layout,
                        const int king[2], sit_color side, sit_captures *captures) {
    list_captures(exact, worker, sit_exact_origin(exact),
                  (sit_exact_chunk){layout, king, side, NULL}, captures);
}

typedef struct {
    const sit_exact *exact;
    int worker;
    sit_origin origin;
    sit_exact_chunk chunk;
    sit_score *view;
} promoting;

static sit_status read_promoted(void *context, const sit_layout *after, sit_score **worth,
                                sit_error *error) {
    const promoting *job = context;
    const sit_exact_table *table = sit_exact_find(
        job->exact, sit_source_of(job->origin, after->material, sit_opponent(job->chunk.side)));
    sit_exact_chunk chunk = job->chunk;
    chunk.layout = after;
    *worth = job->view;
    sit_status status = sit_exact_read_table(job->exact, job->worker, table, chunk, *worth, error);
    if (status == SIT_OK)
        to_exits(job->exact, job->origin, table, *worth);
    return status;
}

static sit_status weigh_promotions(promoting job, sit_score *best, sit_error *error) {
    sit_promoting_chunk chunk = {job.exact->rules,
                                 job.exact->kernels,
                                 job.chunk.layout,
                                 job.chunk.king,
                                 job.chunk.side,
                                 read_promoted,
                                 &job};
    return sit_weigh_promotions(&chunk, best, error);
}

static sit_exact_chunk own_chunk(const making *job, sit_score *spare) {
    return (sit_exact_chunk){&job->table->layout, job->king, job->table->source.side, spare};
}

/* What the WDL file stores, in the table's order of men. */
static sit_status read_results(const making *job, sit_score *results, sit_score *spare,
                               sit_error *error) {
    const sit_exact_table *table = job->table;
    sit_status status = sit_table_read_chunk(
        table->results, table->source.side, job->chunk, job->exact->kernels->read_run,
        job->exact->workers[job->worker].decoder, spare, error);
    if (status == SIT_OK)
        sit_rearrange_by(job->exact->kernels->transpose,
                         sit_table_layout(table->results, table->source.side), spare,
                         table->layout.man, 0, results);
    return status;
}

/* Restores what the file leaves to captures and to the results. */
static sit_status decode(const making *job, sit_score *scores, sit_score *spare, sit_error *error) {
    const sit_exact *exact = job->exact;
    const sit_exact_table *table = job->table;
    const sit_layout *layout = &table->layout;
    sit_color side = table->source.side;
    sit_score *results = spare;
    sit_status status = table->results ? read_results(job, results, scores, error) : SIT_OK;
    if (status == SIT_OK)
        status = sit_table_read_chunk(table->file, side, job->chunk, exact->kernels->read_run,
                                      exact->workers[job->worker].decoder, scores, error);
    bool leaves_captures = sit_table_leaves_captures(table->file);
    if (status != SIT_OK || !(leaves_captures || table->results))
        return status;
    sit_captures captures = {.count = 0};
    if (leaves_captures)
        list_captures(exact, job->worker, sit_table_origin(exact, table), own_chunk(job, NULL),
                      &captures);
    size_t positions = 64 * (size_t)sit_slice_rows(layout);
    for (uint32_t slice = 0; slice < sit_chunk_slices(layout); slice++) {
        sit_slice at = sit_slice_at(layout, job->king, slice);
        if (!at.possible)
            continue;
        _Alignas(64) sit_score best[64 * 64];
        exact->kernels->best_capture(layout, &at, slice, captures.list, captures.count, 0, best);
        exact->kernels->restore(scores + slice * positions,
                                table->results ? results + slice * positions : NULL, best,
                                positions, sit_lengths_of(exact->rules, table->source.metric));
    }
    return SIT_OK;
}

typedef struct {
    const making *job;
    sit_score *spare;
} filling;

static sit_status fill_ring(void *context, const int king[2], sit_score *scores, sit_error *error) {
    const filling *fill = context;
    const making *job = fill->job;
    sit_exact_chunk chunk = own_chunk(job, fill->spare);
    chunk.king = king;
    sit_status status =
        sit_exact_read_table(job->exact, job->worker, job->table->base, chunk, scores, error);
    if (status == SIT_OK)
        job->exact->kernels->to_exits(scores, sit_chunk_positions(chunk.layout), SIT_DTM, 0);
    return status;
}

/* The chunk itself, and then those that the king leads to. */
static sit_loan loan_for(const int king[2], sit_color side) {
    const sit_bitboard *steps = sit_open_attacks[side][SIT_KING];
    sit_loan loan = {.count = 1, .king = {{king[0], king[1]}}};
    for (sit_bitboard targets = steps[king[side]] & ~steps[king[!side]]; targets; loan.count++) {
        loan.king[loan.count][side] = sit_pop(&targets);
        loan.king[loan.count][!side] = king[!side];
    }
    return loan;
}

static void search_slices(const making *job, const sit_loan *loan, bool promotes,
                          sit_score *scores) {
    const sit_exact *exact = job->exact;
    const sit_source *source = &job->table->source;
    const sit_layout *layout = &job->table->layout;
    sit_captures captures;
    list_captures(exact, job->worker, sit_table_origin(exact, job->table), own_chunk(job, NULL),
                  &captures);
    sit_ply ply = {.layout = layout,
                   .mover = source->side,
                   .worth = loan->scores,
                   .chunks = loan->count,
                   .move_rule_plies = source->metric == SIT_DTZ ? exact->rules->move_rule_plies : 0,
                   .drawn = sit_rules_drawn_by_material(exact->rules, source->material)};
    size_t positions = 64 * (size_t)sit_slice_rows(layout);
    for (; ply.slice < sit_chunk_slices(layout); ply.slice++, scores += positions) {
        ply.at = sit_slice_at(layout, job->king, ply.slice);
        if (!ply.at.possible) {
            memset(scores, 0, positions * sizeof *scores);
            continue;
        }
        _Alignas(64) sit_score exits[64 * 64];
        exact->kernels->best_capture(layout, &ply.at, ply.slice, captures.list, captures.count, 0,
                                     exits);
        if (promotes)
            exact->kernels->raise(exits, scores, positions);
        sit_slice_safe(layout, &ply.at, sit_opponent(ply.mover), ply.legal);
        sit_slice_safe(layout, &ply.at, ply.mover, ply.unchecked);
        exact->kernels->search_ply(&ply, exits, scores);
    }
}

static sit_status search(const making *job, sit_score *scores, sit_score *spare, sit_error *error) {
    const sit_exact_table *table = job->table;
    sit_score *spares = table->spares.data;
    sit_status status = SIT_OK;
    if (spares) {
        sit_exact_chunk chunk =
            own_chunk(job, spares + (size_t)job->worker * sit_chunk_positions(&table->layout));
        sit_origin origin = sit_table_origin(job->exact, table);
        status = weigh_promotions((promoting){job->exact, job->worker, origin, chunk, spare},
                                  scores, error);
    }
    sit_loan loan = loan_for(job->king, table->source.side);
    if (status == SIT_OK)
        status = sit_ring_borrow(table->ring, &loan, fill_ring, &(filling){job, spare}, error);
    if (status != SIT_OK)
        return status;
    search_slices(job, &loan, spares != NULL, scores);
    sit_ring_return(table->ring, &loan);
    return SIT_OK;
}

/* Undoes what fill_ring() does to the scores. */
static void from_exits(const sit_score *restrict worth, size_t count, sit_score *restrict scores) {
    for (size_t i = 0; i < count; i++) {
        sit_score own = worth[i];
        int nearer = (own > SIT_SCORE_CURSED) - (own < SIT_SCORE_BLESSED);
        scores[i] =
            (sit_score)(own == SIT_SCORE_NONE ? own : sit_score_negated((sit_score)(own + nearer)));
    }
}

static sit_status borrow(const making *job, sit_score *scores, sit_score *spare, sit_error *error) {
    making searching = *job;
    searching.table = job->table->base;
    sit_loan loan = {.count = 1, .king = {{job->king[0], job->king[1]}}};
    sit_status status = sit_ring_borrow(searching.table->ring, &loan, fill_ring,
                                        &(filling){&searching, spare}, error);
    if (status != SIT_OK)
        return status;
    from_exits(loan.scores[0], sit_chunk_positions(&job->table->layout), scores);
    sit_ring_return(searching.table->ring, &loan);
    return SIT_OK;
}

static sit_status treat(const making *job, sit_score *scores, sit_score *spare, sit_error *error) {
    const sit_exact *exact = job->exact;
    const sit_exact_table *table = job->table;
    sit_status status =
        sit_exact_read_table(exact, job->worker, table->base, own_chunk(job, spare), scores, error);
    if (status != SIT_OK)
        return status;
    sit_fresh_chunk chunk = {exact->set, &table->layout, job->king, table->source.side};
    if (table->source.treatment == SIT_BEFORE_COUNT)
        return sit_fresh_mates(chunk, scores, error);
    struct sit_exact_worker *own = &exact->workers[job->worker];
    sit_delays_reader delays = {exact->rules->move_rule_plies, table->delays, own->decoder,
                                &own->delays};
    return sit_fresh_clock(chunk, delays, scores, error);
}

static const sit_score *held_chunk(const making *job, sit_score *spare) {
    const sit_chunk_store *whole = &job->table->whole;
    const uint64_t *resident = sit_resident_chunk(whole, job->chunk);
    if (resident)
        return (const sit_score *)resident;
    sit_chunk_store_read(whole, job->exact->io[job->worker], sit_all_strips(whole, job->chunk),
                         (uint64_t *)spare);
    return spare;
}

/* `*made` is left in `room`, unless the table holds it. */
static sit_status make(const making *job, sit_score *room, sit_score *spare, const sit_score **made,
                       sit_error *error) {
    sit_making how = job->table->making;
    *made = how == SIT_HELD ? held_chunk(job, room) : room;
    if (how == SIT_DECODED)
        return decode(job, room, spare, error);
    if (how == SIT_SEARCHED)
        return search(job, room, spare, error);
    if (how == SIT_LENT)
        return borrow(job, room, spare, error);
    return how == SIT_TREATED ? treat(job, room, spare, error) : SIT_OK;
}

sit_status sit_exact_read_table(const sit_exact *exact, int worker, const sit_exact_table *table,
                                sit_exact_chunk chunk, sit_score *scores, sit_error *error) {
    bool mirrored = table->making == SIT_MIRRORED;
    table = mirrored ? table->base : table;
    making job = {exact, worker, table, {chunk.king[0], chunk.king[1]}, 0};
    sit_layout renamed = *chunk.layout;
    bool swapped = mirrored == sit_material_is_canonical(renamed.material);
    if (swapped)
        swap_colors(&renamed, job.king);
    /* A search turns the board by the king that stands still, so that the chunks of the other's
     * moves all face one way. */
    const sit_exact_table *turning = table->making == SIT_LENT ? table->base : table;
    sit_color still =
        turning->making == SIT_SEARCHED ? sit_opponent(turning->source.side) : SIT_WHITE;
    sit_placing placing = sit_layout_place(&table->layout, job.king[still], job.king[!still]);
    job.chunk = placing.chunk;
    for (int color = 0; color < 2; color++)
        job.king[color] = sit_transform(placing.symmetry, job.king[color]);

    const sit_score *made = NULL;
    sit_status status = make(&job, chunk.spare, scores, &made, error);
    if (status != SIT_OK)
        return status;
    sit_rearrange_by(exact->kernels->transpose, &table->layout, made, renamed.man,
                     placing.symmetry ^ (swapped ? SIT_MIRROR_RANKS : 0), scores);
    return SIT_OK;
}

static const sit_exact_table *table_in_hand(const sit_exact *exact, sit_material material,
                                            sit_color side) {
    const sit_exact_table *table = sit_exact_find(exact, sit_exact_source(exact, material, side));
    assert(table);
    return table;
}

sit_status sit_exact_read(const sit_exact *exact, int worker, sit_exact_chunk chunk,
                          sit_score *scores, sit_error *error) {
    return sit_exact_read_table(exact, worker,
                                table_in_hand(exact, chunk.layout->material, chunk.side), chunk,
                                scores, error);
}
