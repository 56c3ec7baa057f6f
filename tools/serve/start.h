/* Where the page's game starts. The user gives a FEN and perhaps the moves used, a limit and the
 * halfmove clock, and each rule set works out the rest for itself. */
#ifndef SIT_TOOLS_SERVE_START_H
#define SIT_TOOLS_SERVE_START_H

#include "core/fen.h"
#include "core/setup.h"
#include "tools/serve/routes.h"

typedef struct {
    sit_state written; /* what the FEN says, under no rule set */
    sit_setup setup;
    /* These two give the same start to any other reader. The clock is -1 if the FEN suffices. */
    char fen[SIT_FEN_BYTES];
    int halfmove;
    bool count_unused; /* one was given, and these rules run none with these men */
} game_start;

sit_status start_read(const serve_query *query, game_start *start, sit_error *error);

/* The FEN without its clocks, and those of them that it gives. */
json_t *start_written_json(const game_start *start);

/* The clock that the state's FEN cannot hold, or -1. */
int halfmove_apart(const sit_state *state);

#endif
