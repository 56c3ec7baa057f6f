/* What each JSON route of docs/serve.md answers. Nothing here knows of sockets or headers. */
#ifndef SIT_TOOLS_SERVE_ROUTES_H
#define SIT_TOOLS_SERVE_ROUTES_H

#include "probe/prober.h"
#include "tools/answer/game_text.h"
#include "tools/answer/position_report.h"
#include "tools/serve/rule_sets.h"

#include <jansson.h>

/* A parameter that is absent or blank is NULL. */
typedef struct {
    const served_rules *served;
    const served_rule_set *chosen;
    game_text game;
    const char *material;
    const char *ply;
    const char *limit, *used; /* a count, in the attacker's moves */
    const char *length;
    const char *game_number;
    const char *body; /* of a POST */
    size_t body_bytes;
} serve_query;

/* Sets `*body` to a new reference, or to NULL for lack of memory. On failure it may leave there an
 * object of fields to send beside the message. */
typedef sit_status serve_route(const serve_query *query, json_t **body, sit_error *error);

serve_route serve_probe, serve_mainline, serve_stats, serve_tables, serve_rule_sets;
/* An array with serve_probe()'s answer, or an error, for each position in the body. */
serve_route serve_batch;
/* All that the page shows of a position, so that its script needs no rule of the game. */
serve_route serve_view;
/* Only the files that the view's answer lacks, which costs no forecast. */
serve_route serve_missing;
/* A mate of about `length` moves for the FEN's side to move, with its men on other squares. */
serve_route serve_practice;
/* One game of the PGN in the body, as a tree; and a game with its review, as PGN. */
serve_route serve_read_pgn, serve_write_pgn;

static inline const char *serve_side_letter(sit_color color) {
    return color == SIT_WHITE ? "w" : "b";
}

/* Reads the query's FEN and halfmove clock, and plays `moves`, which may be NULL. */
sit_status serve_read_game(const serve_query *query, const char *moves, sit_game *game,
                           sit_error *error);
/* The object that `sitb probe --brief` prints. */
sit_status serve_brief_answer(const served_rule_set *chosen, const sit_game *game, json_t **answer,
                              sit_error *error);
/* The object that `sitb probe` prints, with its advice. Unless `view` is NULL, that gets the advice
 * too, as "command" and in words as "cost". */
json_t *serve_answer_json(const serve_query *query, const position_report *report, json_t **view);

#endif
