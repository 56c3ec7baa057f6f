/* The buffer holds the next game from its start, with every line end made LF and a zero byte after
 * the last. A scan is trusted only if a whole line follows where it ended, or nothing can: else
 * more is read, and the game is scanned again. No more is waited for than that, so a game that
 * comes down a pipe is answered when its result has come. */
#include "tools/pgn/reader.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16, TAG_NAME_LOOKAHEAD_BYTES = 256 };

struct pgn_reader {
    int descriptor; /* or -1 for `source` */
    const char *source;
    size_t source_bytes;
    bool exhausted;
    bool after_return;
    bool in_oversize_game;

    unsigned long long line; /* of `start` */
    size_t start;
    size_t whole_lines; /* they end here */
    size_t filled;
    pgn_game game;
    char buffer[PGN_MOST_GAME_BYTES + CHUNK_BYTES + 1];
};

pgn_reader *pgn_reader_of_descriptor(int descriptor) {
    pgn_reader *reader = calloc(1, sizeof *reader);
    if (reader) {
        reader->descriptor = descriptor;
        reader->line = 1;
    }
    return reader;
}

pgn_reader *pgn_reader_of_text(const char *text, size_t length) {
    pgn_reader *reader = pgn_reader_of_descriptor(-1);
    if (reader) {
        reader->source = text;
        reader->source_bytes = length;
    }
    return reader;
}

void pgn_reader_free(pgn_reader *reader) { free(reader); }

static ssize_t read_chunk(pgn_reader *reader, char *chunk) {
    if (reader->descriptor < 0) {
        size_t bytes = reader->source_bytes < CHUNK_BYTES ? reader->source_bytes : CHUNK_BYTES;
        memcpy(chunk, reader->source, bytes);
        reader->source += bytes;
        reader->source_bytes -= bytes;
        return (ssize_t)bytes;
    }
    ssize_t bytes = 0;
    do
        bytes = read(reader->descriptor, chunk, CHUNK_BYTES);
    while (bytes < 0 && errno == EINTR);
    return bytes;
}

static size_t held_bytes(const pgn_reader *reader) { return reader->filled - reader->start; }

/* Needs no more than a game's limit to be held. */
static sit_status read_more(pgn_reader *reader, sit_error *error) {
    memmove(reader->buffer, reader->buffer + reader->start, held_bytes(reader) + 1);
    reader->whole_lines -=
        reader->whole_lines < reader->start ? reader->whole_lines : reader->start;
    reader->filled -= reader->start;
    reader->start = 0;
    char *chunk = reader->buffer + reader->filled;
    ssize_t bytes = read_chunk(reader, chunk);
    if (bytes < 0)
        return sit_fail(error, errno == EISDIR ? SIT_BAD_INPUT : SIT_SYSTEM, "cannot read it: %s",
                        strerror(errno));
    reader->exhausted = bytes == 0;
    for (ssize_t i = 0; i < bytes; i++) {
        char byte = chunk[i];
        if (byte != '\n' || !reader->after_return)
            reader->buffer[reader->filled++] = (char)(byte == '\r' ? '\n' : byte);
        if (byte == '\n' || byte == '\r')
            reader->whole_lines = reader->filled;
        reader->after_return = byte == '\r';
    }
    reader->buffer[reader->filled] = '\0';
    return SIT_OK;
}

static void advance_to(pgn_reader *reader, const char *end) {
    for (const char *at = reader->buffer + reader->start; at < end; at++)
        reader->line += *at == '\n';
    reader->start = (size_t)(end - reader->buffer);
}

/* Drops text up to the first tag that starts a line after the game's own tags. */
static sit_status drop_oversize_game(pgn_reader *reader, sit_error *error) {
    bool in_tags = true;
    for (bool starts_line = true;;) {
        while (held_bytes(reader) < TAG_NAME_LOOKAHEAD_BYTES && !reader->exhausted)
            if (read_more(reader, error) != SIT_OK)
                return error->status;
        const char *at = reader->buffer + reader->start;
        if (!held_bytes(reader) || (starts_line && !in_tags && sit_starts_tag(at)))
            break;
        if (starts_line && *at != '[' && *at != '\n')
            in_tags = false;
        const char *line_end = memchr(at, '\n', held_bytes(reader));
        starts_line = line_end != NULL;
        advance_to(reader, line_end ? line_end + 1 : reader->buffer + reader->filled);
    }
    reader->in_oversize_game = false;
    return SIT_OK;
}

static void refuse_oversize_game(pgn_reader *reader) {
    pgn_game *game = &reader->game;
    game->end = game->text;
    game->tag_count = 0;
    game->first_move = NULL;
    game->is_prose = false;
    pgn_game_fail(game, game->text,
                  "a game has at most " PGN_TEXT_OF(PGN_MOST_GAME_BYTES) " bytes; it is left out",
                  &game->fault);
    reader->in_oversize_game = true;
}

sit_status pgn_reader_next(pgn_reader *reader, const pgn_game **game, sit_error *error) {
    *game = NULL;
    if (reader->in_oversize_game && drop_oversize_game(reader, error) != SIT_OK)
        return error->status;
    for (;;) {
        advance_to(reader, sit_skip_blanks(reader->buffer + reader->start));
        if (reader->exhausted && !held_bytes(reader))
            return SIT_OK;
        const char *text = reader->buffer + reader->start;
        pgn_game_scan(text, reader->buffer + reader->filled, reader->line, &reader->game);
        const char *end = reader->game.end;
        if (end - text > PGN_MOST_GAME_BYTES) {
            refuse_oversize_game(reader);
            break;
        }
        if (reader->exhausted || end < reader->buffer + reader->whole_lines ||
            held_bytes(reader) > PGN_MOST_GAME_BYTES) {
            advance_to(reader, end);
            break;
        }
        if (read_more(reader, error) != SIT_OK)
            return error->status;
    }
    *game = &reader->game;
    return SIT_OK;
}
