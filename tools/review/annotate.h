/* A game written out again, with its review in comments. */
#ifndef SIT_TOOLS_REVIEW_ANNOTATE_H
#define SIT_TOOLS_REVIEW_ANNOTATE_H

#include "tools/review/review.h"

#include <stdio.h>

/* `record` was read from `game` without fault. The caller checks the stream. */
void annotate_game(FILE *stream, const sit_rules *rules, const pgn_game *game,
                   const game_record *record, const game_review *review);

/* For what could not be reviewed: its text as it came, and an empty line. */
void annotate_nothing(FILE *stream, const pgn_game *game);

#endif
