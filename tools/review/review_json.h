/* A review as the JSON of docs/review.md. */
#ifndef SIT_TOOLS_REVIEW_REVIEW_JSON_H
#define SIT_TOOLS_REVIEW_REVIEW_JSON_H

#include "tools/review/review.h"

#include <jansson.h>

/* A new reference, or NULL for lack of memory. `game` gives the players, and may be NULL. */
json_t *review_json(unsigned long long number, const pgn_game *game, const game_record *record,
                    const game_review *review);

#endif
