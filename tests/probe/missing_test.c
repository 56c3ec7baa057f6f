/* Sets with files that are missing, damaged or of other rules. */
#include "tests/probe/sets.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define ROOK_WINS "8/8/8/4k3/8/8/1K6/R7 w"

/* Every probe must fail so, name the file, and leave its outputs alone. */
static void assert_all_fail(sitb_set *set, const sitb_position *position, sitb_status status,
                            const char *file) {
    static struct {
        sitb_result result;
        sitb_answer answer;
        sitb_root root;
        sitb_move line[4];
        size_t length;
    } out, before;
    memset(&out, 0x5A, sizeof out);
    memset(&before, 0x5A, sizeof before);
    sitb_error errors[4];
    const sitb_status statuses[] = {
        sitb_probe_result(set, position, &out.result, &errors[0]),
        sitb_probe_distances(set, position, &out.answer, &errors[1]),
        sitb_probe_root(set, position, NULL, 0, &out.root, &errors[2]),
        sitb_probe_line(set, position, NULL, 0, out.line, 4, &out.length, &errors[3]),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        cr_assert_eq(statuses[i], status, "call %zu gave %s", i, sitb_status_name(statuses[i]));
        cr_assert_eq(errors[i].status, status);
        cr_assert(strstr(errors[i].message, file), "%s", errors[i].message);
    }
    cr_assert_eq(sitb_probe_result(set, position, &out.result, NULL), status);
    cr_assert_arr_eq(&out, &before, sizeof out);
}

Test(missing, a_table_is_reported_and_found_once_it_appears) {
    partial_set partial = partial_set_make("unlimited");
    sitb_set *set = partial_set_open(&partial);
    sitb_position position = position_of(set, ROOK_WINS);
    assert_all_fail(set, &position, SITB_MISSING, "KRvK.wdl");
    cr_assert_eq(sitb_most_men(set), 0);
    partial_set_link(&partial, "KRvK.*");
    cr_assert_eq(result_of(set, &position), SITB_WIN);
    cr_assert_eq(sitb_most_men(set), 3);
    sitb_close(set);
}

Test(missing, the_most_men_are_known_before_any_probe) {
    partial_set partial = partial_set_make("classic");
    partial_set_link(&partial, "KRvK.*");
    partial_set_link(&partial, "KRvKS.wdl");
    test_write_file(test_format("%s/classic/KRNvKR.wdl.part", partial.dir), "", 0);
    sitb_set *set = partial_set_open(&partial);
    cr_assert_eq(sitb_most_men(set), 4);
    sitb_close(set);
}

Test(missing, too_many_men_and_illegal_positions_change_no_output) {
    sitb_set *set = open_full_set("classic", 0);
    sitb_position position = position_of(set, "rn2k3/8/pppp4/8/8/4PPPP/8/4K1NR w");
    assert_all_fail(set, &position, SITB_MISSING, "more than 8 men");
    position = position_of(set, "4k3/8/8/8/8/8/8/K3R3 b");
    position.side_to_move = SITB_WHITE;
    assert_all_fail(set, &position, SITB_ILLEGAL_POSITION, "in check");
    sitb_close(set);
}

Test(missing, some_positions_need_no_table) {
    partial_set partial = partial_set_make("classic");
    sitb_set *set = partial_set_open(&partial);
    const struct {
        const char *fen;
        sitb_result result;
    } rows[] = {
        {"4k3/8/8/8/8/8/8/4K3 w", SITB_DRAW},  {"7k/8/8/n7/8/8/8/R3K3 w", SITB_DRAW},
        {"R6k/8/6K1/8/8/8/8/n7 b", SITB_LOSS}, {"R6k/8/6K1/8/8/8/8/8 b", SITB_LOSS},
        {"7k/6R1/6K1/8/8/8/8/8 b", SITB_DRAW}, {"R6k/8/6K1/8/8/PPPPPPPP/8/8 b", SITB_LOSS},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sitb_position position = position_of(set, rows[i].fen);
        cr_assert_eq(result_of(set, &position), rows[i].result, "%s", rows[i].fen);
        cr_assert_eq(answer_of(set, &position).dtm_plies,
                     rows[i].result == SITB_LOSS ? 0 : SITB_NO_DISTANCE);
    }
    sitb_close(set);
}

/* A maybe is true of a win and of a cursed win. */
static bool is_true_or_unknown(sitb_result said, sitb_result truth) {
    return said == truth || said == SITB_UNKNOWN || (said == SITB_MAYBE_WIN && truth > SITB_DRAW) ||
           (said == SITB_MAYBE_LOSS && truth < SITB_DRAW);
}

/* Returns how many values are unknown. */
static int assert_true_or_unknown(const sitb_answer *said, const sitb_answer *truth,
                                  const char *fen) {
    cr_assert(is_true_or_unknown(said->result, truth->result), "%s", fen);
    cr_assert(said->fresh_result == truth->fresh_result || said->fresh_result == SITB_UNKNOWN);
    cr_assert(said->dtm_plies == truth->dtm_plies || said->dtm_plies == SITB_UNKNOWN_DISTANCE);
    cr_assert(said->dtz_plies == truth->dtz_plies || said->dtz_plies == SITB_UNKNOWN_DISTANCE);
    cr_assert(said->drawn_by == truth->drawn_by || !said->drawn_by, "%s", fen);
    return (said->result == SITB_UNKNOWN) + (said->dtm_plies == SITB_UNKNOWN_DISTANCE) +
           (said->dtz_plies == SITB_UNKNOWN_DISTANCE);
}

static void check_says_no_more_than_it_knows(const char *rules, const char *pattern) {
    const char *const endings[] = {"KRvKS", "KRvKP", "KSFvK", "KNFvK", "KSPvK", "KRNvK"};
    partial_set partial = partial_set_make(rules);
    partial_set_link(&partial, pattern);
    sitb_set *set = partial_set_open(&partial);
    sitb_set *full = open_full_set(rules, 0);
    uint64_t seed = 7;
    int known = 0;
    int unknown = 0;
    for (size_t i = 0; i < 150 * COUNT_OF(endings); i++) {
        sitb_position position = random_position_of(set, endings[i % COUNT_OF(endings)], &seed);
        position.halfmove_clock = i % 5 < 2 ? 0 : (int32_t)test_random(&seed, 110);
        sitb_root root;
        sitb_status status = sitb_probe_root(set, &position, NULL, 0, &root, NULL);
        cr_assert(status == SITB_OK || status == SITB_MISSING);
        if (status == SITB_MISSING)
            continue;
        sitb_answer truth = answer_of(full, &position);
        unknown += assert_true_or_unknown(&root.answer, &truth, fen_of(&position));
        known += root.answer.result != SITB_UNKNOWN;
        for (int m = 0; m < root.move_count; m++) {
            sitb_position after = position_after(set, position, root.moves[m].move);
            sitb_answer after_truth = answer_of(full, &after);
            unknown += assert_true_or_unknown(&root.moves[m].after, &after_truth, fen_of(&after));
            if (m == 0 && root.guided && truth.result == SITB_WIN)
                cr_assert_eq(after_truth.result, SITB_LOSS, "%s", fen_of(&position));
        }
    }
    cr_assert(known > 100 && unknown > 100, "%d known, %d unknown", known, unknown);
    sitb_close(full);
    sitb_close(set);
}

Test(missing, result_tables_alone_say_only_what_is_true) {
    check_says_no_more_than_it_knows("classic", "*.wdl");
    check_says_no_more_than_it_knows("fairy", "*.wdl");
}

Test(missing, tables_without_their_successors_say_only_what_is_true) {
    check_says_no_more_than_it_knows("classic", "?????.*");
    check_says_no_more_than_it_knows("fairy", "?????.*");
}

Test(missing, a_win_without_distances_is_not_guided) {
    partial_set partial = partial_set_make("unlimited");
    partial_set_link(&partial, "KRvK.wdl");
    sitb_set *set = partial_set_open(&partial);
    sitb_position position = position_of(set, ROOK_WINS);
    sitb_root root;
    ASSERT_OK(sitb_probe_root(set, &position, NULL, 0, &root, &error));
    cr_assert(!root.guided);
    cr_assert_eq(root.moves[0].result, SITB_WIN);
    cr_assert_eq(root.answer.dtm_plies, SITB_UNKNOWN_DISTANCE);
    sitb_close(set);
}

Test(damage, an_empty_misnamed_or_foreign_file_is_an_error_until_it_is_mended) {
    partial_set partial = partial_set_make("unlimited");
    sitb_set *set = partial_set_open(&partial);
    sitb_position position = position_of(set, ROOK_WINS);
    cr_assert_eq(truncate(partial_set_copy(&partial, "unlimited/KRvK.wdl", "KRvK.wdl"), 0), 0);
    assert_all_fail(set, &position, SITB_CORRUPT, "KRvK.wdl");
    partial_set_copy(&partial, "unlimited/KSvK.wdl", "KRvK.wdl");
    assert_all_fail(set, &position, SITB_CORRUPT, "KRvK.wdl");
    partial_set_copy(&partial, "classic/KRvK.wdl", "KRvK.wdl");
    assert_all_fail(set, &position, SITB_WRONG_RULES, "KRvK.wdl");
    partial_set_copy(&partial, "unlimited/KRvK.wdl", "KRvK.wdl");
    cr_assert_eq(result_of(set, &position), SITB_WIN);
    sitb_close(set);
}

Test(damage, a_damaged_distance_file_is_never_passed_off_as_unknown) {
    partial_set partial = partial_set_make("unlimited");
    partial_set_link(&partial, "KRvK.wdl");
    cr_assert_eq(truncate(partial_set_copy(&partial, "unlimited/KRvK.dtm", "KRvK.dtm"), 100), 0);
    sitb_set *set = partial_set_open(&partial);
    sitb_position position = position_of(set, ROOK_WINS);
    sitb_answer answer;
    sitb_root root;
    cr_assert_eq(result_of(set, &position), SITB_WIN);
    cr_assert_eq(sitb_probe_distances(set, &position, &answer, NULL), SITB_CORRUPT);
    cr_assert_eq(sitb_probe_root(set, &position, NULL, 0, &root, NULL), SITB_CORRUPT);
    sitb_close(set);
}

Test(path, each_file_comes_from_the_first_directory_that_has_it) {
    partial_set results = partial_set_make("unlimited");
    partial_set distances = partial_set_make("unlimited");
    partial_set_link(&results, "KRvK.wdl");
    partial_set_link(&distances, "KRvK.dtm");
    partial_set_copy(&distances, "classic/KRvK.wdl", "KRvK.wdl");
    const char *path = test_format("%s/none::%s:%s:", results.dir, results.dir, distances.dir);
    sitb_set *set = NULL;
    ASSERT_OK(sitb_open(&(sitb_options){.path = path, .rules_name = "unlimited"}, &set, &error));
    sitb_position position = position_of(set, "7k/8/6K1/8/8/8/8/R7 w");
    cr_assert_eq(answer_of(set, &position).dtm_plies, 1);
    sitb_close(set);
}

Test(path, more_tables_can_be_used_than_files_can_be_open) {
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, 32}), 0);
    sitb_set *set = open_full_set("fairy", 0);
    sit_material endings[34];
    cr_assert_eq(sit_material_list(4, endings, COUNT_OF(endings)), COUNT_OF(endings));
    uint64_t seed = 13;
    for (size_t i = 0; i < 10 * COUNT_OF(endings); i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        sit_material_name(endings[i % COUNT_OF(endings)], name);
        sitb_position position = random_position_of(set, name, &seed);
        cr_assert_neq(answer_of(set, &position).dtm_plies, SITB_UNKNOWN_DISTANCE);
    }
    sitb_close(set);
}
