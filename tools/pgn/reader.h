/* Cuts PGN of any encoding into games, in bounded memory, and checks their form. Moves are not read
 * here. */
#ifndef SIT_TOOLS_PGN_READER_H
#define SIT_TOOLS_PGN_READER_H

#include "tools/pgn/game.h"

typedef struct pgn_reader pgn_reader;

/* These return NULL for lack of memory. The descriptor or the bytes must outlast the reader. */
pgn_reader *pgn_reader_of_descriptor(int descriptor);
pgn_reader *pgn_reader_of_bytes(const char *bytes, size_t size);
/* Takes NULL too. */
void pgn_reader_free(pgn_reader *reader);

/* `*game` is NULL at the end, and else lasts until the next call. A malformed game is no failure:
 * it comes with its `fault`. Fails only if the input cannot be read. */
sit_status pgn_reader_next(pgn_reader *reader, const pgn_game **game, sit_error *error);

#endif
