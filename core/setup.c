#include "core/setup.h"

#include "core/fen.h"
#include "core/movetext.h"
#include "core/text.h"

#include <string.h>

static sit_bitboard drop_squares(sit_color color, sit_piece piece) {
    sit_bitboard squares = piece == SIT_ROOK ? SIT_RANK_1 : 0xFFFFFFULL;
    return color == SIT_WHITE ? squares : sit_swap_bytes(squares);
}

static bool king_is_safe(const sit_position *position, sit_color color) {
    return !sit_men(position, color, SIT_KING) || !sit_king_attacked(position, color);
}

static bool has_both_kings(const sit_position *position) {
    return sit_count(position->by_piece[SIT_KING]) == 2;
}

static sit_status check_setup(const sit_setup *setup, sit_error *error) {
    const sit_position *position = &setup->state.position;
    sit_material all = sit_position_material(position);
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
            all.men[color][piece] += setup->hands.men[color][piece];
        if (sit_men(position, color, SIT_PAWN) & ~sit_allowed_squares(color, SIT_PAWN))
            return sit_fail(error, SIT_BAD_INPUT, "a %s pawn is behind its third rank",
                            sit_color_name(color));
    }
    if (sit_material_check(all, error) != SIT_OK)
        return SIT_BAD_INPUT;
    if (!king_is_safe(position, sit_opponent(position->to_move)))
        return sit_fail(error, SIT_BAD_INPUT, "the side not to move is in check");
    if (setup->state.clocks.count_limit_plies)
        return sit_fail(error, SIT_BAD_INPUT, "a count cannot run with men in hand");
    return SIT_OK;
}

sit_status sit_setup_parse_fen(const char *text, const sit_rules *rules, sit_setup *setup,
                               sit_error *error) {
    sit_setup read = {0};
    sit_error cause;
    if (sit_fen_read_unchecked(text, &read.state, &read.hands, error) != SIT_OK)
        return SIT_BAD_INPUT;
    if (sit_setup_is_over(&read)) {
        if (sit_fen_parse(text, rules, &read.state, error) != SIT_OK)
            return SIT_BAD_INPUT;
    } else if (check_setup(&read, &cause) != SIT_OK) {
        return sit_fail(error, SIT_BAD_INPUT, "illegal position: %s", cause.message);
    }
    read.state.position = sit_position_under(rules, read.state.position);
    *setup = read;
    return SIT_OK;
}

static int legal_drops(const sit_setup *setup, sit_setup_move_list *list) {
    const sit_position *position = &setup->state.position;
    sit_color mover = position->to_move;
    list->count = 0;
    for (sit_piece piece = SIT_KING; piece < SIT_PAWN; piece++) {
        if (!setup->hands.men[mover][piece])
            continue;
        for (sit_bitboard free = drop_squares(mover, piece) & ~sit_occupied(position); free;) {
            uint8_t square = (uint8_t)sit_pop(&free);
            sit_position after = *position;
            sit_put(&after, mover, piece, square);
            if (king_is_safe(&after, mover))
                list->moves[list->count++] = (sit_setup_move){piece, {square, square, false}};
        }
    }
    return list->count;
}

int sit_setup_legal_moves(const sit_setup *setup, sit_setup_move_list *list) {
    const sit_position *position = &setup->state.position;
    if (legal_drops(setup, list) || !has_both_kings(position))
        return list->count;
    sit_move_list moves;
    sit_legal_moves(position, &moves);
    /* A general in hand is the side's one general. */
    bool may_promote = !setup->hands.men[position->to_move][SIT_PROMOTED];
    for (int i = 0; i < moves.count; i++)
        if (may_promote || !moves.moves[i].promotes)
            list->moves[list->count++] = (sit_setup_move){SIT_PIECE_KINDS, moves.moves[i]};
    return list->count;
}

char *sit_setup_move_uci(sit_setup_move move, char text[SIT_MOVE_TEXT_BYTES]) {
    sit_move_uci(move.move, text);
    if (move.dropped != SIT_PIECE_KINDS) {
        text[0] = SIT_PIECE_LETTERS[move.dropped];
        text[1] = '@';
    }
    return text;
}

static void drop(sit_setup *setup, sit_setup_move move) {
    sit_position *position = &setup->state.position;
    setup->hands.men[position->to_move][move.dropped]--;
    sit_put(position, position->to_move, move.dropped, move.move.to);
    position->to_move = sit_opponent(position->to_move);
}

char *sit_setup_move_san(const sit_setup *setup, sit_setup_move move,
                         char text[SIT_MOVE_TEXT_BYTES]) {
    if (move.dropped == SIT_PIECE_KINDS)
        return sit_move_san(&setup->state.position, move.move, text);
    sit_setup after = *setup;
    drop(&after, move);
    size_t length = strlen(sit_setup_move_uci(move, text));
    if (!king_is_safe(&after.state.position, after.state.position.to_move)) {
        sit_setup_move_list replies;
        text[length] = sit_setup_legal_moves(&after, &replies) ? '+' : '#';
        text[length + 1] = '\0';
    }
    return text;
}

/* What the text asks for, legal or not. */
static bool read_move(const sit_position *position, const char *text, sit_setup_move *move) {
    size_t length = strlen(text);
    if (length < 4 || text[1] != '@' || 4 + strspn(text + 4, "+#!?") < length) {
        move->dropped = SIT_PIECE_KINDS;
        return has_both_kings(position) &&
               sit_move_parse_word(position, text, length, &move->move, NULL) == SIT_OK;
    }
    unsigned file = (unsigned)(sit_lower(text[2]) - 'a');
    unsigned rank = (unsigned)(text[3] - '1');
    uint8_t square = (uint8_t)(8 * rank + file);
    *move = (sit_setup_move){sit_piece_of_letter(text[0]), {square, square, false}};
    return file < 8 && rank < 8 && move->dropped != SIT_PIECE_KINDS;
}

sit_status sit_setup_move_parse_word(const sit_setup *setup, const char *text, size_t length,
                                     sit_setup_move *move, sit_error *error) {
    const sit_position *position = &setup->state.position;
    sit_setup_move asked = {.dropped = SIT_PIECE_KINDS};
    if (sit_setup_is_over(setup)) {
        if (sit_move_parse_word(position, text, length, &asked.move, error) != SIT_OK)
            return SIT_BAD_INPUT;
        *move = asked;
        return SIT_OK;
    }
    sit_setup_move_list list;
    char plain[SIT_PLAIN_MOVE_BYTES];
    sit_plain_move(text, length, plain);
    int count = read_move(position, plain, &asked) ? sit_setup_legal_moves(setup, &list) : 0;
    for (int i = 0; i < count; i++) {
        if (list.moves[i].dropped == asked.dropped &&
            sit_move_equal(list.moves[i].move, asked.move)) {
            *move = asked;
            return SIT_OK;
        }
    }
    char excerpt[SIT_EXCERPT_BYTES];
    return sit_fail(error, SIT_BAD_INPUT, "illegal move '%s' for %s in the set-up phase",
                    sit_excerpt(text, length, excerpt), sit_color_name(position->to_move));
}

sit_status sit_setup_move_parse(const sit_setup *setup, const char *text, sit_setup_move *move,
                                sit_error *error) {
    sit_token word = sit_token_at(text);
    bool alone = sit_token_after(word).kind == SIT_TOKEN_END;
    return sit_setup_move_parse_word(setup, word.text, alone ? word.length : strlen(word.text),
                                     move, error);
}

void sit_setup_play(sit_setup *setup, const sit_rules *rules, sit_setup_move move) {
    sit_state *state = &setup->state;
    sit_color mover = state->position.to_move;
    if (move.dropped == SIT_PIECE_KINDS) {
        sit_state_play(state, rules, move.move);
    } else {
        drop(setup, move);
        state->fullmove += mover == SIT_BLACK && state->fullmove < SIT_MAX_CLOCK;
        sit_clocks_advance(&state->clocks, rules, &state->position, true);
    }
    /* A king with men in hand is not alone. */
    if (!sit_setup_is_over(setup))
        state->clocks = (sit_clocks){.halfmove = state->clocks.halfmove};
}
