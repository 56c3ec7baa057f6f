/* Threads sift a batch of chunks, and the caller's thread then hands out what they found: white to
 * move first, and each side in the order of the index. */
#include "gen/study/search.h"

#include "gen/study/filter.h"
#include "tables/index/locator.h"

#include <stdlib.h>

enum { BATCH_CHUNKS_A_THREAD = 8 };

typedef struct {
    sit_filter filter;
    sit_locator locator;
    sit_color side;
    uint32_t first, batch_chunks;
    uint64_t *found; /* a set for each chunk of the batch */
    bool like_forces, enough;
} searching;

const char *sit_search_kind_name(sit_search_kind kind) {
    static const char *const names[SIT_SEARCH_KINDS] = {
        "any", "zugzwang", "only-move", "only-promotion", "spoiled", "longest", "detour"};
    return names[kind];
}

static sit_status sift_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    const searching *job = context;
    sit_scan_chunk chunk = sit_scan_chunk_at(&job->filter.scan, worker, job->first + item);
    return sit_filter_chunk(&job->filter, &chunk, job->side, job->found + item * chunk.rows, error);
}

/* The index folds every symmetry but the diagonal that both kings may stand on. */
static uint64_t earliest_twin(const searching *job, const sit_position *position) {
    uint64_t place = sit_locate(&job->locator, position, false);
    if (!job->filter.scan.layout.eightfold)
        return place;
    sit_position turned = {.to_move = position->to_move};
    for (sit_bitboard men = sit_occupied(position); men;) {
        int square = sit_pop(&men);
        sit_put(&turned, sit_color_at(position, square), sit_piece_at(position, square),
                sit_transform(SIT_TRANSPOSE, square));
    }
    uint64_t other = sit_locate(&job->locator, &turned, false);
    return other < place ? other : place;
}

static bool is_first_of_its_twins(const searching *job, const sit_scan_chunk *chunk, size_t index) {
    const sit_search *search = job->filter.search;
    if (!chunk->layout->eightfold && !job->like_forces)
        return true;
    uint64_t place = sit_scan_place(chunk, index);
    sit_position position = sit_position_at(chunk->layout, chunk->king, index, job->side);
    if (earliest_twin(job, &position) < place)
        return false;
    if (!job->like_forces)
        return true;
    /* With like forces, the colours may trade places too. */
    if (search->kind != SIT_ZUGZWANG)
        return job->side == SIT_WHITE || !search->to_move[SIT_WHITE];
    /* That twin of a zugzwang shows its other side to move, which a filter may have dropped. */
    sit_position swapped = sit_position_color_swapped(&position);
    return search->results != SIT_EVERY_RESULT || search->by_distance || search->most_keeping ||
           earliest_twin(job, &swapped) >= place;
}

static sit_status hand_over(searching *job, const sit_scan_chunk *chunk, size_t index,
                            sit_error *error) {
    const sit_search *search = job->filter.search;
    if (search->sample)
        return sit_sample_offer(search->sample, job->side, sit_scan_place(chunk, index), error);
    sit_position position = sit_position_under(
        &search->set->rules, sit_position_at(chunk->layout, chunk->king, index, job->side));
    return search->on_position(search->context, &position, &job->enough, error);
}

static sit_status hand_out(searching *job, uint32_t item, uint64_t *placements, sit_error *error) {
    const sit_search *search = job->filter.search;
    sit_scan_chunk chunk = sit_scan_chunk_at(&job->filter.scan, 0, job->first + item);
    const uint64_t *found = job->found + item * chunk.rows;
    sit_status status = SIT_OK;
    for (size_t row = 0; row < chunk.rows; row++) {
        if (found[row])
            *placements += chunk.weight * (uint64_t)sit_count(found[row]);
        for (uint64_t left = search->sample || search->on_position ? found[row] : 0; left;) {
            size_t index = 64 * row + (size_t)sit_pop(&left);
            if (is_first_of_its_twins(job, &chunk, index))
                status = hand_over(job, &chunk, index, error);
            if (status != SIT_OK || job->enough)
                return status;
        }
    }
    return status;
}

/* `done` and `share` place this side in the whole search's progress. */
static sit_status search_side(searching *job, double done, double share, uint64_t *placements,
                              sit_error *error) {
    const sit_search *search = job->filter.search;
    uint32_t chunks = job->filter.scan.layout.chunks;
    bool possible = false;
    sit_status status = sit_filter_turn_to(&job->filter, job->side, &possible, error);
    uint32_t items = 0;
    for (job->first = 0; job->first < chunks && possible && status == SIT_OK && !job->enough;
         job->first += items) {
        if (search->on_progress)
            search->on_progress(search->context, done + share * job->first / chunks);
        /* The first batches are small, since what they find may spare the rest much work. */
        items = job->first < job->batch_chunks ? job->first + 1 : job->batch_chunks;
        items = chunks - job->first < items ? chunks - job->first : items;
        status = sit_pool_run(search->pool, items, sift_chunk, job, error);
        for (uint32_t item = 0; item < items && status == SIT_OK && !job->enough; item++)
            status = hand_out(job, item, placements, error);
    }
    return status;
}

static sit_status search_sides(searching *job, uint64_t *placements, sit_error *error) {
    const sit_search *search = job->filter.search;
    job->batch_chunks = BATCH_CHUNKS_A_THREAD * (uint32_t)sit_pool_threads(search->pool);
    job->found = calloc(job->batch_chunks * job->filter.scan.rows, sizeof *job->found);
    if (!job->found)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_locator_init(&job->locator, &job->filter.scan.layout, &job->filter.scan.layout);
    bool both =
        search->to_move[SIT_WHITE] && search->to_move[SIT_BLACK] && search->kind != SIT_ZUGZWANG;
    job->side = search->to_move[SIT_WHITE] ? SIT_WHITE : SIT_BLACK;
    sit_status status = search_side(job, 0, both ? 0.5 : 1, placements, error);
    job->side = SIT_BLACK;
    if (status == SIT_OK && both && !job->enough)
        status = search_side(job, 0.5, 0.5, placements, error);
    free(job->found);
    return status;
}

sit_status sit_search_run(const sit_search *search, sit_material material, uint64_t *placements,
                          sit_error *error) {
    searching job = {.like_forces = sit_material_equal(material, sit_material_swapped(material))};
    *placements = 0;
    if (search->sample)
        sit_sample_turn_to(search->sample, material);
    sit_status status = sit_filter_open(&job.filter, search, material, error);
    if (status == SIT_OK)
        status = search_sides(&job, placements, error);
    sit_filter_close(&job.filter);
    return status;
}
