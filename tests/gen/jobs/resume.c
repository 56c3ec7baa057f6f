/* A four-man ending under a small budget, killed and resumed, comes out as from a plain run. It
 * has a pawn, cursed results and two passes, so every step has something to save. */
#include "gen/jobs/generate.h"
#include "gen/jobs/job_forecast.h"
#include "tests/support/files.h"
#include "tests/support/positions.h"
#include "tests/support/run.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define ENDING "KSPvK"

static const char *const metrics[] = {"wdl", "dtm", "dtz"};
static const char *dir;

static const char *file(const char *root, const char *suffix) {
    return test_format("%s/fairy/" ENDING ".%s", root, suffix);
}

static void set_up(void) {
    dir = test_temp_dir();
    cr_assert_eq(run_sitb("generate", "--dir", dir, "--rules", "fairy", ENDING).status, 0);
    for (int i = 0; i < 3; i++)
        cr_assert_eq(rename(file(dir, metrics[i]), test_format("%s/plain.%s", dir, metrics[i])), 0);
}

TestSuite(resume, .init = set_up);

enum { CHECKPOINT_MILLISECONDS = 300 };

typedef struct {
    double kill_at;    /* a share of the ending's work, past which to save a checkpoint and die */
    uint64_t saved;    /* the checkpoints as they were on getting there; 0 until then */
    sit_stage stage;   /* of the last report */
    double first_work; /* where the first report from inside a stage was */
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

static void on_progress(void *context, sit_stage stage, double done) {
    watch *run = context;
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
    sit_job job = {test_material(ENDING), SIT_ALL_METRICS};
    options.memory_bytes =
        sit_forecast_job(options.rules, job, threads, 0).least_memory_bytes + (10 << 20);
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
        const char *plain = test_read_file(test_format("%s/plain.%s", dir, metrics[i]), &size[0]);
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

Test(resume, a_damaged_part_is_written_again) {
    kill_at(0.45);
    cut_in_half(file(dir, "wdl.part"));
    watch run = {0};
    cr_assert_eq(generate(&run, 2, 0), SIT_OK, "%s", run.error.message);
    expect_plain_files();
}
