/* One line of the page's game: drops and moves, which may go on past the position shown. */
#ifndef SIT_TOOLS_SERVE_LINE_H
#define SIT_TOOLS_SERVE_LINE_H

#include "tools/serve/start.h"

typedef struct {
    game_start start;
    sit_setup_move moves[GAME_TEXT_MOST_PLIES];
    int length;
    int shown_ply;
    sit_setup shown;
    bool stopped; /* at a move that cannot be played, for this cause */
    sit_error cause;
} move_line;

/* No draw rule ends the line here, so that it outlasts a switch to stricter rules. */
sit_status line_read(const serve_query *query, move_line *line, sit_error *error);

/* Plays up to the ply shown, or as far as the query's rules let the game go. No man may be in hand
 * at that ply. The caller frees `game`, even if it fails. */
sit_status line_replay(const serve_query *query, const move_line *line, sit_game *game, int *ply,
                       sit_error *error);

/* Where the last man has been placed, as the public routes take it; null if the line ends first. */
json_t *line_origin_json(const served_rule_set *chosen, const move_line *line);

/* Each move as text. */
json_t *line_moves_json(const served_rule_set *chosen, const move_line *line);

/* What `sitb review` says of the line. */
json_t *line_review_json(const served_rule_set *chosen, const move_line *line);

#endif
