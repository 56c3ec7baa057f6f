/* A game of a PGN with all that it holds, as page/record.js keeps it. */
#ifndef SIT_TOOLS_SERVE_TREE_H
#define SIT_TOOLS_SERVE_TREE_H

#include "tools/pgn/record.h"

#include <jansson.h>

/* The game has no fault, and starts at `start`. A move that cannot be played is kept as written,
 * with those after it. What an earlier review added is left out. NULL for lack of memory. */
json_t *tree_json(const pgn_game *game, const sit_rules *rules, const sit_setup *start);

#endif
