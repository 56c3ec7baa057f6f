/* Each test narrows a set of the chunk's positions, the cheapest first. Zugzwangs, spoiled wins and
 * longest mates are settled on bitmaps alone. For the other kinds the bitmaps leave candidates,
 * which gen/study/key_moves.h judges by the definition. */
#include "gen/study/filter.h"

#include "gen/study/key_moves.h"
#include "gen/study/quiet.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOST = 1 << SIT_STORED_LOSS,
    WON = 1 << SIT_STORED_WIN,
    CURSED = 1 << SIT_STORED_BLESSED | 1 << SIT_STORED_CURSED,
    DRAWN = CURSED | 1 << SIT_STORED_DRAW
};

static const unsigned results_of_kind[SIT_SEARCH_KINDS] = {[SIT_ANY] = SIT_EVERY_RESULT,
                                                           [SIT_ZUGZWANG] = LOST | DRAWN,
                                                           [SIT_ONLY_MOVE] = DRAWN | WON,
                                                           [SIT_ONLY_PROMOTION] = WON,
                                                           [SIT_SPOILED] = CURSED,
                                                           [SIT_LONGEST] = LOST | CURSED | WON,
                                                           [SIT_DETOUR] = WON};

static sit_status read_chunk(const sit_chunks *bulk, const sit_scan_chunk *chunk, sit_color side,
                             const sit_score **scores, sit_error *error) {
    return sit_chunks_read(bulk, chunk->worker, side, chunk->number, scores, error);
}

/* Narrows `found` to the results of the kind and of those asked for. Where later tests need them,
 * the chunk's first set gets the wins among these, or for zugzwangs the losses. */
static sit_status keep_results(const sit_filter *filter, const sit_scan_chunk *chunk,
                               sit_color side, uint64_t *found, sit_error *error) {
    const sit_search *search = filter->search;
    unsigned results = results_of_kind[search->kind] & search->results;
    if (search->most_keeping)
        results &= DRAWN | WON;
    if (results == SIT_EVERY_RESULT || sit_scan_is_empty(chunk, found))
        return SIT_OK;
    const sit_score *wdl = NULL;
    sit_status status = read_chunk(filter->wdl, chunk, side, &wdl, error);
    if (status != SIT_OK)
        return status;
    sit_scan_keep_results(chunk, wdl, results, found);
    memcpy(chunk->set[0], found, chunk->rows * sizeof *found);
    sit_scan_keep_results(chunk, wdl, search->kind == SIT_ZUGZWANG ? LOST : WON, chunk->set[0]);
    return SIT_OK;
}

/* `*dtm` is NULL if the search has no use for it, or nothing was left to look up. */
static sit_status apply_options(const sit_filter *filter, const sit_scan_chunk *chunk,
                                sit_color side, uint64_t *found, const sit_score **dtm,
                                sit_error *error) {
    const sit_search *search = filter->search;
    *dtm = NULL;
    if (search->quiet)
        sit_scan_keep_quiet(chunk, found);
    if (!filter->dtm || sit_scan_is_empty(chunk, found))
        return SIT_OK;
    sit_status status = read_chunk(filter->dtm, chunk, side, dtm, error);
    if (status == SIT_OK && search->by_distance)
        sit_scan_keep_distances(chunk, *dtm, search->least_plies, search->most_plies, found);
    return status;
}

/* Each side does better with the other to move just if neither wins with the move, and one loses.
 */
static sit_status keep_zugzwangs(const sit_filter *filter, const sit_scan_chunk *chunk,
                                 sit_color side, uint64_t *found, sit_error *error) {
    const uint64_t *lost = chunk->set[0];
    const sit_score *other = NULL;
    sit_status status = read_chunk(filter->wdl, chunk, sit_opponent(side), &other, error);
    for (size_t row = 0; row < chunk->rows && status == SIT_OK; row++) {
        if (!found[row])
            continue;
        uint64_t zugzwangs = sit_row_having(other + 64 * row, LOST);
        if (lost[row])
            zugzwangs |= lost[row] & sit_row_having(other + 64 * row, DRAWN);
        found[row] &= zugzwangs;
    }
    return status;
}

static void rule_out_by_keeping_moves(const sit_filter *filter, const sit_scan_chunk *chunk,
                                      uint64_t *found) {
    uint64_t *won = chunk->set[0];
    for (size_t row = 0; row < chunk->rows; row++) {
        won[row] &= found[row];
        found[row] ^= won[row];
    }
    sit_keeping_moves_rule_out(&filter->keeping, chunk, true,
                               filter->search->kind == SIT_ONLY_PROMOTION, won);
    sit_keeping_moves_rule_out(&filter->keeping, chunk, false, false, found);
    for (size_t row = 0; row < chunk->rows; row++)
        found[row] |= won[row];
}

/* Where the mate is as fast as with no limits, and short enough to be played just as DTM has it,
 * its first move is one of the fastest and keeps the win. */
static sit_status rule_out_plain_wins(const sit_filter *filter, const sit_scan_chunk *chunk,
                                      sit_color side, const sit_score *dtm, uint64_t *found,
                                      sit_error *error) {
    const sit_rules *rules = &filter->search->set->rules;
    sit_material material = chunk->layout->material;
    int safe_plies = sit_rules_longest_fitting_mate_plies(rules, material);
    if (!safe_plies)
        safe_plies = rules->move_rule_plies ? rules->move_rule_plies : SIT_MAX_PLIES;
    if (sit_rules_promotion_changes_limit(rules, material)) {
        int promoted =
            sit_rules_longest_fitting_mate_plies(rules, sit_material_promoted(material, SIT_WHITE));
        safe_plies = promoted < safe_plies ? promoted : safe_plies;
    }
    const sit_score *unlimited = NULL;
    sit_status status = read_chunk(filter->unlimited_dtm, chunk, side, &unlimited, error);
    for (size_t row = 0; row < chunk->rows && status == SIT_OK; row++) {
        if (!found[row])
            continue;
        _Alignas(64) sit_score apart[64];
        for (size_t i = 0; i < 64; i++)
            apart[i] = (sit_score)(dtm[64 * row + i] ^ unlimited[64 * row + i]);
        found[row] &= ~(sit_row_between(apart, 0, 0) &
                        sit_row_between(dtm + 64 * row, sit_win_in(safe_plies), SIT_SCORE_TOP));
    }
    return status;
}

static bool has_one_keeping_move(const sit_search *search) {
    return search->kind == SIT_ONLY_MOVE || search->kind == SIT_ONLY_PROMOTION ||
           search->most_keeping == 1;
}

static sit_status judge(const sit_search *search, const sit_position *position, bool wins,
                        bool *passes, sit_error *error) {
    sit_prober prober;
    sit_prober unlimited;
    sit_prober_init(&prober, search->set, error);
    sit_prober_init(&unlimited, search->unlimited, error);
    sit_status status = SIT_OK;
    *passes = true;
    if (search->kind == SIT_DETOUR)
        status = sit_is_detour(&prober, &unlimited, position, passes);
    else if (search->kind == SIT_ONLY_MOVE || search->kind == SIT_ONLY_PROMOTION)
        status =
            sit_has_only_move(&prober, position, wins, search->kind == SIT_ONLY_PROMOTION, passes);
    if (status != SIT_OK || !*passes || !search->most_keeping)
        return status;
    return sit_is_kept_by(&prober, position, wins, search->least_keeping, search->most_keeping,
                          passes);
}

/* The chunk's first set says which candidates are wins. */
static sit_status judge_candidates(const sit_filter *filter, const sit_scan_chunk *chunk,
                                   sit_color side, uint64_t *found, sit_error *error) {
    const sit_search *search = filter->search;
    if (!has_one_keeping_move(search) && search->kind != SIT_DETOUR && !search->most_keeping)
        return SIT_OK;
    for (size_t row = 0; row < chunk->rows; row++)
        for (uint64_t left = found[row]; left;) {
            int bit = sit_pop(&left);
            sit_position position = sit_position_under(
                &search->set->rules,
                sit_position_at(chunk->layout, chunk->king, 64 * row + (size_t)bit, side));
            bool passes = false;
            sit_status status =
                judge(search, &position, chunk->set[0][row] >> bit & 1, &passes, error);
            if (status != SIT_OK)
                return status;
            found[row] ^= (uint64_t)!passes << bit;
        }
    return SIT_OK;
}

static int *longest_in(const sit_filter *filter, sit_color side, uint32_t chunk) {
    return &filter->longest_in_chunk[side * filter->scan.layout.chunks + chunk];
}

sit_status sit_filter_chunk(const sit_filter *filter, const sit_scan_chunk *chunk, sit_color side,
                            uint64_t *found, sit_error *error) {
    sit_search_kind kind = filter->search->kind;
    if (kind == SIT_LONGEST && *longest_in(filter, side, chunk->number) != filter->longest_plies) {
        memset(found, 0, chunk->rows * sizeof *found);
        return SIT_OK;
    }
    sit_scan_placements(chunk, side, found);
    if (filter->search->sample)
        sit_sample_thin(filter->search->sample, chunk, side, found);
    sit_status status = keep_results(filter, chunk, side, found, error);
    if (status == SIT_OK && kind == SIT_ZUGZWANG)
        status = keep_zugzwangs(filter, chunk, side, found, error);
    if (status == SIT_OK && has_one_keeping_move(filter->search))
        rule_out_by_keeping_moves(filter, chunk, found);
    const sit_score *dtm = NULL;
    if (status == SIT_OK)
        status = apply_options(filter, chunk, side, found, &dtm, error);
    if (status == SIT_OK && kind == SIT_LONGEST && dtm)
        sit_scan_keep_distances(chunk, dtm, filter->longest_plies, filter->longest_plies, found);
    if (status == SIT_OK && kind == SIT_DETOUR && dtm)
        status = rule_out_plain_wins(filter, chunk, side, dtm, found, error);
    return status == SIT_OK ? judge_candidates(filter, chunk, side, found, error) : status;
}

static sit_status measure_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    const sit_filter *filter = context;
    sit_color side = item % 2;
    sit_scan_chunk chunk = sit_scan_chunk_at(
        &filter->scan, worker, filter->dtm ? sit_chunks_number(filter->dtm, item / 2) : item / 2);
    int *longest = longest_in(filter, side, chunk.number);
    *longest = -1;
    if (!filter->search->to_move[side])
        return SIT_OK;
    uint64_t *found = chunk.set[1];
    const sit_score *dtm = NULL;
    sit_scan_placements(&chunk, side, found);
    sit_status status = keep_results(filter, &chunk, side, found, error);
    if (status == SIT_OK)
        status = apply_options(filter, &chunk, side, found, &dtm, error);
    if (status == SIT_OK)
        status = judge_candidates(filter, &chunk, side, found, error);
    int most = -1;
    for (size_t row = 0; row < chunk.rows && dtm && status == SIT_OK; row++) {
        const sit_score *scores = dtm + 64 * row;
        uint64_t longer = found[row];
        if (longer)
            longer &= sit_row_between(scores, sit_loss_in(most + 1), sit_win_in(most + 1)) &
                      ~sit_row_between(scores, SIT_SCORE_BLESSED, SIT_SCORE_CURSED);
        while (longer) {
            int plies = sit_score_plies(scores[sit_pop(&longer)]);
            most = plies > most ? plies : most;
        }
    }
    *longest = most;
    return status;
}

static sit_status find_longest(sit_filter *filter, sit_error *error) {
    uint32_t items = 2 * filter->scan.layout.chunks;
    filter->longest_in_chunk = calloc(items, sizeof *filter->longest_in_chunk);
    if (!filter->longest_in_chunk)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status =
        sit_pool_run_in_step(filter->scan.pool, items, measure_chunk, filter, error);
    for (uint32_t i = 0; i < items; i++)
        if (filter->longest_in_chunk[i] > filter->longest_plies)
            filter->longest_plies = filter->longest_in_chunk[i];
    return status;
}

sit_status sit_filter_open(sit_filter *filter, const sit_search *search, sit_material material,
                           sit_error *error) {
    *filter = (sit_filter){.search = search};
    const sit_set *set = search->set;
    sit_pool *pool = search->pool;
    bool detour = search->kind == SIT_DETOUR;
    sit_status status = sit_scan_open(&filter->scan, material, pool, error);
    if (status == SIT_OK)
        status =
            sit_chunks_open(set->path, &set->rules, material, SIT_WDL, pool, &filter->wdl, error);
    if (status == SIT_OK && (search->by_distance || search->kind == SIT_LONGEST || detour))
        status =
            sit_chunks_open(set->path, &set->rules, material, SIT_DTM, pool, &filter->dtm, error);
    if (status == SIT_OK && detour)
        status = sit_chunks_open(search->unlimited->path, &search->unlimited->rules, material,
                                 SIT_DTM, pool, &filter->unlimited_dtm, error);
    return status == SIT_OK && search->kind == SIT_LONGEST ? find_longest(filter, error) : status;
}

void sit_filter_close(sit_filter *filter) {
    free(filter->longest_in_chunk);
    sit_keeping_moves_free(&filter->keeping);
    sit_chunks_close(filter->wdl);
    sit_chunks_close(filter->dtm);
    sit_chunks_close(filter->unlimited_dtm);
    sit_scan_close(&filter->scan);
}

sit_status sit_filter_turn_to(sit_filter *filter, sit_color side, bool *possible,
                              sit_error *error) {
    sit_search_kind kind = filter->search->kind;
    *possible =
        kind != SIT_ONLY_PROMOTION || sit_material_can_promote(filter->scan.layout.material, side);
    if (!*possible || !has_one_keeping_move(filter->search))
        return SIT_OK;
    sit_keeping_moves_free(&filter->keeping);
    return sit_keeping_moves_load(&filter->keeping, filter->search->set, &filter->scan, filter->wdl,
                                  side, error);
}
