#include "core/fen.h"
#include "core/notation.h"
#include "core/promotion.h"
#include "core/text.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"
#include "tests/support/tsv.h"

#include <criterion/criterion.h>
#include <string.h>

static long long perft(const sit_position *position, int depth) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    if (depth == 1)
        return list.count;
    long long leaves = 0;
    for (int i = 0; i < list.count; i++) {
        sit_position after = *position;
        sit_play(&after, list.moves[i]);
        leaves += perft(&after, depth - 1);
    }
    return leaves;
}

Test(moves, perft_equals_other_programs) {
    tsv data = tsv_read("perft.tsv");
    for (int row = 0; row < data.rows; row++) {
        const char **cell = data.cell[row];
        sit_position position = test_state("fairy", cell[0]).position;
        cr_expect_eq(perft(&position, (int)tsv_number(cell[1])), tsv_number(cell[2]), "%s",
                     cell[0]);
    }
}

/* One row has a pawn on its second rank, which sit_fen_parse() must refuse. Its moves are still
 * well defined, so the rows are read without any check. */
static sit_position unchecked_position(const char *fen) {
    sit_position position = {.to_move = strstr(fen, " b ") ? SIT_BLACK : SIT_WHITE};
    for (int square = 0; *fen != '['; fen++) {
        if (sit_is_digit(*fen))
            square += *fen - '0';
        else if (*fen != '/')
            sit_put(&position, sit_is_upper(*fen) ? SIT_WHITE : SIT_BLACK,
                    sit_piece_of_letter(*fen), square++ ^ 56);
    }
    return position;
}

Test(moves, promotion_cases_equal_fairy_stockfish) {
    tsv data = tsv_read("moves.tsv");
    for (int row = 0; row < data.rows; row++) {
        const char **cell = data.cell[row];
        sit_position position = unchecked_position(cell[0]);
        char *ucis = test_format("%s", cell[1]);
        char *sans = test_format("%s", cell[2]);
        int count = 0;
        for (; ucis; count++) {
            const char *uci = strsep(&ucis, " ");
            char text[SIT_MOVE_TEXT_BYTES];
            sit_move move;
            cr_assert_eq(sit_move_parse(&position, uci, &move, NULL), SIT_OK, "%s: %s", cell[3],
                         uci);
            cr_expect_str_eq(sit_move_uci(move, text), uci);
            const char *san = strsep(&sans, " ");
            cr_expect_str_eq(sit_move_san(&position, move, text), san);
        }
        cr_expect_eq(perft(&position, 1), count, "%s", cell[3]);
    }
}

/* The rules as they are worded, by playing the move and looking. */
static bool allowed(const sit_position *position, sit_move move) {
    sit_color mover = position->to_move;
    sit_bitboard occupied = sit_occupied(position);
    sit_piece piece = sit_piece_at(position, move.from);
    bool capture = sit_is_capture(position, move);
    sit_position after = *position;
    sit_play(&after, move);
    if (move.promotes) {
        if (move.to != move.from && (occupied & sit_bit(move.to)))
            return false;
        sit_bitboard pawns = sit_men(position, mover, SIT_PAWN);
        bool attacks =
            (sit_attacks(mover, SIT_GENERAL, move.to, 0) & after.by_color[after.to_move]) ||
            sit_in_check(&after);
        bool may_attack = position->may_attack == SIT_ATTACK_ALWAYS ||
                          (position->may_attack == SIT_ATTACK_AFTER_STEP && move.to != move.from);
        if (sit_men(position, mover, SIT_GENERAL) ||
            !(pawns & sit_promoting_squares(mover, SIT_PAWN, sit_count(pawns)) &
              sit_bit(move.from)) ||
            !(sit_promotion_targets(move.from) & sit_bit(move.to)) || (attacks && !may_attack))
            return false;
    } else {
        sit_bitboard reach = capture ? sit_attacks(mover, piece, move.from, occupied)
                                     : sit_quiet_targets(mover, piece, move.from, occupied);
        if (!(reach & ~position->by_color[mover] & sit_bit(move.to)))
            return false;
    }
    return !sit_king_attacked(&after, mover);
}

static bool listed(const sit_move_list *list, sit_move move) {
    for (int i = 0; i < list->count; i++)
        if (sit_move_equal(list->moves[i], move))
            return true;
    return false;
}

static bool generators_agree(const sit_position *position) {
    sit_move_list all;
    sit_move_list captures;
    sit_legal_moves(position, &all);
    sit_legal_captures(position, &captures);
    int moves = 0;
    int taking = 0;
    int promoting = 0;
    for (sit_bitboard men = position->by_color[position->to_move]; men;) {
        int from = sit_pop(&men);
        for (int i = 0; i < 128; i++) {
            sit_move move = {(uint8_t)from, (uint8_t)(i % 64), i >= 64};
            if (!allowed(position, move))
                continue;
            bool capture = sit_is_capture(position, move);
            if (!listed(&all, move) || listed(&captures, move) != capture)
                return false;
            moves++;
            taking += capture;
            promoting += move.promotes;
        }
    }
    return moves == all.count && taking == captures.count &&
           sit_has_legal_move(position) == (moves > 0) &&
           sit_can_only_promote(position) == (moves && moves == promoting);
}

Test(moves, generators_equal_trying_every_move) {
    uint64_t seed = 1;
    char fen[SIT_FEN_BYTES];
    for (int i = 0; i < 20000; i++) {
        sit_position position =
            test_random_position(&seed, test_random_material(&seed, 3 + i % 30));
        position.may_attack = (sit_may_attack)test_random(&seed, 3);
        if (sit_position_check(&position, NULL) != SIT_OK || !generators_agree(&position))
            cr_assert_fail("%s", sit_fen_write_position(&position, fen));
    }
}

/* Leaves out each man in turn, and looks at his own bit of the row. Returns whether it attacks. */
static bool expect_rows_agree(const sit_position *before, sit_move move) {
    bool attacks = sit_promotion_attacks(before, move.from, move.to);
    sit_position after = *before;
    sit_play(&after, move);
    char fen[SIT_FEN_BYTES];
    for (sit_bitboard men = sit_occupied(&after) & ~after.by_piece[SIT_KING]; men;) {
        int square = sit_pop(&men);
        sit_position rest = after;
        sit_remove(&rest, sit_bit(square));
        sit_bitboard row =
            sit_promotion_attacks_row(&rest, sit_bit(move.to) & ~sit_bit(square),
                                      sit_color_at(&after, square), sit_piece_at(&after, square));
        if ((row >> square & 1) != attacks)
            cr_assert_fail("%s: %d to %d, without %d", sit_fen_write_position(before, fen),
                           move.from, move.to, square);
    }
    return attacks;
}

Test(moves, a_promotion_attacks_in_its_row_as_it_does_alone) {
    uint64_t seed = 3;
    int met[2] = {0};
    for (int i = 0; i < 40000; i++) {
        sit_position position = test_random_position(&seed, test_random_material(&seed, 3 + i % 8));
        position.may_attack = SIT_ATTACK_ALWAYS;
        sit_move_list list;
        for (int m = sit_legal_moves(&position, &list); m-- > 0 && list.moves[m].promotes;)
            met[expect_rows_agree(&position, list.moves[m])]++;
    }
    cr_expect(met[0] > 1000 && met[1] > 1000, "%d, %d", met[0], met[1]);
}

Test(moves, symmetries_keep_the_moves) {
    uint64_t seed = 2;
    for (int i = 0; i < 300; i++) {
        sit_position position =
            test_random_position(&seed, test_random_material(&seed, 3 + i % 20));
        sit_position mirrored = sit_position_mirrored(&position);
        sit_position swapped = sit_position_color_swapped(&position);
        int king = sit_king_square(&position, SIT_WHITE);
        cr_assert_eq(sit_king_square(&mirrored, SIT_WHITE), king ^ 7);
        cr_assert_eq(sit_king_square(&swapped, SIT_BLACK), king ^ 56);
        cr_assert_eq(perft(&mirrored, 2), perft(&position, 2));
        cr_assert_eq(perft(&swapped, 2), perft(&position, 2));
    }
}

Test(moves, bitboards_that_disagree_are_refused) {
    const sit_position sound = test_state("fairy", "4k3/8/8/8/8/8/R7/4K3 w").position;
    sit_position broken[] = {sound, sound, sound, sound, sound, {.to_move = SIT_WHITE}};
    broken[0].by_color[SIT_BLACK] |= sit_bit(8);
    broken[1].by_piece[SIT_KNIGHT] |= sit_bit(8);
    broken[2].by_piece[SIT_KNIGHT] |= sit_bit(30);
    broken[3].by_color[SIT_WHITE] |= sit_bit(30);
    broken[4].to_move = (sit_color)2;
    for (size_t i = 0; i < sizeof broken / sizeof *broken; i++)
        cr_expect_eq(sit_position_check(&broken[i], NULL), SIT_BAD_INPUT, "case %zu", i);
    cr_expect_not(sit_is_legal(&sound, (sit_move){200, 255, false}));
}
