/* Where tables are found, and what a set says that it has and lacks. */
#include "tests/probe/sets.h"
#include "tests/support/scene.h"

#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const won = "7k/8/8/6K1/8/8/8/R7 w";

static sitb_set *open_at(const char *path, const char *rules, uint64_t flags) {
    sitb_set *set = NULL;
    ASSERT_OK(sitb_open(&(sitb_options){.path = path, .rules_name = rules, .flags = flags}, &set,
                        &error));
    return set;
}

/* The result's name, or else the message. */
static const char *probe_in(sitb_set *set) {
    sitb_position position = position_of(set, won);
    sitb_result result = SITB_UNKNOWN;
    sitb_error error;
    bool failed = sitb_probe_result(set, &position, &result, &error);
    return failed ? test_format("%s", error.message) : sitb_result_name(result);
}

static const char *probe_at(const char *path, const char *rules) {
    sitb_set *set = open_at(path, rules, 0);
    const char *said = probe_in(set);
    sitb_close(set);
    return said;
}

static void copy_file(const char *from, const char *dir) {
    size_t size = 0;
    const char *bytes = test_read_file(from, &size);
    test_write_file(test_format("%s%s", dir, strrchr(from, '/')), bytes, size);
}

static const char *flat_copy(const char *folder) {
    const char *dir = test_temp_dir();
    copy_file(test_format("%s/KRvK.wdl", folder), dir);
    copy_file(test_format("%s/KRvK.dtm", folder), dir);
    return dir;
}

static const char *shared_folder(const char *rules) {
    return test_format("%s/%s", test_tables_dir(), rules);
}

Test(finding, a_rule_sets_own_folder_and_a_flat_copy_both_work) {
    const char *const places[] = {shared_folder("fairy"), shared_folder("fairy/"),
                                  flat_copy(shared_folder("fairy"))};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        sitb_set *set = open_at(places[i], "fairy", 0);
        cr_expect_geq(sitb_most_men(set), 3);
        cr_expect_str_eq(probe_in(set), "win");
        sitb_close(set);
    }
}

Test(finding, flat_files_of_other_rules_are_passed_over_and_named) {
    const char *flat = flat_copy(shared_folder("classic"));
    sitb_set *set = open_at(flat, "fairy", 0);
    cr_expect_eq(sitb_most_men(set), 0);
    expect_text(probe_in(set), test_format("in %s are of the rules classic, not fairy", flat));
    sitb_close(set);
    cr_expect_str_eq(probe_at(test_format("%s:%s", flat, test_tables_dir()), "fairy"), "win");
}

Test(finding, tables_further_down_or_of_other_rules_are_pointed_out) {
    partial_set partial = partial_set_make("classic");
    partial_set_link(&partial, "KRvK.*");
    const char *above = dirname(test_format("%s", partial.dir));
    expect_text(probe_at(above, "classic"),
                test_format("further down, in %s/classic", partial.dir));
    expect_text(probe_at(partial.dir, "fairy"),
                test_format("%s/classic are of the rules classic", partial.dir));
    cr_expect_null(strchr(probe_at(test_temp_dir(), "fairy"), ';'));
}

Test(finding, a_damaged_flat_file_is_reported_with_a_remedy_that_fits) {
    scene at = {flat_copy(shared_folder("fairy")), "fairy"};
    test_write_file(test_format("%s/KRvK.wdl", at.dir), "", 0);
    test_write_file(test_format("%s/KRvK.dtm", at.dir), "", 0);
    const char *message = probe_at(at.dir, "fairy");
    expect_text(message, test_format("%s/KRvK.", at.dir));
    cr_expect_str_eq(strrchr(message, ':'), ": the file is empty");
    expect_text(scene_run(at, "probe", won).err,
                test_format("run: sitb generate --repair --rules fairy --dir %s ", at.dir));
}

Test(finding, a_rule_set_of_ones_own_opens_by_name_until_two_have_it) {
    scene at = scene_new("base = classic\n[count]\nR = 3\n");
    scene_make(at, "KRvK");
    const char *folder = dirname(test_format("%s", scene_file(at, "KRvK.wdl")));
    const char *whole_name = strrchr(folder, '/') + 1;
    const char *name =
        test_format("%.*s", (int)(strrchr(whole_name, '-') - whole_name), whole_name);
    const char *const places[] = {at.dir, folder, flat_copy(folder)};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        sitb_set *set = open_at(places[i], name, 0);
        sitb_position far = position_of(set, "8/8/8/4k3/8/8/1K6/R7 w");
        cr_expect_eq(result_of(set, &far), SITB_CURSED_WIN);
        cr_expect_str_eq(sitb_rules_name(set), name);
        sitb_close(set);
    }

    const char edited[] = "base = classic\n[count]\nR = 4\n";
    test_write_file(at.rules, edited, strlen(edited));
    scene_make(at, "KRvK");
    sitb_set *set = NULL;
    sitb_error error;
    cr_assert_eq(sitb_open(&(sitb_options){.path = at.dir, .rules_name = name}, &set, &error),
                 SITB_BAD_ARGUMENT);
    expect_text(error.message, whole_name);
    cr_expect_str_eq(probe_at(at.dir, whole_name), "win");
    sitb_options slip = {.path = shared_folder("fairy"), .rules_name = "fariy"};
    cr_expect_eq(sitb_open(&slip, &set, NULL), SITB_BAD_ARGUMENT);
}

Test(finding, a_miss_is_remembered_only_on_request_and_until_the_next_look) {
    partial_set partial = partial_set_make("classic");
    sitb_set *forgetful = open_at(partial.dir, "classic", 0);
    sitb_set *remembering = open_at(partial.dir, "classic", SITB_REMEMBER_MISSES);
    expect_text(probe_in(forgetful), "no table");
    expect_text(probe_in(remembering), "no table");
    partial_set_link(&partial, "KRvK.*");
    cr_expect_str_eq(probe_in(forgetful), "win");
    expect_text(probe_in(remembering), "no table");
    ASSERT_OK(sitb_look_again(remembering, &error));
    cr_expect_eq(sitb_most_men(remembering), 3);
    cr_expect_str_eq(probe_in(remembering), "win");
    sitb_close(forgetful);
    sitb_close(remembering);
}

Test(finding, the_list_of_tables_goes_by_the_generators_names) {
    partial_set partial = partial_set_make("fairy");
    partial_set_link(&partial, "KRvKS.dtz");
    partial_set_link(&partial, "KRvK.[wd][dt][lm]");
    partial_set_copy(&partial, "fairy/KRvK.wdl", "KNvK.wdl.part");
    partial_set_copy(&partial, "fairy/KRvK.wdl", "KvKN.wdl");
    sitb_set *set = partial_set_open(&partial);
    sitb_ending endings[3] = {[1].men = -1};
    size_t count = 0;
    ASSERT_OK(sitb_list_tables(set, endings, 1, &count, &error));
    cr_assert(count == 2 && endings[1].men == -1);
    ASSERT_OK(sitb_list_tables(set, endings, 3, &count, &error));
    cr_expect_str_eq(endings[0].name, "KRvK");
    cr_expect_eq(endings[0].metrics, SITB_WDL | SITB_DTM);
    cr_expect_str_eq(endings[1].name, "KRvKS");
    cr_expect(endings[1].men == 4 && endings[1].metrics == SITB_DTZ);
    cr_expect_eq(sitb_list_missing(set, 9, NULL, 0, &count, NULL), SITB_BAD_ARGUMENT);
    sitb_close(set);
}

Test(finding, with_just_the_files_listed_as_missing_every_root_is_guided) {
    const char *const rule_sets[] = {"classic", "fairy", "federation", "cutechess"};
    for (size_t r = 0; r < COUNT_OF(rule_sets); r++) {
        partial_set partial = partial_set_make(rule_sets[r]);
        sitb_set *set = partial_set_open(&partial);
        sitb_ending endings[64];
        size_t count = 0;
        size_t left = 1;
        ASSERT_OK(sitb_list_missing(set, 4, endings, COUNT_OF(endings), &count, &error));
        for (size_t i = 0; i < count; i++)
            for (uint32_t metric = SITB_WDL; metric <= SITB_DTH; metric *= 2)
                if (endings[i].metrics & metric)
                    partial_set_link(
                        &partial, test_format("%s.%s", endings[i].name, sitb_metric_name(metric)));
        ASSERT_OK(sitb_list_missing(set, 4, NULL, 0, &left, &error));
        cr_expect_eq(left, 0);
        cr_expect_eq(access(test_format("%s/%s/KRvKS.dtm", partial.dir, rule_sets[r]), F_OK) == 0,
                     r == 0);
        uint64_t seed = 21;
        for (size_t i = 0; i < 10 * count; i++) {
            sitb_position position = random_position_of(set, endings[i % count].name, &seed);
            sitb_root root;
            ASSERT_OK(sitb_probe_root(set, &position, NULL, 0, &root, &error));
            cr_assert(root.guided, "%s", fen_of(&position));
        }
        sitb_close(set);
    }
}
