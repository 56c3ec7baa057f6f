#include "tools/answer/game_text.h"

#include "core/fen.h"
#include "core/notation.h"
#include "core/text.h"
#include "tools/answer/position_report.h"

#include <stdlib.h>
#include <string.h>

sit_status game_text_read_halfmove(const char *text, int *halfmove, sit_error *error) {
    char plain[64];
    bool whole = sit_plain_text(text, strlen(text), plain, sizeof plain);
    const char *digits = sit_skip_blanks(plain);
    char *end = NULL;
    long plies = strtol(digits, &end, 10);
    char excerpt[SIT_EXCERPT_BYTES];
    if (!whole || !sit_is_digit(*digits) || *sit_skip_blanks(end) || plies > SIT_MAX_CLOCK)
        return sit_fail(error, SIT_BAD_INPUT,
                        "the halfmove clock must be a number of plies from 0 to %d, not '%s'",
                        SIT_MAX_CLOCK, sit_excerpt(text, strlen(text), excerpt));
    *halfmove = (int)plies;
    return SIT_OK;
}

static sit_status play_moves(const char *moves, const sit_rules *rules, sit_game *game,
                             sit_error *error) {
    for (int ply = 1;; ply++) {
        const sit_state *state = &game->state;
        sit_move move;
        bool found = false;
        sit_error cause;
        sit_status status = sit_move_parse_next(&state->position, &moves, &move, &found, &cause);
        if (status == SIT_OK && !found)
            return SIT_OK;
        sit_game_end end;
        if (sit_game_ended(game, rules, &end))
            return sit_fail(error, SIT_BAD_INPUT, "ply %d of the moves: the game is over (%s)", ply,
                            end.checkmate ? "checkmate"
                                          : draw_rule_name((sitb_draw_rule)end.drawn_by));
        if (status != SIT_OK)
            return sit_fail(error, status, "ply %d of the moves: %s", ply, cause.message);
        if (ply > GAME_TEXT_MOST_PLIES)
            return sit_fail(error, SIT_BAD_INPUT, "a list of moves has at most %d plies",
                            GAME_TEXT_MOST_PLIES);
        if ((status = sit_game_play(game, rules, move, error)) != SIT_OK)
            return status;
    }
}

sit_status game_text_read(const game_text *text, const sit_rules *rules, sit_game *game,
                          sit_error *error) {
    *game = (sit_game){0};
    sit_status status = sit_fen_parse(text->fen, rules, &game->state, error);
    if (status == SIT_OK && text->halfmove) {
        int halfmove = 0;
        status = game_text_read_halfmove(text->halfmove, &halfmove, error);
        sit_clocks_set_halfmove(&game->state.clocks, halfmove);
    }
    if (status == SIT_OK && text->moves)
        status = play_moves(text->moves, rules, game, error);
    if (status != SIT_OK)
        sit_game_free(game);
    return status;
}
