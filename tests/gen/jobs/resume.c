/* A four-man ending under a small budget, killed and resumed, comes out as from a plain run. It has
 * cursed results and two passes, so every step has something to save. The tests of a solve by parts
 * take one with pawns. */
#include "gen/jobs/generate.h"
#include "gen/jobs/job_forecast.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"
#include "tests/support/run.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const metrics[] = {"wdl", "dtm", "dtz"};
static const char *ending = "KRvKS";
static const char *dir;
/* Beyond the least. With none, the bitmaps too are on disk. */
static uint64_t spare_bytes = 10 << 20;

static const char *file(const char *root, const char *suffix) {
    return test_format("%s/fairy/%s.%s", root, ending, suffix);
}

static void run_or_fail(const char *const *argv) {
    run_result run = run_program(NULL, argv);
    cr_assert_eq(run.status, 0, "%s", run.err);
}

static void set_up(void) {
    dir = test_temp_dir();
    const char *script = "mkdir \"$1/fairy\" && cp \"$0\"/fairy/K?vK.* \"$0\"/fairy/KFPvK.* "
                         "\"$0\"/fairy/KSFvK.* \"$1/fairy\"";
    run_or_fail((const char *[]){"sh", "-c", script, test_tables_dir(), dir, NULL});
}

TestSuite(resume, .init = set_up);

enum { CHECKPOINT_MILLISECONDS = 300 };

typedef struct {
    double kill_at;    /* a share of the ending's work, past which to save a checkpoint and die */
    uint64_t saved;    /* the checkpoints as they were on getting there; 0 until then */
    sit_stage stage;   /* of the last report */
    double first_work; /* where the first report from inside a stage was */
    const char *spoil; /* a work file to damage once, when compressing starts */
    bool spoils_nameless; /* at every report of the solve, until the work goes back */
    double done;
    uint64_t spilled_bytes;
    sit_error error;
} watch;

/* Changes whenever a checkpoint is saved, and is never 0. */
static uint64_t checkpoint_stamp(void) {
    uint64_t stamp = 1;
    for (int i = 0; i < 2; i++) {
        struct stat facts;
        if (stat(file(dir, test_format("%s.checkpoint", metrics[i])), &facts) == 0)
            stamp += facts.st_ino;
    }
    return stamp;
}

/* In place, so that a run which has the file open sees it. */
static void overwrite(const char *path, off_t offset) {
    int work = open(path, O_WRONLY | O_CLOEXEC);
    cr_assert(work >= 0 && pwrite(work, "junk", 4, offset) == 4, "%s", path);
    close(work);
}

static off_t size_of(const char *path) {
    struct stat facts;
    cr_assert_eq(stat(path, &facts), 0, "%s", path);
    return facts.st_size;
}

/* They are reached through their descriptors. */
static void spoil_nameless_files(void) {
    for (int descriptor = 0; descriptor < 64; descriptor++) {
        const char *link = test_format("/proc/self/fd/%d", descriptor);
        struct stat facts;
        if (fstat(descriptor, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_nlink ||
            descriptor <= STDERR_FILENO)
            continue;
        for (off_t offset = 0; offset + 4 < facts.st_size; offset += 4096)
            overwrite(link, offset);
    }
}

static void on_progress(void *context, sit_stage stage, double done) {
    watch *run = context;
    if (run->spoil && stage == SIT_STAGE_COMPRESSING && access(run->spoil, F_OK) == 0) {
        overwrite(run->spoil, size_of(run->spoil) / 2);
        run->spoil = NULL;
    }
    run->spoils_nameless &= done >= run->done;
    run->done = done;
    if (run->spoils_nameless && stage == SIT_STAGE_SOLVING)
        spoil_nameless_files();
    if (run->saved && run->saved != checkpoint_stamp())
        raise(SIGKILL);
    if (!run->saved && run->kill_at > 0 && done >= run->kill_at) {
        run->saved = checkpoint_stamp();
        usleep(1000 * CHECKPOINT_MILLISECONDS);
    }
    if (run->first_work == 0 && stage == run->stage)
        run->first_work = done;
    run->stage = stage;
}

static sit_status generate(watch *run, int threads, int checkpoint_milliseconds) {
    sit_generate_options options = {.dir = dir,
                                    .rules = sit_rules_builtin("fairy"),
                                    .threads = threads,
                                    .checkpoint_milliseconds = checkpoint_milliseconds,
                                    .on_progress = on_progress,
                                    .context = run};
    sit_job job = {test_material(ending), 1U << SIT_WDL | 1U << SIT_DTM | 1U << SIT_DTZ};
    options.memory_bytes =
        sit_forecast_job(options.rules, job, options.form, threads, 0).least_memory_bytes +
        spare_bytes;
    sit_generator *generator = NULL;
    sit_status status = sit_generator_new(&options, &generator, &run->error);
    if (status == SIT_OK) {
        status = sit_generator_run(generator, job, &run->error);
        run->spilled_bytes = sit_generator_spilled_bytes(generator);
    }
    sit_generator_free(generator);
    return status;
}

static void kill_at(double done) {
    pid_t child = fork();
    if (child == 0)
        _exit((int)generate(&(watch){.kill_at = done}, 1, CHECKPOINT_MILLISECONDS));
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL, "not killed at %.2f", done);
}

static void expect_plain_files(void) {
    for (int i = 0; i < 3; i++) {
        size_t size[2];
        const char *plain = test_read_file(file(test_tables_dir(), metrics[i]), &size[0]);
        const char *made = test_read_file(file(dir, metrics[i]), &size[1]);
        cr_expect(size[0] == size[1] && memcmp(plain, made, size[0]) == 0, "%s differs",
                  metrics[i]);
    }
    run_result left =
        run_program(NULL, (const char *[]){"find", test_format("%s/fairy", dir), "-name", "*.*.*",
                                           "-o", "-name", "*.lock", NULL});
    cr_expect_str_empty(left.out);
}

Test(resume, spilling_changes_no_byte) {
    watch run = {0};
    cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
    cr_expect_gt(run.spilled_bytes, 1000000);
    expect_plain_files();
}

Test(resume, kills_in_every_step_change_no_byte) {
    /* Each pass is half of the work: a fifth exits, two fifths solving, and two fifths writing. */
    static const double moments[] = {0.05, 0.15, 0.2, 0.25, 0.35, 0.45, 0.56, 0.7, 0.9};
    for (size_t i = 0; i < sizeof moments / sizeof *moments; i++)
        kill_at(moments[i]);
    watch run = {0};
    cr_assert_eq(generate(&run, 3, 0), SIT_OK, "%s", run.error.message);
    cr_expect_gt(run.first_work, 0.88, "went back to %.2f", run.first_work);
    expect_plain_files();
}

Test(resume, a_solve_goes_on_from_its_ply) {
    kill_at(0.2);
    watch run = {0};
    cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
    cr_expect_gt(run.first_work, 0.19, "went back to %.2f", run.first_work);
    expect_plain_files();
}

Test(resume, bitmaps_move_between_disk_and_memory) {
    static const double moments[] = {0.15, 0.2, 0.25};
    for (size_t i = 0; i < sizeof moments / sizeof *moments; i++) {
        spare_bytes = i % 2 ? 10 << 20 : 0;
        kill_at(moments[i]);
    }
    watch run = {0};
    cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
    cr_expect_gt(run.first_work, 0.24, "went back to %.2f", run.first_work);
    expect_plain_files();
}

static void cut_in_half(const char *path) {
    size_t size = 0;
    const char *bytes = test_read_file(path, &size);
    test_write_file(path, bytes, size / 2);
}

Test(resume, a_damaged_checkpoint_is_ignored) {
    kill_at(0.12);
    cut_in_half(file(dir, "wdl.checkpoint"));
    watch run = {0};
    cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
    expect_plain_files();
}

Test(resume, damaged_work_is_done_again) {
    kill_at(0.15);
    cut_in_half(file(dir, "wdl.solved"));
    watch run = {0};
    cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
    expect_plain_files();
}

Test(resume, a_few_bytes_changed_anywhere_cost_only_time) {
    kill_at(0.15);
    const char *killed = test_format("%s/killed", test_temp_dir());
    run_or_fail((const char *[]){"cp", "-r", dir, killed, NULL});
    /* An offset below 0 is from the end: there the checkpoint has the size of its contents. */
    const struct {
        const char *suffix;
        off_t offset;
    } places[] = {{"wdl.checkpoint", 100}, {"wdl.checkpoint", -24}, {"wdl.exits", -8}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        dir = test_format("%s/copy", test_temp_dir());
        run_or_fail((const char *[]){"cp", "-r", killed, dir, NULL});
        const char *path = file(dir, places[i].suffix);
        overwrite(path, places[i].offset + (places[i].offset < 0 ? size_of(path) : 0));
        watch run = {0};
        cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
        expect_plain_files();
    }
}

Test(resume, spill_that_is_damaged_during_a_run_is_made_again) {
    watch run = {.spoil = file(dir, "dtm.solved")};
    cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
    cr_expect_null(run.spoil, "nothing was spilled");
    expect_plain_files();
}

Test(resume, a_run_for_other_metrics_keeps_the_checkpoint) {
    kill_at(0.7);
    const char *const argv[] = {TEST_SITB, "generate",  "--dir", dir,    "--rules",
                                "fairy",   "--metrics", "wdl",   ending, NULL};
    uint64_t saved = checkpoint_stamp();
    run_or_fail(argv);
    cr_expect_eq(checkpoint_stamp(), saved);
    /* This time it has a table of its own to finish. */
    cr_assert_eq(remove(file(dir, "wdl")), 0);
    run_or_fail(argv);
    cr_expect_eq(checkpoint_stamp(), saved);
    watch run = {0};
    cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
    cr_expect_gt(run.first_work, 0.38, "went back to %.2f", run.first_work);
    expect_plain_files();
}

Test(resume, a_checkpoint_goes_once_its_tables_are_there) {
    kill_at(0.7);
    run_or_fail((const char *[]){"cp", file(test_tables_dir(), "dtm"), file(dir, "dtm"), NULL});
    watch run = {0};
    cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
    expect_plain_files();
}

/* The command is another program than this test, from the same source. It tells of spill only if
 * it has any, as it would from the checkpoint. */
Test(resume, a_checkpoint_of_another_build_is_not_used) {
    kill_at(0.15);
    run_result run = run_sitb("generate", "--dir", dir, "--rules", "fairy", ending);
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_expect_null(strstr(run.err, "spilled"), "%s", run.err);
    expect_plain_files();
}

Test(resume, a_damaged_part_is_written_again) {
    kill_at(0.45);
    cut_in_half(file(dir, "wdl.part"));
    watch run = {0};
    cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
    expect_plain_files();
}

Test(resume, a_solve_by_parts_goes_on_from_its_bundle) {
    ending = "KPPvK";
    spare_bytes = 0;
    kill_at(0.15);
    watch run = {0};
    cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
    cr_expect_gt(run.first_work, 0.25, "went back to %.2f", run.first_work);
    expect_plain_files();
}

Test(resume, kills_in_every_step_of_a_solve_by_parts_change_no_byte) {
    ending = "KPPvK";
    static const double moments[] = {0.15, 0.35, 0.65, 0.9};
    for (size_t i = 0; i < sizeof moments / sizeof *moments; i++)
        kill_at(moments[i]);
    watch run = {0};
    cr_assert_eq(generate(&run, 3, 0), SIT_OK, "%s", run.error.message);
    cr_expect_gt(run.first_work, 0.88, "went back to %.2f", run.first_work);
    expect_plain_files();
}

Test(resume, damaged_records_of_parts_are_made_again) {
    ending = "KPPvK";
    kill_at(0.15);
    cut_in_half(file(dir, "wdl.solved"));
    watch run = {0};
    cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
    expect_plain_files();
}

Test(resume, scores_that_are_damaged_on_disk_are_made_again) {
    ending = "KSPvK";
    spare_bytes = 0;
    watch run = {.spoils_nameless = true};
    cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
    cr_expect_not(run.spoils_nameless, "no damage was met");
    expect_plain_files();
}
