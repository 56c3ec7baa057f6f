#include "tools/pgn/record.h"

#include "tools/answer/game_text.h"

#include <string.h>
#include <strings.h>

/* The Burmese is "sittuyin" in Unicode and in the Zawgyi font's encoding, and "Myanmar". */
static const char *const own_words[] = {"sittuyin", "sit-tu-yin", "burmese", "myanmar", "စစ်တုရင်",
                                        "စစ္တုရင္",    "မြန်မာ့",      "မြန်မာ",   NULL};
static const char *const other_words[] = {"chess", " ", "-", "(", ")", "/", ",", NULL};

static size_t word_bytes(const char *text, const char *const *words) {
    for (; *words; words++)
        if (strncasecmp(text, *words, strlen(*words)) == 0)
            return strlen(*words);
    return 0;
}

/* True of "Burmese chess" and "Sittuyin (Myanmar)". */
static bool names_sittuyin(const char *value) {
    char plain[PGN_NAME_BYTES];
    sit_plain_text(value, strlen(value), plain, sizeof plain);
    bool named = false;
    for (const char *at = plain; *at;) {
        size_t own = word_bytes(at, own_words);
        size_t bytes = own ? own : word_bytes(at, other_words);
        if (!bytes)
            return false;
        named |= own != 0;
        at += bytes;
    }
    return named;
}

const char *record_other_variant(const pgn_game *game, char name[SIT_EXCERPT_BYTES]) {
    char value[PGN_NAME_BYTES];
    if (*pgn_game_tag_value(game, "Variant", value, sizeof value))
        return names_sittuyin(value) ? NULL : sit_excerpt(value, strlen(value), name);
    bool is_chess = game->tag_count && game->fault.status == SIT_OK && game->first_move &&
                    !pgn_game_opens_with_drop(game) && !pgn_game_tag(game, "FEN");
    return is_chess ? sit_excerpt("chess", strlen("chess"), name) : NULL;
}

/* A mail program may break a line anywhere, and a board has no blanks. */
static void join_board(char *fen) {
    char *end = fen;
    for (int squares = 0; *fen && squares < 64; fen++) {
        squares += sit_is_digit(*fen) ? *fen - '0' : sit_piece_of_letter(*fen) != SIT_PIECE_KINDS;
        if (*fen != ' ')
            *end++ = *fen;
    }
    memmove(end, fen, strlen(fen) + 1);
}

char *record_fen(const pgn_game *game, char fen[RECORD_FEN_BYTES]) {
    const pgn_tag *tag = pgn_game_tag(game, "FEN");
    char value[RECORD_FEN_BYTES];
    const char *given = tag ? pgn_tag_value(tag, value, sizeof value) : SIT_START_FEN;
    sit_plain_text(given, strlen(given), fen, RECORD_FEN_BYTES);
    if (tag && memchr(tag->value.text, '\n', (size_t)tag->value.length))
        join_board(fen);
    return fen;
}

static sit_status read_start(const pgn_game *game, const sit_rules *rules, sit_setup *start,
                             sit_error *error) {
    char value[RECORD_FEN_BYTES];
    sit_error cause;
    const pgn_tag *tag = pgn_game_tag(game, "FEN");
    if (sit_setup_parse_fen(record_fen(game, value), rules, start, &cause) != SIT_OK)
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

static bool lost_by_illegal_move(const game_record *record, const sit_state *state) {
    return record->forfeit == PGN_FORFEIT_BY_INFRACTION &&
           strcmp(record->result, state->position.to_move == SIT_WHITE ? "0-1" : "1-0") == 0;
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
    record->forfeit = *record->result == '*' ? PGN_NO_FORFEIT : pgn_game_forfeit(game);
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
        if (sit_setup_move_parse_word(&setup, token.text, token.length, move, &cause) != SIT_OK) {
            if (token.text == game->last_move && lost_by_illegal_move(record, &setup.state))
                break;
            return fail_move(game, token, &setup.state, &cause, error);
        }
        sit_setup_play(&setup, rules, *move);
        record->plies++;
    }
    return SIT_OK;
}
