/* A game in progress: its state, and the earlier positions that could still come again. */
#ifndef SIT_PROBE_GAME_H
#define SIT_PROBE_GAME_H

#include "core/clocks.h"

typedef struct {
    sit_position position;
    int times;
} sit_visit;

/* Start one as (sit_game){.state = ...}. */
typedef struct {
    sit_state state;
    sit_visit *visits; /* each earlier position once; the present visit is not counted */
    size_t visit_count;
    size_t visit_capacity;
} sit_game;

void sit_game_free(sit_game *game);
/* `copy` holds no memory yet. Fails only for lack of memory, and then leaves it untouched. */
sit_status sit_game_copy(sit_game *copy, const sit_game *game, sit_error *error);

/* Adds an earlier position. These two fail only for lack of memory, and then change nothing. */
sit_status sit_game_remember(sit_game *game, const sit_position *position, sit_error *error);
/* Plays a legal move. */
sit_status sit_game_play(sit_game *game, const sit_rules *rules, sit_move move, sit_error *error);

/* How often the position has stood on the board, the present one included. */
int sit_game_times(const sit_game *game, const sit_position *position);

/* Whether the rules draw by repetition, and the present position has stood often enough. */
bool sit_game_repeated(const sit_game *game, const sit_rules *rules);
/* As sit_game_over(), with a repetition as the last of the draws. `end` may be NULL. */
bool sit_game_ended(const sit_game *game, const sit_rules *rules, sit_game_end *end);

/* For a game that goes on past a repetition: the present position's next return will draw. */
void sit_game_waive_repetition(sit_game *game);

#endif
