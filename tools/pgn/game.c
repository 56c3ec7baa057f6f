/* A game ends at its result, or at the tags of the next. A fault does not end it: the first is
 * kept and the scan goes on, so that the next game starts where it would have anyway. */
#include "tools/pgn/game.h"

#include "core/text.h"

#include <string.h>
#include <strings.h>

typedef struct {
    pgn_game *game;
    const char *stop;
    int depth;
    const char *variation; /* where the outermost open one starts */
    bool has_words;
    bool has_number;
} scan;

sit_status pgn_game_fail(const pgn_game *game, const char *at, const char *cause,
                         sit_error *error) {
    unsigned long long line = game->line;
    for (const char *byte = game->text; byte < at; byte++)
        line += *byte == '\n';
    return sit_fail(error, SIT_BAD_INPUT, "line %llu: %s", line, cause);
}

static void note_fault(pgn_game *game, const char *at, const char *cause) {
    if (game->fault.status == SIT_OK)
        pgn_game_fail(game, at, cause, &game->fault);
}

static bool is_name_byte(char c) {
    return (sit_lower(c) >= 'a' && sit_lower(c) <= 'z') || sit_is_digit(c) || c == '_';
}

static pgn_tag tag_of(sit_token token) {
    const char *end = token.text + token.length - 1;
    const char *name = sit_skip_blanks(token.text + 1);
    const char *at = name;
    while (is_name_byte(*at))
        at++;
    pgn_tag tag = {.name = {name, (int)(at - name)}};
    at = sit_skip_blanks(at);
    while (end > at && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    /* Word processors curl the quotes, which then take three bytes each. */
    size_t quote = *at == '_' ? 0 : sit_separator_bytes(at);
    at += quote;
    if (quote && (size_t)(end - at) >= quote && sit_separator_bytes(end - quote) == quote)
        end -= quote;
    tag.value = (pgn_span){at, (int)(end - at)};
    return tag;
}

static bool span_is(pgn_span span, const char *text, size_t length) {
    return (size_t)span.length == length && strncasecmp(span.text, text, length) == 0;
}

bool pgn_tag_is(const pgn_tag *tag, const char *name) {
    return span_is(tag->name, name, strlen(name));
}

static const pgn_tag *find_tag(const pgn_game *game, const char *name, size_t length) {
    for (int i = 0; i < game->tag_count; i++)
        if (span_is(game->tags[i].name, name, length))
            return &game->tags[i];
    return NULL;
}

/* The line ends between `at` and whatever is written before it. */
static int line_ends_before(const pgn_game *game, const char *at) {
    int ends = 0;
    for (; at > game->text && (at[-1] == ' ' || at[-1] == '\t' || at[-1] == '\n'); at--)
        ends += at[-1] == '\n';
    return ends;
}

static bool opens_next_game(const scan *s, sit_token token) {
    const pgn_game *game = s->game;
    if (s->has_words)
        return sit_starts_tag(token.text) ||
               (is_name_byte(token.text[1]) && line_ends_before(game, token.text));
    if (token.kind != SIT_TOKEN_TAG)
        return false;
    /* After a game with no moves and no result, only a tag that comes again tells. */
    pgn_span name = tag_of(token).name;
    return find_tag(game, name.text, (size_t)name.length) &&
           (span_is(name, "Event", 5) || line_ends_before(game, token.text) > 1);
}

static void add_tag(scan *s, sit_token token) {
    pgn_game *game = s->game;
    pgn_tag tag = tag_of(token);
    if (s->has_words || !tag.name.length)
        note_fault(game, token.text, "a '[' that starts no tag stands outside a comment");
    else if (game->tag_count == PGN_MOST_TAGS)
        note_fault(game, token.text, "a game has at most " PGN_TEXT_OF(PGN_MOST_TAGS) " tags");
    else if (span_is(tag.name, "FEN", 3) && find_tag(game, "FEN", 3))
        note_fault(game, token.text, "the game has two FEN tags");
    else
        game->tags[game->tag_count++] = tag;
}

static void follow_brackets(scan *s, sit_token token) {
    sit_error cause;
    if (token.kind == SIT_TOKEN_OPEN && !s->depth)
        s->variation = token.text;
    if (sit_token_nest(token, &s->depth, &cause) == SIT_OK)
        return;
    bool left_open = token.kind == SIT_TOKEN_END || token.kind == SIT_TOKEN_TAG;
    note_fault(s->game, left_open ? s->variation : token.text, cause.message);
    s->depth = s->depth < 0 ? 0 : s->depth;
}

/* Comments on the result's own line still belong to its game. */
static const char *end_after_result(sit_token token) {
    for (;;) {
        const char *end = token.text + token.length;
        const char *next = end + strspn(end, " \t");
        if (*next != '{' && *next != ';')
            return end;
        token = sit_token_at(next);
        if (token.kind == SIT_TOKEN_UNCLOSED_COMMENT)
            return end;
    }
}

/* Returns where the game ends. */
static const char *scan_tokens(scan *s) {
    pgn_game *game = s->game;
    for (const char *at = game->text;;) {
        sit_token token = sit_token_at(at);
        at = token.text + token.length;
        if (!*at && at < s->stop) {
            note_fault(game, at, "it holds a zero byte; save the file as UTF-8, not UTF-16");
            at++;
            continue;
        }
        bool is_tag = token.kind == SIT_TOKEN_TAG || token.kind == SIT_TOKEN_UNCLOSED_TAG;
        if (token.kind == SIT_TOKEN_END || (is_tag && opens_next_game(s, token))) {
            follow_brackets(s, (sit_token){SIT_TOKEN_END, token.text, 0});
            return token.text;
        }
        if (token.kind == SIT_TOKEN_TAG)
            add_tag(s, token);
        follow_brackets(s, token);
        s->has_words |= token.kind == SIT_TOKEN_MOVE || token.kind == SIT_TOKEN_UNCLOSED_COMMENT;
        s->has_number |= token.kind == SIT_TOKEN_NUMBER && token.text[token.length - 1] == '.' &&
                         !game->first_move;
        if (token.kind == SIT_TOKEN_MOVE && !s->depth && !game->first_move)
            game->first_move = token.text;
        if (token.kind == SIT_TOKEN_RESULT && !s->depth) {
            game->closing = sit_result_spelling(token.text, token.length);
            return end_after_result(token);
        }
    }
}

void pgn_game_scan(const char *text, const char *stop, unsigned long long line, pgn_game *game) {
    game->text = text;
    game->line = line;
    game->fault.status = SIT_OK;
    game->tag_count = 0;
    game->first_move = game->closing = NULL;
    scan s = {.game = game, .stop = stop};
    game->end = scan_tokens(&s);
    /* A title or a remark between games, which other readers pass over too. */
    game->is_prose = game->first_move && !game->tag_count && !s.has_number &&
                     game->first_move[1] != '@' && game->fault.status == SIT_OK;
    if (game->is_prose)
        game->first_move = NULL;
}

static pgn_span trimmed(pgn_span span) {
    while (span.length && *span.text == ' ')
        span = (pgn_span){span.text + 1, span.length - 1};
    while (span.length && span.text[span.length - 1] == ' ')
        span.length--;
    return span;
}

const pgn_tag *pgn_game_tag(const pgn_game *game, const char *name) {
    const pgn_tag *tag = find_tag(game, name, strlen(name));
    return tag && trimmed(tag->value).length && !span_is(tag->value, "?", 1) ? tag : NULL;
}

char *pgn_game_tag_value(const pgn_game *game, const char *name, char *value, size_t room) {
    const pgn_tag *tag = pgn_game_tag(game, name);
    pgn_span span = tag ? trimmed(tag->value) : (pgn_span){"", 0};
    size_t length = 0;
    int at = 0;
    for (; at < span.length && length + 1 < room; at++) {
        at += span.text[at] == '\\' && at + 1 < span.length && strchr("\\\"", span.text[at + 1]);
        value[length++] = span.text[at];
    }
    value[at < span.length ? sit_whole_characters(value, length) : length] = '\0';
    return value;
}

const char *pgn_game_result(const pgn_game *game) {
    char value[16];
    pgn_game_tag_value(game, "Result", value, sizeof value);
    const char *result = sit_result_spelling(value, strlen(value));
    if (result && *result != '*')
        return result;
    return game->closing ? game->closing : "*";
}
