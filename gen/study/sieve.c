/* Each step narrows a set of the chunk's positions, the cheapest first. Zugzwangs, spoiled wins and
 * longest mates are settled on bitmaps alone. For the other kinds the bitmaps leave candidates,
 * which gen/study/telling.h judges by the definition. */
#include "gen/study/sieve.h"

#include "gen/study/quiet.h"
#include "gen/study/telling.h"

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

static sit_status read_chunk(const sit_bulk *bulk, const sit_scan_chunk *chunk, sit_color side,
                             const sit_score **scores, sit_error *error) {
    return sit_bulk_read(bulk, chunk->worker, side, chunk->number, scores, error);
}

/* Narrows `found` to the results of the kind and of the filter. Where later steps need them, the
 * chunk's first set gets the wins among these, or for zugzwangs the losses. */
static sit_status keep_results(const sit_sieve *sieve, const sit_scan_chunk *chunk, sit_color side,
                               uint64_t *found, sit_error *error) {
    const sit_search *search = sieve->search;
    unsigned results = results_of_kind[search->kind] & search->results;
    if (search->most_keeping)
        results &= DRAWN | WON;
    if (results == SIT_EVERY_RESULT || sit_scan_is_empty(chunk, found))
        return SIT_OK;
    const sit_score *wdl = NULL;
    sit_status status = read_chunk(sieve->wdl, chunk, side, &wdl, error);
    if (status != SIT_OK)
        return status;
    sit_scan_keep_results(chunk, wdl, results, found);
    memcpy(chunk->set[0], found, chunk->rows * sizeof *found);
    sit_scan_keep_results(chunk, wdl, search->kind == SIT_ZUGZWANG ? LOST : WON, chunk->set[0]);
    return SIT_OK;
}

/* `*dtm` is NULL if the search has no use for it, or nothing was left to look up. */
static sit_status filter(const sit_sieve *sieve, const sit_scan_chunk *chunk, sit_color side,
                         uint64_t *found, const sit_score **dtm, sit_error *error) {
    const sit_search *search = sieve->search;
    *dtm = NULL;
    if (search->quiet)
        sit_scan_keep_quiet(chunk, found);
    if (!sieve->dtm || sit_scan_is_empty(chunk, found))
        return SIT_OK;
    sit_status status = read_chunk(sieve->dtm, chunk, side, dtm, error);
    if (status == SIT_OK && search->by_distance)
        sit_scan_keep_distances(chunk, *dtm, search->least_plies, search->most_plies, found);
    return status;
}

/* Each side does better with the other to move just if neither wins with the move, and one loses.
 */
static sit_status keep_zugzwangs(const sit_sieve *sieve, const sit_scan_chunk *chunk,
                                 sit_color side, uint64_t *found, sit_error *error) {
    const uint64_t *lost = chunk->set[0];
    const sit_score *other = NULL;
    sit_status status = read_chunk(sieve->wdl, chunk, sit_opponent(side), &other, error);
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

static void rule_out_by_keeping_moves(const sit_sieve *sieve, const sit_scan_chunk *chunk,
                                      uint64_t *found) {
    uint64_t *won = chunk->set[0];
    for (size_t row = 0; row < chunk->rows; row++) {
        won[row] &= found[row];
        found[row] ^= won[row];
    }
    sit_keeping_moves_rule_out(&sieve->keeping, chunk, true,
                               sieve->search->kind == SIT_ONLY_PROMOTION, won);
    sit_keeping_moves_rule_out(&sieve->keeping, chunk, false, false, found);
    for (size_t row = 0; row < chunk->rows; row++)
        found[row] |= won[row];
}

/* Where the mate is as fast as with no limits, and short enough to be played just as DTM has it,
 * its first move is one of the fastest and keeps the win. */
static sit_status rule_out_plain_wins(const sit_sieve *sieve, const sit_scan_chunk *chunk,
                                      sit_color side, const sit_score *dtm, uint64_t *found,
                                      sit_error *error) {
    const sit_rules *rules = &sieve->search->set->rules;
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
    sit_status status = read_chunk(sieve->unlimited_dtm, chunk, side, &unlimited, error);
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
static sit_status judge_candidates(const sit_sieve *sieve, const sit_scan_chunk *chunk,
                                   sit_color side, uint64_t *found, sit_error *error) {
    const sit_search *search = sieve->search;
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

static int *longest_in(const sit_sieve *sieve, sit_color side, uint32_t chunk) {
    return &sieve->longest_in_chunk[side * sieve->scan.layout.chunks + chunk];
}

sit_status sit_sieve_sift(const sit_sieve *sieve, const sit_scan_chunk *chunk, sit_color side,
                          uint64_t *found, sit_error *error) {
    sit_search_kind kind = sieve->search->kind;
    if (kind == SIT_LONGEST && *longest_in(sieve, side, chunk->number) != sieve->longest_plies) {
        memset(found, 0, chunk->rows * sizeof *found);
        return SIT_OK;
    }
    sit_scan_placements(chunk, side, found);
    if (sieve->search->sample)
        sit_sample_thin(sieve->search->sample, chunk, side, found);
    sit_status status = keep_results(sieve, chunk, side, found, error);
    if (status == SIT_OK && kind == SIT_ZUGZWANG)
        status = keep_zugzwangs(sieve, chunk, side, found, error);
    if (status == SIT_OK && has_one_keeping_move(sieve->search))
        rule_out_by_keeping_moves(sieve, chunk, found);
    const sit_score *dtm = NULL;
    if (status == SIT_OK)
        status = filter(sieve, chunk, side, found, &dtm, error);
    if (status == SIT_OK && kind == SIT_LONGEST && dtm)
        sit_scan_keep_distances(chunk, dtm, sieve->longest_plies, sieve->longest_plies, found);
    if (status == SIT_OK && kind == SIT_DETOUR && dtm)
        status = rule_out_plain_wins(sieve, chunk, side, dtm, found, error);
    return status == SIT_OK ? judge_candidates(sieve, chunk, side, found, error) : status;
}

static sit_status measure_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    const sit_sieve *sieve = context;
    sit_color side = item % 2;
    sit_scan_chunk chunk = sit_scan_chunk_at(
        &sieve->scan, worker, sieve->dtm ? sit_bulk_chunk(sieve->dtm, item / 2) : item / 2);
    int *longest = longest_in(sieve, side, chunk.number);
    *longest = -1;
    if (!sieve->search->to_move[side])
        return SIT_OK;
    uint64_t *found = chunk.set[1];
    const sit_score *dtm = NULL;
    sit_scan_placements(&chunk, side, found);
    sit_status status = keep_results(sieve, &chunk, side, found, error);
    if (status == SIT_OK)
        status = filter(sieve, &chunk, side, found, &dtm, error);
    if (status == SIT_OK)
        status = judge_candidates(sieve, &chunk, side, found, error);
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

static sit_status find_longest(sit_sieve *sieve, sit_error *error) {
    uint32_t items = 2 * sieve->scan.layout.chunks;
    sieve->longest_in_chunk = calloc(items, sizeof *sieve->longest_in_chunk);
    if (!sieve->longest_in_chunk)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = sit_pool_run(sieve->scan.pool, items, measure_chunk, sieve, error);
    for (uint32_t i = 0; i < items; i++)
        if (sieve->longest_in_chunk[i] > sieve->longest_plies)
            sieve->longest_plies = sieve->longest_in_chunk[i];
    return status;
}

sit_status sit_sieve_open(sit_sieve *sieve, const sit_search *search, sit_material material,
                          sit_error *error) {
    *sieve = (sit_sieve){.search = search};
    const sit_set *set = search->set;
    sit_pool *pool = search->pool;
    bool detour = search->kind == SIT_DETOUR;
    sit_status status = sit_scan_open(&sieve->scan, material, pool, error);
    if (status == SIT_OK)
        status = sit_bulk_open(set->path, &set->rules, material, SIT_WDL, pool, &sieve->wdl, error);
    if (status == SIT_OK && (search->by_distance || search->kind == SIT_LONGEST || detour))
        status = sit_bulk_open(set->path, &set->rules, material, SIT_DTM, pool, &sieve->dtm, error);
    if (status == SIT_OK && detour)
        status = sit_bulk_open(search->unlimited->path, &search->unlimited->rules, material,
                               SIT_DTM, pool, &sieve->unlimited_dtm, error);
    return status == SIT_OK && search->kind == SIT_LONGEST ? find_longest(sieve, error) : status;
}

void sit_sieve_close(sit_sieve *sieve) {
    free(sieve->longest_in_chunk);
    sit_keeping_moves_free(&sieve->keeping);
    sit_bulk_close(sieve->wdl);
    sit_bulk_close(sieve->dtm);
    sit_bulk_close(sieve->unlimited_dtm);
    sit_scan_close(&sieve->scan);
}

sit_status sit_sieve_turn_to(sit_sieve *sieve, sit_color side, bool *possible, sit_error *error) {
    sit_search_kind kind = sieve->search->kind;
    *possible =
        kind != SIT_ONLY_PROMOTION || sit_material_can_promote(sieve->scan.layout.material, side);
    if (!*possible || !has_one_keeping_move(sieve->search))
        return SIT_OK;
    sit_keeping_moves_free(&sieve->keeping);
    return sit_keeping_moves_load(&sieve->keeping, sieve->search->set, &sieve->scan, sieve->wdl,
                                  side, error);
}
