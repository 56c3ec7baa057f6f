/* Tags, comments, NAGs and variations are kept. What changes is what some reader would stumble
 * over: the main line is respelt in SAN, and every comment gets braces. docs/review.md says whose.
 */
#include "tools/review/annotate.h"

#include "tools/pgn/writer.h"
#include "tools/review/remarks.h"

#include <string.h>

/* Our comments start so, and a second review replaces them. */
#define OWN_MARK "sitb:"
#define BLUNDER_NAG "$4"

typedef struct {
    pgn_writer writer;
    const sit_rules *rules;
    const pgn_game *game;
    const game_record *record;
    const game_review *review;
    sit_setup setup;
    int ply;
    int mistakes_passed;
    const review_mistake *mistake; /* this ply's */
    bool remarked;                 /* on this ply */
} annotator;

/* Adds the escapes without which the value would end too soon or too late. */
static void copy_tag(FILE *stream, const pgn_tag *tag) {
    fprintf(stream, "[%.*s \"", tag->name.length, tag->name.text);
    bool escaped = false;
    for (int i = 0; i < tag->value.length; i++) {
        char byte = tag->value.text[i];
        if (byte == '"' && !escaped)
            putc('\\', stream);
        putc(byte, stream);
        escaped = byte == '\\' && !escaped;
    }
    fputs(escaped ? "\\\"]\n" : "\"]\n", stream);
}

static void write_tags(FILE *stream, const pgn_game *game, const game_record *record) {
    /* Readers other than ours take a game without these for chess. */
    const char *const needed[][2] = {{"Result", record->result},
                                     {"Variant", PGN_VARIANT},
                                     {"SetUp", "1"},
                                     {"FEN", SIT_START_FEN}};
    enum { NEEDED = sizeof needed / sizeof *needed };
    for (int i = 0; i < game->tag_count; i++) {
        const pgn_tag *tag = &game->tags[i];
        bool replaced = false;
        for (int n = 0; n < NEEDED; n++)
            replaced |= pgn_tag_is(tag, needed[n][0]) && !pgn_game_tag(game, needed[n][0]);
        if (!replaced)
            copy_tag(stream, tag);
    }
    for (int n = 0; n < NEEDED; n++)
        if (!pgn_game_tag(game, needed[n][0]))
            pgn_write_tag(stream, needed[n][0], needed[n][1]);
    putc('\n', stream);
}

/* They follow the game's own comments, since cutechess looks for a score at the start. */
static void write_remarks(annotator *a) {
    char text[sizeof OWN_MARK + REMARKS_BYTES];
    if (a->remarked)
        return;
    a->remarked = true;
    if (*remarks_at(a->rules, a->record, a->review, a->ply, a->mistake, stpcpy(text, OWN_MARK)))
        pgn_write_comment(&a->writer, text, strlen(text));
}

static bool token_is(sit_token token, const char *text) {
    return token.length == strlen(text) && memcmp(token.text, text, token.length) == 0;
}

/* The marks such as "!?" that end a move. */
static sit_token marks_of(sit_token move) {
    const char *end = move.text + move.length;
    size_t length = 0;
    while (length < 2 && length < move.length && strchr("!?", *(end - length - 1)))
        length++;
    return (sit_token){SIT_TOKEN_GLYPH, end - length, length};
}

static bool is_marked_bad(sit_token move) {
    if (token_is(marks_of(move), "?") || token_is(marks_of(move), "??"))
        return true;
    for (sit_token nag = sit_token_after(move); nag.kind == SIT_TOKEN_NAG;
         nag = sit_token_after(nag))
        if (token_is(nag, "$2") || token_is(nag, BLUNDER_NAG))
            return true;
    return false;
}

static void write_main_move(annotator *a, sit_token token) {
    write_remarks(a);
    sit_setup_move move = a->record->moves[a->ply++];
    /* cutechess, known by this tag, would read e5f6=F as a promotion on e5. */
    if (move.move.promotes && pgn_game_tag(a->game, "GameStartTime")) {
        pgn_write_move(&a->writer, &a->setup.state, token.text, token.length);
    } else {
        char san[SIT_MOVE_TEXT_BYTES + 2];
        size_t length = strlen(sit_setup_move_san(&a->setup, move, san));
        sit_token marks = marks_of(token);
        memcpy(san + length, marks.text, marks.length);
        pgn_write_move(&a->writer, &a->setup.state, san, length + marks.length);
    }
    sit_setup_play(&a->setup, a->rules, move);

    const game_review *review = a->review;
    bool is_mistake = a->mistakes_passed < review->mistake_count &&
                      review->mistakes[a->mistakes_passed].ply == a->ply;
    a->mistake = is_mistake ? &review->mistakes[a->mistakes_passed++] : NULL;
    a->remarked = false;
    if (is_mistake && !is_marked_bad(token))
        pgn_write_token(&a->writer, SIT_TOKEN_NAG, BLUNDER_NAG, strlen(BLUNDER_NAG));
}

static void write_token(annotator *a, sit_token token, bool in_variation) {
    switch (token.kind) {
    case SIT_TOKEN_LINE_COMMENT:
        pgn_write_comment(&a->writer, token.text + 1, token.length - 1);
        return;
    case SIT_TOKEN_GLYPH:
        pgn_write_comment(&a->writer, token.text, token.length);
        return;
    case SIT_TOKEN_COMMENT:
        if (strncmp(token.text + 1, OWN_MARK, strlen(OWN_MARK)) != 0)
            pgn_write_token(&a->writer, token.kind, token.text, token.length);
        return;
    default:
        if (in_variation)
            write_remarks(a);
        if (in_variation || token.kind == SIT_TOKEN_NAG)
            pgn_write_token(&a->writer, token.kind, token.text, token.length);
        else if (token.kind == SIT_TOKEN_MOVE)
            write_main_move(a, token);
    }
}

void annotate_game(FILE *stream, const sit_rules *rules, const pgn_game *game,
                   const game_record *record, const game_review *review) {
    write_tags(stream, game, record);
    annotator a = {.writer.stream = stream,
                   .rules = rules,
                   .game = game,
                   .record = record,
                   .review = review,
                   .setup = record->start};
    int depth = 0;
    for (sit_token token = sit_token_at(game->text); token.text < game->end;
         token = sit_token_after(token)) {
        sit_token_nest(token, &depth, NULL);
        write_token(&a, token, depth || token.kind == SIT_TOKEN_CLOSE);
    }
    write_remarks(&a);
    pgn_write_result(&a.writer, game->closing ? game->closing : record->result);
}

void annotate_nothing(FILE *stream, const pgn_game *game) {
    const char *end = game->end;
    while (end > game->text && end[-1] == '\n')
        end--;
    if (end == game->text)
        return;
    fwrite(game->text, 1, (size_t)(end - game->text), stream);
    fputs("\n\n", stream);
}
