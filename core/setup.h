/* The set-up phase: the sides drop the men in their hands in turn, on their first three ranks and
 * rooks on the first only. As in Fairy-Stockfish, a side moves on the board only when it has no
 * drop, which never happens before both hands are empty in a game from the usual start. */
#ifndef SIT_CORE_SETUP_H
#define SIT_CORE_SETUP_H

#include "core/notation.h"

#define SIT_START_FEN "8/8/4pppp/pppp4/4PPPP/PPPP4/8/8[KSSFRRNNkssfrrnn] w - - 0 1"

/* Until it is over, `state` may lack a king and is fit only for the functions here. */
typedef struct {
    sit_state state;
    sit_material hands;
} sit_setup;

typedef struct {
    sit_piece dropped; /* on move.to; SIT_PIECE_KINDS for a move on the board */
    sit_move move;
} sit_setup_move;

/* Four kinds on 24 squares and a rook on 8 make 104 drops, so the board's bound serves. */
typedef struct {
    int count;
    sit_setup_move moves[SIT_MAX_MOVES];
} sit_setup_move_list;

static inline bool sit_setup_is_over(const sit_setup *setup) {
    return sit_material_men(setup->hands) == 0;
}

/* As sit_fen_parse(), with men in hand allowed. */
sit_status sit_setup_parse_fen(const char *text, const sit_rules *rules, sit_setup *setup,
                               sit_error *error);

/* These serve after the set-up too. */
int sit_setup_legal_moves(const sit_setup *setup, sit_setup_move_list *list);
/* Writes "K@e2" for either side, or a move in UCI, and returns `text`. */
char *sit_setup_move_uci(sit_setup_move move, char text[SIT_MOVE_TEXT_BYTES]);
/* The same in SAN, for a legal move, with the check that a drop may give. */
char *sit_setup_move_san(const sit_setup *setup, sit_setup_move move,
                         char text[SIT_MOVE_TEXT_BYTES]);
/* Reads a drop in any letter case, or what sit_move_parse() reads, and fails as that does. */
sit_status sit_setup_move_parse(const sit_setup *setup, const char *text, sit_setup_move *move,
                                sit_error *error);
/* The same for exactly `length` bytes. */
sit_status sit_setup_move_parse_word(const sit_setup *setup, const char *text, size_t length,
                                     sit_setup_move *move, sit_error *error);
/* Plays a legal move. A drop restarts the halfmove clock. */
void sit_setup_play(sit_setup *setup, const sit_rules *rules, sit_setup_move move);

#endif
