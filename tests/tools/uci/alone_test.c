/* The session without an engine. */
#include "tests/tools/uci/talk.h"

static uci_session *alone(void) { return talk_start(open_full_set("fairy", 0), false); }

static const char *answer(uci_session *session, const char *fen, const char *go) {
    return gui_says(session, test_format("position fen %s\n%s\n", fen, go)).gui;
}

static int pv_plies(const char *text) { return count_of(rest_after(text, " pv "), " ") + 1; }

Test(alone, names_itself_and_its_options) {
    sent reply = gui_says(alone(), "uci\nisready\n");
    ASSERT_HAS(reply.gui, "id name sitb");
    ASSERT_HAS(reply.gui, "option name UCI_Variant type combo default sittuyin var sittuyin\n");
    ASSERT_HAS(reply.gui, "\nuciok\nreadyok\n");
    cr_assert_str_empty(reply.engine);
}

Test(alone, gives_the_whole_line_to_mate) {
    uci_session *session = alone();
    const char *text = gui_says(session, MATE_IN_26 "go\n").gui;
    ASSERT_HAS(text, " score mate 26 ");
    cr_assert_eq(pv_plies(text), 51);
    const char *pv = rest_after(text, " pv ");
    cr_assert_str_eq(rest_after(text, "bestmove "), test_format("%.4s ponder %.4s", pv, pv + 5));
    const char *fen = "4k3/8/8/8/8/8/8/2FSK3 w moves";
    ASSERT_HAS(answer(session, test_format("%s %.4s", fen, pv), "go"), " score mate -25 ");
    cr_assert_str_eq(answer(session, test_format("%s %s", fen, pv), "go"),
                     "info depth 0 score mate 0\nbestmove (none)\n");
}

Test(alone, scores_mate_only_inside_the_limits) {
    static const char *const rows[][2] = {
        {"7k/8/6K1/8/8/8/8/R7 w - 32 31 1", "score mate 1 "},
        {"7k/8/6K1/8/8/8/8/R7 w - - 99 1", "score mate 1 "},
        {"4k3/8/8/8/8/8/8/2FSK3 w - 88 37 1 hmvc 0;", "score mate 26 "},
        {"4k3/8/8/8/8/8/8/2FSK3 w - 88 39 1 hmvc 0;", "score cp 1 "},
        {"4k3/8/8/8/8/8/8/2FSK3 w - 88 39 1 hmvc 0; moves e1e2", "score cp -1 "},
        {"4k3/8/8/8/8/8/8/2FSK3 w - 128 61 1", "score cp 10000 "},
        {"4k3/8/8/8/8/8/8/2FSK3 w - - 49 1", "score mate 26 "},
        {"4k3/8/8/8/8/8/8/2FSK3 w - - 50 1", "score cp "},
        /* The capture restarts the clock, so the mate fits after all. */
        {"4k2r/8/8/8/8/8/8/4K2R w - - 99 1", "score mate "},
        {"7k/8/6K1/8/8/8/8/R7 w - 32 33 1", "score cp 0 "},
        {"7k/8/6K1/8/8/8/8/R7 w - - 100 1", "score cp 0 "},
        {"7k/8/6K1/8/8/8/8/N7 w", "score cp 0 "},
    };
    uci_session *session = alone();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *text = answer(session, rows[i][0], "go");
        cr_expect(strstr(text, rows[i][1]), "%s:\n%s", rows[i][0], text);
        ASSERT_LACKS(text, "(none)");
    }
}

Test(alone, a_win_that_restarts_the_clock_is_a_mate) {
    /* Mate in two comes a ply too late, so a rook is given up. */
    const char *text = answer(alone(), "k7/8/8/8/8/8/8/1RR1K3 w - 128 99 1 hmvc 98;", "go wtime 0");
    ASSERT_HAS(text, " score mate 11 ");
    ASSERT_HAS(text, "bestmove b1b7");
}

Test(alone, counts_its_hits) {
    /* The position and its twenty moves. */
    ASSERT_HAS(gui_says(alone(), MATE_IN_ONE "go\n").gui, " tbhits 21 ");
}

Test(alone, tells_an_xboard_gui_what_it_needs) {
    uci_session *session = alone();
    const char *text = gui_says(session, "xboard\nprotover 2\naccepted done\ngo\n").gui;
    ASSERT_HAS(rest_after(text, "tellusererror sitb is a UCI engine"), "uci2wb");
    ASSERT_HAS(text, " done=1\nError (sitb speaks only UCI): go\n");
    ASSERT_HAS(gui_says(session, "uci\n" MATE_IN_ONE "go\n").gui, "bestmove a1a8");
}

Test(alone, describes_the_variant_for_uci2wb) {
    cr_assert_str_eq(
        gui_says(alone(), "setoption name UCI_Variant value sittuyin\n").gui,
        "info string variant sittuyin files 8 ranks 8 pocket 6 template normal startpos "
        "8/8/4pppp/pppp4/4PPPP/PPPP4/8/8[KSSFRRNNkssfrrnn] w - - 0 1\n");
}

Test(alone, plays_on_well_when_the_gui_ignores_a_draw) {
    const char *text = answer(alone(), "7k/8/6K1/8/8/8/8/R7 w - 32 33 1", "go");
    ASSERT_HAS(text, "already drawn by count");
    ASSERT_HAS(text, "bestmove a1a8\n");
    text = answer(talk_start(open_full_set("classic", 0), false), "7k/8/8/n7/8/8/8/R3K3 w", "go");
    ASSERT_HAS(text, "already drawn by material");
    ASSERT_LACKS(text, "(none)");
}

Test(alone, a_repetition_is_no_mate) {
    const char *fen = "8/8/8/4k3/8/8/8/R3K3 w moves a1a2 e5e4 a2a1 e4e5 a1a2 e5e4 a2a1";
    const char *text = answer(alone(), fen, "go");
    ASSERT_HAS(text, "score cp 0 ");
    ASSERT_HAS(text, "bestmove e4e5\n");
    text = answer(talk_start(open_full_set("unlimited", 0), false), fen, "go");
    ASSERT_HAS(text, "score mate -");
}

Test(alone, tells_of_a_third_repetition_where_it_draws_and_plays_on) {
    const char *fen = "7k/8/6K1/8/8/8/8/R7 w moves a1b1 h8g8 b1a1 g8h8 a1b1 h8g8 b1a1 g8h8";
    const char *text = answer(alone(), fen, "go");
    ASSERT_HAS(text, "already drawn by repetition");
    ASSERT_HAS(text, "score cp 0 ");
    ASSERT_HAS(text, "bestmove a1a8\n");
    text = answer(talk_start(open_full_set("cutechess", 0), false), fen, "go");
    ASSERT_LACKS(text, "repetition");
    ASSERT_HAS(text, "score mate 1 ");
}

Test(alone, tells_of_a_promotion_stalemate) {
    const char *text = answer(alone(), "1k4PK/3r4/8/8/8/8/8/8 w", "go");
    ASSERT_HAS(text, "claim a draw by promotion stalemate");
    ASSERT_HAS(text, "score cp 0 ");
    ASSERT_HAS(text, "bestmove g8");
}

Test(alone, multipv_lists_the_best_moves_in_order) {
    uci_session *session = alone();
    const char *text = gui_says(session, "setoption name multipv value 3\n" MATE_IN_ONE "go\n").gui;
    cr_assert_eq(count_of(text, " pv "), 3);
    ASSERT_HAS(text, "multipv 1 score mate 1 ");
    ASSERT_HAS(text, "multipv 3 score mate 2 ");
    text = gui_says(session, "setoption name MultiPV value 500\ngo\n").gui;
    cr_assert_eq(count_of(text, " pv "), 20);
    ASSERT_HAS(gui_says(session, "setoption name MultiPV value 0\n").gui, "MultiPV is a number");
}

Test(alone, searchmoves_limits_the_choice) {
    uci_session *session = alone();
    const char *text = gui_says(session, MATE_IN_ONE "go searchmoves g6g5 zz a1b1 depth 3\n").gui;
    ASSERT_HAS(text, "score mate 2 ");
    ASSERT_HAS(text, "bestmove a1b1");
    text = gui_says(session, "go searchmoves a1b2\n").gui;
    ASSERT_HAS(text, "names no legal move");
    ASSERT_HAS(text, "bestmove a1a8");
    ASSERT_HAS(gui_says(session, "position startpos\ngo searchmoves N@g3\n").gui,
               "bestmove N@g3\n");
}

Test(alone, holds_its_move_until_told) {
    static const char *const rows[][3] = {
        {"go infinite\n", "ponderhit\n", "stop\n"},
        {"go ponder wtime 100 btime 100\n", "debug on\n", "ponderhit\n"},
        {"go ponder\n", "", "stop\n"},
        {"go ponder infinite\n", "ponderhit\n", "quit\n"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        uci_session *session = alone();
        const char *text = gui_says(session, test_format(MATE_IN_ONE "%s", rows[i][0])).gui;
        ASSERT_HAS(text, " pv a1a8\n");
        ASSERT_LACKS(text, "bestmove");
        cr_assert_str_eq(gui_says(session, test_format("%sisready\n", rows[i][1])).gui,
                         "readyok\n");
        cr_assert_str_eq(gui_says(session, rows[i][2]).gui, "bestmove a1a8\n");
        cr_assert_str_empty(gui_says(session, "stop\nponderhit\n").gui);
    }
}

Test(alone, every_go_gets_its_own_move) {
    uci_session *session = alone();
    const char *text =
        gui_says(session, MATE_IN_ONE "go infinite\n" ONE_DRAWING_MOVE "go infinite").gui;
    ASSERT_LACKS(text, "bestmove");
    uci_session_end_input(session);
    text = gui_says(session, "").gui;
    cr_assert_eq(count_of(text, "bestmove"), 2);
    cr_assert_str_eq(rest_after(text, "bestmove "), "a1a8");
    ASSERT_HAS(text, "bestmove h2g2");
    cr_assert(session->quit);
}

Test(alone, time_shortens_the_line_and_nothing_else) {
    uci_session *session = alone();
    talk_set_tick_ms(100);
    static const char *const hurried[] = {"go wtime 6000 btime 999999\n", "go movetime 500\n",
                                          "go infinite\nstop\n"};
    for (size_t i = 0; i < COUNT_OF(hurried); i++) {
        const char *text = gui_says(session, test_format(MATE_IN_26 "%s", hurried[i])).gui;
        ASSERT_HAS(text, " score mate 26 ");
        cr_assert_lt(pv_plies(text), 20, "%s", hurried[i]);
    }
    cr_assert_eq(pv_plies(gui_says(session, "go depth 1\nquit\n").gui), 51);
}

Test(alone, plays_legal_moves_from_the_set_up_on) {
    uci_session *session = alone();
    const char *position = "position startpos moves";
    for (int ply = 0; ply < 40; ply++) {
        const char *text = gui_says(session, test_format("%s\ngo\n", position)).gui;
        ASSERT_HAS(text, "info string sitb: the position is outside the tables");
        ASSERT_LACKS(text, "score");
        const char *move = rest_after(text, "bestmove ");
        cr_assert_eq(move[1] == '@', ply < 16, "%s", move);
        position = test_format("%s %s", position, move);
    }
}

Test(alone, without_a_table_it_looks_for_material_and_mate) {
    static const char *const cases[][2] = {
        /* The position, and every good move. */
        {"8/8/8/8/8/2k5/1R6/4K3 w", "b2a2 b2d2 b2e2 b2f2 b2g2 b2h2 b2b1 b2b5 b2b6 b2b7 b2b8"},
        {"8/8/8/8/8/2k5/1R6/4K3 b", "c3b2"},
        {"k7/8/8/2K5/8/8/8/7R w", "c5b6"},
        {"7k/8/8/8/8/8/R7/1R2K3 w", "a2a7 b1b7 a2g2 b1g1"},
        /* A fork, and a free elephant before a guarded knight that costs the rook. */
        {"r3k3/8/5ppp/3N4/8/PPP5/8/4K3 w", "d5c7"},
        {"7k/8/1p3ppp/n7/8/6PP/8/R2s3K w", "a1d1"},
        /* The last drop gives mate. */
        {"k7/2K5/8/8/8/8/8/8[R] w", "R@a1"},
        /* The weaker side takes a third repetition. */
        {"7k/8/8/8/8/PPPPP3/8/RR2K3 w moves a1a2 h8g8 a2a1 g8h8 a1a2 h8g8 a2a1", "g8h8"},
    };
    uci_session *session = talk_start_in(test_temp_dir(), false, -1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = answer(session, cases[i][0], "go movetime 1000");
        ASSERT_HAS(text, "outside the tables");
        cr_expect(strstr(cases[i][1], rest_after(text, "bestmove ")), "%s: %s", cases[i][0], text);
    }
    ASSERT_HAS(answer(session, cases[0][0], "go searchmoves e1d1 b2h2"), "bestmove b2h2\n");
}

Test(alone, sees_a_way_into_the_tables) {
    const char *text = answer(alone(), "4k2r/8/8/8/8/8/8/F3K2R w", "go");
    ASSERT_HAS(text, " score mate 15 ");
    ASSERT_HAS(text, "bestmove h1h8 ");
}

Test(alone, reads_lines_however_they_are_spaced) {
    static const char *const inputs[] = {
        "\xEF\xBB\xBFposition fen 7k/8/6K1/8/8/8/8/R7 w\r\n\r\ngo\r\n",
        " \tposition\t fen  7k/8/6K1/8/8/8/8/R7[-]\tw - - 0 1 moves \n\n\t go  \n",
        "position fen 7k/8/6K1/8/8/8/8/R7 w\rgo\r",
        "joho\njoho position joho fen 7k/8/6K1/8/8/8/8/R7 w\njoho go joho depth 3 joho\n",
    };
    const char *clean = gui_says(alone(), MATE_IN_ONE "go\n").gui;
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        uci_session *session = alone();
        const char *text = "";
        for (const char *at = inputs[i]; *at; at++)
            text = test_format("%s%s", text, gui_says(session, test_format("%c", *at)).gui);
        cr_assert_str_eq(text, clean);
    }
}

static const char *repeated(const char *part, size_t times) {
    size_t length = strlen(part);
    char *text = test_keep(calloc(times * length + 1, 1));
    for (size_t i = 0; i < times * length; i++)
        text[i] = part[i % length];
    return text;
}

Test(alone, a_refused_position_is_not_answered_for_the_one_before) {
    const char *shuffle = "position fen 7k/8/8/8/8/8/8/RK6 w moves";
    const char *most = repeated(" a1a2 h8h7 a2a1 h7h8", UCI_MAX_PLIES / 4);
    const char *const rows[][2] = {
        {"position", "needs 'startpos' or 'fen'"},
        {"position fen", "it is empty"},
        {"position fen 7k/8/6K1/8/8/8/8/R6 w", "rank 1 has 7 squares"},
        {"position startpos moves K@e2 R@a7", "ply 2: illegal move 'R@a7'"},
        {"position fen 7k/8/6K1/8/8/8/8/R7 w moves a1b2", "ply 1: illegal move 'a1b2'"},
        {test_format("position fen %s", repeated("8", 5000)), "longer than 4096"},
        {test_format("%s%s a1a2", shuffle, most), "at most 10000 plies"},
        {test_format("position %s", repeated("go ", UCI_MAX_LINE_BYTES)), "at most 131072 bytes"},
        {"setoption name UCI_Variant value makruk", "the only variant is sittuyin"},
    };
    uci_session *session = alone();
    ASSERT_LACKS(gui_says(session, test_format("%s%s\ngo\n", shuffle, most)).gui, "(none)");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        ASSERT_HAS(gui_says(session, MATE_IN_ONE "go\n").gui, "bestmove a1a8");
        ASSERT_HAS(gui_says(session, test_format("%s\n", rows[i][0])).gui, rows[i][1]);
        cr_assert_str_eq(rest_after(gui_says(session, "go\n").gui, "bestmove "), "(none)");
    }
}

Test(alone, a_long_line_is_refused_before_it_ends_and_not_kept) {
    uci_session *session = alone();
    const char *piece = repeated("x", UCI_MAX_LINE_BYTES + 1);
    ASSERT_HAS(gui_says(session, piece).gui, "at most 131072 bytes");
    for (int i = 0; i < 20; i++)
        cr_assert_str_empty(gui_says(session, piece).gui);
    cr_assert_lt(session->from_gui.capacity, 4 * UCI_MAX_LINE_BYTES);
    cr_assert_str_eq(gui_says(session, " isready\r\nisready\n").gui, "readyok\n");
}

Test(alone, a_damaged_table_is_named_and_gives_no_score) {
    sitb_set *set = partial_set_open(&(partial_set){damaged_tables_dir(), "fairy"});
    const char *text = gui_says(talk_start(set, false), COUNTED_MATE_IN_ONE "go\n").gui;
    ASSERT_HAS(rest_after(text, "info string sitb: error: "), "KRvK.dtm");
    ASSERT_HAS(text, "unless a clock runs out: a table cannot be read\nbestmove a1a8\n");
    ASSERT_LACKS(text, "score");
    ASSERT_LACKS(text, "(none)");
}

Test(alone, before_the_count_runs_the_results_stand_in_for_a_damaged_table) {
    sitb_set *set = partial_set_open(&(partial_set){damaged_tables_dir(), "fairy"});
    const char *text = gui_says(talk_start(set, false), MATE_IN_ONE "go\n").gui;
    ASSERT_HAS(rest_after(text, "info string sitb: error: "), "KRvK.dtm");
    ASSERT_HAS(text, "win; this move keeps it");
    ASSERT_HAS(text, "bestmove a1a8\n");
}
