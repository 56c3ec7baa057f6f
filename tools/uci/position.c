#include "tools/uci/position.h"

#include "core/fen.h"

#include <stdio.h>

sit_status uci_position_read_move(const uci_position *position, uci_word word, sit_setup_move *move,
                                  sit_error *error) {
    char text[SIT_EXCERPT_BYTES];
    sit_setup setup = uci_position_setup(position);
    return sit_setup_move_parse(&setup, sit_excerpt(word.text, word.length, text), move, error);
}

static void adopt(uci_position *position, const sit_setup *setup) {
    position->game.state = setup->state;
    position->hands = setup->hands;
}

/* Reads up to `end`, the word "moves" or the end of the line. */
static sit_status read_start(uci_position *position, uci_word word, uci_word end,
                             const sit_rules *rules) {
    while (word.text < end.text && !uci_word_is(word, "startpos") && !uci_word_is(word, "fen"))
        word = uci_next_word(word);
    if (word.text == end.text)
        return sit_fail(&position->fault, SIT_BAD_INPUT, "'position' needs 'startpos' or 'fen'");
    /* One byte more than a FEN may have, so that the reader sees a long one as too long. */
    char fen[SIT_MAX_FEN_INPUT_BYTES + 2] = SIT_START_FEN;
    if (uci_word_is(word, "fen")) {
        const char *start = uci_next_word(word).text;
        snprintf(fen, sizeof fen, "%.*s", (int)(end.text - start), start);
    }
    sit_setup setup;
    if (sit_setup_parse_fen(fen, rules, &setup, &position->fault) != SIT_OK)
        return SIT_BAD_INPUT;
    adopt(position, &setup);
    return SIT_OK;
}

static sit_status play_word(uci_position *position, uci_word word, int ply,
                            const sit_rules *rules) {
    sit_setup_move move;
    sit_error cause;
    if (uci_position_read_move(position, word, &move, &cause) != SIT_OK)
        return sit_fail(&position->fault, SIT_BAD_INPUT, "ply %d: %s", ply, cause.message);
    sit_setup setup = uci_position_setup(position);
    if (sit_setup_is_over(&setup))
        return sit_game_play(&position->game, rules, move.move, &position->fault);
    sit_setup_play(&setup, rules, move);
    adopt(position, &setup);
    return SIT_OK;
}

sit_status uci_position_read(uci_position *position, const char *arguments,
                             const sit_rules *rules) {
    sit_game_free(&position->game);
    position->fault.status = SIT_OK;
    uci_word first = uci_first_word(arguments);
    uci_word moves = uci_find_word(first, "moves");
    int plies = 0;
    for (uci_word word = uci_next_word(moves); word.length; word = uci_next_word(word))
        if (++plies > UCI_MAX_PLIES)
            return sit_fail(&position->fault, SIT_BAD_INPUT, "a game may have at most %d plies",
                            UCI_MAX_PLIES);
    sit_status status = read_start(position, first, moves, rules);
    uci_word word = moves;
    for (int ply = 1; status == SIT_OK && ply <= plies; ply++) {
        word = uci_next_word(word);
        status = play_word(position, word, ply, rules);
    }
    return status;
}
