/* A line of play, written as a PGN game. */
#ifndef SIT_TOOLS_PGN_LINE_H
#define SIT_TOOLS_PGN_LINE_H

#include "probe/root.h"

#include <stdio.h>

typedef struct {
    const char *event;   /* the Event tag */
    const char *player;  /* of both sides; NULL for "sitb" */
    const char *comment; /* before the first move; may be NULL */
    const sit_rules *rules;
    sit_state start;
    sitb_result result; /* for the side to move at the start; gives the Result tag */
    const sitb_move *moves;
    size_t length;
} pgn_line;

/* Writes the tags, the moves and an empty line. The caller checks the stream. */
void pgn_line_write(FILE *stream, const pgn_line *line);

/* The same for the best line from a game's position. With SIT_MISSING it has written the line as
 * far as it is known, and `prober` lists the files. Any other failure writes nothing. */
sit_status pgn_best_line_write(FILE *stream, sit_prober *prober, const sit_game *game,
                               const char *event, const char *comment);

#endif
