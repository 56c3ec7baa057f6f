/* Files of parts under kills, torn writes, full disks and damage, and beside whole tables. */
#include "probe/scores.h"
#include "tests/support/files.h"
#include "tests/support/parts.h"
#include "tests/support/positions.h"
#include "tests/support/reseal.h"
#include "tests/support/run.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WDL = 1 << SIT_WDL, DTM = 1 << SIT_DTM, DTZ = 1 << SIT_DTZ, PARTS = 3 };

static sit_generate_options options;
static sit_solved_part parts[PARTS];
static const char *wdl_path;

static sit_score by_kings(void *context, const sit_position *position) {
    (void)context;
    int lead = sit_king_square(position, SIT_WHITE) / 8 - sit_king_square(position, SIT_BLACK) / 8;
    return (sit_score)(lead > 5 ? sit_win_in(2 * lead + 1) : SIT_SCORE_DRAW);
}

static void set_up(void) {
    static const char *const fens[PARTS] = {"4k3/8/p7/8/8/P7/8/4K3 w", "4k3/8/p7/8/8/1P6/8/4K3 w",
                                            "4k3/8/p7/8/8/2P5/8/4K3 w"};
    options = (sit_generate_options){.dir = test_temp_dir(), .rules = sit_rules_builtin("classic")};
    wdl_path = test_format("%s/classic/KPvKP.wdl", options.dir);
    cr_assert_eq(mkdir(test_format("%s/classic", options.dir), 0777), 0);
    for (int i = 0; i < PARTS; i++) {
        sit_part part = test_part_of(fens[i]);
        parts[i] = test_score_part(&part, WDL | DTM, by_kings, NULL);
    }
}

static void tear_down(void) {
    for (int i = 0; i < PARTS; i++)
        test_free_part(&parts[i]);
}

TestSuite(part_faults, .init = set_up, .fini = tear_down);

static void add(int number) {
    test_part_files *opened = test_open_part_files(options);
    test_add_parts(opened, SIT_DTM, &parts[number], 1);
    test_close_part_files(opened);
}

/* The first so many are there and right, and no other has results. */
static void expect_parts(int count) {
    test_part_files *opened = test_open_part_files(options);
    for (int i = 0; i < PARTS; i++) {
        cr_assert_eq(test_found_metrics(opened, &parts[i].side->index.part),
                     i < count ? WDL | DTM : 0, "part %d of %d", i, count);
        if (i < count)
            test_expect_part(opened, SIT_DTM, &parts[i]);
    }
    test_close_part_files(opened);
}

/* The child is killed once it has added the part, with no commit. */
static void add_and_die(int number) {
    pid_t child = fork();
    if (child == 0) {
        test_part_files *opened = test_open_part_files(options);
        uint64_t bytes = 0;
        if (sit_part_files_begin(opened->files, parts->side->index.part.material, NULL) == SIT_OK &&
            sit_part_files_add(opened->files, SIT_DTM, &parts[number], 1, &bytes, NULL) == SIT_OK)
            raise(SIGKILL);
        _exit(1);
    }
    int status = 0;
    cr_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
}

Test(part_faults, a_kill_loses_only_what_was_not_committed) {
    for (int i = 0; i < PARTS; i++) {
        add_and_die(i);
        /* On a slow machine a second has passed, and the part was committed. */
        test_part_files *opened = test_open_part_files(options);
        expect_parts(i + (test_found_metrics(opened, &parts[i].side->index.part) != 0));
        test_close_part_files(opened);
        add(i);
        expect_parts(i + 1);
    }
    cr_expect_neq(access(test_format("%s.part", wdl_path), F_OK), 0);
}

Test(part_faults, adding_changes_only_the_commit_and_any_torn_write_is_harmless) {
    size_t size[2];
    add(0);
    char *before = test_read_file(wdl_path, &size[0]);
    add(1);
    char *after = test_read_file(wdl_path, &size[1]);
    cr_assert_eq(memcmp(before + SIT_DESCRIPTION_OFFSET, after + SIT_DESCRIPTION_OFFSET,
                        size[0] - SIT_DESCRIPTION_OFFSET),
                 0);
    char *torn = test_keep(malloc(size[1]));
    for (size_t written = SIT_DESCRIPTION_OFFSET; written >= SIT_PREFIX_BYTES; written--) {
        memcpy(torn, after, size[1]);
        memcpy(torn + written, before + written, SIT_DESCRIPTION_OFFSET - written);
        test_write_file(wdl_path, torn, size[1]);
        expect_parts(memcmp(torn, after, SIT_PREFIX_BYTES + SIT_COMMIT_BYTES) ? 1 : 2);
    }
    for (size_t length = size[1]; length >= size[0]; length--) {
        test_write_file(wdl_path, torn, length);
        expect_parts(1);
    }
    memset(torn + size[0], 0xFF, size[1] - size[0]);
    test_write_file(wdl_path, torn, size[1]);
    add(1);
    cr_expect_eq(memcmp(test_read_file(wdl_path, &size[0]), after, size[1]), 0);
    cr_expect_eq(size[0], size[1]);
}

Test(part_faults, a_full_disk_keeps_the_parts_before) {
    size_t size = 0;
    signal(SIGXFSZ, SIG_IGN);
    for (int i = 0; i < 2; i++) {
        test_part_files *opened = test_open_part_files(options);
        uint64_t bytes = 0;
        sit_error error;
        cr_assert_eq(sit_part_files_begin(opened->files, parts->side->index.part.material, NULL),
                     SIT_OK);
        struct rlimit usual;
        cr_assert_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
        cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){size + 20, usual.rlim_max}), 0);
        sit_status status =
            sit_part_files_add(opened->files, SIT_DTM, &parts[i], 1, &bytes, &error);
        sit_status ended = sit_part_files_end(opened->files, NULL);
        cr_assert_eq(setrlimit(RLIMIT_FSIZE, &usual), 0);
        cr_expect(status == SIT_SYSTEM && ended == SIT_OK && strstr(error.message, wdl_path));
        test_close_part_files(opened);
        expect_parts(i);
        cr_expect_neq(access(test_format("%s.part", wdl_path), F_OK), 0);
        add(i);
        test_read_file(wdl_path, &size);
    }
    expect_parts(2);
}

static sit_status read_results(sit_error *error) {
    sit_table *table = NULL;
    sit_material material = parts->side->index.part.material;
    sit_status status = sit_table_open(wdl_path, options.rules, material, SIT_WDL, &table, error);
    sit_part_file *file = NULL;
    sit_styles styles = {0};
    if (status == SIT_MISSING &&
        (status = sit_part_file_open(wdl_path, options.rules, material, SIT_WDL, &file, error)) ==
            SIT_OK &&
        (status = sit_part_file_catch_up(file, error)) == SIT_OK)
        status = sit_part_file_styles(file, &styles, error);
    size_t cursor = 0;
    for (sit_part_entry *entry;
         status == SIT_OK && (entry = sit_part_directory_next(&file->directory, &cursor));) {
        sit_stored_part part;
        if ((status = sit_stored_part_open(&part, file, &styles, entry, error)) == SIT_OK)
            status = sit_stored_part_check(&part, error);
        cr_assert(status == SIT_OK || strstr(error->message, "in the part KPvKP with P"));
        sit_stored_part_close(&part);
    }
    cr_assert(status != SIT_OK || (file && file->directory.parts == 2));
    sit_styles_release(&styles);
    sit_part_file_close(file, NULL);
    return status;
}

Test(part_faults, every_changed_byte_and_every_cut_is_found) {
    add(0);
    add(1);
    size_t size = 0;
    char *bytes = test_read_file(wdl_path, &size);
    sit_error error;
    for (size_t at = 0; at < size; at++) {
        bytes[at] ^= 1;
        test_write_file(wdl_path, bytes, size);
        bytes[at] ^= 1;
        sit_status status = read_results(&error);
        if (at >= SIT_PREFIX_BYTES && at < SIT_DESCRIPTION_OFFSET)
            cr_assert_eq(status, SIT_OK, "the other commit must serve at %zu", at);
        else
            cr_assert((status == SIT_CORRUPT || status == SIT_TOO_NEW) &&
                          strstr(error.message, wdl_path),
                      "byte %zu", at);
        test_write_file(wdl_path, bytes, at);
        cr_assert_eq(read_results(&error), SIT_CORRUPT, "cut at %zu", at);
    }
}

Test(part_faults, later_directories_are_read_and_the_first_is_written) {
    add(0);
    size_t size[2];
    test_read_file(wdl_path, &size[0]);
    const char *first = test_temp_dir();
    options.path_list = test_format("%s:%s", first, options.dir);
    options.dir = first;
    add(1);
    expect_parts(2);
    test_read_file(wdl_path, &size[1]);
    cr_expect_eq(size[0], size[1]);
}

Test(part_faults, parts_are_no_table_and_give_way_to_one) {
    add(0);
    const char *dirs = test_format("%s:%s", options.dir, test_temp_dir());
    run_result stats = run_sitb("stats", "--dir", dirs, "KPvKP");
    cr_expect(stats.status != 0 && strstr(stats.err, "no table"), "%s", stats.err);
    run_result made = run_sitb("generate", "--dir", options.dir, "--metrics", "wdl", "KPvKP");
    cr_assert_eq(made.status, 0, "%s", made.err);
    size_t size[2];
    char *whole = test_read_file(wdl_path, &size[0]);
    cr_assert_eq(whole[SIT_MAGIC_BYTES], SIT_WHOLE_VERSION);

    /* The distances have lost the results that they leave, and are added again with their signs. */
    expect_parts(0);
    test_part_files *opened = test_open_part_files(options);
    test_add_parts(opened, SIT_DTM, parts, 1);
    cr_expect_eq(test_found_metrics(opened, &parts->side->index.part), DTM);
    test_expect_part(opened, SIT_DTM, parts);
    test_close_part_files(opened);
    cr_expect(!memcmp(test_read_file(wdl_path, &size[1]), whole, size[0]) && size[0] == size[1]);
}

/* Adds to the manner of the only part of a file with one pawn. */
static void forge_manner(const char *path, unsigned manner) {
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)test_read_file(path, &size);
    uint32_t described = 0;
    memcpy(&described, bytes + SIT_MAGIC_BYTES + 4, sizeof described);
    bytes[SIT_DESCRIPTION_OFFSET + described + SIT_BATCH_FRAME_BYTES + 1] |= (uint8_t)(4 * manner);
    cr_assert(test_write_resealed(path, bytes, size));
}

/* Black gets nothing but losses where he can capture, and white no distance at all. */
static sit_score left_to_reader(void *context, const sit_position *position) {
    const sit_solved_part *truth = context;
    sit_score score = test_part_score(&truth->side[position->to_move], position);
    if (position->to_move == SIT_WHITE)
        return (sit_score)(truth->metrics == WDL || !sit_is_win(score) ? score : sit_win_in(99));
    sit_move_list captures;
    bool is_capture = sit_legal_captures(position, &captures) > 0 && score == SIT_SCORE_DRAW;
    return (sit_score)(is_capture && truth->metrics == WDL ? SIT_SCORE_LOSS : score);
}

Test(part_faults, a_probe_restores_the_captures_and_the_side_that_a_part_leaves) {
    options.rules = sit_rules_builtin("fairy");
    sit_part part = test_part_of("4k3/8/8/8/8/8/8/p3K2R w");
    test_part_files *opened = test_open_part_files(options);
    sit_solved_part truth[SIT_DTZ + 1];
    for (sit_metric metric = SIT_WDL; metric <= SIT_DTZ; metric++) {
        truth[metric] =
            test_true_part(test_tables_dir(), options.rules, &part, metric, 1U << metric);
        sit_solved_part left = test_score_part(&part, 1U << metric, left_to_reader, &truth[metric]);
        test_add_parts(opened, metric, &left, 1);
        test_free_part(&left);
    }
    test_close_part_files(opened);
    for (sit_metric metric = SIT_WDL; metric <= SIT_DTZ; metric++) {
        forge_manner(test_format("%s/fairy/KRvKP.%s", options.dir, sit_metric_name(metric)),
                     metric == SIT_WDL ? SIT_PART_LEAVES_CAPTURES : SIT_PART_LEAVES_SIDE);
        for (const char *const *name = (const char *[]){"KRvK", "KPvK", NULL}; *name; name++) {
            const char *file = test_format("fairy/%s.%s", *name, sit_metric_name(metric));
            cr_assert_eq(symlink(test_format("%s/%s", test_tables_dir(), file),
                                 test_format("%s/%s", options.dir, file)),
                         0);
        }
    }
    for (sit_metric metric = SIT_WDL; metric <= SIT_DTZ; metric++) {
        sit_solved_part probed = test_true_part(options.dir, options.rules, &part, metric, 0);
        for (int side = 0; side < 2; side++)
            for (uint32_t i = 0; i < probed.side->index.slices; i++) {
                _Alignas(64) sit_score got[SIT_SLICE_POSITIONS];
                _Alignas(64) sit_score wanted[SIT_SLICE_POSITIONS];
                sit_part_scores_get(&probed.side[side], i, got);
                sit_part_scores_get(&truth[metric].side[side], i, wanted);
                cr_assert(!memcmp(got, wanted, sizeof got), "%s", sit_metric_name(metric));
            }
        test_free_part(&probed);
        test_free_part(&truth[metric]);
    }
}
