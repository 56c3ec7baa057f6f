/* `sitb uci` and the example engine as processes, with real pipes. */
#include "tests/support/run.h"
#include "tests/tools/uci/talk.h"

#include <unistd.h>

#define MOCK "'" TEST_SOURCE_DIR "/tests/tools/uci/mock-engine.sh'"
#define HANDSHAKE "uci\nsetoption name UCI_Variant value sittuyin\nisready\n"

TestSuite(process, .timeout = 120);

static run_result through(const char *engine, const char *input) {
    return run_sitb_with_input(input, "uci", "--dir", test_tables_dir(), "--engine", engine);
}

/* The remark on the tables comes whenever they have been listed. */
static const char *without_remarks(char *text) {
    for (char *at; (at = strstr(text, "info string sitb: "));)
        memmove(at, strchr(at, '\n') + 1, strlen(strchr(at, '\n')));
    return text;
}

Test(process, the_end_of_input_ends_an_endless_search) {
    run_result run =
        run_sitb_with_input(MATE_IN_ONE "go infinite", "uci", "--dir", test_tables_dir());
    cr_assert_eq(run.status, 0);
    ASSERT_HAS(run.out, "bestmove a1a8\n");
    cr_assert_str_empty(run.err);
}

Test(process, says_how_to_make_a_missing_table) {
    const char *dir = test_format("%s/my tables", test_temp_dir());
    run_result run = run_sitb_with_input(MATE_IN_26 "go\n", "uci", "--dir", dir);
    cr_assert_eq(run.status, 0);
    ASSERT_HAS(run.out, test_format("run: sitb generate --rules fairy --dir '%s' KSFvK\n", dir));
    ASSERT_LACKS(run.out, "(none)");
}

Test(process, a_damaged_table_fails_the_run) {
    run_result run =
        run_sitb_with_input(MATE_IN_ONE "go\ngo\n", "uci", "--dir", damaged_tables_dir());
    cr_assert_eq(run.status, 1);
    cr_assert_eq(count_of(run.out, "bestmove"), 2);
    cr_assert_eq(count_of(run.err, "\n"), 1);
    ASSERT_HAS(run.err, "KRvK.dtm");
}

Test(process, no_shell_reads_the_command) {
    run_result run = through(MOCK "\tsound  'a b' \"c \\\" d\" e\\ f '' $HOME; `id` * >x", "uci\n");
    cr_assert_eq(run.status, 0, "%s", run.err);
    ASSERT_HAS(without_remarks(run.out),
               "info string <a b>\ninfo string <c \" d>\ninfo string <e f>\n"
               "info string <>\ninfo string <$HOME;>\ninfo string <`id`>\n"
               "info string <*>\ninfo string <>x>\noption");
}

Test(process, a_path_alone_needs_no_quotes) {
    const char *path = test_format("%s/it's my engine", test_temp_dir());
    cr_assert_eq(symlink(TEST_SOURCE_DIR "/tests/tools/uci/mock-engine.sh", path), 0);
    ASSERT_HAS(through(path, "uci\n").out, "uciok\n");
}

Test(process, a_bad_command_is_refused) {
    static const struct {
        const char *command;
        int status;
        const char *message;
    } rows[] = {{" ", 2, "is empty"},
                {"engine 'a", 2, "quote open"},
                {"./no-such-engine", 1, "cannot start the engine './no-such-engine'"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        run_result run = through(rows[i].command, "uci\n");
        cr_assert_eq(run.status, rows[i].status);
        ASSERT_HAS(run.err, rows[i].message);
    }
}

Test(process, the_engines_death_is_reported_whenever_it_comes) {
    static const char *const rows[][2] = {
        {"false", "status 1"},
        {"true", "status 0"},
        {MOCK " exit-at-uci", "status 0"},
        {MOCK " exit-at-isready", "status 0"},
        {MOCK " exit-at-position", "status 0"},
        {MOCK " exit-at-go", "status 0"},
        {MOCK " crash-at-go", "signal 9"},
        {MOCK " crash-at-quit", "signal 9"},
        {MOCK " close-at-go", "closed its pipe"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        run_result run = through(rows[i][0], HANDSHAKE "position startpos\ngo depth 1\n");
        cr_assert_eq(run.status, 1, "%s", rows[i][0]);
        ASSERT_HAS(rest_after(run.err, "sitb: the engine died"), rows[i][1]);
        ASSERT_HAS(run.out, "info string sitb: error: the engine died");
    }
}

/* A FIFO that is open for both reading and writing is an input that never ends. */
static run_result run_with_idle_gui(const char *engine) {
    const char *script = "mkfifo \"$1\" && exec \"$2\" uci --engine \"$3\" <>\"$1\"";
    const char *fifo = test_format("%s/fifo", test_temp_dir());
    return run_program(
        NULL, (const char *const[]){"sh", "-c", script, "sh", fifo, TEST_SITB, engine, NULL});
}

Test(process, a_death_is_noticed_while_the_gui_is_idle) {
    run_result run = run_with_idle_gui("printf 'last words'");
    cr_assert_eq(run.status, 1);
    ASSERT_HAS(run.out,
               "last words\ninfo string sitb: error: the engine died: it exited with status 0\n");
}

Test(process, an_engine_may_quit_in_a_search_and_must_not_stay) {
    run_result run = through(MOCK " sound", HANDSHAKE "go infinite\nquit\n");
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_eq(count_of(run.out, "readyok"), 1);
    run = through(MOCK " stay", HANDSHAKE "quit\n");
    cr_assert_eq(run.status, 0);
    ASSERT_HAS(run.err, "did not quit, and was killed");
}

Test(process, quit_is_obeyed_behind_a_search_that_keeps_writing) {
    const char *input = HANDSHAKE "go depth 99\ngo depth 99\nquit\n";
    run_result run = through(MOCK " chatter", input);
    cr_assert_eq(run.status, 0, "%s", run.err);
    ASSERT_HAS(run.out, "bestmove K@e2\n");
    run = through(MOCK " chatter-on", input);
    cr_assert_eq(run.status, 1);
    ASSERT_HAS(run.err, "does not answer, and was killed");
}

Test(process, full_pipes_both_ways_do_not_deadlock) {
    enum { LINES = 12000 };
    char *input = test_keep(calloc(LINES + 1, strlen("isready\n")));
    for (char *at = input; at < input + LINES * strlen("isready\n");)
        at = stpcpy(at, "isready\n");
    run_result run = through(MOCK " flood", input);
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_eq(count_of(without_remarks(run.out), "info string"), 50000);
    cr_assert_eq(count_of(run.out, "readyok\n"), LINES);
}

Test(process, passes_through_to_fairy_stockfish) {
    run_result run = through(TEST_FAIRY_STOCKFISH, HANDSHAKE
                             "position startpos moves K@e2\ngo infinite\nstop\n" MATE_IN_26
                             "go\n" ONE_DRAWING_MOVE "go depth 3\n"
                             "setoption name UCI_Variant value chess\nposition startpos\n"
                             "go depth 1 searchmoves e2e4\n");
    cr_assert_eq(run.status, 0, "%s", run.err);
    ASSERT_HAS(run.out, "id name Fairy-Stockfish");
    ASSERT_HAS(run.out, "option name Threads");
    cr_assert_eq(rest_after(run.out, "bestmove ")[1], '@');
    ASSERT_HAS(strstr(run.out, "bestmove "), " score mate 26 ");
    ASSERT_HAS(strstr(run.out, " score mate 26 "), "bestmove h2g2");
    ASSERT_HAS(strstr(run.out, "bestmove h2g2"), "bestmove e2e4");
    cr_assert_eq(count_of(run.out, "bestmove "), 4);
}

static const char *ask_example(const char *dir, const char *input) {
    run_result run = run_program(
        input, (const char *const[]){TEST_BUILD_DIR "/tools/example_engine", dir, NULL});
    cr_assert_eq(run.status, 0, "%s", run.err);
    return run.out;
}

Test(process, the_example_engine_probes_at_the_root) {
    const char *out = ask_example(test_tables_dir(), "uci\n" MATE_IN_26 "go\n");
    ASSERT_HAS(out, "uciok\ninfo string tables: win\nbestmove e1");
    ASSERT_HAS(ask_example(test_tables_dir(), "position fen 8/8/8/8/8/7k/R7/K7 w moves a2g2\ngo\n"),
               "tables: draw\nbestmove h3g2\n");
    ASSERT_HAS(ask_example(damaged_tables_dir(), MATE_IN_ONE "go\n"), "KRvK.dtm");
}

Test(process, the_example_engine_probes_in_its_search) {
    /* The rook falls at the third ply. */
    const char *input = "position fen r3k3/8/8/8/8/8/8/F3K2R w\ngo depth 5\n";
    const char *out = ask_example(test_tables_dir(), input);
    ASSERT_HAS(out, "score cp 19997 ");
    ASSERT_HAS(out, "bestmove h1h8\n");
    ASSERT_HAS(ask_example(test_temp_dir(), input), " tbhits 0\n");
}
