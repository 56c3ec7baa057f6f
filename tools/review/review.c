/* Each position costs one probe for its result. The moves are ranked only where that changed. */
#include "tools/review/review.h"

#include "probe/repetition.h"
#include "tools/answer/position_report.h"
#include "tools/pgn/outcome.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const sit_rules *rules;
    game_review *review;
    sit_game game;
    /* It lasts while the material does, so that a missing file is not looked for at every ply. */
    sit_prober prober;
} judge;

static void renew_prober(judge *j) { sit_prober_init(&j->prober, j->prober.set, j->prober.error); }

/* For white, and SITB_UNKNOWN unless the outcome is known. */
static sit_status probe_result(judge *j, const sit_state *state, sitb_result *result) {
    sitb_result found = SITB_UNKNOWN;
    sit_status status = sit_probe_result(&j->prober, &state->position, &state->clocks, &found);
    bool known = outcome_of(found) != SITB_UNKNOWN;
    *result = known ? result_for_white(found, state->position.to_move) : SITB_UNKNOWN;
    if (status != SIT_OK && status != SIT_MISSING)
        return status;
    return known || !j->prober.missing_count
               ? SIT_OK
               : sit_demand_add(&j->review->unknown, sit_goal_of(j->rules, state), j->prober.error);
}

static review_mistake *new_mistake(game_review *review) {
    if (review->mistake_count == review->mistake_capacity) {
        int capacity = 2 * review->mistake_capacity + 16;
        review_mistake *grown = realloc(review->mistakes, (size_t)capacity * sizeof *grown);
        if (!grown)
            return NULL;
        review->mistakes = grown;
        review->mistake_capacity = capacity;
    }
    return &review->mistakes[review->mistake_count++];
}

/* The game stands before the move. */
static sit_status add_mistake(judge *j, int ply, sit_move move, sitb_result after) {
    sitb_root root;
    sit_status status = sit_probe_root(&j->prober, &j->game, &root);
    if (status != SIT_OK)
        return status;
    review_mistake *mistake = new_mistake(j->review);
    if (!mistake)
        return sit_fail(j->prober.error, SIT_NO_MEMORY, "no memory for the game's mistakes");
    *mistake = (review_mistake){.ply = ply,
                                .state = j->game.state,
                                .move = move,
                                .before = j->review->last_result,
                                .after = after,
                                .claim_draw = root.answer.claim_draw};
    for (int i = 0; i < root.move_count; i++) {
        sit_move other = sit_move_of(root.moves[i].move);
        if (root.moves[i].rank == 1)
            mistake->best.moves[mistake->best.count++] = other;
        if (sit_move_equal(other, move))
            mistake->drawn_by = root.moves[i].after.drawn_by;
    }
    return SIT_OK;
}

/* For a position whose result is known: whether its own ending's files gave that. */
static bool is_in_tables(const judge *j, const sit_position *position) {
    const sit_ending *ending = sit_endings_find(&j->prober.set->endings, position)->ending;
    for (int i = 0; i < j->prober.missing_count; i++)
        if (j->prober.missing[i].ending == ending)
            return false;
    return ending && sit_count(sit_occupied(position)) > 2;
}

/* Notes what first happens in the position that the game stands at. */
static void note_position(judge *j, int ply, sitb_result result) {
    game_review *review = j->review;
    const sit_state *state = &j->game.state;
    if (sit_game_ended(&j->game, j->rules, &review->end))
        review->ended_ply = ply;
    review->last_result = result;
    if (review->entered_ply == REVIEW_NEVER && result != SITB_UNKNOWN) {
        review->entered_ply = ply;
        review->entered = *state;
        review->entered_result = result;
    }
    if (review->table_ply == REVIEW_NEVER && result != SITB_UNKNOWN &&
        is_in_tables(j, &state->position)) {
        review->table_ply = ply;
        review->table_result = result;
    }
    if (review->count_ply == REVIEW_NEVER && state->clocks.count_limit_plies) {
        review->count_ply = ply;
        review->count_start = *state;
    }
}

static sit_status judge_move(judge *j, int ply, sit_move move) {
    if (move.promotes || sit_is_capture(&j->game.state.position, move))
        renew_prober(j);
    sit_state next = j->game.state;
    sit_state_play(&next, j->rules, move);
    sitb_result before = j->review->last_result;
    sitb_result after = SITB_UNKNOWN;
    sit_status status = probe_result(j, &next, &after);
    bool repeats = sit_repetition_looms(&j->game, j->rules) && sit_move_repeats(&j->game, move);
    sitb_result outcome = repeats ? SITB_DRAW : outcome_of(after);
    bool judged = status == SIT_OK && before != SITB_UNKNOWN && outcome != SITB_UNKNOWN;
    j->review->judged_plies += judged;
    /* The loser who completes a repetition gains by it, and so makes no mistake. */
    bool was_lost = result_for_white(before, j->game.state.position.to_move) == SITB_LOSS;
    if (judged && !was_lost && outcome_of(before) != outcome)
        status = add_mistake(j, ply, move, repeats ? SITB_DRAW : after);
    if (status == SIT_OK)
        status = sit_game_play(&j->game, j->rules, move, j->prober.error);
    if (status == SIT_OK)
        note_position(j, ply, after);
    return status;
}

sit_status review_game(sit_set *set, const game_record *record, game_review *review,
                       sit_error *error) {
    *review =
        (game_review){.entered_ply = REVIEW_NEVER,
                      .table_ply = REVIEW_NEVER,
                      .count_ply = REVIEW_NEVER,
                      .ended_ply = REVIEW_NEVER,
                      .last_result = SITB_UNKNOWN,
                      .unknown = {review->unknown.stays, .capacity = review->unknown.capacity},
                      .mistakes = review->mistakes,
                      .mistake_capacity = review->mistake_capacity};
    sit_setup setup = record->start;
    int ply = 0;
    while (ply < record->plies && !sit_setup_is_over(&setup))
        sit_setup_play(&setup, &set->rules, record->moves[ply++]);
    if (!sit_setup_is_over(&setup))
        return SIT_OK;

    judge j = {.rules = &set->rules, .review = review, .game.state = setup.state};
    sit_prober_init(&j.prober, set, error);
    sitb_result result = SITB_UNKNOWN;
    sit_status status = probe_result(&j, &j.game.state, &result);
    if (status == SIT_OK)
        note_position(&j, ply, result);
    for (; status == SIT_OK && ply < record->plies && review->ended_ply == REVIEW_NEVER; ply++)
        status = judge_move(&j, ply + 1, record->moves[ply].move);
    sit_game_free(&j.game);
    return status;
}

void review_free(game_review *review) {
    free(review->mistakes);
    free(review->unknown.stays);
    *review = (game_review){0};
}

const char *review_ended_by(const game_review *review) {
    if (review->ended_ply == REVIEW_NEVER)
        return NULL;
    return review->end.checkmate ? "checkmate"
                                 : draw_rule_name((sitb_draw_rule)review->end.drawn_by);
}

bool review_is_forfeit(const game_record *record, const game_review *review) {
    return record->forfeit != PGN_NO_FORFEIT && review->ended_ply == REVIEW_NEVER;
}

const char *review_adjudicated(const game_record *record, const game_review *review) {
    if (review_is_forfeit(record, review))
        return record->result;
    bool drawn = review->ended_ply != REVIEW_NEVER && !review->end.checkmate;
    return outcome_score(drawn ? SITB_DRAW : review->last_result);
}

review_agreement review_compare(const game_record *record, const game_review *review) {
    const char *adjudicated = review_adjudicated(record, review);
    if (!adjudicated || *record->result == '*')
        return REVIEW_NO_COMPARISON;
    return strcmp(adjudicated, record->result) == 0 ? REVIEW_AGREES : REVIEW_DISAGREES;
}
