#include "tools/pgn/writer.h"

#include <string.h>

enum { LINE_COLUMNS = 79 };

static bool is_blank(char c) { return (unsigned char)c <= ' '; }

void pgn_write_tag(FILE *stream, const char *name, const char *value) {
    fprintf(stream, "[%s \"", name);
    for (; *value; value++) {
        if (*value == '"' || *value == '\\')
            putc('\\', stream);
        putc(is_blank(*value) ? ' ' : *value, stream);
    }
    fputs("\"]\n", stream);
}

/* Writes what comes before a token of this width. A NAG never ends a line: the reader of
 * pychess.org would skip to the next blank, and so lose a move. */
static void start_token(pgn_writer *writer, sit_token_kind kind, size_t width, bool may_break) {
    if (writer->column && writer->last != SIT_TOKEN_OPEN && kind != SIT_TOKEN_CLOSE) {
        bool breaks =
            may_break && writer->last != SIT_TOKEN_NAG && writer->column + 1 + width > LINE_COLUMNS;
        putc(breaks ? '\n' : ' ', writer->stream);
        writer->column = breaks ? 0 : writer->column + 1;
    }
    writer->column += width;
    writer->last = kind;
}

void pgn_write_token(pgn_writer *writer, sit_token_kind kind, const char *text, size_t length) {
    const char *line_end = memchr(text, '\n', length);
    start_token(writer, kind, line_end ? (size_t)(line_end - text) : length, true);
    fwrite(text, 1, length, writer->stream);
    if (line_end)
        for (writer->column = 0; text[length - 1 - writer->column] != '\n';)
            writer->column++;
}

void pgn_write_move(pgn_writer *writer, const sit_state *state, const char *text, size_t length) {
    char number[20];
    int width = 0;
    if (state->position.to_move == SIT_WHITE)
        width = snprintf(number, sizeof number, "%d. ", state->fullmove);
    else if (writer->last != SIT_TOKEN_MOVE)
        width = snprintf(number, sizeof number, "%d... ", state->fullmove);
    start_token(writer, SIT_TOKEN_MOVE, (size_t)width + length, true);
    fwrite(number, 1, (size_t)width, writer->stream);
    fwrite(text, 1, length, writer->stream);
}

static const char *skip_blanks(const char *text, const char *end) {
    while (text < end && is_blank(*text))
        text++;
    return text;
}

void pgn_write_comment(pgn_writer *writer, const char *text, size_t length) {
    const char *end = text + length;
    const char *word = skip_blanks(text, end);
    for (bool first = true; first || word < end; first = false) {
        const char *word_end = word;
        while (word_end < end && !is_blank(*word_end))
            word_end++;
        const char *next = skip_blanks(word_end, end);
        /* At the start of a line these two would be taken for a tag and an escape. */
        bool may_break = first || (*word != '[' && *word != '%');
        start_token(writer, SIT_TOKEN_COMMENT, (size_t)(word_end - word) + first + (next == end),
                    may_break);
        if (first)
            putc('{', writer->stream);
        for (; word < word_end; word++)
            putc(*word == '{' ? '(' : *word == '}' ? ')' : *word, writer->stream);
        word = next;
    }
    putc('}', writer->stream);
}

void pgn_write_result(pgn_writer *writer, const char *result) {
    pgn_write_token(writer, SIT_TOKEN_RESULT, result, strlen(result));
    fputs("\n\n", writer->stream);
}
