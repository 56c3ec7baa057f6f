/* Legal moves. No draw rule applies here: those are in core/clocks.h. Every function but
 * sit_position_check() needs a position that passes it. */
#ifndef SIT_CORE_MOVES_H
#define SIT_CORE_MOVES_H

#include "core/position.h"

typedef struct {
    uint8_t from;
    uint8_t to; /* equal to `from` for a promotion in place */
    bool promotes;
} sit_move;

/* King 8, rooks 28, knights 16, elephants 10, and eight pawns with 3 moves and 5 promotions each
 * make 126. A general has 4 moves but rules out the promotions. */
#define SIT_MAX_MOVES 128

typedef struct {
    int count;
    sit_move moves[SIT_MAX_MOVES];
} sit_move_list;

/* These fill `list`, which need not be initialised, and return its count. */
int sit_legal_moves(const sit_position *position, sit_move_list *list);
int sit_legal_captures(const sit_position *position, sit_move_list *list);

/* Where the king of the side to move may go, captures included. */
sit_bitboard sit_king_targets(const sit_position *position);

/* Stops at the first legal move. */
SIT_RARE bool sit_has_legal_move(const sit_position *position);
/* Whether there is a legal move, and every one is a promotion. */
bool sit_can_only_promote(const sit_position *position);
/* Takes any bytes as `move`. */
bool sit_is_legal(const sit_position *position, sit_move move);

static inline bool sit_move_equal(sit_move a, sit_move b) {
    return a.from == b.from && a.to == b.to && a.promotes == b.promotes;
}

/* The men but kings that the side to move attacks. */
sit_bitboard sit_attacked_men(const sit_position *position);

/* For a man of the side to move taking one that it attacks. */
static inline bool sit_capture_is_legal(const sit_position *position, sit_move move) {
    int king = sit_king_square(position, position->to_move);
    king ^= (king ^ move.to) & -(move.from == king);
    return !(sit_attackers(position, sit_opponent(position->to_move), king,
                           sit_occupied(position) ^ sit_bit(move.from)) &
             ~sit_bit(move.to));
}

static inline bool sit_king_attacked(const sit_position *position, sit_color color) {
    return sit_attackers(position, sit_opponent(color), sit_king_square(position, color),
                         sit_occupied(position)) != 0;
}

static inline bool sit_in_check(const sit_position *position) {
    return sit_king_attacked(position, position->to_move);
}

static inline bool sit_is_checkmate(const sit_position *position) {
    return sit_in_check(position) && !sit_has_legal_move(position);
}

/* These take the position before the move. */
static inline bool sit_is_capture(const sit_position *position, sit_move move) {
    return (position->by_color[sit_opponent(position->to_move)] & sit_bit(move.to)) != 0;
}

/* Whether the move restarts the halfmove clock: a capture, a pawn move or a promotion. */
static inline bool sit_is_zeroing(const sit_position *position, sit_move move) {
    return sit_is_capture(position, move) || (position->by_piece[SIT_PAWN] & sit_bit(move.from));
}

/* Plays a legal move in place. */
static inline void sit_play(sit_position *position, sit_move move) {
    sit_color mover = position->to_move;
    sit_bitboard from = sit_bit(move.from);
    sit_bitboard to = sit_bit(move.to);
    position->by_color[sit_opponent(mover)] &= ~to;
    position->by_color[mover] ^= from ^ to;
    SIT_UNROLL
    for (int piece = 0; piece < SIT_PIECE_KINDS; piece++) {
        sit_bitboard men = position->by_piece[piece];
        position->by_piece[piece] = (men & ~(from | to)) | (men >> move.from & 1) << move.to;
    }
    if (move.promotes) {
        position->by_piece[SIT_PAWN] ^= to;
        position->by_piece[SIT_PROMOTED] |= to;
    }
    position->to_move = sit_opponent(mover);
}

/* Takes any bytes as `position`. Fails with SIT_BAD_INPUT and the cause: bitboards that disagree, a
 * missing king, too many of a man, a pawn behind its third rank, the side not to move in check. */
sit_status sit_position_check(const sit_position *position, sit_error *error);

#endif
