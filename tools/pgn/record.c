#include "tools/pgn/record.h"

#include "core/fen.h"
#include "core/text.h"
#include "tools/answer/game_text.h"

#include <string.h>
#include <strings.h>

_Static_assert(RECORD_VARIANT_BYTES >= SIT_EXCERPT_BYTES, "the name is an excerpt");

const char *record_other_variant(const pgn_game *game, char name[RECORD_VARIANT_BYTES]) {
    static const char *const ours[] = {"sittuyin", "burmese", "burmese chess"};
    char value[2 * RECORD_VARIANT_BYTES];
    if (!*pgn_game_tag_value(game, "Variant", value, sizeof value)) {
        bool is_chess = game->tag_count && game->fault.status == SIT_OK && game->first_move &&
                        game->first_move[1] != '@' && !pgn_game_tag(game, "FEN");
        return is_chess ? "chess" : NULL;
    }
    for (size_t i = 0; i < sizeof ours / sizeof *ours; i++)
        if (strcasecmp(value, ours[i]) == 0)
            return NULL;
    return sit_excerpt(value, strlen(value), name);
}

static sit_status read_start(const pgn_game *game, const sit_rules *rules, sit_setup *start,
                             sit_error *error) {
    /* Room to be too long even after a cut inside a character, so that the reader refuses it. */
    char value[SIT_MAX_FEN_INPUT_BYTES + 5];
    sit_error cause;
    const pgn_tag *tag = pgn_game_tag(game, "FEN");
    const char *fen = tag ? pgn_game_tag_value(game, "FEN", value, sizeof value) : SIT_START_FEN;
    if (sit_setup_parse_fen(fen, rules, start, &cause) != SIT_OK)
        return pgn_game_fail(game, tag ? tag->name.text : game->text, cause.message, error);
    if (!(tag = pgn_game_tag(game, PGN_HALFMOVE_TAG)))
        return SIT_OK;
    int halfmove = 0;
    pgn_game_tag_value(game, PGN_HALFMOVE_TAG, value, sizeof value);
    if (game_text_read_halfmove(value, &halfmove, &cause) != SIT_OK)
        return pgn_game_fail(game, tag->name.text, cause.message, error);
    sit_clocks_set_halfmove(&start->state.clocks, halfmove);
    return SIT_OK;
}

static sit_status fail_move(const pgn_game *game, sit_token token, const sit_state *state,
                            const sit_error *cause, sit_error *error) {
    bool lacks_fen = token.text == game->first_move && !pgn_game_tag(game, "FEN");
    sit_error placed;
    sit_fail(&placed, SIT_BAD_INPUT, "move %d: %s%s", state->fullmove, cause->message,
             lacks_fen ? "; a game from another position needs a FEN tag" : "");
    return pgn_game_fail(game, token.text, placed.message, error);
}

sit_status record_read(const pgn_game *game, const sit_rules *rules, game_record *record,
                       sit_error *error) {
    record->plies = -1;
    record->result = pgn_game_result(game);
    if (game->fault.status != SIT_OK)
        return sit_fail(error, SIT_BAD_INPUT, "%s", game->fault.message);
    if (read_start(game, rules, &record->start, error) != SIT_OK)
        return SIT_BAD_INPUT;
    record->plies = 0;
    sit_setup setup = record->start;
    int depth = 0;
    for (sit_token token = sit_token_at(game->first_move ? game->first_move : game->end);
         token.text < game->end; token = sit_token_after(token)) {
        sit_token_nest(token, &depth, NULL);
        if (token.kind != SIT_TOKEN_MOVE || depth)
            continue;
        if (record->plies == RECORD_MOST_PLIES)
            return pgn_game_fail(game, token.text,
                                 "a game has at most " PGN_TEXT_OF(RECORD_MOST_PLIES) " plies",
                                 error);
        sit_setup_move *move = &record->moves[record->plies];
        sit_error cause;
        if (sit_setup_move_parse_word(&setup, token.text, token.length, move, &cause) != SIT_OK)
            return fail_move(game, token, &setup.state, &cause, error);
        sit_setup_play(&setup, rules, *move);
        record->plies++;
    }
    return SIT_OK;
}
