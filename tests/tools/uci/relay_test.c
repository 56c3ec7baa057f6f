/* The session between a GUI and an engine. */
#include "tests/tools/uci/talk.h"

#define VARIANTS "option name UCI_Variant type combo default chess var chess var sittuyin\n"

#define OUR_OPTIONS                                                                                \
    "option name TablebasePath type string default %s\n"                                           \
    "option name TablebaseRules type string default fairy\n"                                       \
    "option name TablebaseCache type spin default 256 min 1 max 1048576\n"                         \
    "option name TablebaseMen type spin default 12 min 0 max 12\n"

/* An engine's answer to `uci`, as the GUI gets it. */
static const char *handshake(const char *lines) {
    return test_format("%s" OUR_OPTIONS "uciok\n", lines, test_tables_dir());
}

static uci_session *relay(void) { return talk_start(open_full_set("fairy", 0), true); }

static void assert_sent(sent reply, const char *gui, const char *engine) {
    cr_assert_str_eq(reply.gui, gui);
    cr_assert_str_eq(reply.engine, engine);
}

static void assert_passes_down(uci_session *session, const char *text) {
    assert_sent(gui_says(session, text), "", text);
}

static void assert_passes_up(uci_session *session, const char *text) {
    assert_sent(engine_says(session, text), text, "");
}

Test(relay, passes_everything_through_outside_the_tables) {
    uci_session *session = relay();
    assert_passes_down(session, "uci\n");
    assert_sent(engine_says(session, "id name Other\n\n" VARIANTS "uciok\n"),
                handshake("id name Other\n\n" VARIANTS), "");
    assert_passes_down(session, "setoption name UCI_Variant value sittuyin\n"
                                "setoption name Debug Log File value a  go b\n"
                                "d\nucinewgame\nisready\n");
    assert_passes_up(session, "readyok\n");
    assert_passes_down(session,
                       "position startpos moves K@e2 R@a8\ngo ponder wtime 9\nponderhit\nstop\n");
    assert_passes_up(session, "info depth 1 pv N@e3\nbestmove N@e3 ponder K@b7\n");
    assert_passes_down(session, "position fen 3rk3/8/8/8/8/8/8/F3K2R w\ngo perft 1\ngo depth 1\n");
    assert_passes_up(session, "bestmove a1b2\n");
    assert_passes_down(session, "quit\n");
}

Test(relay, the_engine_gets_xboards_chess_letters_as_sittuyins) {
    const char *const rows[][2] = {
        {"fen 8/8/8/8/8/8/8/b7[BQKqk] b - - 0 1 moves Q@e8 B@a2 K@h8 Q@b2",
         "fen 8/8/8/8/8/8/8/s7[SFKfk] b - - 0 1 moves F@e8 S@a2 K@h8 F@b2"},
        /* A pawn's step to the last rank, a capture there, and a promotion. */
        {"fen 1n5k/P1P5/8/4P3/8/8/7p/K7 w - - 0 1 moves c7c8q h2h1q a7b8q h8h7 e5f6q",
         "fen 1n5k/P1P5/8/4P3/8/8/7p/K7 w - - 0 1 moves c7c8 h2h1 a7b8 h8h7 e5f6f"},
        {"startpos moves", "startpos "}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        assert_sent(gui_says(relay(), test_format("position %s\n", rows[i][0])), "",
                    test_format("position %s\n", rows[i][1]));
}

Test(relay, the_variant_is_described_as_xboard_can_read_it) {
    uci_session *session = relay();
    assert_passes_up(session, "info string variant makruk template makruk startpos 8\n");
    const char *text =
        engine_says(session, "info string variant sittuyin template bughouse startpos 8\n").gui;
    ASSERT_HAS(text, " template normal startpos 8/8/4pppp/");
    ASSERT_LACKS(text, "bughouse");
}

Test(relay, leaves_other_variants_alone) {
    uci_session *session = relay();
    assert_sent(gui_says(session, "uci\n" MATE_IN_ONE "go\n"), "", "uci\n");
    assert_sent(engine_says(session, VARIANTS "uciok\n"), handshake(VARIANTS), MATE_IN_ONE "go\n");
    assert_passes_up(session, "bestmove a1a2\n");
    assert_passes_down(session,
                       "setoption name UCI_Variant value makruk\n" MATE_IN_ONE "joho go\n");
    assert_passes_up(session, "bestmove a1a3\n");
    ASSERT_HAS(
        gui_says(session, "setoption name uci_variant value Sittuyin\n" MATE_IN_ONE "go\n").gui,
        "bestmove a1a8\n");
}

Test(relay, the_guis_variant_beats_a_default_that_arrives_later) {
    uci_session *session = relay();
    gui_says(session,
             "uci\nsetoption name UCI_Variant value sittuyin\nisready\n" MATE_IN_ONE "go\n");
    assert_sent(engine_says(session, VARIANTS "uciok\n"), handshake(VARIANTS), MATE_IN_ONE);
    sent reply = engine_says(session, "readyok\n");
    cr_assert_eq(strstr(reply.gui, "readyok\n"), reply.gui);
    ASSERT_HAS(reply.gui, "bestmove a1a8\n");
    cr_assert_str_empty(reply.engine);
}

Test(relay, follows_drops_and_clocks_into_the_tables) {
    uci_session *session = relay();
    const char *game = "position fen 8/8/8/8/8/8/8/8[KRk] w - - 0 1 moves K@e1 K@e8 R@a1";
    ASSERT_HAS(gui_says(session, test_format("%s\ngo\n", game)).gui, "sitb: loss\n");
    sent reply = gui_says(
        session, test_format("%s e8e7 a1a2 e7e6 a2b2 e6e5 b2a2 e5d5 a2b2 d5e5 b2c2\ngo\n", game));
    ASSERT_HAS(reply.gui, "sitb: blessed-loss by count\n");
    ASSERT_HAS(reply.gui, "bestmove");
    ASSERT_LACKS(reply.engine, "go");
}

Test(relay, the_engine_chooses_among_the_drawing_moves) {
    uci_session *session = relay();
    sent reply = gui_says(session, ONE_DRAWING_MOVE "go searchmoves h2h3 h2g2 wtime 5 btime 6\n");
    assert_sent(reply, "info string sitb: draw\ninfo tbhits 4\n",
                ONE_DRAWING_MOVE "go wtime 5 btime 6 searchmoves h2g2\n");
    assert_passes_up(session, "info depth 1 pv h2g2\nbestmove h2g2 ponder a1a2\n");

    reply = gui_says(session, "position fen r6k/8/8/8/8/8/8/1R5K w\ngo infinite\n");
    const char *choices = rest_after(reply.engine, "go infinite searchmoves");
    ASSERT_HAS(choices, " b1b2");
    ASSERT_HAS(choices, " h1g2");
    ASSERT_LACKS(choices, " b1a1");
    ASSERT_LACKS(choices, " b1b8");
    assert_passes_down(session, "stop\n");
    assert_passes_up(session, "bestmove h1g2\n");
}

Test(relay, an_engine_that_ignores_searchmoves_cannot_lose_the_draw) {
    uci_session *session = relay();
    gui_says(session, ONE_DRAWING_MOVE "go\n");
    const char *text = engine_says(session, "bestmove h2h3\n").gui;
    ASSERT_HAS(text, "'h2h3' is not among");
    cr_assert_str_eq(rest_after(text, "bestmove "), "h2g2");
}

Test(relay, an_engine_that_is_turned_down_plays_alone) {
    static const char *const rows[][2] = {
        {"Skill Level value 19", "Skill Level value 20"},
        {"skill level value -3", "skill level value 20"},
        {"UCI_LimitStrength value true", "UCI_LimitStrength value false"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        uci_session *session = relay();
        gui_says(session, test_format("uci\nsetoption name %s\n", rows[i][0]));
        engine_says(session, "option name Skill Level type spin default 20 min -20 max 20\n"
                             "option name UCI_LimitStrength type check default false\nuciok\n");
        sent reply = gui_says(session, MATE_IN_ONE "go\n");
        ASSERT_HAS(reply.gui, "strength is turned down");
        cr_assert_str_eq(reply.engine, MATE_IN_ONE "go\n");
        assert_passes_up(session, "bestmove a1a2\n");
        assert_passes_down(session, ONE_DRAWING_MOVE "go\n");
        assert_passes_up(session, "bestmove h2h3\n");
        reply = gui_says(session, test_format("setoption name %s\ngo\n", rows[i][1]));
        ASSERT_HAS(reply.engine, "go searchmoves h2g2\n");
    }
    uci_session *session = relay();
    gui_says(session, "uci\nsetoption name Skill Level value 1\n" MATE_IN_ONE "go\n");
    ASSERT_HAS(engine_says(session, "uciok\n").gui, "bestmove a1a8\n");
}

Test(relay, our_options_and_xboard_stop_with_us) {
    uci_session *session = relay();
    sent reply = gui_says(session, "xboard\nprotover 2\nnew\ngo\n");
    ASSERT_HAS(reply.gui, "tellusererror ");
    cr_assert_str_empty(reply.engine);
    gui_says(session, "uci\n");
    engine_says(session, "uciok\n");
    assert_sent(gui_says(session, "setoption name TablebaseMen value 2\n" MATE_IN_ONE "go\n"), "",
                MATE_IN_ONE "go\n");
}

Test(relay, claims_a_promotion_stalemate_itself) {
    sent reply = gui_says(relay(), "position fen 1k4PK/3r4/8/8/8/8/8/8 w\ngo\n");
    ASSERT_HAS(reply.gui, "claim a draw");
    ASSERT_LACKS(reply.engine, "go");
}

Test(relay, the_engine_searches_for_a_way_where_only_results_are_at_hand) {
    partial_set partial = partial_set_make("classic");
    partial_set_link(&partial, "*.wdl");
    partial_set_link(&partial, "K?vK.dtm");
    sent reply = gui_says(talk_start(partial_set_open(&partial), true),
                          "position fen 8/8/8/3k4/3f4/8/8/2R4K w\ngo\n");
    ASSERT_HAS(reply.gui, "do not settle the best move: no table classic/KRvKF.dtm");
    const char *choices = rest_after(reply.engine, "go searchmoves");
    ASSERT_HAS(choices, " h1g2");
    ASSERT_LACKS(choices, " c1c3");
}

Test(relay, a_late_bestmove_answers_its_own_go) {
    uci_session *session = relay();
    assert_sent(
        gui_says(session, "position startpos\ngo infinite\nstop\n" MATE_IN_ONE "go\nisready\n"), "",
        "position startpos\ngo infinite\nstop\n" MATE_IN_ONE);
    sent reply = engine_says(session, "bestmove K@e2\n");
    cr_assert_str_eq(rest_after(reply.gui, "bestmove "), "K@e2");
    ASSERT_HAS(reply.gui, "bestmove a1a8\n");
    cr_assert_str_eq(reply.engine, "isready\n");
}

Test(relay, an_endless_search_is_stopped_for_the_next_go) {
    uci_session *session = relay();
    assert_sent(gui_says(session, "go infinite\ngo depth 2\n"), "", "go infinite\nstop\n");
    assert_sent(engine_says(session, "bestmove K@e2\n"), "bestmove K@e2\n", "go depth 2\n");
    assert_sent(gui_says(session, "go depth 3\n"), "", "");
}

Test(relay, a_silent_engine_does_not_hide_quit) {
    uci_session *session = relay();
    assert_sent(gui_says(session, "isready\ngo\nstop\n"), "", "isready\n");
    cr_assert_not(uci_session_wants_to_quit(session));
    gui_says(session, "setoption name Book value quit\nquite\n");
    cr_assert_not(uci_session_wants_to_quit(session));
    gui_says(session, "quit\n");
    cr_assert(uci_session_wants_to_quit(session));
}

Test(relay, stray_engine_output_does_not_end_our_search) {
    uci_session *session = relay();
    assert_sent(engine_says(session, "bestmove a1a2\n"), "", "");
    gui_says(session, MATE_IN_ONE "go infinite\n");
    assert_sent(engine_says(session, "info depth 9 pv a1a2\nbestmove a1a2\n"), "", "");
    assert_passes_down(session, "isready\n");
    assert_passes_up(session, "info string hello\nreadyok\n");
    assert_sent(gui_says(session, "stop\n"), "bestmove a1a8\n", "");
}

Test(relay, the_engine_plays_what_we_cannot_follow_or_read) {
    sitb_set *set = partial_set_open(&(partial_set){damaged_tables_dir(), "fairy"});
    uci_session *session = talk_start(set, true);
    sent reply = gui_says(session, COUNTED_MATE_IN_ONE "go\n");
    ASSERT_HAS(reply.gui, "KRvK.dtm");
    cr_assert_str_eq(reply.engine, COUNTED_MATE_IN_ONE "go\n");
    assert_passes_up(session, "bestmove a1a8\n");
    reply = gui_says(session, "position startpos moves e2e4\ngo\n");
    ASSERT_HAS(reply.gui, "illegal move 'e2e4'");
    cr_assert_str_eq(reply.engine, "position startpos moves e2e4\ngo\n");
}

Test(relay, the_engine_never_searches_the_position_before_a_long_line) {
    sent reply =
        gui_says(relay(), test_format("position startpos%*s\ngo\n", UCI_MAX_LINE_BYTES, ""));
    ASSERT_HAS(reply.gui, "bestmove (none)\n");
    cr_assert_str_empty(reply.engine);
}

Test(relay, each_side_gets_clean_lines) {
    uci_session *session = relay();
    assert_sent(gui_says(session, "\xEF\xBB\xBFjoho\tisready\r\n\r\n"), "", "isready\n");
    assert_sent(engine_says(session, "\treadyok\r\n"), "\treadyok\n", "");
    cr_assert_eq(session->relay.readyok_owed, 0);
}
