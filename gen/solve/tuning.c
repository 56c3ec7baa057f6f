/* Every order of men gets a short round, and those that come near the best get a longer one. The
 * winner is then improved for as long as its size repays the time. */
#include "gen/solve/tuning.h"

#include "gen/solve/sides.h"
#include "gen/solve/trials.h"

#include <stdlib.h>

enum {
    /* A probe that misses the cache reads a block in time that follows its bytes. Much smaller
     * blocks than these would be mostly a fresh start: new entries, or zstd's tables. */
    PALETTE_GOAL_BYTES = 320,
    PREDICTION_GOAL_BYTES = 1200,
    SLICE_BITS = 12
};

static bool is_archive(const sit_header *header) { return header->form == SIT_FORM_SMALLEST; }
static bool is_mate(sit_metric metric) { return metric == SIT_DTM || metric == SIT_DTR; }

/* Fewer samples serve where a chunk is larger, and more are worth it for an archive. */
static sit_round round_of(const sit_trials *trials, const sit_header *header, uint32_t samples,
                          uint32_t stride) {
    if (is_archive(header))
        samples *= 2;
    if (trials->pass->geometry->layout.axes > 3)
        return (sit_round){(samples + 2) / 3, 15};
    return (sit_round){samples, stride};
}

static void add_orders(sit_trials *trials, sit_coding coding) {
    int room = SIT_MAX_TRIALS / 2;
    do
        trials->coding[trials->count++] = coding;
    while (--room > 0 && sit_layout_next_order(&coding.layout));
}

/* A vote takes time that follows a block's positions, and ranking the moves of a position with one
 * side of DTM takes dozens of blocks. So those are as small as their bytes allow. A lone king has
 * few moves, and DTZ is read at the root alone. An archive has the largest that go abreast. */
static int voted_block_bits(const sit_header *header, bool sparse) {
    if (is_archive(header))
        return SLICE_BITS + 4;
    if (sparse || header->metric == SIT_DTZ)
        return SLICE_BITS + 2;
    return header->leaves_results ? SLICE_BITS : SLICE_BITS + 1;
}

static sit_coding by_guessing(sit_coding coding, const sit_header *header, bool sparse) {
    bool both_sides = header->form == SIT_FORM_BOTH_SIDES;
    bool by_vote = !both_sides && coding.symbols <= SIT_MAX_VOTED_SYMBOLS && coding.layout.axes > 1;
    sit_coding_set_method(&coding, by_vote ? SIT_BY_VOTE : SIT_BY_PREDICTION);
    if (!by_vote)
        return coding;
    coding.jury.fine = is_archive(header) || (coding.layout.axes < 3 && !is_mate(header->metric));
    int bits = voted_block_bits(header, sparse);
    coding.block_bits = bits < coding.block_bits ? bits : coding.block_bits;
    return coding;
}

/* In per cent, as each move of an outer man is another block. With both sides stored, time counts
 * for more, and a root reads a side only after the other's moves. */
static uint64_t outer_man_cost(const sit_header *header, sit_color side, sit_man man) {
    enum { CENTRAL_SQUARE = 27, PERCENT_A_MOVE = 3 };
    if (header->form != SIT_FORM_BOTH_SIDES)
        return is_mate(header->metric) && sit_slides(man.piece) ? 10 : 0;
    int moves = sit_count(sit_attacks(man.color, man.piece, CENTRAL_SQUARE, 0));
    return man.color == side ? 0 : PERCENT_A_MOVE * (uint64_t)moves;
}

/* Its bytes, and a little for what it would cost a probe. */
static uint64_t cost_of(const sit_trials *trials, const sit_header *header, int number) {
    const sit_coding *coding = &trials->coding[number];
    uint64_t percent = 100;
    if (!is_archive(header) && coding->method != SIT_BY_PALETTE) {
        percent += 10;
        for (int axis = 0; axis < sit_outer_axes(&coding->layout); axis++)
            percent += outer_man_cost(header, trials->side, coding->layout.man[axis]);
    }
    return trials->bytes[number] * percent;
}

/* Keeps the cheapest few of those within `percent` of the best, best first. */
static void keep_best(sit_trials *trials, const sit_header *header, int most, uint64_t percent) {
    int kept = 0;
    for (; kept < most && kept < trials->count; kept++) {
        int best = kept;
        for (int i = kept + 1; i < trials->count; i++)
            best = cost_of(trials, header, i) < cost_of(trials, header, best) ? i : best;
        if (kept && 100 * cost_of(trials, header, best) > percent * cost_of(trials, header, 0))
            break;
        sit_coding coding = trials->coding[best];
        uint64_t bytes = trials->bytes[best];
        trials->coding[best] = trials->coding[kept];
        trials->bytes[best] = trials->bytes[kept];
        trials->coding[kept] = coding;
        trials->bytes[kept] = bytes;
    }
    trials->count = kept;
}

static sit_status choose_and_run(sit_trials *trials, sit_round round, int juries,
                                 sit_error *error) {
    sit_status status = sit_trials_choose_juries(trials, round.samples, juries, error);
    return status == SIT_OK ? sit_trials_run(trials, round, error) : status;
}

static sit_status first_round(sit_trials *trials, const sit_header *header, sit_error *error) {
    const sit_stats *stats = &header->stats[trials->side];
    sit_coding coding = header->coding[trials->side];
    uint64_t placements = sit_stats_between(stats, SIT_SCORE_MATED, SIT_SCORE_TOP);
    uint64_t decisive = placements - sit_stats_between(stats, SIT_SCORE_BLESSED, SIT_SCORE_CURSED);
    /* Only a palette gives one result without the rest of its block. */
    bool may_guess = header->metric != SIT_WDL || (is_archive(header) && coding.layout.axes > 2);
    if (may_guess && decisive > placements / 1000)
        add_orders(trials, by_guessing(coding, header, decisive < placements / 8));
    /* Among many distances few rows repeat, and looking for them is slow. */
    if (header->metric == SIT_WDL || decisive < placements / 2 || coding.layout.axes < 2)
        add_orders(trials, coding);
    sit_status status = choose_and_run(trials, round_of(trials, header, 4, 3), 1, error);
    keep_best(trials, header, 3, 115);
    return status;
}

static sit_status try_same_colors(sit_trials *trials, const sit_header *header, sit_error *error) {
    const sit_layout *layout = &trials->coding[0].layout;
    unsigned possible = 0;
    for (int up = 0; up < 3 && up < layout->axes; up++) {
        sit_piece piece = layout->man[layout->axes - 1 - up].piece;
        possible |= (unsigned)(!sit_slides(piece) && piece != SIT_PAWN) << up;
    }
    for (unsigned axes = possible; axes; axes = (axes - 1) & possible) {
        trials->coding[trials->count] = trials->coding[0];
        trials->coding[trials->count++].same_color_axes = axes;
    }
    sit_status status = sit_trials_run(trials, round_of(trials, header, 6, 1), error);
    keep_best(trials, header, 1, 0);
    return status;
}

/* One round of small changes to the first coding's jury. If several gain, all of them together
 * enter the next round. */
static sit_status vary_jury(sit_trials *trials, const sit_header *header, uint64_t *seed,
                            sit_error *error) {
    enum { JURIES = 12 };
    for (; trials->count < JURIES; trials->count++) {
        trials->coding[trials->count] = trials->coding[0];
        sit_vary_jury(&trials->coding[trials->count], seed);
    }
    sit_round round =
        is_archive(header) ? round_of(trials, header, 1, 1) : round_of(trials, header, 4, 7);
    sit_status status = sit_trials_run(trials, round, error);
    sit_coding merged = trials->coding[0];
    int gains = 0;
    for (int i = 1; i < trials->count; i++)
        if (trials->bytes[i] < trials->bytes[0] - trials->bytes[0] / 2000) {
            sit_adopt_change(&trials->coding[0].jury, &trials->coding[i].jury, &merged.jury);
            gains++;
        }
    keep_best(trials, header, 1, 0);
    if (gains > 1)
        trials->coding[trials->count++] = merged;
    return status;
}

/* They save a few per cent. In the standard form that is worth the time for what every engine
 * keeps, which leaves out the lengths of mates. */
static uint64_t rounds_of_change(const sit_header *header, uint64_t bytes) {
    uint64_t rounds = bytes / (is_archive(header) ? 800000 : 3000000);
    uint64_t most = is_archive(header) ? 40 : header->leaves_results ? 0 : 16;
    return rounds < most ? rounds : most;
}

static sit_status try_juries(sit_trials *trials, const sit_header *header, sit_error *error) {
    sit_status status = choose_and_run(trials, round_of(trials, header, 6, 3), 4, error);
    keep_best(trials, header, 1, 0);
    uint64_t seed = 1;
    for (uint64_t left = rounds_of_change(header, trials->bytes[0]); left && status == SIT_OK;
         left--)
        status = vary_jury(trials, header, &seed, error);
    return status;
}

static void cut_blocks(sit_coding *coding, uint64_t bytes) {
    uint64_t goal = coding->method == SIT_BY_PALETTE ? PALETTE_GOAL_BYTES : PREDICTION_GOAL_BYTES;
    int least_bits = coding->same_color_axes & 4 ? SLICE_BITS + 2 : SLICE_BITS;
    for (bytes /= (uint64_t)coding->layout.chunks * sit_chunk_blocks(coding);
         bytes / 2 >= goal && coding->block_bits > least_bits; bytes /= 2)
        coding->block_bits--;
}

static sit_status fit_model(sit_trials *trials, const sit_header *header, sit_error *error) {
    sit_coding *best = &trials->coding[0];
    bool is_large = best->layout.axes > 2;
    /* Finer shares make larger tables, which a probe waits longer for. */
    int state_bits = SIT_MIN_STATE_BITS + (is_archive(header) && is_large ? 2 : 0);
    /* The search for planes goes by one model, and gives the counts for a better one. */
    best->searches_planes = best->method == SIT_BY_PALETTE && (is_archive(header) || !is_large);
    sit_status status = SIT_OK;
    for (int fits = best->searches_planes ? 3 : 1; fits > 0 && status == SIT_OK; fits--)
        status = sit_trials_fit(trials, round_of(trials, header, 16, 1), state_bits, error);
    return status;
}

static sit_status finish(sit_trials *trials, sit_header *header, sit_error *error) {
    sit_coding *best = &trials->coding[0];
    sit_status status = SIT_OK;
    if (trials->count > 1)
        status = sit_trials_run(trials, round_of(trials, header, 6, 1), error);
    keep_best(trials, header, 1, 0);
    if (status == SIT_OK && best->method == SIT_BY_PREDICTION)
        status = try_same_colors(trials, header, error);
    if (status == SIT_OK && best->method == SIT_BY_VOTE)
        status = try_juries(trials, header, error);
    if (!is_archive(header) && best->method != SIT_BY_VOTE)
        cut_blocks(best, trials->bytes[0]);
    if (status == SIT_OK)
        status = fit_model(trials, header, error);
    header->coding[trials->side] = *best;
    return status;
}

sit_status sit_tune(const sit_pass *pass, sit_header *header, sit_error *error) {
    sit_trials *trials = calloc(2, sizeof *trials);
    if (!trials)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    bool on_trial = sit_sides_are_on_trial(header);
    sit_status status = SIT_OK;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++) {
        const sit_stats *stats = &header->stats[side];
        sit_coding *coding = &header->coding[side];
        *coding = header->leaves_results
                      ? sit_coding_for_lengths(header->material, header->metric, stats,
                                               header->rules.move_rule_plies != 0)
                      : sit_coding_for(header->material, header->metric, stats);
        coding->stored = on_trial || sit_side_is_stored(header, side);
        trials[side].pass = pass;
        trials[side].side = side;
        if (coding->stored && coding->symbols > 1)
            status = first_round(&trials[side], header, error);
    }
    if (on_trial)
        header->coding[trials[SIT_WHITE].bytes[0] <= trials[SIT_BLACK].bytes[0]].stored = false;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++)
        if (header->coding[side].stored && trials[side].count)
            status = finish(&trials[side], header, error);
    free(trials);
    return status;
}
