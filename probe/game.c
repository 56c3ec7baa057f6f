#include "probe/game.h"

#include <stdlib.h>

void sit_game_free(sit_game *game) {
    free(game->visits);
    *game = (sit_game){.state = game->state};
}

sit_status sit_game_copy(sit_game *copy, const sit_game *game, sit_error *error) {
    size_t capacity = game->visit_count + 1;
    sit_visit *visits = (sit_visit *)malloc(capacity * sizeof *visits);
    if (!visits)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the game's history");
    for (size_t i = 0; i < game->visit_count; i++)
        visits[i] = game->visits[i];
    *copy = (sit_game){game->state, visits, game->visit_count, capacity};
    return SIT_OK;
}

static sit_visit *find_visit(const sit_game *game, const sit_position *position) {
    for (size_t i = 0; i < game->visit_count; i++) {
        sit_visit *visit = &game->visits[i];
        if (sit_occupied(&visit->position) == sit_occupied(position) &&
            sit_position_equal(&visit->position, position))
            return visit;
    }
    return NULL;
}

sit_status sit_game_remember(sit_game *game, const sit_position *position, sit_error *error) {
    sit_visit *visit = find_visit(game, position);
    if (visit) {
        visit->times++;
        return SIT_OK;
    }
    if (game->visit_count == game->visit_capacity) {
        size_t capacity = 2 * game->visit_capacity + 32;
        sit_visit *visits = (sit_visit *)realloc(game->visits, capacity * sizeof *visits);
        if (!visits)
            return sit_fail(error, SIT_NO_MEMORY, "no memory for the game's history");
        game->visits = visits;
        game->visit_capacity = capacity;
    }
    game->visits[game->visit_count++] = (sit_visit){.position = *position, .times = 1};
    return SIT_OK;
}

sit_status sit_game_play(sit_game *game, const sit_rules *rules, sit_move move, sit_error *error) {
    sit_status status = SIT_OK;
    if (sit_is_zeroing(&game->state.position, move))
        game->visit_count = 0;
    else
        status = sit_game_remember(game, &game->state.position, error);
    if (status == SIT_OK)
        sit_state_play(&game->state, rules, move);
    return status;
}

int sit_game_times(const sit_game *game, const sit_position *position) {
    const sit_visit *visit = find_visit(game, position);
    return (visit ? visit->times : 0) + sit_position_equal(&game->state.position, position);
}

bool sit_game_repeated(const sit_game *game, const sit_rules *rules) {
    return rules->repetition && sit_game_times(game, &game->state.position) >= SIT_DRAWING_TIMES;
}

bool sit_game_ended(const sit_game *game, const sit_rules *rules, sit_game_end *end) {
    if (sit_game_over(rules, &game->state.position, &game->state.clocks, end))
        return true;
    bool repeated = sit_game_repeated(game, rules);
    if (repeated && end)
        end->drawn_by = SIT_BY_REPETITION;
    return repeated;
}

void sit_game_waive_repetition(sit_game *game) {
    sit_visit *visit = find_visit(game, &game->state.position);
    if (visit && visit->times > SIT_DRAWING_TIMES - 2)
        visit->times = SIT_DRAWING_TIMES - 2;
}
