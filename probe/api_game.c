/* The public calls that need no tables: FENs, moves and their notation. */
#include "core/fen.h"
#include "core/notation.h"
#include "probe/api.h"
#include "probe/root.h"

_Static_assert(SITB_FEN_BYTES >= SIT_FEN_BYTES && SITB_MOVE_BYTES >= SIT_MOVE_TEXT_BYTES,
               "callers' buffers must hold what core writes");

static sitb_position public_position(const sit_state *state) {
    const sit_position *position = &state->position;
    const sit_clocks *clocks = &state->clocks;
    /* Where the rules have dropped a count, nothing in the struct could bound an unknown clock, so
     * it is taken at its worst. */
    bool unknown = clocks->halfmove_unknown && clocks->count_limit_plies;
    return (sitb_position){.white = position->by_color[SIT_WHITE],
                           .black = position->by_color[SIT_BLACK],
                           .kings = position->by_piece[SIT_KING],
                           .rooks = position->by_piece[SIT_ROOK],
                           .knights = position->by_piece[SIT_KNIGHT],
                           .elephants = position->by_piece[SIT_ELEPHANT],
                           .generals = position->by_piece[SIT_GENERAL],
                           .pawns = position->by_piece[SIT_PAWN],
                           .side_to_move = (int32_t)position->to_move,
                           .halfmove_clock = unknown ? SITB_HALFMOVE_UNKNOWN : clocks->halfmove,
                           .count_limit_plies = clocks->count_limit_plies,
                           .count_plies = clocks->count_plies,
                           .fullmove = state->fullmove,
                           .may_attack = sit_api_may_attack_switch(position->may_attack)};
}

static sitb_status read_state(const sitb_position *position, const void *output, sit_state *state,
                              sitb_error *error) {
    return output ? sit_api_read_state(position, NULL, state, error) : sit_api_fail_null(error);
}

/* A caller's bool may hold any byte. */
static bool is_well_formed(const sitb_move *move) {
    return *(const unsigned char *)&move->promotes <= 1;
}

static sitb_status check_move(const sit_position *position, sitb_move move, sitb_error *error) {
    if (move.reserved)
        return sit_api_fail(error, SITB_BAD_ARGUMENT, SIT_RESERVED_MESSAGE);
    if (!(is_well_formed(&move) && sit_is_legal(position, sit_move_of(move))))
        return sit_api_fail(error, SITB_ILLEGAL_MOVE, "the move is not legal in this position");
    return SITB_OK;
}

static sitb_status read_legal_move(const sitb_position *position, sitb_move move,
                                   const void *output, sit_state *state, sitb_error *error) {
    sitb_status status = read_state(position, output, state, error);
    return status == SITB_OK ? check_move(&state->position, move, error) : status;
}

sitb_status sitb_parse_fen(const sitb_set *set, const char *fen, sitb_position *position,
                           sitb_error *error) {
    if (!set || !fen || !position)
        return sit_api_fail_null(error);
    sit_state state;
    sit_error cause;
    if (sit_fen_parse(fen, &set->rules, &state, &cause) != SIT_OK)
        return sit_api_report(&cause, SITB_ILLEGAL_POSITION, error);
    *position = public_position(&state);
    return SITB_OK;
}

sitb_status sitb_write_fen(const sitb_position *position, char fen[SITB_FEN_BYTES],
                           sitb_error *error) {
    sit_state state;
    sitb_status status = read_state(position, fen, &state, error);
    if (status == SITB_OK)
        sit_fen_write(&state, fen);
    return status;
}

sitb_status sitb_parse_move(const sitb_position *position, const char *text, sitb_move *move,
                            sitb_error *error) {
    sit_state state;
    sitb_status status = read_state(position, text ? move : NULL, &state, error);
    if (status != SITB_OK)
        return status;
    sit_move found;
    sit_error cause;
    if (sit_move_parse(&state.position, text, &found, &cause) != SIT_OK)
        return sit_api_report(&cause, SITB_ILLEGAL_MOVE, error);
    *move = sit_public_move(found);
    return SITB_OK;
}

sitb_status sitb_write_uci(const sitb_position *position, sitb_move move,
                           char text[SITB_MOVE_BYTES], sitb_error *error) {
    sit_state state;
    sitb_status status = read_legal_move(position, move, text, &state, error);
    if (status == SITB_OK)
        sit_move_uci(sit_move_of(move), text);
    return status;
}

sitb_status sitb_write_san(const sitb_position *position, sitb_move move,
                           char text[SITB_MOVE_BYTES], sitb_error *error) {
    sit_state state;
    sitb_status status = read_legal_move(position, move, text, &state, error);
    if (status == SITB_OK)
        sit_move_san(&state.position, sit_move_of(move), text);
    return status;
}

sitb_status sitb_legal_moves(const sitb_position *position, sitb_move moves[SITB_MAX_MOVES],
                             size_t *count, sitb_error *error) {
    sit_state state;
    sitb_status status = read_state(position, count ? moves : NULL, &state, error);
    if (status != SITB_OK)
        return status;
    sit_move_list list;
    *count = (size_t)sit_legal_moves(&state.position, &list);
    for (int i = 0; i < list.count; i++)
        moves[i] = sit_public_move(list.moves[i]);
    return SITB_OK;
}

sitb_status sitb_in_check(const sitb_position *position, bool *in_check, sitb_error *error) {
    sit_state state;
    sitb_status status = read_state(position, in_check, &state, error);
    if (status == SITB_OK)
        *in_check = sit_in_check(&state.position);
    return status;
}

sitb_status sitb_play(const sitb_set *set, sitb_position *position, sitb_move move,
                      sitb_error *error) {
    if (!set)
        return sit_api_fail_null(error);
    sit_state state;
    sitb_status status = sit_api_read_state(position, &set->rules, &state, error);
    if (status != SITB_OK || (status = check_move(&state.position, move, error)) != SITB_OK)
        return status;
    sit_clocks_settle(&state.clocks, &set->rules, &state.position);
    sit_state_play(&state, &set->rules, sit_move_of(move));
    *position = public_position(&state);
    return SITB_OK;
}
