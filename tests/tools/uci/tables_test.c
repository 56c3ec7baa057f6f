/* Which tables a session has: as it starts, by its options, and when they change under it. */
#include "tests/tools/uci/talk.h"

#include <unistd.h>

#define WON_UNLESS_CLASSIC "position fen 7k/8/8/n7/8/8/8/R3K3 w\n"

static const char *set(uci_session *session, const char *name, const char *value) {
    return gui_says(session, test_format("setoption name %s value %s\nisready\n", name, value)).gui;
}

Test(tables, says_what_it_found) {
    const char *text = gui_says(talk_start_in(test_tables_dir(), false, -1), "").gui;
    cr_assert_str_eq(text, test_format("info string sitb: found 34 endings of up to 4 men under "
                                       "the rules fairy in %s\n",
                                       test_tables_dir()));
    partial_set partial = partial_set_make("fairy");
    partial_set_link(&partial, "KRvK.*");
    ASSERT_HAS(gui_says(talk_start_in(partial.dir, false, -1), "").gui, "files are missing for 4");
}

Test(tables, says_what_it_found_in_their_place) {
    partial_set partial = partial_set_make("classic");
    partial_set_link(&partial, "KRvK.*");
    const char *text = gui_says(talk_start_in(partial.dir, false, -1), "uci\n").gui;
    const char *remark = rest_after(text, "info string sitb: no tables of the rules fairy");
    ASSERT_HAS(remark, "classic");
    ASSERT_HAS(remark, test_format("sitb generate --rules fairy --dir '%s' --men 4", partial.dir));
}

Test(tables, the_options_choose_them_between_games) {
    uci_session *session = talk_start_in(test_temp_dir(), false, -1);
    ASSERT_HAS(gui_says(session, WON_UNLESS_CLASSIC "go\n").gui, "outside the tables");
    const char *link = test_format("%s/my value  tables", test_temp_dir());
    cr_assert_eq(symlink(test_tables_dir(), link), 0);
    ASSERT_HAS(set(session, "tablebasepath", test_format(" \"%s\" ", link)), "found 34 endings");
    ASSERT_HAS(gui_says(session, "go\n").gui, "bestmove a1a5");
    cr_assert_str_eq(set(session, "TablebasePath", link), "readyok\n");

    ASSERT_HAS(set(session, "TablebaseRules", "Classic"), "under the rules classic");
    ASSERT_HAS(gui_says(session, "go\n").gui, "already drawn by material");
    set(session, "TablebaseRules", "<empty>");
    set(session, "TablebaseCache", "1");
    cr_assert_eq(session->settings.tables->cache_bytes, 1 << 20);
    set(session, "TablebaseMen", "3");
    ASSERT_HAS(gui_says(session, "go\n").gui, "it has more than 3 men");
    set(session, "TablebaseMen", "4");
    ASSERT_HAS(gui_says(session, "go\n").gui, " score mate ");
    ASSERT_HAS(set(session, "TablebasePath", ""), "no tables");
}

Test(tables, a_position_that_parts_could_hold_is_looked_up) {
    uci_session *session = talk_start_in(test_tables_dir(), false, -1);
    const char *text = gui_says(session, "position fen 4k3/8/1pp2pp1/1PP2PP1/8/8/8/7K w\ngo\n").gui;
    ASSERT_HAS(text, "--from");
}

Test(tables, new_rules_run_the_clocks_anew) {
    uci_session *session = talk_start_in(test_tables_dir(), false, -1);
    const char *text =
        gui_says(session, "position fen 4k3/8/8/8/8/8/8/2FSK3 w - 88 39 1\ngo\n").gui;
    ASSERT_HAS(text, "cursed-win");
    set(session, "TablebaseRules", "unlimited");
    ASSERT_HAS(gui_says(session, "go\n").gui, " score mate 26 ");
}

Test(tables, a_bad_value_changes_nothing) {
    const char *const rows[][3] = {{"TablebaseRules", "modern", "unknown rule set 'modern'"},
                                   {"TablebaseCache", "0", "from 1 to"},
                                   {"TablebaseMen", "four", "from 0 to"},
                                   {"TablebasePath", test_format("%05000d", 0), "over 4095 bytes"}};
    uci_session *session = talk_start_in(test_tables_dir(), false, -1);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        ASSERT_HAS(rest_after(set(session, rows[i][0], rows[i][1]), "stays as it was"), rows[i][2]);
        ASSERT_HAS(gui_says(session, MATE_IN_ONE "go\n").gui, " score mate 1 ");
    }
}

Test(tables, a_missing_file_is_found_at_the_next_move) {
    partial_set partial = partial_set_make("fairy");
    uci_session *session = talk_start_in(partial.dir, false, -1);
    ASSERT_HAS(gui_says(session, MATE_IN_26 "go\n").gui, "outside the tables");
    partial_set_link(&partial, "*vK.*");
    ASSERT_HAS(gui_says(session, "go\n").gui, " score mate 26 ");
}

Test(tables, files_are_removed_in_a_game) {
    partial_set partial = partial_set_make("fairy");
    partial_set_link(&partial, "*");
    uci_session *session = talk_start_in(partial.dir, false, -1);
    ASSERT_HAS(gui_says(session, MATE_IN_ONE "go\n").gui, " score mate 1 ");
    const char *folder = test_format("%s/fairy", partial.dir);
    cr_assert_eq(rename(folder, test_format("%s.gone", folder)), 0);
    ASSERT_HAS(gui_says(session, "position fen 8/8/8/4k3/8/8/8/R3K3 w\ngo\n").gui, " score mate ");
    const char *text = gui_says(session, MATE_IN_26 "go\n").gui;
    ASSERT_HAS(text, "to make it, run: sitb generate");
    ASSERT_LACKS(text, "(none)");
    cr_assert_eq(session->failure.status, SIT_OK);
}

Test(tables, a_file_is_damaged_and_mended_in_one_game) {
    partial_set partial = partial_set_make("fairy");
    partial_set_link(&partial, "K?vK.*");
    partial_set_link(&partial, "KRvKF.wdl");
    partial_set_link(&partial, "KRvKF.dtz");
    const char *path = partial_set_copy(&partial, "fairy/KRvKF.dtm", "KRvKF.dtm");
    uci_session *session = talk_start_in(partial.dir, false, -1);
    const char *text = gui_says(session, "position fen k6f/8/1K6/8/8/8/8/2R5 w\ngo\n").gui;
    ASSERT_HAS(text, " score mate 1 ");

    cr_assert_eq(truncate(path, 100), 0);
    const char *position = "position fen 8/8/8/3k4/3f4/8/8/2R4K w";
    text = gui_says(session, test_format("%s\ngo\n", position)).gui;
    cr_assert_eq(count_of(text, "error: "), 1);
    ASSERT_HAS(rest_after(text, "error: "), "KRvKF.dtm");
    ASSERT_HAS(text, "win; this move keeps it");
    const char *after = test_format("%s moves %s\ngo\n", position, rest_after(text, "bestmove "));

    cr_assert_eq(unlink(path), 0);
    partial_set_link(&partial, "KRvKF.dtm");
    text = gui_says(session, after).gui;
    ASSERT_HAS(text, " score mate -");
    ASSERT_LACKS(text, "error");
}
