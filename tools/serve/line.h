/* The moves that the page holds, which may go on past the position shown. */
#ifndef SIT_TOOLS_SERVE_LINE_H
#define SIT_TOOLS_SERVE_LINE_H

#include "tools/serve/routes.h"

typedef struct {
    sit_state start;
    sit_move moves[GAME_TEXT_MOST_PLIES];
    int length;
    int shown_ply;
    bool stopped; /* at a move that cannot be played, for this cause */
    sit_error cause;
} move_line;

/* No draw rule ends the line here, so that it outlasts a switch to stricter rules. */
sit_status line_read(const serve_query *query, move_line *line, sit_error *error);

/* Plays up to the ply shown, or as far as the query's rules let the game go. The caller frees
 * `game`, even if it fails. */
sit_status line_replay(const serve_query *query, const move_line *line, sit_game *game, int *ply,
                       sit_error *error);

/* Each move as text, with what `sitb review` says of those that change the outcome. */
json_t *line_moves_json(const served_rule_set *chosen, const move_line *line);

#endif
