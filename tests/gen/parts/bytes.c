/* A file of parts has the same bytes, however it was made. */
#include "tests/gen/parts/made.h"
#include "tests/support/parts.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* It has long mates, and parts that are read back turned. */
#define FEN "7k/8/8/8/8/8/1p6/3RK3 w"

static void expect_same_files(scene at, scene other) {
    run_result run =
        run_program(NULL, (const char *const[]){"diff", "-r", at.dir, other.dir, NULL});
    expect_status(run, 0);
}

static sit_status make_from(scene at, const char *fen, int threads, const char *isa,
                            uint64_t memory_bytes) {
    sit_part_run *run = parts_run(at, 2);
    run->options.threads = threads;
    run->options.isa = isa;
    run->options.memory_bytes = memory_bytes;
    plan_parts(run, fen);
    sit_status status = sit_part_run_make(run, NULL);
    sit_part_run_free(run);
    return status;
}

static sit_status make_with(scene at, int threads, const char *isa, uint64_t memory_bytes) {
    return make_from(at, FEN, threads, isa, memory_bytes);
}

Test(bytes, for_any_threads_and_instruction_set) {
    scene at = scene_new("unlimited");
    cr_assert_eq(make_with(at, 1, "portable", 0), SIT_OK);
    const char *const sets[] = {"avx2", "avx512"};
    for (int i = 0; i < 2; i++) {
        const sit_kernels *kernels = NULL;
        bool usable = sit_kernels_choose(sets[i], &kernels, NULL) == SIT_OK;
        scene other = scene_beside(at);
        cr_assert_eq(make_with(other, 2 + 3 * i, usable ? sets[i] : NULL, 0), SIT_OK);
        expect_same_files(at, other);
    }
}

static long long bytes_written(void) {
    long long bytes = -1;
    FILE *counts = fopen("/proc/self/io", "r");
    if (!counts)
        cr_skip_test("the system does not count what a process writes");
    char line[80];
    while (fgets(line, sizeof line, counts))
        if (strncmp(line, "wchar:", 6) == 0)
            bytes = strtoll(line + 6, NULL, 10);
    fclose(counts);
    return bytes;
}

Test(bytes, for_a_budget_that_spills_and_one_with_nothing_to_spare) {
    const uint64_t fixed_bytes = making_bytes(FEN, SIT_DTM);
    scene at = scene_new("unlimited");
    long long before = bytes_written();
    cr_assert_eq(make_with(at, 2, NULL, 0), SIT_OK);
    long long file_bytes = bytes_written() - before;

    scene tight = scene_beside(at);
    before = bytes_written();
    cr_assert_eq(make_with(tight, 2, NULL, fixed_bytes + (48 << 20)), SIT_OK);
    cr_expect_gt(bytes_written() - before, 2 * file_bytes, "nothing was spilled");
    expect_same_files(at, tight);

    scene starved = scene_beside(at);
    cr_assert_eq(make_with(starved, 2, NULL, fixed_bytes), SIT_OK);
    expect_same_files(at, starved);
}

Test(bytes, for_a_large_part_whose_scores_go_to_disk) {
    const char *fen = "7k/8/8/8/8/8/f7/2NFK3 w";
    scene at = scene_new("unlimited");
    cr_assert_eq(make_from(at, fen, 2, NULL, 0), SIT_OK);
    scene tight = scene_beside(at);
    uint64_t fixed_bytes = making_bytes(fen, SIT_DTM);
    cr_assert_eq(make_from(tight, fen, 2, NULL, fixed_bytes + (16 << 20)), SIT_OK);
    expect_same_files(at, tight);
}

/* Batches are committed a second apart, so the second is made to last that long. */
static void die_in_third_batch(void *context, const sit_part_report *report) {
    int *batches = context;
    if (report->stage != SIT_STAGE_SOLVING || !sit_material_pawns(report->material) ||
        sit_material_men(report->material) < 4)
        return;
    if (++*batches == 2)
        nanosleep(&(struct timespec){1, 1000000}, NULL);
    if (*batches == 3)
        raise(SIGKILL);
}

Test(bytes, after_a_kill_that_costs_only_the_batch_in_hand) {
    const char *fen = "7k/8/8/8/1p6/8/8/3NK3 w";
    scene at = scene_new("unlimited");
    scene killed = scene_beside(at);
    sit_part_run_free(make_parts(at, 2, fen));
    pid_t child = fork();
    sit_part_run *run = parts_run(killed, 2);
    if (!child) {
        int batches = 0;
        run->on_report = die_in_third_batch;
        run->context = &batches;
        sit_part start = test_part_of(fen);
        _exit(sit_part_run_prepare(run, &start, 1, NULL) || sit_part_run_make(run, NULL));
    }
    int status = 0;
    cr_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    plan_parts(run, fen);
    cr_expect_eq(run->forecast.parts, 2);
    cr_assert_eq(sit_part_run_make(run, NULL), SIT_OK);
    sit_part_run_free(run);
    expect_same_files(at, killed);
}

static bool has_four_men(const sit_generate_options *options, sit_material material) {
    (void)options;
    return sit_material_men(material) == 4;
}

Test(bytes, for_stand_ins_that_take_the_place_of_whole_tables) {
    const char *fen = "7k/2P5/8/6r1/8/8/8/KF6 w";
    const char *gone[] = {"KRvKP.wdl", "KRvKP.dtm", "KRvKF.wdl", "KRvKF.dtm"};
    scene at = scene_new("fairy");
    sit_part_run_free(make_parts(at, 4, fen));
    scene other = scene_beside(at);
    sit_part_run *run = parts_run(other, 4);
    plan_parts(run, fen);
    for (size_t i = 0; i < 2 * sizeof gone / sizeof *gone; i++)
        cr_assert_eq(remove(scene_file(i % 2 ? at : other, gone[i / 2])), 0);
    const sit_part_maker maker = {&run->plan, run->files,     run->kernels, run->pool,
                                  1 << 30,    run->on_report, NULL,         has_four_men};
    sit_error error;
    cr_assert_eq(sit_make_parts(&maker, &error), SIT_OK, "%s", error.message);
    sit_part_run_free(run);
    expect_same_files(at, other);
}
