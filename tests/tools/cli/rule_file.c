#include "tools/cli/rule_file.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"
#include "tests/support/run.h"

#include <criterion/criterion.h>
#include <string.h>

static sit_rules parsed(const char *path, const char *text) {
    sit_rules rules = {0};
    sit_error error = {0};
    cr_assert_eq(rule_file_parse(path, text, strlen(text), &rules, &error), SIT_OK, "%s",
                 error.message);
    cr_assert_eq(sit_rules_check(&rules, &error), SIT_OK, "%s", error.message);
    return rules;
}

Test(rule_file, every_way_to_save_it_reads_the_same) {
    const sit_rules expected = {
        .count_rows = 2,
        .count = {{{[SIT_ROOK] = 1}, 16}, {{[SIT_ELEPHANT] = 1, [SIT_GENERAL] = 1}, 40}},
        .move_rule_plies = 100,
        .drawn_endings = 2,
        .drawn = {test_material("KRvKN"), test_material("KRvKS")}};
    const char *const texts[] = {
        "base = classic\n[count]\nR = 16\nSF = 40\n[draws]\nmove_rule = 50\nmaterial = KRvKN "
        "KRvKS\n",
        "\xEF\xBB\xBF[count]\r\nR=16\r\n\r\nSF=40\r\n[draws]\r\nmove_rule=50\r\nmaterial="
        "KSvKR\tKNvKR",
        "[count]\rR = 16\rSF = 40\r[draws]\rmove_rule = 50\rmaterial = KRvKN, KRvKS, KNvKR\r",
        "BASE = Fairy\n [ Count ] # rows\n  r = 16;rook\n\tf + s : 40\n[DRAWS]\n"
        "  Material = \"krvkn krvks\"\n  Promotion_Stalemate = No ; unlike the base\n",
        test_format("#%9000s\n[count]\nR = 16\nSF = 40\n[draws]\nmove_rule = 50\n"
                    "material = KRvKN%3000s\n",
                    "a = long comment", "KRvKS"),
        test_format("[count]\nR%300s 16\nSF = 40\n[draws]\nmove_rule = 50\nmaterial = KRvKN KRvKS",
                    "="),
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        sit_rules rules = parsed("a.ini", texts[i]);
        cr_expect(sit_rules_equal(&rules, &expected), "text %zu", i);
    }
}

Test(rule_file, the_base_fills_in_and_none_empties) {
    static const char *const cases[][2] = {
        {"", "classic"},
        {"base = fairy\n[count]\n[draws]\n", "fairy"},
        {"count = none\n[draws]\nmaterial = none", "unlimited"},
        {"count = NONE\nbase = fairy\n[draws]\nmove_rule = none\npromotion_stalemate = none",
         "unlimited"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sit_rules rules = parsed("a.ini", cases[i][0]);
        cr_expect(sit_rules_equal(&rules, sit_rules_builtin(cases[i][1])), "%s", cases[i][0]);
    }
}

Test(rule_file, switches_leave_the_rows_of_the_base) {
    sit_rules expected = *sit_rules_builtin("federation");
    expected.exact_forces = expected.stops_move_rule = true;
    sit_rules rules =
        parsed("a.ini", "base = federation\n[count]\nExact_Forces = YES\nstops_move_rule = on");
    cr_expect(sit_rules_equal(&rules, &expected));
    rules = parsed("a.ini", "[count]\nP = 64\nR = 16\nSF = 44\nNF = 64\nwith_pawns = yes\n"
                            "[draws]\nmove_rule = 50\nmaterial = KNvK KFvK KFvKF\n"
                            "promotion_stalemate = Automatic");
    cr_expect(sit_rules_equal(&rules, sit_rules_builtin("cutechess")));
}

Test(rule_file, a_row_that_can_never_match_gets_a_warning) {
    static const char *const cases[][2] = {
        {"[count]\nR = 16\nRN = 8", "row RN can never match: the row R comes first"},
        {"[count]\nSP = 16", "row SP can never match: it has a pawn"},
        {"base = cutechess\n[count]\nwith_pawns = no", "row P can never match: it has a pawn"},
        {"[count]\nR = 16\nRN = 8\nexact_forces = yes", NULL},
        {"base = federation\n[count]\nRP = 8\nR = 16", NULL},
    };
    const char *path = test_format("%s/a.ini", test_temp_dir());
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_write_file(path, cases[i][0], strlen(cases[i][0]));
        run_result run = run_sitb("rules", "--rules", path);
        cr_expect_eq(run.status, 0);
        cr_expect(cases[i][1] ? strstr(run.err, cases[i][1]) != NULL : !*run.err, "%s", run.err);
    }
}

static const char *too_many_rows(void) {
    const char *text = "[count]\n";
    for (int i = 0; i <= SIT_MAX_COUNT_ROWS; i++)
        text = test_format("%s%.*s%.*s%.*s = 1\n", text, i % 8 + 1, "PPPPPPPP", i / 8 % 3, "RR",
                           i / 24, "NN");
    return text;
}

Test(rule_file, mistakes_name_the_file_the_line_and_the_cause) {
    const char *const cases[][2] = {
        {"base = modern", "a.ini:1: base is one of " SIT_BUILTIN_RULES ", not 'modern'"},
        {"\r\n\r\nname = x", "a.ini:3: unknown key 'name'"},
        {"[draws]\nmoverule = 50", "a.ini:2: unknown key 'moverule'"},
        {"\n[drwas]\n", "a.ini:2: unknown section '[drwas]'"},
        {"[count\nR = 16", "a.ini:1: unknown section"},
        {"[count] R = 16", "a.ini:1: unknown section"},
        {"[]", "a.ini:1: unknown section"},
        {"move_rule = 50", "a.ini:1: move_rule belongs under [draws]"},
        {"[count]\nbase = fairy", "a.ini:2: base belongs above"},
        {"[count]\nR 16\nX = 1", "a.ini:2: expected 'key = value'"},
        {"[count]\nKR = 16", "a.ini:2: a key under [count] is a force"},
        {"[count]\nwithpawns = yes", "a.ini:2: a key under [count] is a force"},
        {"[count]\nPPPPPPPPP = 16", "a.ini:2: a force has at most"},
        {"[count]\nwith_pawns = 2", "a.ini:2: with_pawns is yes or no"},
        {"[draws]\nexact_forces = no", "a.ini:2: exact_forces belongs under [count]"},
        {"[count]\nR 16\nS = 1", "a.ini:2: expected 'key = value'"},
        {too_many_rows(), "a.ini:66: [count] has more than 64 rows"},
        {"[count]\n= 16", "a.ini:2: a key under [count] is a force"},
        {"[count]\nFF = 16", "a.ini:2: a force has at most"},
        {"[count]\nR = 0", "a.ini:2: a count row takes a whole number from 1 to 4000"},
        {"[count]\nR = 4001", "a.ini:2: a count row takes"},
        {"[count]\nR = 16.5", "a.ini:2: a count row takes"},
        {"[count]\nSF = 1\nFS = 2", "a.ini:3: this force already has a row, on line 2"},
        {"count = none\n[count]\nR = 1", "a.ini:3: a count row, but line 1"},
        {"count = 16", "a.ini:1: rows go under [count]"},
        {"base = fairy\nbase = fairy", "a.ini:2: base is already set, on line 1"},
        {"[draws]\nmove_rule = -1", "a.ini:2: move_rule takes"},
        {"[draws]\nmaterial = KRvKN KRKS", "a.ini:2: bad material 'KRKS'"},
        {"[draws]\nmaterial =", "a.ini:2: material needs"},
        {"[draws]\nmaterial = KRvKN\n  KRvKS", "a.ini:3: expected 'key = value'"},
        {"[draws]\npromotion_stalemate = maybe",
         "a.ini:2: promotion_stalemate is yes, no or automatic"},
        {"[promotion]\nmay_attack = maybe", "a.ini:2: may_attack is no, after_step or yes"},
        {"[promotion]\nattack = yes",
         "a.ini:2: unknown key 'attack'; under [promotion], write may_attack"},
        {"[draws]\nmay_attack = yes", "a.ini:2: may_attack belongs under [promotion]"},
        {test_format("\nbase = %5000s", "fairy"), "a.ini:2: the line is longer than 4096 bytes"},
        {test_format("#%70000s", ""), "a.ini: a rule file has at most 65536 bytes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sit_rules rules;
        sit_error error = {0};
        cr_expect_eq(rule_file_parse("a.ini", cases[i][0], strlen(cases[i][0]), &rules, &error),
                     SIT_BAD_INPUT, "%s", cases[i][1]);
        cr_expect_eq(strstr(error.message, cases[i][1]), error.message, "%s", error.message);
    }
}

Test(rule_file, utf16_is_read_and_a_zero_byte_refused) {
    static const char utf16[] = "\xFF\xFE"
                                "b\0a\0s\0e\0=\0f\0a\0i\0r\0y\0\r\0\n";
    sit_rules rules;
    sit_error error = {0};
    cr_assert_eq(rule_file_parse("a.ini", utf16, sizeof utf16, &rules, &error), SIT_OK, "%s",
                 error.message);
    cr_expect(sit_rules_equal(&rules, sit_rules_builtin("fairy")));
    static const char cut[] = "base = fairy\n\0[draws]\nmove_rule = 9";
    cr_expect_eq(rule_file_parse("a.ini", cut, sizeof cut - 1, &rules, &error), SIT_BAD_INPUT);
    cr_expect_not_null(strstr(error.message, "zero byte"));
}

Test(rule_file, repetition_and_may_attack_come_from_the_file_or_its_base) {
    cr_expect(parsed("a.ini", "base = fairy").repetition);
    cr_expect_not(parsed("a.ini", "base = fairy\n[draws]\nrepetition = no").repetition);
    sit_rules rules = parsed("a.ini", "[draws]\nrepetition = yes\n[promotion]\nmay_attack = no");
    cr_expect(rules.repetition && sit_rules_equal(&rules, sit_rules_builtin("classic")));
    cr_expect_eq(parsed("a.ini", "[Promotion]\nmay_attack = After_Step").may_attack,
                 SIT_ATTACK_AFTER_STEP);
    cr_expect_eq(parsed("a.ini", "[promotion]\nmay_attack = yes").may_attack, SIT_ATTACK_ALWAYS);
}

Test(rule_file, the_name_is_the_files) {
    const char *const cases[][2] = {
        {"dir.d/club.v2.ini", "club.v2"},
        {"my club", "my club"},
        {"../...", "rules"},
        {"a\nb.ini", "a_b"},
        {"caf\xE9.ini", "caf_"},
        {"\xE1\x80\x85.ini", "\xE1\x80\x85"},
        {test_format("%061d\xE1\x80\x85.ini", 0), test_format("%061d", 0)},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sit_rules rules = parsed(cases[i][0], "");
        cr_expect_str_eq(rules.name, cases[i][1]);
    }
}

static void expect_printed_as(const char *argument, const sit_rules *expected) {
    run_result run = run_sitb("rules", "--rules", argument);
    cr_assert_eq(run.status, 0, "%s", run.err);
    sit_rules read = parsed("a.ini", run.out);
    cr_expect(sit_rules_equal(&read, expected) && read.repetition == expected->repetition, "%s",
              run.out);
}

Test(rule_file, printed_rules_read_back) {
    for (size_t i = 0; sit_rules_builtin_at(i); i++)
        expect_printed_as(sit_rules_builtin_at(i)->name, sit_rules_builtin_at(i));
    const char *literal = TEST_SOURCE_DIR "/tests/data/literal.ini";
    sit_rules loaded;
    cr_assert_eq(rule_set_load(literal, &loaded, NULL), SIT_OK);
    cr_expect(loaded.with_pawns && loaded.exact_forces && loaded.stops_move_rule);
    expect_printed_as(literal, &loaded);

    sit_material endings[SIT_MAX_DRAWN_ENDINGS];
    sit_material_list(5, endings, SIT_MAX_DRAWN_ENDINGS);
    const char *text = "base = fairy\n[promotion]\nmay_attack = "
                       "after_step\n[count]\nRRNNSSFPPPPPPPP = 4000\nF = 1\n[draws]\nmaterial =";
    char name[SIT_MATERIAL_NAME_BYTES];
    for (int i = 0; i < SIT_MAX_DRAWN_ENDINGS; i++)
        text = test_format("%s %s", text, sit_material_name(endings[i], name));
    const char *path = test_format("%s/full.ini", test_temp_dir());
    test_write_file(path, text, strlen(text));
    sit_rules full = parsed(path, text);
    cr_expect_eq(full.drawn_endings, SIT_MAX_DRAWN_ENDINGS);
    expect_printed_as(path, &full);

    text = test_format("%s KRRNNvK", text);
    test_write_file(path, text, strlen(text));
    run_result run = run_sitb("rules", "--rules", path);
    cr_expect_eq(run.status, 2);
    cr_expect_not_null(strstr(run.err, test_format("%s:8: ", path)), "%s", run.err);
}
