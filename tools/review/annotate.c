/* Tags, moves, comments, NAGs and variations are kept as written, since programs differ in how they
 * spell a promotion. What changes is what a reader would stumble over: figurines and the like
 * become ASCII, and every comment or evaluation gets braces. docs/review.md says whose reader. */
#include "tools/review/annotate.h"

#include "tools/pgn/writer.h"
#include "tools/review/own_marks.h"
#include "tools/review/remarks.h"

#include <string.h>
#include <strings.h>

#define MOVE_CHARACTERS "KRNSFabcdefgh0123456789x@=+#!?./-"

typedef struct {
    pgn_writer writer;
    const sit_rules *rules;
    const pgn_game *game;
    const game_record *record;
    const game_review *review;
    sit_setup setup;
    int ply;
    int mistakes_passed;
    /* These are about the present ply. */
    const review_mistake *mistake;
    const char *stale_nag; /* an earlier review's; or NULL */
    bool was_marked;       /* with anyone else's BLUNDER_NAG */
    bool remarked;
} annotator;

/* Puts it on one line, with the escapes without which the value would end too soon or too late. */
static void copy_tag(FILE *stream, const pgn_tag *tag) {
    char name[PGN_NAME_BYTES];
    fprintf(stream, "[%s \"", pgn_tag_name(tag, name));
    bool escaped = false;
    for (const char *at = tag->value.text; at < tag->value.text + tag->value.length;) {
        size_t blanks = strspn(at, " \t\n");
        if (blanks) {
            bool breaks = memchr(at, '\n', blanks) != NULL;
            fwrite(breaks ? " " : at, 1, breaks ? 1 : blanks, stream);
            at += blanks;
            escaped = false;
            continue;
        }
        if (*at == '"' && !escaped)
            putc('\\', stream);
        putc(*at, stream);
        escaped = *at++ == '\\' && !escaped;
    }
    fputs(escaped ? "\\\"]\n" : "\"]\n", stream);
}

/* Other readers need these four, and in just this spelling. */
static void write_tags(FILE *stream, const pgn_game *game, const game_record *record) {
    char fen[RECORD_FEN_BYTES];
    char variant[PGN_NAME_BYTES];
    char result[PGN_NAME_BYTES];
    pgn_game_tag_value(game, "Variant", variant, sizeof variant);
    /* A result that could not be read is left for its author to mend. */
    bool unread =
        *pgn_game_tag_value(game, "Result", result, sizeof result) && !pgn_game_tagged_result(game);
    const char *const needed[][2] = {
        {"Result", unread ? result : record->result},
        {"Variant", strcasecmp(variant, PGN_VARIANT) == 0 ? variant : PGN_VARIANT},
        {"SetUp", "1"},
        {"FEN", record_fen(game, fen)}};
    enum { NEEDED = sizeof needed / sizeof *needed };
    bool written[NEEDED] = {false};
    for (int i = 0; i < game->tag_count; i++) {
        int n = 0;
        while (n < NEEDED && !pgn_tag_is(&game->tags[i], needed[n][0]))
            n++;
        if (n == NEEDED) {
            copy_tag(stream, &game->tags[i]);
        } else if (!written[n]) {
            pgn_write_tag(stream, needed[n][0], needed[n][1]);
            written[n] = true;
        }
    }
    for (int n = 0; n < NEEDED; n++)
        if (!written[n])
            pgn_write_tag(stream, needed[n][0], needed[n][1]);
    putc('\n', stream);
}

/* They follow the game's own comments, since cutechess looks for a score at the start. */
static void write_remarks(annotator *a) {
    char text[sizeof OWN_COMMENT_START + REMARKS_BYTES];
    if (a->remarked)
        return;
    a->remarked = true;
    if (*remarks_at(a->rules, a->record, a->review, a->ply, a->mistake, a->was_marked,
                    stpcpy(text, OWN_COMMENT_START)))
        pgn_write_comment(&a->writer, text, strlen(text));
}

/* The NAG for marks such as "!?" that stand alone; else the token itself. */
static sit_token as_nag(sit_token token) {
    static const char *const nags[][2] = {{"!", "$1"},         {"?", "$2"},  {"!!", "$3"},
                                          {"??", BLUNDER_NAG}, {"!?", "$5"}, {"?!", "$6"}};
    char plain[SIT_PLAIN_MOVE_BYTES];
    for (size_t i = 0; token.kind == SIT_TOKEN_GLYPH && i < sizeof nags / sizeof *nags; i++)
        if (strcmp(sit_plain_move(token.text, token.length, plain), nags[i][0]) == 0)
            return (sit_token){SIT_TOKEN_NAG, nags[i][1], strlen(nags[i][1])};
    return token;
}

static bool has_nag(const annotator *a, sit_token move, const char *nag) {
    for (sit_token token = sit_token_after(move); token.text < a->game->end && is_annotation(token);
         token = sit_token_after(token))
        if (token.text != a->stale_nag && token_is(as_nag(token), nag))
            return true;
    return false;
}

static void write_main_move(annotator *a, sit_token token) {
    /* The illegal move that lost the game would stop any reader. */
    if (a->ply == a->record->plies) {
        pgn_write_comment(&a->writer, token.text, token.length);
        return;
    }
    write_remarks(a);
    char move[SIT_PLAIN_MOVE_BYTES];
    sit_plain_move(token.text, token.length, move);
    pgn_write_move(&a->writer, &a->setup.state, move, strlen(move));
    sit_setup_play(&a->setup, a->rules, a->record->moves[a->ply++]);

    const game_review *review = a->review;
    bool is_mistake = a->mistakes_passed < review->mistake_count &&
                      review->mistakes[a->mistakes_passed].ply == a->ply;
    a->mistake = is_mistake ? &review->mistakes[a->mistakes_passed++] : NULL;
    a->stale_nag = own_nag_after(token, a->game->end);
    a->was_marked = is_mistake && has_nag(a, token, BLUNDER_NAG);
    a->remarked = false;
    bool is_queried = strchr(move, '?') && !strchr(move, '!');
    if (is_mistake && !a->was_marked && !is_queried && !has_nag(a, token, "$2"))
        pgn_write_token(&a->writer, SIT_TOKEN_NAG, BLUNDER_NAG, strlen(BLUNDER_NAG));
}

static void write_variation_token(annotator *a, sit_token token) {
    char plain[SIT_PLAIN_MOVE_BYTES];
    write_remarks(a);
    if (token.kind == SIT_TOKEN_RESULT)
        stpcpy(plain, sit_result_at(token.text, NULL));
    else
        sit_plain_move(token.text, token.length, plain);
    /* Any word may stand in a variation, and only moves, numbers and results are respelt. */
    bool is_usual = *plain && !plain[strspn(plain, MOVE_CHARACTERS)];
    pgn_write_token(&a->writer, token.kind, is_usual ? plain : token.text,
                    is_usual ? strlen(plain) : token.length);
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
    case SIT_TOKEN_NAG:
        if (!is_own_comment(token) && token.text != a->stale_nag)
            pgn_write_token(&a->writer, token.kind, token.text, token.length);
        return;
    default:
        if (in_variation)
            write_variation_token(a, token);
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
        write_token(&a, as_nag(token), depth || token.kind == SIT_TOKEN_CLOSE);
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
