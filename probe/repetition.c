#include "probe/repetition.h"

#include <limits.h>

/* The search gives up past either bound, which keeps it to a few milliseconds. */
enum { MOST_PLIES = 24, MOST_WINNER_NODES = 400 };

_Static_assert((int)SITB_BY_REPETITION == (int)SIT_BY_REPETITION, "it is converted by a cast");

void sit_answer_draw_by_repetition(sitb_answer *answer) {
    if (answer->game_over)
        return;
    *answer = (sitb_answer){.result = SITB_DRAW,
                            .fresh_result = answer->fresh_result,
                            .dtm_plies = SITB_NO_DISTANCE,
                            .dtz_plies = SITB_NO_DISTANCE,
                            .drawn_by = SITB_BY_REPETITION,
                            .game_over = true,
                            .dtm_at_clocks_plies = SITB_NO_DISTANCE};
}

sit_status sit_probe_game_answer(sit_prober *prober, const sit_game *game, sitb_answer *answer) {
    sit_status status =
        sit_probe_answer(prober, &game->state.position, &game->state.clocks, answer);
    if (status == SIT_OK && sit_game_repeated(game, &prober->set->rules))
        sit_answer_draw_by_repetition(answer);
    return status;
}

sit_status sit_probe_game_result(sit_prober *prober, const sit_game *game, sitb_result *result) {
    const sit_rules *rules = &prober->set->rules;
    const sit_state *state = &game->state;
    if (!sit_game_repeated(game, rules) ||
        sit_game_over(rules, &state->position, &state->clocks, NULL))
        return sit_probe_result(prober, &state->position, &state->clocks, result);
    *result = SITB_DRAW;
    return SIT_OK;
}

static bool stood_twice(const sit_game *game, const sit_position *position) {
    return sit_game_times(game, position) >= SIT_DRAWING_TIMES - 1;
}

static bool visit_stood_twice(const sit_game *game, const sit_visit *visit) {
    return visit->times + sit_position_equal(&visit->position, &game->state.position) >=
           SIT_DRAWING_TIMES - 1;
}

bool sit_repetition_looms(const sit_game *game, const sit_rules *rules) {
    for (size_t i = 0; rules->repetition && i < game->visit_count; i++)
        if (visit_stood_twice(game, &game->visits[i]))
            return true;
    return false;
}

static sit_position position_after(const sit_position *position, sit_move move) {
    sit_position after = *position;
    sit_play(&after, move);
    return after;
}

static bool some_move_repeats(const sit_game *game, const sit_position *position,
                              const sit_move_list *list) {
    for (int i = 0; i < list->count; i++) {
        sit_position after = position_after(position, list->moves[i]);
        if (stood_twice(game, &after))
            return true;
    }
    return false;
}

bool sit_move_repeats(const sit_game *game, sit_move move) {
    sit_position after = position_after(&game->state.position, move);
    return stood_twice(game, &after);
}

bool sit_move_allows_repetition(const sit_game *game, sit_move move) {
    sit_position after = position_after(&game->state.position, move);
    sit_move_list replies;
    sit_legal_moves(&after, &replies);
    return stood_twice(game, &after) || some_move_repeats(game, &after, &replies);
}

typedef struct {
    sit_prober *prober;
    const sit_game *game;
    /* The least distance of any position that has stood twice. Play that makes progress from below
     * it never meets one. */
    int safe_below;
    int nodes_left;
    sit_status status; /* once this is an error, the search unwinds */
} search;

/* The distance that the winner brings down, or a negative number. */
static int distance_of(const sitb_answer *answer) {
    if (answer->dtm_at_clocks_plies >= 0)
        return answer->dtm_at_clocks_plies;
    return answer->dtz_plies >= 0 ? answer->dtz_plies : answer->dtm_plies;
}

static sitb_answer answer_of(search *s, const sit_position *position, const sit_clocks *clocks) {
    sitb_answer answer = {
        .result = SITB_UNKNOWN, .dtm_plies = -1, .dtz_plies = -1, .dtm_at_clocks_plies = -1};
    if (s->status == SIT_OK)
        s->status = sit_probe_answer(s->prober, position, clocks, &answer);
    return answer;
}

static bool loser_forces(search *s, const sit_state *state, int ply);

/* The winner is to move. Tries the winning moves, the most direct first. */
static bool winner_escapes(search *s, const sit_state *state, int ply) {
    if (ply >= MOST_PLIES || s->nodes_left-- <= 0)
        return true;
    const sit_rules *rules = &s->prober->set->rules;
    sit_move_list list;
    int distances[SIT_MAX_MOVES];
    sit_legal_moves(&state->position, &list);
    for (int i = 0; i < list.count; i++) {
        sit_state after = *state;
        sit_state_play(&after, rules, list.moves[i]);
        sitb_answer answer = answer_of(s, &after.position, &after.clocks);
        bool wins = answer.result == SITB_LOSS;
        if (answer.result == SITB_UNKNOWN ||
            (wins && (sit_is_zeroing(&state->position, list.moves[i]) ||
                      distance_of(&answer) < s->safe_below)))
            return true;
        distances[i] = wins ? distance_of(&answer) : INT_MAX;
    }
    for (;;) {
        int best = -1;
        for (int i = 0; i < list.count; i++)
            if (distances[i] < (best < 0 ? INT_MAX : distances[best]))
                best = i;
        if (best < 0)
            return false;
        distances[best] = INT_MAX;
        sit_state after = *state;
        sit_state_play(&after, rules, list.moves[best]);
        if (!loser_forces(s, &after, ply + 1))
            return true;
    }
}

static bool loser_forces(search *s, const sit_state *state, int ply) {
    sit_move_list list;
    sit_legal_moves(&state->position, &list);
    if (stood_twice(s->game, &state->position) ||
        some_move_repeats(s->game, &state->position, &list))
        return true;
    for (int i = 0; i < list.count; i++) {
        if (sit_is_zeroing(&state->position, list.moves[i]))
            continue;
        sit_state after = *state;
        sit_state_play(&after, &s->prober->set->rules, list.moves[i]);
        if (!winner_escapes(s, &after, ply + 1))
            return true;
    }
    return false;
}

sit_status sit_move_leads_to_repetition(sit_prober *prober, const sit_game *game, sit_move move,
                                        bool *leads) {
    search s = {
        .prober = prober, .game = game, .safe_below = INT_MAX, .nodes_left = MOST_WINNER_NODES};
    for (size_t i = 0; i < game->visit_count; i++) {
        const sit_position *position = &game->visits[i].position;
        if (!visit_stood_twice(game, &game->visits[i]))
            continue;
        sit_clocks fresh = {.count_limit_plies = game->state.clocks.count_limit_plies};
        sit_clocks_settle(&fresh, &prober->set->rules, position);
        sitb_answer answer = answer_of(&s, position, &fresh);
        if (distance_of(&answer) >= 0 && distance_of(&answer) < s.safe_below)
            s.safe_below = distance_of(&answer);
    }
    sit_state after = game->state;
    sit_state_play(&after, &prober->set->rules, move);
    *leads = !sit_is_zeroing(&game->state.position, move) && loser_forces(&s, &after, 1);
    return s.status;
}
