#include "gen/verify/verify.h"

#include "core/fen.h"
#include "core/text.h"
#include "gen/verify/loader.h"
#include "tables/file/paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* One wrong value makes its neighbours look wrong too, but those have the other side to move. So a
 * few faults from each side show the cause as well as its effects. */
enum { FAULTS_SHOWN = 3 };

/* Half the board for one king, and the whole for the other. */
enum { MOST_CHUNKS = 32 * 64 };

typedef struct {
    uint64_t of_chunk[2 * MOST_CHUNKS];
} chunk_hashes;

/* Of a round's time, roughly. */
static const double loading_share = 0.25;

typedef struct {
    const sit_verify_options *options;
    const sit_round *round;
    double first, share; /* where the round lies in the ending's progress */
    sit_layout layout;
    sit_loader loader;
    sit_table *beside; /* the DTZ file, or the WDL file that is held against DTM */
    const sit_values *values[2];
    sit_side_check check;
    int sides_done;
    uint64_t faults, unproved;
    sit_fault first_unproved;

    sit_chunk_faults chunk_faults[MOST_CHUNKS];
    chunk_hashes score_hashes, result_hashes, delay_hashes;
    uint64_t scores[2][SIT_SCORE_TOP + 1]; /* placements, by side */
    uint64_t results[2][SIT_SCORE_TOP + 1];
} round_run;

static sit_status load_sides(round_run *run, sit_error *error) {
    const sit_verify_options *options = run->options;
    const sit_round *round = run->round;
    sit_status status = sit_loader_open(&run->loader, options, round, error);
    if (status == SIT_OK && round->gives_results && round->metric != SIT_WDL)
        status = sit_table_find(options->path_list, options->rules, round->material,
                                round->metric == SIT_DTZ ? SIT_DTZ : SIT_WDL, &run->beside, error);
    run->loader.done = run->first;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++) {
        run->loader.side_share = run->share * loading_share / 2;
        status = sit_loader_load(&run->loader, side, round->metric == SIT_DTZ ? run->beside : NULL,
                                 &run->values[side], error);
    }
    return status;
}

static sit_status check_chunk(void *context, int worker, uint32_t chunk, sit_error *error) {
    round_run *run = context;
    if (worker == 0) {
        double checked = (run->sides_done + (double)chunk / run->layout.chunks) / 2;
        run->options->on_progress(run->options->context,
                                  run->first +
                                      run->share * (loading_share + (1 - loading_share) * checked));
    }
    sit_chunk_buffers *buffers = &run->loader.buffers[worker];
    sit_status status =
        sit_check_chunk(&run->check, buffers, chunk, &run->chunk_faults[chunk], error);
    sit_color side = run->check.own->side;
    uint32_t item = side * run->layout.chunks + chunk;
    size_t positions = sit_chunk_positions(&run->layout);
    run->score_hashes.of_chunk[item] = XXH3_64bits(buffers->scores, positions * sizeof(sit_score));
    run->result_hashes.of_chunk[item] =
        XXH3_64bits(buffers->results, positions * sizeof(sit_score));
    if (run->round->checks_delays)
        run->delay_hashes.of_chunk[item] =
            XXH3_64bits(buffers->delay_hashes, positions * sizeof(uint64_t));
    return status;
}

static void show_faults(round_run *run) {
    int shown = 0;
    for (uint32_t chunk = 0; chunk < run->layout.chunks; chunk++) {
        const sit_chunk_faults *found = &run->chunk_faults[chunk];
        run->faults += found->faults;
        if (found->unproved && !run->unproved)
            run->first_unproved = found->first_fault;
        run->unproved += found->unproved;
        if (!found->faults || shown++ >= FAULTS_SHOWN)
            continue;
        sit_error described;
        sit_fault_describe(run->round, &found->first_fault, &described);
        run->options->on_fault(run->options->context, described.message);
    }
}

static void gather_placements(round_run *run, sit_color side) {
    for (int worker = 0; worker < sit_pool_threads(run->options->pool); worker++)
        for (int score = 0; score <= SIT_SCORE_TOP; score++) {
            run->scores[side][score] += run->loader.buffers[worker].by_score[score];
            run->results[side][score] += run->loader.buffers[worker].by_result[score];
        }
}

static sit_status check_side(round_run *run, sit_color side, sit_error *error) {
    const sit_round *round = run->round;
    run->check =
        (sit_side_check){.round = round,
                         .own = run->values[side],
                         .other = run->values[sit_opponent(side)],
                         .results = round->metric == SIT_DTM ? run->beside : NULL,
                         .fills_distances = round->metric == SIT_DTZ && !run->values[side]->dtz,
                         .fills_scores = run->values[side]->unstored && !round->checks_delays};
    memset(run->chunk_faults, 0, sizeof run->chunk_faults);
    sit_status status = sit_loader_add_promotions(&run->loader, &run->check, error);
    for (int worker = 0; worker < sit_pool_threads(run->options->pool); worker++) {
        memset(run->loader.buffers[worker].by_score, 0, sizeof run->scores[side]);
        memset(run->loader.buffers[worker].by_result, 0, sizeof run->results[side]);
    }
    if (status == SIT_OK)
        status = sit_pool_run(run->options->pool, run->layout.chunks, check_chunk, run, error);
    if (status != SIT_OK)
        return status;
    show_faults(run);
    gather_placements(run, side);
    run->sides_done++;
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

static sit_status check_longest(const round_run *run, const sit_table *table, sit_color side,
                                bool win, sit_error *error) {
    sit_score longest = SIT_SCORE_NONE;
    for (int plies = 0; plies <= SIT_MAX_PLIES; plies++) {
        sit_score score = (sit_score)(win ? sit_win_in(plies) : sit_loss_in(plies));
        if (run->scores[side][score])
            longest = score;
    }
    const sit_stats *stats = sit_table_stats(table, side);
    const sit_position *position = win ? &stats->longest_win : &stats->longest_loss;
    bool belongs = sit_position_check(position, NULL) == SIT_OK && position->to_move == side &&
                   sit_material_equal(sit_position_material(position), run->layout.material);
    if (belongs ? sit_values_at(run->values[side], position) == longest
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

static sit_status check_headers(const round_run *run, sit_color side, sit_error *error) {
    sit_metric metric = run->round->metric;
    const sit_table *loaded = run->values[side]->table;
    sit_status status = SIT_OK;
    if (run->round->gives_results)
        status = check_tallies(metric == SIT_DTM ? run->beside : loaded, SIT_WDL, side,
                               run->results[side], error);
    if (status != SIT_OK || metric == SIT_WDL)
        return status;
    const sit_table *distances = metric == SIT_DTZ ? run->beside : loaded;
    status = check_tallies(distances, metric, side, run->scores[side], error);
    for (int win = 0; win < 2 && status == SIT_OK; win++)
        status = check_longest(run, distances, side, win, error);
    return status;
}

static uint64_t hash_of(const round_run *run, const chunk_hashes *hashes) {
    return XXH3_64bits(hashes->of_chunk, 2 * sizeof(uint64_t) * run->layout.chunks);
}

static void add_to_report(const round_run *run, sit_verify_report *report) {
    const sit_round *round = run->round;
    report->hash[round->metric] = hash_of(run, &run->score_hashes);
    if (round->checks_delays)
        report->hash[SIT_DTH] = hash_of(run, &run->delay_hashes);
    if (!round->gives_results)
        return;
    report->hash[SIT_WDL] = hash_of(run, &run->result_hashes);
    for (int side = 0; side < 2; side++)
        for (int score = 0; score <= SIT_SCORE_TOP; score++) {
            report->placements += run->scores[side][score];
            if (round->metric == SIT_WDL || !sit_has_plies((sit_score)score))
                report->without_distance += run->scores[side][score];
        }
}

static sit_status run_round(round_run *run, sit_verify_report *report, sit_error *error) {
    sit_layout_init(&run->layout, run->round->material);
    sit_status status = load_sides(run, error);
    if (status != SIT_OK)
        return status;
    /* The side without stored scores, DTZ or delays goes first, as the other's check needs them. */
    bool black_first = run->values[SIT_WHITE]->dtz || run->values[SIT_BLACK]->unstored ||
                       run->round->checks_delays;
    sit_color first = black_first ? SIT_BLACK : SIT_WHITE;
    status = check_side(run, first, error);
    if (status == SIT_OK)
        status = check_side(run, sit_opponent(first), error);
    char name[SIT_MATERIAL_NAME_BYTES];
    if (status == SIT_OK && run->faults)
        return sit_fail(error, SIT_CORRUPT,
                        "%s: values that do not follow from their moves: %" PRIu64,
                        sit_material_name(run->round->material, name), run->faults);
    if (status == SIT_OK && run->unproved)
        return sit_fault_describe(run->round, &run->first_unproved, error);
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++)
        status = check_headers(run, side, error);
    add_to_report(run, report);
    return status;
}

sit_status sit_verify_whole(const sit_verify_options *options, sit_job job, unsigned wanted,
                            sit_verify_report *report, sit_error *error) {
    *report = (sit_verify_report){0};
    sit_round all[SIT_MOST_ROUNDS];
    sit_round round[SIT_MOST_ROUNDS];
    int rounds = 0;
    for (int i = 0, count = sit_rounds_of(options->rules, job, all); i < count; i++)
        if (wanted & job.metrics &
            (1U << all[i].metric | (unsigned)all[i].gives_results << SIT_WDL |
             (unsigned)all[i].checks_delays << SIT_DTH))
            round[rounds++] = all[i];
    sit_status status = SIT_OK;
    for (int i = 0; i < rounds && status == SIT_OK; i++) {
        round_run *run = calloc(1, sizeof *run);
        if (!run)
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
        run->options = options;
        run->round = &round[i];
        run->share = 1.0 / rounds;
        run->first = i * run->share;
        status = run_round(run, report, error);
        sit_table_close(run->beside);
        sit_loader_close(&run->loader);
        free(run);
    }
    return status;
}
