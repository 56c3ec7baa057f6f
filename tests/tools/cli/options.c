#include "tools/cli/options.h"
#include "probe/sitb.h"
#include "tables/file/header.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"
#include "tests/support/run.h"
#include "tools/cli/endings.h"
#include "tools/cli/generate_hint.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static cli_arguments parse(char **argv) {
    int argc = 0;
    while (argv[argc])
        argc++;
    cli_arguments arguments;
    int status = 0;
    cr_assert(
        cli_parse(argc, argv, &(cli_spec){.operands = CLI_OPTIONAL_ENDINGS}, &arguments, &status));
    return arguments;
}

Test(options, sizes) {
    static const struct {
        const char *text;
        uint64_t bytes; /* 0 if refused */
    } cases[] = {{"4096", 4096},
                 {"512M", 512 << 20},
                 {"1.5g", 3 << 29},
                 {"20GB", 20ULL << 30},
                 {" 2 TiB ", 2ULL << 40},
                 {"7k", 7168},
                 {"", 0},
                 {"G", 0},
                 {"0", 0},
                 {"-1G", 0},
                 {"1,5G", 0},
                 {"1e9", 0},
                 {"nan", 0},
                 {"1GX", 0},
                 {"99999999T", 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint64_t bytes = 0;
        sit_status status = cli_parse_size("--memory", cases[i].text, &bytes, NULL);
        cr_expect(bytes == cases[i].bytes && (status == SIT_OK) == (bytes > 0), "%s",
                  cases[i].text);
    }
}

static const char *default_dir(void) {
    cli_arguments arguments = parse((char *[]){"test", NULL});
    return test_format("%s", arguments.dir);
}

Test(options, where_tables_are_kept) {
    setenv("HOME", "/home/u", 1);
    setenv("XDG_DATA_HOME", "relative/paths/are/ignored", 1);
    setenv("SITB_PATH", "", 1);
    cr_expect_str_eq(default_dir(), "/home/u/.local/share/sitb");
    setenv("XDG_DATA_HOME", "/data", 1);
    cr_expect_str_eq(default_dir(), "/data/sitb");
    setenv("SITB_PATH", "/a:/b", 1);
    cr_expect_str_eq(default_dir(), "/a");
    cli_arguments arguments = parse((char *[]){"test", "--dir", "c:d", NULL});
    cr_expect_str_eq(arguments.path_list, "c:d");
}

Test(options, directories_written_as_on_windows_are_refused) {
    const char *dir = test_temp_dir();
    const char *const lists[] = {"A;B", test_format("%s;my tables", dir),
                                 test_format("my tables;%s", dir), test_format("%s:A;B/c", dir),
                                 "C:\\tables"};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        run_result run = run_sitb("probe", "--dir", lists[i], "7k/8/6K1/8/8/8/8/R7 w");
        cr_expect_eq(run.status, 2, "%s", lists[i]);
        cr_expect(strstr(run.err, "separator between directories is ':'"), "%s", run.err);
        cr_expect(!strstr(run.err, "sitb generate"), "%s", run.err);
    }
    run_result unclear = run_sitb("probe", "--dir", "my tables;yours", "7k/8/6K1/8/8/8/8/R7 w");
    cr_expect(unclear.status == 3 && strstr(unclear.err, "is ':', not ';'"), "%s", unclear.err);

    const char *odd = test_format("%s/A;B", dir);
    cr_assert_eq(mkdir(odd, 0700), 0);
    cr_expect_eq(run_sitb("generate", "--dir", test_format("%s/new", odd), "KFvK").status, 0);
}

static unsigned mode_of(const char *path) {
    struct stat file;
    cr_assert_eq(stat(path, &file), 0, "%s", path);
    return file.st_mode & 0777;
}

Test(options, the_data_directory_is_private_and_may_have_a_colon) {
    const char *parent = test_temp_dir();
    const char *home = test_format("%s/a:b", parent);
    unsetenv("SITB_PATH");
    setenv("XDG_DATA_HOME", home, 1);
    umask(022);
    cr_assert_eq(chmod(parent, 0755), 0);
    parse((char *[]){"test", NULL});
    cr_expect_neq(access(home, F_OK), 0, "reading made it");

    cli_arguments arguments;
    int status = 0;
    cr_assert(cli_parse(1, (char *[]){"test", NULL}, &(cli_spec){.writes_tables = true}, &arguments,
                        &status));
    cr_expect_eq(mode_of(parent), 0755);
    cr_expect_eq(mode_of(home), 0700);
    cr_expect_eq(mode_of(test_format("%s/sitb", home)), 0700);
    cr_assert_eq(run_sitb("generate", "KRvK").status, 0);
    cr_expect_eq(access(test_format("%s/sitb/classic/KRvK.wdl", home), F_OK), 0);
    cr_expect_eq(run_sitb("probe", "4k3/8/8/8/8/8/R7/4K3 w").status, 0);
}

Test(options, a_rule_set_with_tables_needs_no_file) {
    const char *dir = test_temp_dir();
    const char *file = TEST_SOURCE_DIR "/tests/data/tight.ini";
    cr_assert_eq(run_sitb("generate", "--dir", dir, "--rules", file, "KFvK").status, 0);
    /* Tables that users already have lie in a folder of this name. */
    cr_expect_str_eq(run_sitb("rules", "--dir", dir, "--rules", "tight-6959536d3b775508").out,
                     run_sitb("rules", "--dir", dir, "--rules", "tight").out);
    cr_expect(strstr(run_sitb("rules", "--dir", dir, "--rules", "tight").out, "RR = 4\n"));
}

Test(options, endings_are_canonical_and_listed_once) {
    char *argv[] = {"test", "kvkr", "KPvKN", "--rules=fairy", "KRvK", NULL};
    cli_arguments arguments = parse(argv);
    sit_material *endings = NULL;
    size_t count = 0;
    cr_assert_eq(cli_endings(&arguments, &endings, &count, NULL), SIT_OK);
    test_keep(endings);
    cr_assert_eq(count, 2);
    cr_expect(sit_material_equal(endings[1], test_material("KNvKP")));
    char *too_big[] = {"test", "KRRNNvKRRN", NULL};
    arguments = parse(too_big);
    cr_expect_eq(cli_endings(&arguments, &endings, &count, NULL), SIT_BAD_INPUT);
}

Test(options, a_shell_reads_the_suggested_command_back) {
    char dir[] = "it's $HOME; `a` \"b\" *";
    cli_arguments arguments = parse((char *[]){"test", "--dir", dir, "--rules", "fairy", NULL});
    const char *command = test_keep(cli_generate_command(&arguments, test_material("KvKR")));
    const char *script = test_format("sitb() { printf '%%s|' \"$@\"; }; %s", command);
    run_result run = run_program(NULL, (const char *[]){"sh", "-c", script, NULL});
    cr_expect_str_eq(run.out, test_format("generate|--rules|fairy|--dir|%s|KRvK|", dir));
}

Test(options, bad_usage_exits_2_with_the_cause) {
    const struct {
        run_result run;
        const char *cause;
    } cases[] = {
        {run_sitb(NULL), "Usage:"},
        {run_sitb("frobnicate"), "unknown command 'frobnicate'"},
        {run_sitb("rules", "--frob"), "unknown option '--frob'"},
        {run_sitb("rules", "-x"), "unknown option '-x'"},
        {run_sitb("rules", "--dir"), "--dir needs a value"},
        {run_sitb("rules", "--dir", ""), "name a directory"},
        {run_sitb("rules", "fairy"), "unexpected argument 'fairy'"},
        {run_sitb("rules", "--rules", "modern"), "unknown rule set 'modern'"},
        {run_sitb("rules", "--rules", test_temp_dir()), "cannot read the rule file"},
        {run_sitb("rules", "--rules", "/dev/zero"), "at most 65536 bytes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cr_expect_eq(cases[i].run.status, 2, "%s", cases[i].cause);
        cr_expect_not_null(strstr(cases[i].run.err, cases[i].cause), "%s", cases[i].run.err);
        cr_expect_str_empty(cases[i].run.out);
    }
}

Test(options, every_command_has_help_and_the_shared_options) {
    char *list = strstr(run_sitb("--help").out, "Commands:\n");
    cr_assert_not_null(list);
    strsep(&list, "\n");
    for (char *line; *(line = strsep(&list, "\n"));) {
        line += strspn(line, " ");
        const char *command = strsep(&line, " ");
        run_result run = run_sitb(command, "--help");
        cr_expect_eq(run.status, 0, "%s", command);
        cr_expect(strstr(run.out, "--rules") && strstr(run.out, "--dir"), "%s", run.out);
    }
}

Test(options, the_version_names_the_format_of_a_new_table) {
    const char *dir = test_temp_dir();
    cr_assert_eq(run_sitb("generate", "--dir", dir, "KRvK").status, 0);
    int format =
        (uint8_t)test_read_file(test_format("%s/classic/KRvK.wdl", dir), NULL)[SIT_MAGIC_BYTES];
    cr_expect_str_eq(run_sitb("--version").out,
                     test_format("sitb %s\nReads table formats 1 to 3. Writes format %d for whole "
                                 "tables, and 3 for parts.\n",
                                 sitb_version(), format));
}

Test(options, output_that_cannot_be_written_exits_1) {
    run_result run =
        run_program(NULL, (const char *[]){"sh", "-c", "\"$0\" rules >/dev/full", TEST_SITB, NULL});
    cr_expect_eq(run.status, 1);
}

Test(options, a_batch_ends_with_its_lowest_failure) {
    cr_expect_eq(cli_merge_status(CLI_DONE, CLI_MISSING), CLI_MISSING);
    cr_expect_eq(cli_merge_status(CLI_MISSING, CLI_FAILED), CLI_FAILED);
    cr_expect_eq(cli_merge_status(CLI_FAILED, CLI_BAD_INPUT), CLI_FAILED);
    cr_expect_eq(cli_merge_status(CLI_BAD_INPUT, CLI_DONE), CLI_BAD_INPUT);
}
