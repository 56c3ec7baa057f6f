/* With one kind of file left out, answers at live clocks say all that the moves show, and nothing
 * that the whole set does not. */
#include "tests/probe/sets.h"
#include "tests/support/scene.h"

/* The tests with rules of their own make only the first two. */
static const char *const endings[] = {"KRNvK", "KNPvK", "KSFvK", "KRPvK", "KSPvK", "KRvKP"};

typedef struct {
    const char *dir;
    const char *rules;
    int move_rule_plies;
    unsigned endings;
} trial;

static sitb_set *open_in(const char *dir, const char *rules) {
    sitb_set *set = NULL;
    sitb_options options = {.path = dir, .rules_name = rules, .flags = SITB_REMEMBER_MISSES};
    ASSERT_OK(sitb_open(&options, &set, &error));
    return set;
}

static sitb_set *open_without(const char *dir, const char *rules, const char *pattern) {
    const char *copy = test_temp_dir();
    const char *script = "ln -s \"$(realpath \"$1\")/$2\"*/* \"$3\" && rm -f \"$3\"/$4";
    const char *const argv[] = {"/bin/sh", "-c", script, "sh", dir, rules, copy, pattern, NULL};
    cr_assert_eq(run_program(NULL, argv).status, 0);
    return open_in(copy, rules);
}

/* Near the end of the move rule, where results turn, and against a lone king often with a count. */
static sitb_position random_question(sitb_set *full, trial on, uint64_t *seed) {
    sitb_position position = random_position_of(full, endings[test_random(seed, on.endings)], seed);
    position.halfmove_clock = on.move_rule_plies - (int32_t)test_random(seed, 12);
    if (position.halfmove_clock < 0 || !test_random(seed, 4))
        position.halfmove_clock = 0;
    sitb_position counting = position;
    counting.count_limit_plies = test_random(seed, 2) ? 128 : 32;
    counting.count_plies = (int32_t)test_random(seed, (unsigned)counting.count_limit_plies);
    if (!test_random(seed, 4))
        counting.halfmove_clock = SITB_HALFMOVE_UNKNOWN;
    sitb_result result = SITB_UNKNOWN;
    bool allowed = sitb_probe_result(full, &counting, &result, NULL) == SITB_OK;
    return allowed && test_random(seed, 2) ? counting : position;
}

static bool is_maybe(sitb_result result) { return abs(result) == SITB_MAYBE_WIN; }

static const char *words_for(const sitb_position *position, const char *lacking) {
    return test_format("%s at %d without %s", fen_of(position), position->halfmove_clock, lacking);
}

static void expect_true(const sitb_answer *said, const sitb_answer *truth, const char *words) {
    cr_expect(said->result == truth->result || said->result == SITB_UNKNOWN ||
                  (is_maybe(said->result) && said->result * truth->result > 0),
              "%s: %s", words, sitb_result_name(said->result));
    cr_expect(said->drawn_by == truth->drawn_by || !said->drawn_by, "%s: drawn by %d, not %d",
              words, said->drawn_by, truth->drawn_by);
}

/* Returns how many results were known although the mate at the clocks was not. */
static int check_without(trial on, const char *lacking) {
    sitb_set *full = open_in(on.dir, on.rules);
    sitb_set *set = open_without(on.dir, on.rules, lacking);
    uint64_t seed = 11;
    int settled = 0;
    for (int i = 0; i < 400; i++) {
        sitb_position position = random_question(full, on, &seed);
        sitb_root root;
        sitb_status status = sitb_probe_root(set, &position, NULL, 0, &root, NULL);
        if (status == SITB_MISSING)
            continue;
        cr_assert_eq(status, SITB_OK);
        const char *words = words_for(&position, lacking);
        sitb_answer truth = answer_of(full, &position);
        expect_true(&root.answer, &truth, words);
        if (root.answer.result == SITB_UNKNOWN)
            continue;
        cr_expect_eq(result_of(set, &position), root.answer.result, "%s", words);
        sitb_result best = SITB_LOSS;
        for (int m = 0; m < root.move_count && best != SITB_WIN; m++)
            if (root.moves[m].result > best || root.moves[m].result == SITB_WIN)
                best = root.moves[m].result;
        cr_expect(!is_maybe(root.answer.result) || is_maybe(best) || best == SITB_UNKNOWN,
                  "%s: the moves show a %s", words, sitb_result_name(best));
        if (root.answer.result == SITB_WIN && root.guided)
            cr_expect_eq(root.moves[0].result, SITB_WIN, "%s", words);
        settled += !is_maybe(root.answer.result) && position.halfmove_clock >= 0 &&
                   root.answer.dtm_plies >= 0 &&
                   root.answer.dtm_at_clocks_plies == SITB_UNKNOWN_DISTANCE;
    }
    sitb_close(set);
    sitb_close(full);
    return settled;
}

static void check_rules(trial on) {
    cr_expect_gt(check_without(on, "*.dth"), 0);
    const char *const others[] = {"?????.dth", "?????.wdl", "?????.dt[mr]", "????.dtm", "*.dtz"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        check_without(on, others[i]);
}

Test(maybes, fairy) { check_rules((trial){test_tables_dir(), "fairy", 100, COUNT_OF(endings)}); }
Test(maybes, cutechess) {
    check_rules((trial){test_tables_dir(), "cutechess", 100, COUNT_OF(endings)});
}

Test(maybes, tight_limits) {
    scene at = {test_temp_dir(), test_format("%s/close.ini", test_temp_dir())};
    const char *text = "base = cutechess\n[count]\nP = 9\nR = 7\nNF = 20\n"
                       "[draws]\nmove_rule = 5\n";
    test_write_file(at.rules, text, strlen(text));
    scene_make(at, endings[0], endings[1]);
    check_rules((trial){at.dir, "close", 10, 2});
}
