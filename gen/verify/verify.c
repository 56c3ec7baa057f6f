#include "gen/verify/verify.h"

#include "core/fen.h"
#include "core/text.h"
#include "gen/verify/endings.h"
#include "gen/verify/hashes.h"
#include "tables/file/paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* One wrong value makes its neighbours look wrong too, but those have the other side to move. So a
 * few faults from each side show the cause as well as its effects. */
enum { FAULTS_SHOWN = 3 };

/* Of a round's time, roughly. */
static const double loading_share = 0.25;

typedef struct {
    const sit_verify_options *options;
    const sit_terms *terms;
    double first, share; /* where the round lies in the ending's progress */
    sit_layout layout;
    sit_shelf shelf;
    sit_table *beside; /* the DTZ file, or the WDL file that is held against DTM */
    const sit_values *values[2];
    sit_side_check check;
    int sides_done;
    uint64_t faults;

    sit_chunk_faults chunk_faults[SIT_MOST_CHUNKS];
    sit_chunk_hashes score_hashes, result_hashes;
    uint64_t scores[2][SIT_SCORE_TOP + 1]; /* placements, by side */
    uint64_t results[2][SIT_SCORE_TOP + 1];
} verify_round;

static sit_status load_sides(verify_round *round, sit_error *error) {
    const sit_verify_options *options = round->options;
    const sit_terms *terms = round->terms;
    sit_status status =
        sit_shelf_open(&round->shelf, options, terms->exit_metric, &round->layout, error);
    if (status == SIT_OK && terms->gives_results && terms->metric != SIT_WDL)
        status =
            sit_table_find(options->path_list, options->rules, terms->material,
                           terms->metric == SIT_DTZ ? SIT_DTZ : SIT_WDL, &round->beside, error);
    round->shelf.done = round->first;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++) {
        round->shelf.step = round->share * loading_share / 2;
        status = sit_shelf_load(&round->shelf, &round->layout, side,
                                terms->metric == SIT_DTZ ? round->beside : NULL,
                                &round->values[side], error);
    }
    return status;
}

static sit_status check_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    verify_round *round = context;
    if (worker == 0) {
        double checked = (round->sides_done + (double)chunk / round->layout.chunks) / 2;
        round->options->on_progress(
            round->options->context,
            round->first + round->share * (loading_share + (1 - loading_share) * checked));
    }
    sit_desk *desk = &round->shelf.desks[worker];
    sit_status status =
        sit_check_chunk(&round->check, desk, chunk, &round->chunk_faults[chunk], error);
    sit_color side = round->check.own->side;
    sit_hash_chunk(&round->score_hashes, &round->layout, side, chunk, desk->scores);
    sit_hash_chunk(&round->result_hashes, &round->layout, side, chunk, desk->results);
    return status;
}

static void show_faults(verify_round *round) {
    int shown = 0;
    for (uint32_t chunk = 0; chunk < round->layout.chunks; chunk++) {
        const sit_chunk_faults *found = &round->chunk_faults[chunk];
        round->faults += found->faults;
        if (!found->faults || shown++ >= FAULTS_SHOWN)
            continue;
        sit_error described;
        sit_fault_describe(round->terms, &found->first_fault, &described);
        round->options->on_fault(round->options->context, described.message);
    }
}

static void gather_placements(verify_round *round, sit_color side) {
    for (int worker = 0; worker < sit_pool_threads(round->options->pool); worker++)
        for (int score = 0; score <= SIT_SCORE_TOP; score++) {
            uint64_t placements = round->shelf.desks[worker].placements[score];
            sit_score result =
                sit_result_within((sit_score)score, round->terms->longest_true_plies);
            round->scores[side][score] += placements;
            round->results[side][result] += placements;
        }
}

static sit_status check_side(verify_round *round, sit_color side, sit_error *error) {
    const sit_terms *terms = round->terms;
    round->check =
        (sit_side_check){.terms = terms,
                         .own = round->values[side],
                         .other = round->values[sit_opponent(side)],
                         .results = terms->metric == SIT_DTM ? round->beside : NULL,
                         .fills_distances = terms->metric == SIT_DTZ && !round->values[side]->dtz};
    memset(round->chunk_faults, 0, sizeof round->chunk_faults);
    sit_status status = sit_shelf_add_promotions(&round->shelf, &round->check, error);
    for (int worker = 0; worker < sit_pool_threads(round->options->pool); worker++)
        memset(round->shelf.desks[worker].placements, 0, sizeof round->scores[side]);
    if (status == SIT_OK)
        status =
            sit_pool_run(round->options->pool, round->layout.chunks, check_chunk, round, error);
    if (status != SIT_OK)
        return status;
    show_faults(round);
    gather_placements(round, side);
    round->sides_done++;
    return SIT_OK;
}

static sit_status check_tallies(const sit_table *table, sit_metric metric, sit_color side,
                                const uint64_t *placements, sit_error *error) {
    const sit_stats *stats = sit_table_stats(table, side);
    size_t next = 0;
    for (int score = 0; score <= SIT_SCORE_TOP; score++) {
        bool listed = next < stats->count && stats->tally[next].score == score;
        uint64_t stored = listed ? stats->tally[next++].placements : 0;
        char text[SIT_SCORE_TEXT_BYTES];
        if (stored != placements[score])
            return sit_fail(error, SIT_CORRUPT,
                            "%s: the header's count of \"%s\" with %s to move: stored %" PRIu64
                            ", expected %" PRIu64,
                            sit_table_path_of(table),
                            sit_score_text(metric, (sit_score)score, text), sit_color_name(side),
                            stored, placements[score]);
    }
    return SIT_OK;
}

static sit_status check_longest(const verify_round *round, const sit_table *table, sit_color side,
                                bool win, sit_error *error) {
    sit_score longest = SIT_SCORE_NONE;
    for (int plies = 0; plies <= SIT_MAX_PLIES; plies++) {
        sit_score score = (sit_score)(win ? sit_win_in(plies) : sit_loss_in(plies));
        if (round->scores[side][score])
            longest = score;
    }
    const sit_stats *stats = sit_table_stats(table, side);
    const sit_position *position = win ? &stats->longest_win : &stats->longest_loss;
    bool belongs = sit_position_check(position, NULL) == SIT_OK && position->to_move == side &&
                   sit_material_equal(sit_position_material(position), round->layout.material);
    if (belongs ? sit_values_at(round->values[side], position) == longest
                : !longest && !sit_occupied(position))
        return SIT_OK;
    char fen[SIT_FEN_BYTES];
    char text[SIT_SCORE_TEXT_BYTES];
    return sit_fail(error, SIT_CORRUPT,
                    "%s: the header's longest %s with %s to move: stored %s, expected a %s",
                    sit_table_path_of(table), win ? "win" : "loss", sit_color_name(side),
                    belongs ? sit_fen_write_position(position, fen) : "no legal position",
                    longest ? sit_score_text(SIT_DTM, longest, text) : "blank");
}

static sit_status check_headers(const verify_round *round, sit_color side, sit_error *error) {
    sit_metric metric = round->terms->metric;
    const sit_table *loaded = round->values[side]->table;
    sit_status status = SIT_OK;
    if (round->terms->gives_results)
        status = check_tallies(metric == SIT_DTM ? round->beside : loaded, SIT_WDL, side,
                               round->results[side], error);
    if (status != SIT_OK || metric == SIT_WDL)
        return status;
    const sit_table *distances = metric == SIT_DTZ ? round->beside : loaded;
    status = check_tallies(distances, metric, side, round->scores[side], error);
    for (int win = 0; win < 2 && status == SIT_OK; win++)
        status = check_longest(round, distances, side, win, error);
    return status;
}

static void add_to_report(const verify_round *round, sit_verify_report *report) {
    const sit_terms *terms = round->terms;
    report->hash[terms->metric] = sit_hash_of_chunks(&round->score_hashes, &round->layout);
    if (!terms->gives_results)
        return;
    report->hash[SIT_WDL] = sit_hash_of_chunks(&round->result_hashes, &round->layout);
    for (int side = 0; side < 2; side++)
        for (int score = 0; score <= SIT_SCORE_TOP; score++) {
            report->placements += round->scores[side][score];
            if (terms->metric == SIT_WDL || !sit_has_distance((sit_score)score))
                report->without_distance += round->scores[side][score];
        }
}

static sit_status run_round(verify_round *round, sit_verify_report *report, sit_error *error) {
    sit_layout_init(&round->layout, round->terms->material);
    sit_status status = load_sides(round, error);
    if (status != SIT_OK)
        return status;
    /* The side without stored DTZ goes first, as the other's check needs its distances. */
    sit_color first = round->values[SIT_WHITE]->dtz ? SIT_BLACK : SIT_WHITE;
    status = check_side(round, first, error);
    if (status == SIT_OK)
        status = check_side(round, sit_opponent(first), error);
    char name[SIT_MATERIAL_NAME_BYTES];
    if (status == SIT_OK && round->faults)
        return sit_fail(error, SIT_CORRUPT,
                        "%s: values that do not follow from their moves: %" PRIu64,
                        sit_material_name(round->terms->material, name), round->faults);
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++)
        status = check_headers(round, side, error);
    add_to_report(round, report);
    return status;
}

sit_status sit_verify_whole(const sit_verify_options *options, sit_job job,
                            sit_verify_report *report, sit_error *error) {
    *report = (sit_verify_report){0};
    sit_terms terms[2];
    int rounds = sit_terms_of(options->rules, job, terms);
    sit_status status = SIT_OK;
    for (int i = 0; i < rounds && status == SIT_OK; i++) {
        verify_round *round = calloc(1, sizeof *round);
        if (!round)
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
        round->options = options;
        round->terms = &terms[i];
        round->share = 1.0 / rounds;
        round->first = i * round->share;
        status = run_round(round, report, error);
        sit_table_close(round->beside);
        sit_shelf_close(&round->shelf);
        free(round);
    }
    return status;
}
