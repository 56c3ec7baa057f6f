/* How programs and players say that a game was forfeited. */
#include "tools/pgn/forfeit.h"
#include "tests/support/files.h"
#include "tools/pgn/reader.h"

#include <criterion/criterion.h>
#include <string.h>

typedef struct {
    const char *text;
    pgn_forfeit forfeit;
} row;

static void expect_forfeit(const char *text, pgn_forfeit wanted) {
    pgn_reader *reader = pgn_reader_of_bytes(text, strlen(text));
    const pgn_game *game = NULL;
    sit_error error;
    cr_assert_eq(pgn_reader_next(reader, &game, &error), SIT_OK);
    cr_expect_eq(pgn_game_forfeit(game), wanted, "%s", text);
    pgn_reader_free(reader);
}

Test(pgn_forfeit, by_the_termination_tag) {
    const row rows[] = {
        {"time forfeit", PGN_FORFEIT_ON_TIME},
        {"Time-Forfeit", PGN_FORFEIT_ON_TIME},
        {"Time", PGN_FORFEIT_ON_TIME},
        {"The flag won on time", PGN_FORFEIT_ON_TIME},
        {"illegal move", PGN_FORFEIT_BY_INFRACTION},
        {"Rules infraction", PGN_FORFEIT_BY_INFRACTION},
        {"Abandoned", PGN_FORFEIT_BY_ABSENCE},
        {"stalled connection", PGN_FORFEIT_BY_ABSENCE},
        {"Normal", PGN_NO_FORFEIT},
        {"adjudication", PGN_NO_FORFEIT},
        {"unterminated", PGN_NO_FORFEIT},
        {"stalemate", PGN_NO_FORFEIT},
        {"same position for the third time", PGN_NO_FORFEIT},
        {"The flag won by resignation", PGN_NO_FORFEIT},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        expect_forfeit(test_format("[White \"The flag\"][Termination \"%s\"] 1-0", rows[i].text),
                       rows[i].forfeit);
}

Test(pgn_forfeit, without_the_tag_by_a_comment_after_the_last_move) {
    const row rows[] = {
        {"Ra1 {+0.3/9 0.1s, Black loses\non time} 1-0", PGN_FORFEIT_ON_TIME},
        {"Ra1 1-0 { White wins on time. }", PGN_FORFEIT_ON_TIME},
        {"Ra1 {Black makes an illegal move: a1a1} 1-0", PGN_FORFEIT_BY_INFRACTION},
        {"{White's connection stalls} 0-1", PGN_FORFEIT_BY_ABSENCE},
        {"Ra1 {Black nearly lost on time} 1-0", PGN_NO_FORFEIT},
        {"Ra1 {White loses on time} Kb2 1-0", PGN_NO_FORFEIT},
        {"Ra1 (Ra2 {White loses on time}) 1-0", PGN_NO_FORFEIT},
        {"[Termination \"normal\"] Ra1 {Black loses on time} 1-0", PGN_NO_FORFEIT},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        expect_forfeit(test_format("[Event \"e\"] %s", rows[i].text), rows[i].forfeit);
}
