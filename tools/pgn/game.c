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

static const pgn_tag *find_tag(const pgn_game *game, const char *name) {
    for (int i = 0; i < game->tag_count; i++)
        if (pgn_tag_is(&game->tags[i], name))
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
        return sit_starts_tag(token.text) || (sit_tag_name_end(token.text + 1) > token.text + 1 &&
                                              line_ends_before(game, token.text));
    if (token.kind != SIT_TOKEN_TAG)
        return false;
    /* After a game with no moves and no result, only a tag that comes again tells. */
    pgn_tag tag = pgn_tag_of(token);
    char name[PGN_NAME_BYTES];
    return (pgn_tag_is(&tag, "Event") || line_ends_before(game, token.text) > 1) &&
           find_tag(game, pgn_tag_name(&tag, name));
}

/* Two of these that differ are the tags of two games, and nothing tells whose the moves are. */
static const char *clash_of(const pgn_game *game, const pgn_tag *tag) {
    static const char *const clashes[][2] = {{"FEN", "the game has two FEN tags"},
                                             {"White", "the game has two White tags"},
                                             {"Black", "the game has two Black tags"},
                                             {"Result", "the game has two Result tags"}};
    for (size_t i = 0; i < sizeof clashes / sizeof *clashes; i++) {
        const pgn_tag *first =
            pgn_tag_is(tag, clashes[i][0]) ? find_tag(game, clashes[i][0]) : NULL;
        if (first && (first->value.length != tag->value.length ||
                      memcmp(first->value.text, tag->value.text, (size_t)tag->value.length) != 0))
            return clashes[i][1];
    }
    return NULL;
}

static void add_tag(scan *s, sit_token token) {
    pgn_game *game = s->game;
    pgn_tag tag = pgn_tag_of(token);
    const char *clash = clash_of(game, &tag);
    if (s->has_words || !tag.name.length)
        note_fault(game, token.text, "a '[' that starts no tag stands outside a comment");
    else if (game->tag_count == PGN_MOST_TAGS)
        note_fault(game, token.text, "a game has at most " PGN_TEXT_OF(PGN_MOST_TAGS) " tags");
    else if (clash)
        note_fault(game, token.text, clash);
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

static void note_word(scan *s, sit_token token) {
    pgn_game *game = s->game;
    char plain[SIT_PLAIN_MOVE_BYTES];
    bool starts_moves = token.kind == SIT_TOKEN_NUMBER || token.kind == SIT_TOKEN_OPEN;
    s->has_words |= token.kind == SIT_TOKEN_MOVE || token.kind == SIT_TOKEN_UNCLOSED_COMMENT ||
                    (starts_moves && game->tag_count);
    s->has_number |= token.kind == SIT_TOKEN_NUMBER && !game->first_move &&
                     strchr(sit_plain_move(token.text, token.length, plain), '.');
    if (token.kind != SIT_TOKEN_MOVE || s->depth)
        return;
    game->last_move = token.text;
    if (!game->first_move)
        game->first_move = token.text;
}

/* Whether the token was left open, and stops where another game starts. */
static bool is_cut_off(const pgn_game *game, sit_token token) {
    char after = token.text[token.length];
    if (token.kind != SIT_TOKEN_UNCLOSED_TAG)
        return token.kind == SIT_TOKEN_UNCLOSED_COMMENT &&
               (after == '[' || (after && after != '{' && game->first_move));
    /* A game cut off in its first tag has none that could come again. */
    const char *next = sit_skip_blanks(token.text + token.length);
    return after == '[' || (!game->tag_count && sit_starts_first_tag(next));
}

/* Returns where the game ends. */
static const char *scan_tokens(scan *s) {
    pgn_game *game = s->game;
    for (const char *at = game->text;;) {
        sit_token token = sit_token_at(at);
        at = token.text + token.length;
        if (!*at && at < s->stop) {
            note_fault(game, at, "it holds a zero byte, which text never does");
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
        note_word(s, token);
        if (is_cut_off(game, token)) {
            game->ends_in_comment = token.kind == SIT_TOKEN_UNCLOSED_COMMENT;
            return at;
        }
        if (token.kind == SIT_TOKEN_RESULT && !s->depth) {
            game->closing = sit_result_at(token.text, NULL);
            return end_after_result(token);
        }
    }
}

void pgn_game_scan(const char *text, const char *stop, unsigned long long line, pgn_game *game) {
    game->text = text;
    game->line = line;
    game->fault.status = SIT_OK;
    game->tag_count = 0;
    game->first_move = game->last_move = game->closing = NULL;
    game->ends_in_comment = false;
    scan s = {.game = game, .stop = stop};
    game->end = scan_tokens(&s);
    /* A title or a remark between games, which other readers pass over too. */
    game->is_prose = game->first_move && !game->tag_count && !s.has_number &&
                     !pgn_game_opens_with_drop(game) && game->fault.status == SIT_OK;
    if (game->is_prose)
        game->first_move = game->last_move = NULL;
}

bool pgn_game_opens_with_drop(const pgn_game *game) {
    if (!game->first_move)
        return false;
    sit_token move = sit_token_at(game->first_move);
    char plain[SIT_PLAIN_MOVE_BYTES];
    return *sit_plain_move(move.text, move.length, plain) && plain[1] == '@';
}

const pgn_tag *pgn_game_tag(const pgn_game *game, const char *name) {
    const pgn_tag *tag = find_tag(game, name);
    char start[16];
    return tag && *pgn_tag_value(tag, start, sizeof start) && strcmp(start, "?") != 0 ? tag : NULL;
}

char *pgn_game_tag_value(const pgn_game *game, const char *name, char *value, size_t room) {
    const pgn_tag *tag = pgn_game_tag(game, name);
    *value = '\0';
    return tag ? pgn_tag_value(tag, value, room) : value;
}

const char *pgn_game_tagged_result(const pgn_game *game) {
    static const char *const in_words[][2] = {
        {"draw", "1/2-1/2"},   {"drawn", "1/2-1/2"}, {"=", "1/2-1/2"},      {"0.5", "1/2-1/2"},
        {"white wins", "1-0"}, {"white won", "1-0"}, {"black wins", "0-1"}, {"black won", "0-1"}};
    char value[PGN_NAME_BYTES];
    pgn_game_tag_value(game, "Result", value, sizeof value);
    for (size_t i = 0; i < sizeof in_words / sizeof *in_words; i++)
        if (strcasecmp(value, in_words[i][0]) == 0)
            return in_words[i][1];
    return sit_result_at(value, NULL);
}

const char *pgn_game_result(const pgn_game *game) {
    const char *result = pgn_game_tagged_result(game);
    if (result && *result != '*')
        return result;
    return game->closing ? game->closing : "*";
}

sit_status pgn_game_check_result(const pgn_game *game, sit_error *error) {
    const pgn_tag *tag = pgn_game_tag(game, "Result");
    const char *result = pgn_game_result(game);
    char excerpt[SIT_EXCERPT_BYTES];
    sit_error cause;
    if (tag && !pgn_game_tagged_result(game))
        sit_fail(&cause, SIT_BAD_INPUT,
                 "the Result tag, '%s', is none of 1-0, 0-1, 1/2-1/2 and *; %s is taken",
                 sit_excerpt(tag->value.text, (size_t)tag->value.length, excerpt), result);
    else if (tag && game->closing && *game->closing != '*' && strcmp(game->closing, result) != 0)
        sit_fail(&cause, SIT_BAD_INPUT, "the moves end in %s, but the Result tag's %s is taken",
                 game->closing, result);
    else
        return SIT_OK;
    return pgn_game_fail(game, tag->name.text, cause.message, error);
}
