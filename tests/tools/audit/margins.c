/* The margins that `sitb find spoiled` gives for the move rule, against the plain solver. */
#include "core/fen.h"
#include "tests/crosscheck/plain_solver.h"
#include "tests/support/scene.h"
#include "tools/cli/rule_file.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_ADDED = 16 };

/* At fresh clocks. `solvers` has one for each number of moves added to the rule. */
static bool is_decisive(plain_solver **solvers, sit_rules rules, int added,
                        const sit_position *position) {
    if (added < 0 || added > MOST_ADDED)
        cr_assert_fail("a margin of %d", added);
    rules.move_rule_plies += 2 * added;
    if (!solvers[added]) {
        solvers[added] = plain_solver_new(&rules);
        plain_solve(solvers[added], sit_position_material(position));
    }
    plain_result result = plain_value_at(solvers[added], position, (plain_clocks){0}).result;
    return result == PLAIN_WIN || result == PLAIN_LOSS;
}

static char *spoiled_lines(scene at, const char *ending, sit_rules *rules) {
    scene_make(at, ending);
    cr_assert_eq(rule_set_load(at.rules, rules, NULL), SIT_OK);
    const char *temporary = test_temp_dir();
    setenv("TMPDIR", temporary, 1);
    run_result run = scene_run(at, "find", "spoiled", "--limit", "30000", ending);
    unsetenv("TMPDIR");
    expect_status(run, 0);
    cr_expect_eq(rmdir(temporary), 0, "tables are left behind");
    return run.out;
}

static int read_margin(const char *line, const sit_rules *rules, sit_position *position) {
    sit_state state = {0};
    if (!strstr(line, "by the move rule") || sit_fen_parse(line, rules, &state, NULL) != SIT_OK)
        cr_assert_fail("%s", line);
    *position = state.position;
    return (int)strtol(strrchr(line, ',') + 1, NULL, 10);
}

/* Returns the longest margin. */
static int check_margins(const char *rule_text, const char *ending) {
    sit_rules rules;
    char *lines = spoiled_lines(scene_new(rule_text), ending, &rules);
    plain_solver *solvers[MOST_ADDED + 1] = {NULL};
    int longest = 0;
    for (const char *line; (line = strsep(&lines, "\n")) && *line;) {
        sit_position position;
        int margin = read_margin(line, &rules, &position);
        if (!is_decisive(solvers, rules, margin, &position) ||
            is_decisive(solvers, rules, margin - 1, &position))
            cr_assert_fail("%s", line);
        longest = margin > longest ? margin : longest;
    }
    for (int added = 0; added <= MOST_ADDED; added++)
        if (solvers[added])
            plain_solver_free(solvers[added]);
    return longest;
}

#define SHORT_RULE "base = unlimited\n[draws]\nmove_rule = 9\n"

Test(margins, are_the_least_that_the_move_rule_lacks) {
    cr_expect_eq(check_margins(SHORT_RULE, "KRvK"), 7);
    cr_expect_eq(check_margins("base = classic\n[draws]\nmove_rule = 12\n", "KRvK"), 4);
}

/* Here the rule can spoil the win before the capture, after it, or both. The plain solver is slow
 * on four men, so it is given one longer rule. */
Test(margins, hold_where_a_capture_restarts_the_clock) {
    scene at = scene_new("base = unlimited\n[draws]\nmove_rule = 12\n");
    sit_rules rules;
    char *lines = spoiled_lines(at, "KRvKF", &rules);
    plain_solver *solvers[MOST_ADDED + 1] = {NULL};
    int met[2] = {0};
    for (const char *line; (line = strsep(&lines, "\n")) && *line;) {
        sit_position position;
        bool freed = read_margin(line, &rules, &position) <= 2;
        met[freed]++;
        if (is_decisive(solvers, rules, 2, &position) != freed)
            cr_assert_fail("%s", line);
    }
    cr_expect(met[false] && met[true]);
    plain_solver_free(solvers[2]);
}

Test(margins, are_looked_for_only_as_far_as_asked) {
    scene at = scene_new(SHORT_RULE);
    scene_make(at, "KRvK");
    const char *lines = scene_run(at, "find", "spoiled", "--margin", "3", "KRvK").out;
    expect_text(lines, "mates in 12 moves, 3 moves too late");
    expect_text(lines, "mates in 13 moves, over 3 moves too late");
    expect_text(scene_run(at, "find", "spoiled", "--margin", "0", "--limit", "1", "KRvK").out,
                "moves, but not in time");
}
