#include "gen/verify/part_places.h"

#include "core/promotion.h"

/* Takes out the places that have the king of `color` on one of `own` and the other on `other`. */
static void bar(sit_places *places, sit_color color, sit_bitboard own, sit_bitboard other) {
    sit_bitboard white = color == SIT_WHITE ? own : other;
    sit_bitboard black = color == SIT_WHITE ? other : own;
    if (black == ~0ULL)
        for (int row = 0; row < 64; row++)
            places->row[row] &= ~white;
    else
        while (black)
            places->row[sit_pop(&black)] &= ~white;
}

void sit_find_safe_places(const sit_position *men, sit_color color, sit_places *safe) {
    sit_color enemy = sit_opponent(color);
    sit_bitboard occupied = sit_occupied(men);
    sit_bitboard attacked = occupied;
    sit_bitboard shields = 0; /* the squares on which the other king may stop an attack */
    for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++)
        for (sit_bitboard own = sit_men(men, enemy, piece); own;) {
            sit_bitboard attacks = sit_attacks(enemy, piece, sit_pop(&own), occupied);
            attacked |= attacks;
            shields |= sit_slides(piece) ? attacks : 0;
        }
    sit_bitboard open = ~(color == SIT_WHITE ? attacked : occupied);
    for (int row = 0; row < 64; row++)
        safe->row[row] = sit_apart_from[row] & open;
    bar(safe, SIT_BLACK, color == SIT_BLACK ? attacked : occupied, ~0ULL);
    /* The king's attackers, but those that slide and have the other king in their way. */
    for (sit_bitboard squares = shields & ~occupied; squares;) {
        int king = sit_pop(&squares);
        sit_bitboard other = sit_apart_from[king] & ~occupied;
        for (sit_bitboard by = sit_attackers(men, enemy, king, occupied); by && other;) {
            int from = sit_pop(&by);
            other &= sit_slides(sit_piece_at(men, from)) ? sit_between(from, king) : 0;
        }
        if (color == SIT_BLACK)
            safe->row[king] = other;
        while (color == SIT_WHITE && other)
            safe->row[sit_pop(&other)] |= sit_bit(king);
    }
}

sit_position sit_men_after(sit_position men, const sit_slice_move *move) {
    if (move->kind == SIT_OTHER_MOVE) {
        sit_play(&men, move->move);
        return men;
    }
    sit_remove(&men, move->kind == SIT_KING_CAPTURE ? sit_bit(move->move.to) : 0);
    men.to_move = sit_opponent(men.to_move);
    return men;
}

/* The move is listed once keep_move() has seen its places. */
static sit_slice_move *start_move(sit_slice_moves *slice, sit_slice_move_kind kind, sit_move move) {
    sit_slice_move *next = &slice->moves[slice->count];
    next->kind = kind;
    next->step = 0;
    next->move = move;
    return next;
}

static void keep_move(sit_slice_moves *slice) {
    sit_bitboard any = 0;
    for (int row = 0; row < 64; row++)
        any |= slice->moves[slice->count].legal.row[row] &= slice->legal.row[row];
    slice->count += any != 0;
}

static SIT_ALWAYS_INLINE void add_king_step(sit_slice_moves *slice, const sit_places *safe,
                                            int files, int ranks) {
    sit_slice_move *move = start_move(slice, SIT_KING_STEP, (sit_move){0});
    move->step = files + 8 * ranks;
    sit_bitboard from = SIT_SHIFT(~0ULL, -files, -ranks);
    if (slice->men.to_move == SIT_WHITE)
        for (int row = 0; row < 64; row++)
            move->legal.row[row] = SIT_SHIFT(safe->row[row], -files, -ranks);
    else
        for (int row = 0; row < 64; row++)
            move->legal.row[row] = from >> row & 1 ? safe->row[row + move->step] : 0;
    keep_move(slice);
}

static void add_king_capture(sit_slice_moves *slice, int to) {
    sit_color mover = slice->men.to_move;
    sit_slice_move *move = start_move(slice, SIT_KING_CAPTURE, (sit_move){.to = (uint8_t)to});
    sit_position after = sit_men_after(slice->men, move);
    sit_places safe;
    sit_find_safe_places(&after, mover, &safe);
    sit_bitboard from = sit_attack_sources(mover, SIT_KING, to, 0);
    for (int row = 0; row < 64; row++)
        move->legal.row[row] = mover == SIT_WHITE ? from & -(safe.row[row] >> to & 1)
                                                  : safe.row[to] & -(from >> row & 1);
    keep_move(slice);
}

static sit_places *start_other_move(sit_slice_moves *slice, int from, int to, bool promotes) {
    sit_slice_move *move =
        start_move(slice, SIT_OTHER_MOVE, (sit_move){(uint8_t)from, (uint8_t)to, promotes});
    sit_position after = sit_men_after(slice->men, move);
    sit_find_safe_places(&after, slice->men.to_move, &move->legal);
    return &move->legal;
}

static void add_moves_of_man(sit_slice_moves *slice, sit_piece piece, int from) {
    const sit_position *men = &slice->men;
    sit_bitboard occupied = sit_occupied(men);
    sit_bitboard targets = (sit_attacks(men->to_move, piece, from, occupied) &
                            men->by_color[sit_opponent(men->to_move)]) |
                           (sit_quiet_targets(men->to_move, piece, from, occupied) & ~occupied);
    while (targets) {
        int to = sit_pop(&targets);
        sit_places *legal = start_other_move(slice, from, to, false);
        sit_bitboard passed = sit_slides(piece) ? sit_between(from, to) : 0;
        for (sit_color color = SIT_WHITE; passed && color <= SIT_BLACK; color++)
            bar(legal, color, passed, ~0ULL);
        keep_move(slice);
    }
}

/* The squares between the other king and the mover's men that slide towards him. */
static sit_bitboard lines_to(const sit_position *men, int king) {
    sit_bitboard lines = 0;
    for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++)
        for (sit_bitboard own = sit_slides(piece)
                                    ? sit_men(men, men->to_move, piece) &
                                          sit_attack_sources(men->to_move, piece, king, 0)
                                    : 0;
             own;)
            lines |= sit_between(sit_pop(&own), king);
    return lines;
}

/* Where a pawn may promote to depends on the other king's square, and on that of his own only where
 * he stands in the way of a check. */
static void add_promotions(sit_slice_moves *slice, int from) {
    const sit_position *men = &slice->men;
    sit_color mover = men->to_move;
    sit_bitboard empty = ~sit_occupied(men);
    sit_bitboard allowed[64]; /* by the other king's square */
    for (sit_bitboard kings = empty; kings;) {
        int king = sit_pop(&kings);
        sit_position position = *men;
        sit_put(&position, sit_opponent(mover), SIT_KING, king);
        allowed[king] = sit_promotions_from(&position, from);
    }
    for (sit_bitboard targets = sit_promotion_targets(from) & (empty | sit_bit(from)); targets;) {
        int to = sit_pop(&targets);
        sit_places *legal = start_other_move(slice, from, to, true);
        for (sit_bitboard kings = empty; kings;) {
            int king = sit_pop(&kings);
            if (allowed[king] >> to & 1)
                continue;
            sit_bitboard barred = ~0ULL;
            for (sit_bitboard shields = lines_to(men, king) & empty; shields;) {
                int own = sit_pop(&shields);
                sit_position position = *men;
                sit_put(&position, sit_opponent(mover), SIT_KING, king);
                sit_put(&position, mover, SIT_KING, own);
                barred ^= (sit_promotions_from(&position, from) >> to & 1) << own;
            }
            bar(legal, mover, barred, sit_bit(king));
        }
        keep_move(slice);
    }
}

void sit_list_slice_moves(sit_slice_moves *slice) {
    const sit_position *men = &slice->men;
    sit_color mover = men->to_move;
    sit_places safe;
    sit_find_safe_places(men, sit_opponent(mover), &slice->legal);
    sit_find_safe_places(men, mover, &safe);
    slice->count = 0;
#define ADD_STEP(files, ranks) add_king_step(slice, &safe, files, ranks);
    SIT_KING_STEPS(ADD_STEP)
#undef ADD_STEP
    for (sit_bitboard prey = men->by_color[sit_opponent(mover)]; prey;)
        add_king_capture(slice, sit_pop(&prey));
    for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++)
        for (sit_bitboard own = sit_men(men, mover, piece); own;)
            add_moves_of_man(slice, piece, sit_pop(&own));
    for (sit_bitboard pawns = sit_promoting_pawns(men); pawns;)
        add_promotions(slice, sit_pop(&pawns));
}
