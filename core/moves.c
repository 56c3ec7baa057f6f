/* Moves are generated legal, never tried and taken back. The rook is the only slider, so only a
 * rook pins, only its check can be blocked, and only its check can be uncovered. */
#include "core/moves.h"

#include "core/promotion.h"
#include "core/text.h"

/* What the safety of the mover's king leaves to the other men. */
typedef struct {
    int king;
    sit_bitboard targets; /* every square, unless a check must be met */
    sit_bitboard pinned;
} king_guard;

/* The men that stand alone between `square` and a rook of `color`. */
static sit_bitboard lone_blockers(const sit_position *position, sit_color color, int square) {
    sit_bitboard blockers = 0;
    sit_bitboard rooks =
        sit_men(position, color, SIT_ROOK) & sit_open_attacks[color][SIT_ROOK][square];
    while (rooks) {
        sit_bitboard between = sit_between(square, sit_pop(&rooks)) & sit_occupied(position);
        if (!(between & (between - 1)))
            blockers |= between;
    }
    return blockers;
}

static king_guard guard_king(const sit_position *position) {
    sit_color enemy = sit_opponent(position->to_move);
    int king = sit_king_square(position, position->to_move);
    king_guard guard = {king, ~0ULL, lone_blockers(position, enemy, king)};
    sit_bitboard checkers = sit_attackers(position, enemy, king, sit_occupied(position));
    if (checkers & (checkers - 1))
        guard.targets = 0;
    else if (checkers & position->by_piece[SIT_ROOK])
        guard.targets = checkers | sit_between(king, sit_first(checkers));
    else if (checkers)
        guard.targets = checkers;
    return guard;
}

static sit_bitboard safe_targets(const king_guard *guard, int from) {
    if (!(guard->pinned & sit_bit(from)))
        return guard->targets;
    bool same_file = !((from ^ guard->king) & 7);
    return guard->targets & (same_file ? SIT_FILE_A << (from & 7) : SIT_RANK_1 << (from & 56));
}

static void add_moves(sit_move_list *list, int from, sit_bitboard targets, bool promotes) {
    int count = list->count;
    while (targets)
        list->moves[count++] = (sit_move){(uint8_t)from, (uint8_t)sit_pop(&targets), promotes};
    list->count = count;
}

static bool king_can_enter(const sit_position *position, int king, int square) {
    return !sit_attackers(position, sit_opponent(position->to_move), square,
                          sit_occupied(position) ^ sit_bit(king));
}

static sit_bitboard king_steps(const sit_position *position, int king) {
    return sit_open_attacks[SIT_WHITE][SIT_KING][king] & ~position->by_color[position->to_move];
}

/* It goes through both sides' men, so that its branches depend on the ending alone, and are
 * predicted. */
static inline sit_bitboard attacks_of(const sit_position *position, sit_color color,
                                      sit_bitboard occupied) {
    sit_bitboard attacks = sit_open_attacks[color][SIT_KING][sit_king_square(position, color)];
    SIT_UNROLL
    for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++)
        for (sit_bitboard men = position->by_piece[piece]; men;) {
            int from = sit_pop(&men);
            attacks |= sit_attacks(color, piece, from, occupied) &
                       -(position->by_color[color] >> from & 1);
        }
    return attacks;
}

sit_bitboard sit_king_targets(const sit_position *position) {
    int king = sit_king_square(position, position->to_move);
    return king_steps(position, king) & ~attacks_of(position, sit_opponent(position->to_move),
                                                    sit_occupied(position) ^ sit_bit(king));
}

/* The other men's moves, promotions apart. */
static void add_ordinary_moves(const sit_position *position, const king_guard *guard,
                               sit_bitboard wanted, sit_move_list *list) {
    sit_color mover = position->to_move;
    sit_bitboard occupied = sit_occupied(position);
    sit_bitboard enemies = position->by_color[sit_opponent(mover)];
    for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++) {
        for (sit_bitboard men = sit_men(position, mover, piece); men;) {
            int from = sit_pop(&men);
            sit_bitboard attacks = sit_attacks(mover, piece, from, occupied);
            sit_bitboard quiet =
                piece == SIT_PAWN ? sit_quiet_targets(mover, piece, from, occupied) : attacks;
            sit_bitboard targets = (attacks & enemies) | (quiet & ~occupied);
            add_moves(list, from, targets & wanted & safe_targets(guard, from), false);
        }
    }
}

static void add_promotions(const sit_position *position, const king_guard *guard,
                           sit_move_list *list) {
    for (sit_bitboard pawns = sit_promoting_pawns(position); pawns;) {
        int from = sit_pop(&pawns);
        add_moves(list, from, sit_promotions_from(position, from) & safe_targets(guard, from),
                  true);
    }
}

int sit_legal_moves(const sit_position *position, sit_move_list *list) {
    king_guard guard = guard_king(position);
    list->count = 0;
    add_moves(list, guard.king, sit_king_targets(position), false);
    add_ordinary_moves(position, &guard, ~0ULL, list);
    add_promotions(position, &guard, list);
    return list->count;
}

sit_bitboard sit_attacked_men(const sit_position *position) {
    sit_color mover = position->to_move;
    return attacks_of(position, mover, sit_occupied(position)) &
           position->by_color[sit_opponent(mover)] & ~position->by_piece[SIT_KING];
}

int sit_legal_captures(const sit_position *position, sit_move_list *list) {
    int count = 0;
    for (sit_bitboard prey = sit_attacked_men(position); prey;) {
        int to = sit_pop(&prey);
        for (sit_bitboard men =
                 sit_attackers(position, position->to_move, to, sit_occupied(position));
             men;) {
            list->moves[count] = (sit_move){(uint8_t)sit_pop(&men), (uint8_t)to, false};
            count += sit_capture_is_legal(position, list->moves[count]);
        }
    }
    list->count = count;
    return count;
}

static bool king_can_move(const sit_position *position) {
    int king = sit_king_square(position, position->to_move);
    for (sit_bitboard steps = king_steps(position, king); steps;)
        if (king_can_enter(position, king, sit_pop(&steps)))
            return true;
    return false;
}

bool sit_has_legal_move(const sit_position *position) {
    sit_move_list list;
    return king_can_move(position) || sit_legal_moves(position, &list) > 0;
}

bool sit_can_only_promote(const sit_position *position) {
    sit_move_list list;
    /* Promotions are listed last. */
    return !king_can_move(position) && sit_legal_moves(position, &list) > 0 &&
           list.moves[0].promotes;
}

bool sit_is_legal(const sit_position *position, sit_move move) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    for (int i = 0; i < list.count; i++)
        if (sit_move_equal(list.moves[i], move))
            return true;
    return false;
}

static bool bitboards_agree(const sit_position *position) {
    sit_bitboard seen = 0;
    sit_bitboard twice = position->by_color[SIT_WHITE] & position->by_color[SIT_BLACK];
    for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++) {
        twice |= seen & position->by_piece[piece];
        seen |= position->by_piece[piece];
    }
    return !twice && seen == sit_occupied(position);
}

/* True of nearly every ending, and enough to know that its material is legal without counting. */
static inline bool side_is_sparse(const sit_position *position, sit_color color) {
    sit_bitboard king = sit_men(position, color, SIT_KING);
    sit_bitboard others = position->by_color[color] ^ king;
    sit_bitboard excess = king & (king - 1);
    others &= others - 1;
    /* Only a side with a third man beside its king can have three of a kind. */
    bool crowded = others & (others - 1);
    SIT_UNROLL
    for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++) {
        sit_bitboard men = sit_men(position, color, piece);
        excess |= sit_most_men(piece) == 1 ? men & (men - 1) : 0;
    }
    for (sit_piece piece = SIT_ROOK; crowded && piece < SIT_PIECE_KINDS; piece++) {
        sit_bitboard men = sit_men(position, color, piece);
        men &= men - 1;
        excess |= men & (men - 1);
    }
    return !excess && king;
}

sit_status sit_position_check(const sit_position *position, sit_error *error) {
    if (position->to_move != SIT_WHITE && position->to_move != SIT_BLACK)
        return sit_fail(error, SIT_BAD_INPUT, "the side to move is neither white nor black");
    if (!bitboards_agree(position))
        return sit_fail(error, SIT_BAD_INPUT,
                        "the bitboards disagree: each man needs one colour and one kind");
    if (!(side_is_sparse(position, SIT_WHITE) && side_is_sparse(position, SIT_BLACK)) &&
        sit_material_check(sit_position_material(position), error) != SIT_OK)
        return SIT_BAD_INPUT;
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        sit_bitboard strays =
            sit_men(position, color, SIT_PAWN) & ~sit_allowed_squares(color, SIT_PAWN);
        if (strays)
            return sit_fail(error, SIT_BAD_INPUT, "the %s pawn on %c%c is behind its third rank",
                            sit_color_name(color), 'a' + sit_first(strays) % 8,
                            '1' + sit_first(strays) / 8);
    }
    sit_color waiting = sit_opponent(position->to_move);
    if (sit_king_attacked(position, waiting))
        return sit_fail(error, SIT_BAD_INPUT, "the side not to move (%s) is in check",
                        sit_color_name(waiting));
    return SIT_OK;
}
