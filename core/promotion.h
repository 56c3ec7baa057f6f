/* Promotion, whole. A side with no SIT_PROMOTED on the board may turn a pawn on one of
 * sit_promoting_squares() into one, on an empty square of sit_promotion_targets(). Like any move it
 * must leave the mover's king safe. And unless the target is one of sit_free_targets(), it must not
 * *attack*: the new man may attack no enemy man, and the enemy king may not be left in check.
 *
 * Whether a promotion attacks is given twice, for one position and for a row of 64. */
#ifndef SIT_CORE_PROMOTION_H
#define SIT_CORE_PROMOTION_H

#include "core/position.h"

/* Where a man may promote from, with `like_men` of his colour and kind on the board, himself among
 * them. Empty for a kind that never does. */
static inline sit_bitboard sit_promoting_squares(sit_color color, sit_piece piece, int like_men) {
    if (piece != SIT_PAWN)
        return 0;
    if (like_men == 1)
        return sit_allowed_squares(color, piece);
    return color == SIT_WHITE ? 0x8142241800000000ULL : 0x0000000018244281ULL;
}

/* What the new man attacks from `square`, which is also where he attacks it from. */
static inline sit_bitboard sit_promoted_reach(int square) {
    return sit_open_attacks[SIT_WHITE][SIT_PROMOTED][square];
}

static inline sit_bitboard sit_promotion_targets(int from) {
    return sit_bit(from) | sit_promoted_reach(from);
}

/* The targets on which a promotion is allowed to attack. */
static inline sit_bitboard sit_free_targets(sit_may_attack rule, int from) {
    if (rule == SIT_ATTACK_NEVER)
        return 0;
    return rule == SIT_ATTACK_AFTER_STEP ? sit_promoted_reach(from) : sit_promotion_targets(from);
}

/* For a legal position, a pawn of the side to move, and an empty target. */
static inline bool sit_promotion_attacks(const sit_position *before, int from, int to) {
    sit_color enemy = sit_opponent(before->to_move);
    if (sit_promoted_reach(to) & before->by_color[enemy])
        return true;
    /* Only a rook's check can be uncovered. */
    sit_bitboard rooks = sit_men(before, before->to_move, SIT_ROOK);
    sit_bitboard occupied = sit_occupied(before) ^ sit_bit(from) ^ sit_bit(to);
    return rooks && (sit_rook_attacks(sit_king_square(before, enemy), occupied) & rooks);
}

/* `after` is the position after a promotion, less one man who is no king. Returns the squares for
 * him with which that promotion attacks; the bits of occupied ones mean nothing. `promoted` has the
 * new man's square, and is empty if he is the one left out. */
static inline sit_bitboard sit_promotion_attacks_row(const sit_position *after,
                                                     sit_bitboard promoted, sit_color color,
                                                     sit_piece piece) {
    sit_color enemy = after->to_move;
    sit_color mover = sit_opponent(enemy);
    sit_bitboard reach = promoted ? sit_promoted_reach(sit_first(promoted)) : 0;
    if (reach & after->by_color[enemy])
        return ~0ULL;
    int king = sit_king_square(after, enemy);
    sit_bitboard occupied = sit_occupied(after);
    sit_bitboard row = color == enemy ? reach : sit_attack_sources(mover, piece, king, occupied);
    for (sit_bitboard men = promoted ? 0 : after->by_color[enemy]; men;)
        row |= sit_promoted_reach(sit_pop(&men));
    /* A check stands unless it is a rook's, and he is in the way. */
    for (sit_bitboard men = sit_attackers(after, mover, king, occupied); men;) {
        int checker = sit_pop(&men);
        row |= after->by_piece[SIT_ROOK] & sit_bit(checker) ? ~sit_between(checker, king) : ~0ULL;
    }
    return row;
}

/* The pawns of the side to move that stand where they may promote. */
static inline sit_bitboard sit_promoting_pawns(const sit_position *position) {
    sit_color mover = position->to_move;
    sit_bitboard pawns = sit_men(position, mover, SIT_PAWN);
    if (!pawns || sit_men(position, mover, SIT_PROMOTED))
        return 0;
    return pawns & sit_promoting_squares(mover, SIT_PAWN, sit_count(pawns));
}

/* Where one of those may promote to, the safety of its own king aside. */
static inline sit_bitboard sit_promotions_from(const sit_position *position, int from) {
    sit_bitboard targets = sit_promotion_targets(from) & ~(sit_occupied(position) ^ sit_bit(from));
    for (sit_bitboard bound = targets & ~sit_free_targets(position->may_attack, from); bound;) {
        int to = sit_pop(&bound);
        if (sit_promotion_attacks(position, from, to))
            targets ^= sit_bit(to);
    }
    return targets;
}

#endif
