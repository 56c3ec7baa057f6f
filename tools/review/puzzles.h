/* A game's mistakes, as puzzles in PGN. */
#ifndef SIT_TOOLS_REVIEW_PUZZLES_H
#define SIT_TOOLS_REVIEW_PUZZLES_H

#include "tools/review/review.h"

#include <stdio.h>

/* Writes a game for each mistake that a move would have avoided, and whose position shows why: from
 * the position before it, with the best line as its solution. The caller checks the stream. */
sit_status puzzles_write(FILE *stream, sit_set *set, unsigned long long number,
                         const pgn_game *game, const game_review *review, sit_error *error);

#endif
