#include "gen/solve/budget.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"
#include "tests/support/run.h"
#include "tools/cli/generation.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define expect_text(text, part) cr_expect(strstr(text, part), "no '%s' in:\n%s", part, text)
#define plan_in(dir, ...) parsed(run_sitb("plan", "--json", "--dir", dir, __VA_ARGS__))

/* Kept where the leak checker can see them. */
static json_t *plans;

static json_t *parsed(run_result run) {
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_eq(strchr(run.out, '\n'), run.out + strlen(run.out) - 1);
    json_t *plan = json_loads(run.out, 0, NULL);
    plans = plans ? plans : json_array();
    cr_assert_eq(json_array_append_new(plans, plan), 0);
    return plan;
}

static json_t *field(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    cr_assert(value, "no field %s", key);
    return value;
}

static double number(const json_t *object, const char *key) {
    return json_number_value(field(object, key));
}

static const char *text(const json_t *object, const char *key) {
    return test_keep(json_dumps(field(object, key), JSON_ENCODE_ANY | JSON_COMPACT));
}

static json_t *last_table(const json_t *plan) {
    return json_array_get(field(plan, "tables"), json_array_size(field(plan, "tables")) - 1);
}

Test(plan, lists_seven_men_each_after_its_dependencies) {
    const char *dir = test_format("%s/none", test_temp_dir());
    json_t *plan = plan_in(dir, "--men", "7", "--memory", "20G", "--threads", "8");
    json_t *seen = json_object();
    int six_men = 0;
    size_t i = 0;
    json_t *table = NULL;
    json_array_foreach (field(plan, "tables"), i, table) {
        size_t j = 0;
        json_t *name = NULL;
        json_array_foreach (field(table, "depends"), j, name)
            field(seen, json_string_value(name));
        json_object_set(seen, json_string_value(field(table, "material")), table);
        cr_assert(number(table, "least_memory_bytes") <= number(table, "memory_bytes"));
        cr_assert(number(table, "seconds") > 0 && number(table, "disk_bytes") > 0);
        if (number(table, "men") == 6) {
            six_men++;
            cr_assert(number(table, "memory_bytes") <= 20.0 * (1 << 30), "%s",
                      text(table, "material"));
        }
    }
    cr_expect_eq(six_men, 280);
    cr_expect_eq(json_object_size(seen), number(field(plan, "total"), "tables"));
    cr_expect_str_eq(text(plan, "fits_memory"), "false");
    cr_expect_neq(access(dir, F_OK), 0);
    json_decref(seen);
}

Test(plan, any_six_men_fit_twelve_gibibytes_with_their_bitmaps_in_memory) {
    const char *const rule_sets[] = {"classic", "fairy", "federation", "cutechess", "unlimited"};
    for (size_t i = 0; i < sizeof rule_sets / sizeof *rule_sets; i++) {
        json_t *plan = plan_in(test_temp_dir(), "--rules", rule_sets[i], "--men", "6", "--metrics",
                               "wdl,dtm,dtz,dth", "--memory", "12G");
        cr_expect_str_eq(text(plan, "fits_memory"), "true", "%s", rule_sets[i]);
        cr_expect_leq(number(field(plan, "total"), "memory_bytes"), 12.0 * (1 << 30));
    }
    sit_budget budget = sit_pass_budget(sit_rules_builtin("fairy"), test_material("KRSvKNF"),
                                        SIT_WDL, 2, 12ULL << 30);
    cr_expect_eq(sit_store_disk_bytes(budget.bitmaps) + budget.sources_disk_bytes, 0);
}

Test(plan, what_does_not_fit_goes_to_disk) {
    json_t *six = plan_in(test_temp_dir(), "--memory", "6G", "--threads", "2", "KRSvKNF");
    cr_expect_str_eq(text(six, "fits_memory"), "true");
    json_t *roomy = plan_in(test_temp_dir(), "--memory", "12G", "--threads", "2", "KRSvKNF");
    cr_expect_gt(number(last_table(six), "spill_bytes"), number(last_table(roomy), "spill_bytes"));
    cr_expect_gt(number(last_table(six), "seconds"), number(last_table(roomy), "seconds"));
    json_t *seven = plan_in(test_temp_dir(), "--memory", "128G", "KRNSvKRF");
    cr_expect_str_eq(text(seven, "fits_memory"), "true");
}

Test(plan, names_the_files_that_generate_writes_and_sees_which_are_there) {
    const char *dir = test_format("%s/my \"tables\"", test_temp_dir());
    const char *rules = TEST_SOURCE_DIR "/tests/data/tight.ini";
    json_t *plan = plan_in(dir, "--rules", rules, "KPvK");
    cr_expect_str_eq(text(plan, "rules"), "\"tight\"");
    cr_expect_str_eq(text(last_table(plan), "depends"), "[\"KFvK\"]");
    cr_expect_str_eq(text(last_table(plan), "missing"), "[\"wdl\",\"dtm\",\"dtz\"]");
    cr_expect_eq(number(field(plan, "total"), "tables"), 2);

    cr_assert_eq(run_sitb("generate", "--dir", dir, "--rules", rules, "KPvK").status, 0);
    plan = plan_in(dir, "--rules", rules, "KPvK");
    cr_expect_str_eq(text(last_table(plan), "finished"), "true");
    cr_expect_gt(number(last_table(plan), "memory_bytes"), 0);
    cr_expect_eq(number(field(plan, "total"), "tables"), 0);
    cr_expect_eq(number(field(plan, "total"), "seconds"), 0);

    cr_assert_eq(remove(json_string_value(field(field(last_table(plan), "files"), "dtm"))), 0);
    plan = plan_in(dir, "--rules", rules, "KPvK");
    cr_expect_str_eq(text(last_table(plan), "finished"), "false");
    cr_expect_str_eq(text(last_table(plan), "missing"), "[\"dtm\"]");
    cr_expect_eq(number(field(plan, "total"), "seconds"), number(last_table(plan), "seconds"));
    plan = plan_in(dir, "--rules", rules, "--metrics", "wdl,dtz", "KPvK");
    cr_expect_str_eq(text(last_table(plan), "finished"), "true");

    run_result run = run_sitb("plan", "--dir", dir, "--rules", rules, "KPvK");
    expect_text(run.out, "\nKPvK      dtm         to make");
    expect_text(run.out, "Tables: 1 to make, 1 already there.");
}

static double bytes_on_disk(const json_t *table) {
    double bytes = 0;
    const char *metric = NULL;
    json_t *path = NULL;
    json_object_foreach (field(table, "files"), metric, path) {
        struct stat facts;
        cr_assert_eq(stat(json_string_value(path), &facts), 0, "%s", metric);
        bytes += (double)facts.st_size;
    }
    return bytes;
}

Test(plan, sizes_are_within_a_factor_of_two_and_the_disk_check_is_above_them) {
    const char *const rule_sets[] = {"classic", "fairy", "federation", "cutechess", "unlimited"};
    for (size_t i = 0; i < sizeof rule_sets / sizeof *rule_sets; i++) {
        const char *dir = test_temp_dir();
        json_t *plan = plan_in(dir, "--rules", rule_sets[i], "KRvKN", "KRFvK");
        cr_assert_eq(
            run_sitb("generate", "--dir", dir, "--rules", rule_sets[i], "KRvKN", "KRFvK").status,
            0);
        double all_bytes = 0;
        size_t j = 0;
        json_t *table = NULL;
        json_array_foreach (field(plan, "tables"), j, table) {
            double ratio = number(table, "disk_bytes") / bytes_on_disk(table);
            cr_expect(ratio > 0.5 && ratio < 2, "%s %s: %.2f", rule_sets[i],
                      text(table, "material"), ratio);
            all_bytes += bytes_on_disk(table);
        }
        cr_expect_geq(number(field(plan, "total"), "peak_disk_bytes"), all_bytes, "%s",
                      rule_sets[i]);
    }
}

Test(plan, the_spill_of_dth_is_near_what_is_written) {
    const char *dir = test_temp_dir();
    cr_assert_eq(run_sitb("generate", "--dir", dir, "--rules", "fairy", "KRSvK").status, 0);
    cr_assert_eq(remove(test_format("%s/fairy/KRSvK.dth", dir)), 0);
    json_t *plan = plan_in(dir, "--rules", "fairy", "--threads", "1", "KRSvK");
    const char *least = test_format("%.0f", number(last_table(plan), "least_memory_bytes"));
    plan = plan_in(dir, "--rules", "fairy", "--threads", "1", "--memory", least, "KRSvK");
    run_result run = run_sitb("generate", "--dir", dir, "--rules", "fairy", "--threads", "1",
                              "--memory", least, "KRSvK");
    const char *told = strstr(run.err, " s, ");
    cr_assert(told && strstr(told, " MB spilled"), "%s", run.err);
    double ratio =
        number(last_table(plan), "spill_bytes") / (1e6 * strtod(told + strlen(" s, "), NULL));
    cr_expect(ratio > 0.8 && ratio < 1.25, "%.2f", ratio);
}

Test(plan, allows_for_both_sides_and_counts_another_form_only_for_recoding) {
    const char *dir = test_temp_dir();
    json_t *plan = plan_in(dir, "--both-sides", "KRvKF");
    cr_assert_eq(run_sitb("generate", "--dir", dir, "--both-sides", "KRvKF").status, 0);
    double ratio = number(last_table(plan), "disk_bytes") / bytes_on_disk(last_table(plan));
    cr_expect(ratio > 0.5 && ratio < 2, "%.2f", ratio);
    cr_expect_eq(number(field(plan_in(dir, "KRvKF"), "total"), "tables"), 0);
    cr_expect_eq(number(field(plan_in(dir, "--recode", "KRvKF"), "total"), "tables"), 3);
}

Test(plan, allows_for_both_sides_of_dtz) {
    const char *dir = test_temp_dir();
    json_t *plan = plan_in(dir, "--rules", "fairy", "--metrics", "dtz", "--both-sides", "KRvKS");
    run_result run = run_sitb("generate", "--dir", dir, "--rules", "fairy", "--metrics", "dtz",
                              "--both-sides", "KRvKS");
    cr_assert_eq(run.status, 0, "%s", run.err);
    double ratio = number(last_table(plan), "disk_bytes") / bytes_on_disk(last_table(plan));
    cr_expect(ratio > 0.5 && ratio < 2, "%.2f", ratio);
}

Test(plan, allows_for_the_time_of_the_smallest_form) {
    const char *dir = test_temp_dir();
    double ratio = number(last_table(plan_in(dir, "--smallest", "KRSvKN")), "seconds") /
                   number(last_table(plan_in(dir, "KRSvKN")), "seconds");
    cr_expect(ratio > 2.5 && ratio < 4, "%.2f", ratio);
}

Test(plan, sizes_of_large_endings_are_near_what_has_been_written) {
    /* Those with --both-sides were written in format 1: the same DTM, but one side of DTZ. */
    const struct {
        const char *rules, *ending, *form;
        double bytes;
    } written[] = {{"fairy", "KSFvKR", "--", 94.6e6},
                   {"classic", "KRSvKNF", "--both-sides", 15.2e9},
                   {"fairy", "KRSvKNF", "--both-sides", 18.8e9},
                   {"fairy", "KRSvKNF", "--", 7.97e9},
                   {"classic", "KRSvKNP", "--both-sides", 11.6e9},
                   {"classic", "KRNvKSF", "--both-sides", 9.9e9}};
    for (size_t i = 0; i < sizeof written / sizeof *written; i++) {
        json_t *plan = plan_in(test_temp_dir(), "--rules", written[i].rules, written[i].form,
                               written[i].ending);
        double ratio = number(last_table(plan), "disk_bytes") / written[i].bytes;
        cr_expect(ratio > 0.5 && ratio < 2, "%s: %.2f", written[i].ending, ratio);
    }
}

Test(plan, every_ending_has_a_size_under_a_rule_file) {
    json_t *plan = plan_in(test_temp_dir(), "--rules", (TEST_SOURCE_DIR "/tests/data/tight.ini"),
                           "--men", "6");
    size_t i = 0;
    json_t *table = NULL;
    json_array_foreach (field(plan, "tables"), i, table)
        cr_expect_gt(number(table, "disk_bytes"), 5000, "%s", text(table, "material"));
}

Test(plan, sees_the_tables_of_every_directory) {
    const char *first = test_temp_dir();
    const char *second = test_temp_dir();
    cr_assert_eq(run_sitb("generate", "--dir", second, "KFvK").status, 0);
    json_t *plan = plan_in(test_format("%s:%s", first, second), "KPvK");
    json_t *there = json_array_get(field(plan, "tables"), 0);
    cr_expect_eq(number(field(plan, "total"), "tables"), 1);
    cr_expect_str_eq(json_string_value(field(plan, "dir")), first);
    expect_text(text(there, "files"), second);
    expect_text(text(last_table(plan), "files"), first);
}

Test(plan, counts_what_a_killed_run_left_on_disk) {
    const char *dir = test_temp_dir();
    cr_assert_eq(run_sitb("generate", "--dir", dir, "--men", "3").status, 0);
    double before = number(field(plan_in(dir, "KRvKN"), "total"), "peak_disk_bytes");
    static const char bytes[8192] = "work";
    const char *path = test_format("%s/classic/KRvKN.wdl.checkpoint", dir);
    test_write_file(path, bytes, sizeof bytes);
    test_write_file(test_format("%s/classic/KRvKNN.wdl.checkpoint", dir), bytes, sizeof bytes);
    struct stat facts;
    cr_assert_eq(stat(path, &facts), 0);
    cr_expect_eq(number(field(plan_in(dir, "KRvKN"), "total"), "peak_disk_bytes"),
                 before - 512.0 * (double)facts.st_blocks);
}

static const char *least_memory(const char *threads, int more_bytes) {
    json_t *plan = plan_in(test_temp_dir(), "--threads", threads, "KRvK");
    return test_format("%.0f", number(last_table(plan), "least_memory_bytes") + more_bytes);
}

Test(budget, too_small_is_refused_before_anything_is_written) {
    const char *dir = test_format("%s/none", test_temp_dir());
    run_result run = run_sitb("generate", "--dir", dir, "--memory", "500M", "KRNvKNN");
    cr_expect_eq(run.status, 1);
    expect_text(run.err, "KRNvKNN needs ");
    run = run_sitb("generate", "--dir", dir, "--overcommit", "--memory", least_memory("1", -1),
                   "KRvK");
    cr_expect_eq(run.status, 1);
    cr_expect_neq(access(dir, F_OK), 0);

    char *advice = strstr(run.err, "give --memory ");
    cr_assert(advice, "%s", run.err);
    advice += strlen("give --memory ");
    advice[strcspn(advice, " ")] = '\0';
    cr_expect_eq(run_sitb("generate", "--dir", dir, "--memory", advice, "KRvK").status, 0);
    /* A finished table needs nothing. */
    cr_expect_eq(run_sitb("generate", "--dir", dir, "--memory", "1M", "KRvK").status, 0);
}

Test(budget, threads_are_cut_to_fit_unless_they_were_asked_for) {
    const char *dir = test_temp_dir();
    run_result run = run_sitb("generate", "--dir", dir, "--threads", "8", "--memory",
                              least_memory("3", 0), "KRvK");
    cr_expect_eq(run.status, 1);
    expect_text(run.err, "give --threads 3, or give --memory ");

    const char *tight = least_memory("1", 0);
    cr_expect_eq(number(last_table(plan_in(dir, "--memory", tight, "KRvK")), "threads"), 1);
    cr_expect_eq(number(last_table(plan_in(dir, "--memory", "1T", "KRvK")), "threads"),
                 sit_default_threads());
    cr_expect_eq(run_sitb("generate", "--dir", dir, "--memory", tight, "KRvK").status, 0);
}

Test(budget, more_than_the_machine_has_is_not_believed) {
    run_result run =
        run_sitb("generate", "--dir", test_temp_dir(), "--memory", "4000T", "KRNSvKRNP");
    cr_expect_eq(run.status, 1);
    expect_text(run.err, "what this machine can spare");
}

Test(budget, a_full_disk_is_refused_with_both_figures) {
    sit_forecast forecast = {.disk_bytes = 3000000000, .free_disk_bytes = 2500000000};
    sit_error error;
    cr_assert_eq(cli_check_disk(&forecast, "here", &error), SIT_SYSTEM);
    expect_text(error.message, "may need 3.0 GB of disk space, but 2.5 GB is free in here");
    forecast.free_disk_bytes = forecast.disk_bytes;
    cr_expect_eq(cli_check_disk(&forecast, "here", &error), SIT_OK);
}

Test(budget, bad_checkpoint_intervals) {
    const char *const bad[] = {"", "0", "-1", "0.0001", "nan", "5 min", "1e9"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        run_result run =
            run_sitb("generate", "--dir", test_temp_dir(), "--checkpoint", bad[i], "KRvK");
        cr_expect_eq(run.status, 2, "%s", bad[i]);
        expect_text(run.err, "--checkpoint takes seconds");
    }
}
