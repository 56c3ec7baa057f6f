/* Text is compared as words: in small letters, with one blank before and after each. */
#include "tools/pgn/forfeit.h"

#include "core/text.h"

#include <string.h>

enum { WORDS_ROOM = PGN_NAME_BYTES + 2 };

typedef struct {
    const char *words;
    pgn_forfeit forfeit;
} wording;

/* Those of the PGN standard, Lichess, cutechess, PyChess and players. The first match counts. */
static const wording terminations[] = {
    {" time forfeit", PGN_FORFEIT_ON_TIME},
    {" on time ", PGN_FORFEIT_ON_TIME},
    {" by time ", PGN_FORFEIT_ON_TIME},
    {" out of time ", PGN_FORFEIT_ON_TIME},
    {" outoftime ", PGN_FORFEIT_ON_TIME},
    {" timeout ", PGN_FORFEIT_ON_TIME},
    {" time out ", PGN_FORFEIT_ON_TIME},
    {" timed out ", PGN_FORFEIT_ON_TIME},
    {" time loss ", PGN_FORFEIT_ON_TIME},
    {" time expired ", PGN_FORFEIT_ON_TIME},
    {" time exceeded ", PGN_FORFEIT_ON_TIME},
    {" flag ", PGN_FORFEIT_ON_TIME},
    {" flagged ", PGN_FORFEIT_ON_TIME},
    {" illegal", PGN_FORFEIT_BY_INFRACTION},
    {" invalid move ", PGN_FORFEIT_BY_INFRACTION},
    {" infraction ", PGN_FORFEIT_BY_INFRACTION},
    {" cheat", PGN_FORFEIT_BY_INFRACTION},
    {" abandon", PGN_FORFEIT_BY_ABSENCE},
    {" disconnect", PGN_FORFEIT_BY_ABSENCE},
    {" stall", PGN_FORFEIT_BY_ABSENCE},
    {" crash", PGN_FORFEIT_BY_ABSENCE},
    {" left the game ", PGN_FORFEIT_BY_ABSENCE},
    {" no show ", PGN_FORFEIT_BY_ABSENCE},
    {" walkover ", PGN_FORFEIT_BY_ABSENCE},
    {" default", PGN_FORFEIT_BY_ABSENCE},
    {"forfeit", PGN_FORFEIT_BY_ABSENCE},
    {NULL, PGN_NO_FORFEIT},
};

/* An annotator's comment may speak of the clock too, so only programs' own sentences count. These
 * follow "White" or "Black". */
static const wording closing_comments[] = {
    {" loses on time ", PGN_FORFEIT_ON_TIME},
    {" lost on time ", PGN_FORFEIT_ON_TIME},
    {" wins on time ", PGN_FORFEIT_ON_TIME},
    {" won on time ", PGN_FORFEIT_ON_TIME},
    {" forfeits on time ", PGN_FORFEIT_ON_TIME},
    {" ran out of time ", PGN_FORFEIT_ON_TIME},
    {" makes an illegal move ", PGN_FORFEIT_BY_INFRACTION},
    {" disconnects ", PGN_FORFEIT_BY_ABSENCE},
    {" s connection stalls ", PGN_FORFEIT_BY_ABSENCE},
    {" left the game ", PGN_FORFEIT_BY_ABSENCE},
    {NULL, PGN_NO_FORFEIT},
};

static const char *words_of(const char *text, size_t length, char words[WORDS_ROOM]) {
    char plain[PGN_NAME_BYTES];
    sit_plain_text(text, length, plain, sizeof plain);
    char *end = stpcpy(words, " ");
    for (const char *at = plain; *at; at++) {
        char letter = sit_lower(*at);
        if (letter >= 'a' && letter <= 'z')
            *end++ = letter;
        else if (end[-1] != ' ')
            *end++ = ' ';
    }
    stpcpy(end, end[-1] == ' ' ? "" : " ");
    return words;
}

/* In "Flagman won by resignation", the name says nothing. */
static const char *after_player(const pgn_game *game, const char *value) {
    static const char *const sides[] = {"White", "Black"};
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        char name[PGN_NAME_BYTES];
        size_t length = strlen(pgn_game_tag_value(game, sides[i], name, sizeof name));
        if (length && strncmp(value, name, length) == 0 && strncmp(value + length, " w", 2) == 0)
            return value + length;
    }
    return value;
}

static pgn_forfeit forfeit_of_tag(const pgn_game *game, const char *value) {
    char words[WORDS_ROOM];
    value = after_player(game, value);
    if (strcmp(words_of(value, strlen(value), words), " time ") == 0)
        return PGN_FORFEIT_ON_TIME;
    const wording *row = terminations;
    while (row->words && !strstr(words, row->words))
        row++;
    return row->forfeit;
}

static pgn_forfeit forfeit_of_comment(sit_token comment) {
    char words[WORDS_ROOM];
    words_of(comment.text, comment.length, words);
    /* XBoard names no side. */
    if (strstr(words, " forfeit due to illegal move "))
        return PGN_FORFEIT_BY_INFRACTION;
    for (const wording *row = closing_comments; row->words; row++) {
        const char *found = strstr(words, row->words);
        size_t side = strlen(" white");
        if (found && (size_t)(found - words) >= side &&
            (strncmp(found - side, " white", side) == 0 ||
             strncmp(found - side, " black", side) == 0))
            return row->forfeit;
    }
    return PGN_NO_FORFEIT;
}

pgn_forfeit pgn_game_forfeit(const pgn_game *game) {
    char value[PGN_NAME_BYTES];
    if (*pgn_game_tag_value(game, "Termination", value, sizeof value))
        return forfeit_of_tag(game, value);
    pgn_forfeit forfeit = PGN_NO_FORFEIT;
    int depth = 0;
    for (sit_token token = sit_token_at(game->last_move ? game->last_move : game->text);
         token.text < game->end && !forfeit; token = sit_token_after(token)) {
        sit_token_nest(token, &depth, NULL);
        if (!depth && (token.kind == SIT_TOKEN_COMMENT || token.kind == SIT_TOKEN_LINE_COMMENT))
            forfeit = forfeit_of_comment(token);
    }
    return forfeit;
}
