#include "core/fen.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>
#include <string.h>

#define BOARD "4k3/8/2s5/8/4P3/8/1f6/R3K1F1"
#define LONE "4k3/8/8/8/8/8/R7/4K3"

Test(fen, forms_that_people_write) {
    static const char *const cases[][2] = {
        {BOARD "[] b - - 7 49", BOARD "[] b - - 7 49"},
        {BOARD "[-] b - - 7 49", BOARD "[] b - - 7 49"},
        {BOARD "/ b - - 7 49", BOARD "[] b - - 7 49"},
        {BOARD " [] b - - 7 49", BOARD "[] b - - 7 49"},
        {BOARD " B - 0 7 49", BOARD "[] b - - 7 49"},
        {BOARD " b 7 49", BOARD "[] b - - 7 49"},
        {BOARD "_b_-_-_7_49", BOARD "[] b - - 7 49"},
        {"\xEF\xBB\xBF\r\n \"" BOARD "  b\t- - 7\xC2\xA0 49\" \r\n", BOARD "[] b - - 7 49"},
        {"\xE2\x80\x9C" BOARD " b - - 7 49\xE2\x80\x9D", BOARD "[] b - - 7 49"},
        {BOARD " b - - 7 49 bm Kd7; id \"a; hmvc 3\";", BOARD "[] b - - 7 49"},
        {BOARD " b - - 7 49;D1 20", BOARD "[] b - - 7 49"},
        {BOARD " b - - acd 3; hmvc 7; fmvn 49;", BOARD "[] b - - 7 49"},
        {BOARD " b - - bm Kd7", BOARD "[] b - - 0 1"},
        {"\u200B" BOARD "\u2060 b – –\u3000၇ ၄\u200B၉", BOARD "[] b - - 7 49"},
        {"4♚3/8/2♝5/8/4♙3/8/1♛6/♖3♔1♕1 w", BOARD "[] w - - 0 1"},
        {BOARD " b id \"x\";", BOARD "[] b - - 0 1"},
        {BOARD " b - - 7", BOARD "[] b - - 7 1"},
        {BOARD " b - - 0 0", BOARD "[] b - - 0 1"},
        {BOARD " b -", BOARD "[] b - - 0 1"},
        {BOARD, BOARD "[] w - - 0 1"},
        {"4k3/8/2b5/8/4P3/8/1q~6/R3K1F~1 w", BOARD "[] w - - 0 1"},
        {"4k3/8/2e5/8/4P3/8/1g6/R3K1M1 w", BOARD "[] w - - 0 1"},
        {LONE " b - 32 5 9", LONE "[] b - 32 5 9"},
        {LONE " b - - 40 9", LONE "[] b - 32 0 9"},
        {LONE " w - - 40 9", LONE "[] w - - 40 9"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sit_state state = test_state("classic", cases[i][0]);
        char fen[SIT_FEN_BYTES];
        cr_expect_str_eq(sit_fen_write(&state, fen), cases[i][1], "%s gives %s", cases[i][0], fen);
    }
}

Test(fen, mistakes_name_the_cause) {
    const char *const cases[][2] = {
        {" \r\n", "empty"},
        {"hello", "8 ranks"},
        {"8/8/4pppp/pppp4/4PPPP/PPPP4/8/8[KSSFRRNNkssfrrnn] w - - 0 1", "men in hand"},
        {LONE "/Nn w", "men in hand"},
        {LONE " [N] w", "men in hand"},
        {LONE "[ w", "pocket"},
        {LONE "/8 w", "more than 8 ranks"},
        {"4k3/8/8/8/8/8/4K3 w", "7 ranks"},
        {"4k3/8/8/8/8/8/4K3/ w", "7 ranks"},
        {"4k3/8/8/8/8/8/R8/4K3 w", "rank 2 has 9 squares"},
        {"4k3/8/8/8/8/8/8/4K2 w", "rank 1 has 7 squares"},
        {"4k3/8/8/8/8/8/X7/4K3 w", "not 'X'"},
        {"4k3/8/8/8/8/8/ရ7/4K3 w", "not 'ရ'"},
        {"8/8/8/8/8/8/R7/4K3 w", "black has no king"},
        {"4k3/8/8/8/8/8/K7/4K3 w", "second king"},
        {"4k3/8/8/8/8/8/FQ6/4K3 w", "second general"},
        {"4k3/8/8/8/8/8/RRR5/4K3 w", "3 rooks"},
        {"4k3/8/8/8/P7/PPPPPPPP/8/4K3 w", "9 pawns"},
        {"4k3/8/8/8/8/8/P7/4K3 w", "white pawn on a2 is behind its third rank"},
        {"4k3/7p/8/8/8/8/8/4K3 w", "black pawn on h7"},
        {"4k3/8/8/8/8/8/4R3/4K3 w", "not to move (black) is in check"},
        {"8/8/8/8/8/8/4k3/4K3 w", "in check"},
        {"4k3/n7/8/8/8/8/R7/4K3 w - 32 0 1", "without a lone king"},
        {"4k3/8/8/8/8/P7/R7/4K3 w - 32 0 1", "with a pawn"},
        {LONE " x", "side to move"},
        {LONE " w KQkq - 0 1", "castling"},
        {LONE " w KQkq - bm Ra8;", "castling"},
        {LONE " w - e3 0 1", "en passant"},
        {LONE " w - - -1 1", "halfmove clock"},
        {LONE " w - - abc 1", "halfmove clock"},
        {LONE " w - 32 99999999999999999999 1", "the count is a number"},
        {LONE " w - - 0 1 5", "only EPD"},
        {LONE " w - - 0 1 moves a2a8", "moves must be given apart"},
        {LONE " w moves a2a8", "moves must be given apart"},
        {test_format("%s%5000s", LONE, "w"), "longer than 4096"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sit_state state = {.fullmove = -5};
        sit_error error = {0};
        cr_expect_eq(sit_fen_parse(cases[i][0], sit_rules_builtin("classic"), &state, &error),
                     SIT_BAD_INPUT, "%s", cases[i][0]);
        cr_expect_not_null(strstr(error.message, cases[i][1]), "%s: %s", cases[i][0],
                           error.message);
        cr_expect_eq(state.fullmove, -5);
    }
}

Test(fen, any_number_of_men_reads_back) {
    uint64_t seed = 4;
    for (int i = 0; i < 2000; i++) {
        sit_state state = {test_random_position(&seed, test_random_material(&seed, 2 + i % 31)),
                           {.halfmove = SIT_MAX_CLOCK - i},
                           SIT_MAX_CLOCK - 2 * i};
        char fen[SIT_FEN_BYTES];
        sit_state read = test_state("unlimited", sit_fen_write(&state, fen));
        cr_assert(sit_position_equal(&read.position, &state.position) &&
                      read.clocks.halfmove == state.clocks.halfmove &&
                      read.fullmove == state.fullmove,
                  "%s", fen);
    }
}

Test(fen, rules_without_a_count_ignore_one) {
    cr_expect_eq(test_state("unlimited", LONE " b - 32 40 1").clocks.count_limit_plies, 0);
}

Test(fen, blank_lines) {
    cr_expect(sit_fen_is_blank("\xEF\xBB\xBF \t\r\n"));
    cr_expect_not(sit_fen_is_blank(" 8"));
}
