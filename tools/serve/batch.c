/* The route that answers many positions at once. The whole body is read before the first probe, so
 * a batch that is refused costs none. */
#include "core/fen.h"
#include "core/text.h"
#include "tools/answer/json.h"
#include "tools/cli/report.h"
#include "tools/serve/routes.h"
#include "tools/text/decoder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A batch keeps one thread from its other connections until it is done. */
enum { MOST_POSITIONS = 100 };

/* An array of the lines that are not blank, cut short once it is too long. */
static json_t *lines_json(char *text) {
    json_t *lines = json_array();
    for (char *line;
         lines && json_array_size(lines) <= MOST_POSITIONS && (line = strsep(&text, "\n"));)
        if (!sit_fen_is_blank(line))
            json_append(&lines, json_string(line));
    return lines;
}

static sit_status read_positions(char *text, json_t **positions, sit_error *error) {
    if (strncmp(text, "\uFEFF", strlen("\uFEFF")) == 0)
        text += strlen("\uFEFF");
    char first = *sit_skip_blanks(text);
    bool is_json = first == '[' || first == '{';
    json_error_t fault;
    *positions = is_json ? json_loads(text, JSON_REJECT_DUPLICATES, &fault) : lines_json(text);
    if (!*positions && is_json && json_error_code(&fault) != json_error_out_of_memory)
        return sit_fail(error, SIT_BAD_INPUT, "bad JSON in line %d: %s", fault.line, fault.text);
    if (!*positions)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the batch");
    if (!json_is_array(*positions))
        return sit_fail(error, SIT_BAD_INPUT, "a batch is a JSON array, or one FEN a line");
    if (json_array_size(*positions) > MOST_POSITIONS)
        return sit_fail(error, SIT_BAD_INPUT, "a batch has at most %d positions", MOST_POSITIONS);
    return SIT_OK;
}

/* A field that is absent, null or blank leaves `*text` as it is. */
static bool take_text(const json_t *field, const char **text) {
    if (json_is_string(field) && *sit_skip_blanks(json_string_value(field)))
        *text = json_string_value(field);
    return !field || json_is_null(field) || json_is_string(field);
}

static sit_status answer_position(const serve_query *batch, const json_t *position, json_t **answer,
                                  sit_error *error) {
    serve_query query = *batch;
    query.game.fen = NULL;
    const json_t *fen = json_is_object(position) ? json_object_get(position, "fen") : position;
    if (!take_text(fen, &query.game.fen) || !query.game.fen)
        return sit_fail(error, SIT_BAD_INPUT, "a position is a FEN, or an object that has a 'fen'");
    if (!take_text(json_object_get(position, "moves"), &query.game.moves))
        return sit_fail(error, SIT_BAD_INPUT,
                        "'moves' is one string, with blanks between the moves");
    if (json_object_get(position, "rules"))
        return sit_fail(error, SIT_BAD_INPUT,
                        "a batch has one rule set: give rules=... in the URL");
    const json_t *halfmove = json_object_get(position, "halfmove");
    char digits[32];
    if (json_is_integer(halfmove)) {
        snprintf(digits, sizeof digits, "%" JSON_INTEGER_FORMAT, json_integer_value(halfmove));
        query.game.halfmove = digits;
    } else if (!take_text(halfmove, &query.game.halfmove)) {
        return sit_fail(error, SIT_BAD_INPUT, "'halfmove' is a whole number of plies");
    }
    return serve_probe(&query, answer, error);
}

static json_t *answers_json(const serve_query *query, const json_t *positions) {
    json_t *answers = json_array();
    bool reported = false;
    for (size_t i = 0; answers && i < json_array_size(positions); i++) {
        json_t *answer = NULL;
        sit_error error;
        sit_status status = answer_position(query, json_array_get(positions, i), &answer, &error);
        if (status != SIT_OK && status != SIT_BAD_INPUT && !reported) {
            cli_report(&error);
            reported = true;
        }
        json_append(&answers,
                    status == SIT_OK ? answer : error_json(cli_with_remedy(&error).message));
    }
    return answers;
}

sit_status serve_batch(const serve_query *query, json_t **body, sit_error *error) {
    size_t length = 0;
    char *text = text_of_file_bytes(query->body, query->body_bytes, &length);
    if (!text)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the batch");
    json_t *positions = NULL;
    sit_status status = strlen(text) < length
                            ? sit_fail(error, SIT_BAD_INPUT, "the batch holds a zero byte")
                            : read_positions(text, &positions, error);
    free(text);
    if (status == SIT_OK)
        *body = answers_json(query, positions);
    json_decref(positions);
    return status;
}
