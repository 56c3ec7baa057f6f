/* The buffer holds the next game from its start, with a zero byte after the last. A scan is trusted
 * only if a whole line follows where it ended, or nothing can: else more is read, and the game is
 * scanned again. No more is waited for than that, so a game that comes down a pipe is answered when
 * its result has come. Only a comment that seems unclosed waits longer, for the next brace. */
#include "tools/pgn/reader.h"

#include "core/text.h"
#include "tools/text/decoder.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16, TAG_NAME_LOOKAHEAD_BYTES = 256 };

struct pgn_reader {
    text_decoder *decoder;
    bool exhausted;
    bool in_oversize_game;

    unsigned long long line; /* of `start` */
    size_t start;
    size_t whole_lines; /* they end here */
    size_t filled;
    pgn_game game;
    char buffer[PGN_MOST_GAME_BYTES + CHUNK_BYTES + 1];
};

static pgn_reader *reader_of(text_decoder *decoder) {
    pgn_reader *reader = decoder ? calloc(1, sizeof *reader) : NULL;
    if (!reader) {
        text_decoder_free(decoder);
        return NULL;
    }
    reader->decoder = decoder;
    reader->line = 1;
    return reader;
}

pgn_reader *pgn_reader_of_descriptor(int descriptor) {
    return reader_of(text_decoder_of_descriptor(descriptor));
}

pgn_reader *pgn_reader_of_bytes(const char *bytes, size_t size) {
    return reader_of(text_decoder_of_bytes(bytes, size));
}

void pgn_reader_free(pgn_reader *reader) {
    if (reader)
        text_decoder_free(reader->decoder);
    free(reader);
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
    size_t bytes = 0;
    if (text_decoder_read(reader->decoder, chunk, CHUNK_BYTES, &bytes, error) != SIT_OK)
        return error->status;
    reader->exhausted = bytes == 0;
    reader->filled += bytes;
    const char *line_end = memrchr(chunk, '\n', bytes);
    if (line_end)
        reader->whole_lines = (size_t)(line_end + 1 - reader->buffer);
    reader->buffer[reader->filled] = '\0';
    return SIT_OK;
}

static void advance_to(pgn_reader *reader, const char *end) {
    for (const char *at = reader->buffer + reader->start; at < end; at++)
        reader->line += *at == '\n';
    reader->start = (size_t)(end - reader->buffer);
}

/* Drops as much as a game may hold, so that no text is scanned twice, and then all up to a tag that
 * starts a line after the game's own tags. */
static sit_status drop_oversize_game(pgn_reader *reader, sit_error *error) {
    bool in_tags = true;
    size_t dropped_bytes = 0;
    for (bool starts_line = true;;) {
        while (held_bytes(reader) < TAG_NAME_LOOKAHEAD_BYTES && !reader->exhausted)
            if (read_more(reader, error) != SIT_OK)
                return error->status;
        const char *at = reader->buffer + reader->start;
        bool past_game = !in_tags && dropped_bytes > PGN_MOST_GAME_BYTES;
        if (!held_bytes(reader) || (starts_line && past_game && sit_starts_tag(at)))
            break;
        if (starts_line && *at != '[' && *at != '\n')
            in_tags = false;
        const char *line_end = memchr(at, '\n', held_bytes(reader));
        starts_line = line_end != NULL;
        const char *next = line_end ? line_end + 1 : reader->buffer + reader->filled;
        dropped_bytes += (size_t)(next - at);
        advance_to(reader, next);
    }
    reader->in_oversize_game = false;
    return SIT_OK;
}

static void refuse_oversize_game(pgn_reader *reader) {
    pgn_game *game = &reader->game;
    game->end = game->text;
    game->tag_count = 0;
    game->first_move = game->last_move = game->closing = NULL;
    game->is_prose = false;
    pgn_game_fail(game, game->text,
                  "a game has at most " PGN_TEXT_OF(PGN_MOST_GAME_BYTES) " bytes; it is left out",
                  &game->fault);
    reader->in_oversize_game = true;
}

static bool is_trusted(const pgn_reader *reader, const pgn_game *game) {
    if (reader->exhausted || held_bytes(reader) > PGN_MOST_GAME_BYTES)
        return true;
    return game->end < reader->buffer + reader->whole_lines &&
           (!game->ends_in_comment || strpbrk(game->end, "{}"));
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
        if (is_trusted(reader, &reader->game)) {
            advance_to(reader, end);
            break;
        }
        if (read_more(reader, error) != SIT_OK)
            return error->status;
    }
    *game = &reader->game;
    return SIT_OK;
}
