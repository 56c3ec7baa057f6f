/* `sitb find`: samples, JSON and grades. */
#include "tests/tools/audit/runs.h"
#include "tools/audit/words.h"

static json_t *lines_of(const char *text) {
    json_t *list = json_array();
    char *rest = test_format("%s", text);
    for (const char *line; (line = strsep(&rest, "\n")) && *line;)
        cr_assert_eq(json_array_append_new(list, json_loads(line, 0, NULL)), 0, "%s", line);
    return list;
}

/* Within five standard deviations of `share` of the draws. */
static void expect_about(int found, int draws, double share) {
    double off = found - draws * share;
    cr_expect_lt(off * off, 25 * draws * share * (1 - share), "%d for %.0f", found, draws * share);
}

Test(sample, any_counts_every_legal_placement) {
    cr_expect_str_eq(find("classic", "any", "--count", "--to-move", "white", "KRvK"), "175168\n");
    cr_expect_str_eq(find("classic", "any", "--count", "--quiet", "--result", "win", "KSFvK"),
                     "9746378\n");
    cr_expect_str_eq(find("classic", "any", "--count", "--men", "3"),
                     find("classic", "any", "--count", "KRvK", "KNvK", "KSvK", "KFvK", "KPvK"));
}

Test(sample, is_even_over_endings_sides_and_squares) {
    const char *all = find("classic", "any", "--mate", "1-2", "KRvK", "KSFvK", "KNSvK");
    const char *some =
        find("classic", "any", "--mate", "1-2", "--sample", "2000", "KRvK", "KSFvK", "KNSvK");
    cr_expect_eq(times(some, "\n"), 2000);
    const char *parts[] = {"KRvK", "KNSvK", "dm 1;", "K7/", "\n8/8/"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        expect_about(times(some, parts[i]), 2000, (double)times(all, parts[i]) / times(all, "\n"));
    expect_about(times(find("classic", "any", "--sample", "5000", "KSFvK"), " w - -"), 5000,
                 12170304.0 / 25830888);
}

Test(sample, depends_on_the_seed_and_on_nothing_else) {
    const char *one = find("fairy", "only-move", "--json", "--sample", "30", "--seed", "7",
                           "--threads", "1", "KRvK", "KRvKN");
    const char *other = find("fairy", "only-move", "--json", "--sample", "30", "--seed", "7",
                             "--threads", "5", "KRvKN", "KRvK");
    cr_expect_eq(times(one, "\n"), 30);
    cr_expect_eq(strlen(one), strlen(other));
    char *rest = test_format("%s", one);
    for (const char *line; (line = strsep(&rest, "\n")) && *line;)
        cr_expect_eq(times(other, line), 1, "%s", line);
    cr_expect_str_neq(find("classic", "any", "--sample", "3", "--seed", "1", "KRvK"),
                      find("classic", "any", "--sample", "3", "--seed", "2", "KRvK"));
    /* People publish seeds, so the draw must not change with the machine or the version. */
    expect_text(find("classic", "any", "--sample", "1", "--seed", "1", "KSFvK"),
                "8/8/6S1/2k5/8/6F1/2K5/8[] b ");
}

Test(sample, of_more_than_there_is_gives_the_whole_list) {
    const char *all = find("unlimited", "zugzwang", "KRvKN", "KSvKS");
    run_result run =
        scene_run(shared("unlimited"), "find", "zugzwang", "--sample", "9999", "KRvKN", "KSvKS");
    cr_expect_str_eq(output(run), all);
    expect_text(run.err, test_format("only %d match", times(all, "\n")));
}

Test(sample, is_not_drawn_from_just_some_of_the_endings) {
    scene at = scene_new("fairy");
    scene_make(at, "--metrics", "wdl", "KRvKN");
    run_result run = scene_run(at, "find", "any", "--sample", "5", "KRvK", "KSvK");
    expect_status(run, 3);
    cr_expect_str_eq(run.out, "");
    run = scene_run(at, "find", "any", "--sample", "5", "--men", "4");
    expect_status(run, 3);
    cr_expect_eq(times(run.err, "sitb generate"), 1);
    expect_text(run.err, " --men 4\n");
    /* A null would say that there is no mate. */
    run = scene_run(at, "find", "any", "--json", "--result", "win", "--sample", "5", "KRvKN");
    expect_status(run, 3);
    expect_text(run.err, "KRvKN.dtm");
}

Test(sample, json_says_what_probe_says) {
    json_t *found = lines_of(find("fairy", "any", "--json", "--sample", "200", "KRvKP", "KNPvK"));
    const char *fens = "";
    const json_t *line = NULL;
    EACH_ITEM (line, found)
        fens = test_format("%s%s\n", fens, field_text(line, "fen"));
    json_t *probed = lines_of(output(run_sitb_with_input(fens, "probe", "--dir", test_tables_dir(),
                                                         "--rules", "fairy", "--batch", "-")));
    cr_assert_eq(json_array_size(probed), 200);
    EACH_ITEM (line, found) {
        const json_t *answer = json_array_get(probed, line_number);
        const json_t *first = json_array_get(field(answer, "moves"), 0);
        cr_expect(json_equal(field(line, "category"), field(answer, "category")));
        cr_expect(json_equal(field(line, "dtm"), field(answer, "dtm")));
        cr_expect_eq((size_t)field_number(line, "legal"), json_array_size(field(answer, "moves")));
        cr_expect(!first ||
                  (json_equal(json_array_get(field(line, "best"), 0), field(first, "san")) &&
                   json_equal(json_array_get(field(line, "best_uci"), 0), field(first, "uci"))));
    }
    json_decref(found);
    json_decref(probed);
}

Test(sample, a_range_of_grades_gives_just_the_positions_in_it) {
    json_t *all = lines_of(find("classic", "any", "--json", "KRvK"));
    const struct {
        const char *mate, *keeping;
        int least_dtm, most_dtm, least_keeping, most_keeping;
    } ranges[] = {
        {"3-5", "1-8", 5, 9, 1, 8}, {"14-", "2-12", 27, 99, 2, 12}, {"2", "15-", 3, 3, 15, 99}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        json_t *wanted = json_array();
        const json_t *line = NULL;
        EACH_ITEM (line, all)
            if (field_number(line, "dtm") >= ranges[i].least_dtm &&
                field_number(line, "dtm") <= ranges[i].most_dtm &&
                field_number(line, "keeping") >= ranges[i].least_keeping &&
                field_number(line, "keeping") <= ranges[i].most_keeping)
                json_array_append_new(wanted, json_deep_copy(line));
        json_t *found = lines_of(find("classic", "any", "--json", "--mate", ranges[i].mate,
                                      "--keeping", ranges[i].keeping, "KRvK"));
        cr_expect(json_array_size(wanted) && json_equal(found, wanted), "range %zu: %zu for %zu", i,
                  json_array_size(found), json_array_size(wanted));
        json_decref(found);
        json_decref(wanted);
    }
    json_decref(all);
    cr_expect_str_eq(find("classic", "any", "--mate", "2-9", "--keeping", "1", "--count", "KSFvK"),
                     find("classic", "only-move", "--mate", "2-9", "--count", "KSFvK"));
    expect_text(find("classic", "only-move", "--mate", "4", "KSFvK"),
                "k7/F7/K2S4/8/8/8/8/8[] w - - bm Fb6; dm 4;");
    expect_text(find("classic", "only-move", "--mate", "4", "--pgn", "--sample", "1", "KSFvK"),
                "Grade: mate in 4, and 1 of ");
}

Test(sample, refuses_options_that_do_not_go_together) {
    const char *cases[][5] = {{"--sample=2", "--limit=2", "only one of"},
                              {"--sample=2", "--count", "--count"},
                              {"--json", "--pgn", "only one of"},
                              {"--seed=2", "--quiet", "--sample"},
                              {"--men=3", "--quiet", "not both"},
                              {"--mate=3", "--max-dtm=9", "not both"},
                              {"--mate=5-3", "--quiet", "--mate takes"},
                              {"--mate=0", "--quiet", "--mate takes"},
                              {"--keeping=one", "--quiet", "--keeping takes"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        run_result run =
            scene_run(shared("classic"), "find", "any", cases[i][0], cases[i][1], "KRvK");
        expect_status(run, 2);
        expect_text(run.err, cases[i][2]);
    }
}
