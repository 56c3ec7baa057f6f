#include "tools/uci/position.h"

#include "core/fen.h"
#include "core/text.h"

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

/* Up to the end of the board and the hands, a letter is a man's. */
static void respell_fen(char *fen) {
    for (; *fen && !sit_separator_bytes(fen); fen++) {
        sit_piece piece = sit_piece_of_letter(*fen);
        if (piece == SIT_PIECE_KINDS)
            continue;
        char letter = SIT_PIECE_LETTERS[piece];
        *fen = (char)(sit_is_upper(*fen) ? letter : sit_lower(letter));
    }
}

/* Reads up to `end`, the word "moves" or the end of the line. */
static sit_status read_start(uci_position *position, uci_word word, uci_word end,
                             const sit_rules *rules, uci_queue *plain) {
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
    respell_fen(fen);
    if (uci_word_is(word, "fen"))
        uci_queue_print(plain, "fen %s", fen);
    else
        uci_queue_print(plain, "startpos%s", end.length ? " " : "");
    return SIT_OK;
}

/* XBoard adds a 'q' to any pawn's move to the last rank, as in chess. */
static bool read_as_queening(const uci_position *position, uci_word word, sit_setup_move *move) {
    if (word.length != strlen("a7a8q") || word.text[4] != 'q' || !strchr("18", word.text[3]))
        return false;
    word.length--;
    return uci_position_read_move(position, word, move, NULL) == SIT_OK;
}

static sit_status play_word(uci_position *position, uci_word word, int ply, const sit_rules *rules,
                            uci_queue *plain) {
    sit_setup_move move;
    sit_error cause;
    if (uci_position_read_move(position, word, &move, &cause) != SIT_OK &&
        !read_as_queening(position, word, &move))
        return sit_fail(&position->fault, SIT_BAD_INPUT, "ply %d: %s", ply, cause.message);
    char text[SIT_MOVE_TEXT_BYTES];
    uci_queue_print(plain, "%s %s", ply == 1 ? "moves" : "", sit_setup_move_uci(move, text));
    sit_setup setup = uci_position_setup(position);
    if (sit_setup_is_over(&setup))
        return sit_game_play(&position->game, rules, move.move, &position->fault);
    sit_setup_play(&setup, rules, move);
    adopt(position, &setup);
    return SIT_OK;
}

sit_status uci_position_read(uci_position *position, const char *arguments, const sit_rules *rules,
                             uci_queue *plain) {
    sit_game_free(&position->game);
    position->fault.status = SIT_OK;
    uci_word first = uci_first_word(arguments);
    uci_word moves = uci_find_word(first, "moves");
    int plies = 0;
    for (uci_word word = uci_next_word(moves); word.length; word = uci_next_word(word))
        if (++plies > UCI_MAX_PLIES)
            return sit_fail(&position->fault, SIT_BAD_INPUT, "a game may have at most %d plies",
                            UCI_MAX_PLIES);
    sit_status status = read_start(position, first, moves, rules, plain);
    uci_word word = moves;
    for (int ply = 1; status == SIT_OK && ply <= plies; ply++) {
        word = uci_next_word(word);
        status = play_word(position, word, ply, rules, plain);
    }
    return status;
}
