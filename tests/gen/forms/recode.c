/* sitb generate --recode, as a user runs it. */
#include "gen/jobs/generate.h"
#include "tests/support/positions.h"
#include "tests/support/scene.h"

#include <sys/stat.h>
#include <unistd.h>

/* The first is slow to make, and the last is the standard form. */
static const char *const forms[] = {"--smallest", "--both-sides", "--threads=2"};

static int differences(scene a, scene b) {
    return run_program(NULL, (const char *[]){"diff", "-r", a.dir, b.dir, NULL}).status;
}

static void expect_round_of_forms(const char *rules, const char *ending, int first_form) {
    scene at = scene_new(rules);
    scene standard = scene_new(rules);
    scene_make(at, ending);
    const char *copy[] = {"cp", "-r", test_format("%s/.", at.dir), standard.dir, NULL};
    cr_assert_eq(run_program(NULL, copy).status, 0);
    for (int i = first_form; i < 3; i++) {
        scene fresh = i == 2 ? standard : scene_new(rules);
        scene_make(fresh, forms[i], ending);
        scene_make(at, forms[i], ending);
        cr_expect_neq(differences(at, fresh), 0, "%s without --recode", forms[i]);
        scene_make(at, "--recode", forms[i], ending);
        cr_expect_eq(differences(at, fresh), 0, "%s", forms[i]);
        expect_text(scene_run(at, "generate", "--recode", forms[i], ending).err,
                    " 0 made or recoded");
    }
}

Test(recode, gives_the_bytes_of_a_solve_with_dtz_and_a_pawn) {
    expect_round_of_forms("base = fairy\n[count]\nR = 9\n[draws]\nmove_rule = 8\n", "KRvKP", 1);
}

Test(recode, gives_the_bytes_of_a_solve_with_dtr_and_dth) {
    expect_round_of_forms("base = federation\n[count]\nNF = 9\n[draws]\nmove_rule = 5\n", "KNPvK",
                          1);
}

Test(recode, gives_the_bytes_of_a_solve_for_a_draw_by_material) {
    expect_round_of_forms("base = fairy\n[draws]\nmaterial = KRvKN\n", "KRvKN", 0);
}

Test(recode, gives_the_bytes_of_a_solve_with_like_men) {
    expect_round_of_forms("base = fairy\n[draws]\nmove_rule = 3\n", "KRRvK", 0);
}

Test(recode, rewrites_version_1_into_the_first_directory) {
    const char *old = TEST_SOURCE_DIR "/tests/fixtures/v1";
    scene at = {test_temp_dir(), test_format("%s/frozen.ini", old)};
    scene fresh = {test_temp_dir(), at.rules};
    scene_make(fresh, "KRvK", "KSvK");
    scene both = {test_format("%s:%s", at.dir, old), at.rules};
    scene_make(both, "--recode", "KRvK", "KSvK");
    cr_expect_eq(differences(at, fresh), 0);
}

Test(recode, takes_one_form) {
    run_result run =
        scene_run(scene_new("classic"), "generate", "--both-sides", "--smallest", "KRvK");
    expect_status(run, 2);
    expect_text(run.err, "not both");
}

Test(recode, leaves_a_damaged_file_as_it_is) {
    scene at = scene_new("classic");
    scene_make(at, "KRvK");
    size_t size = 0;
    char *bytes = test_read_file(scene_file(at, "KRvK.dtm"), &size);
    bytes[size / 2] ^= 1;
    test_write_file(scene_file(at, "KRvK.dtm"), bytes, size);
    run_result run = scene_run(at, "generate", "--recode", "--both-sides", "KRvK");
    expect_status(run, 1);
    expect_text(run.err, "KRvK.dtm: ");
    cr_expect_arr_eq(test_read_file(scene_file(at, "KRvK.dtm"), NULL), bytes, size);
}

typedef struct {
    atomic_bool stop;
    double stop_at;
} watch;

static void stop_in_time(void *context, sit_stage stage, double done) {
    watch *run = context;
    cr_assert_neq(stage, SIT_STAGE_SOLVING);
    if (done >= run->stop_at)
        run->stop = true;
}

/* With a checkpoint after every batch. */
static sit_status recode_until(scene at, double share) {
    watch run = {.stop_at = share};
    sit_generate_options options = {.dir = at.dir,
                                    .rules = sit_rules_builtin(at.rules),
                                    .threads = 1,
                                    .checkpoint_milliseconds = 1,
                                    .form = SIT_FORM_BOTH_SIDES,
                                    .recode = true,
                                    .stop = &run.stop,
                                    .on_progress = stop_in_time,
                                    .context = &run};
    sit_generator *generator = NULL;
    cr_assert_eq(sit_generator_new(&options, &generator, NULL), SIT_OK);
    sit_error error;
    sit_status status = sit_generator_run(
        generator, (sit_job){test_material("KRvKF"), 1U << SIT_WDL | 1U << SIT_DTM}, &error);
    sit_generator_free(generator);
    return status;
}

Test(recode, an_interruption_leaves_whole_files_and_the_next_run_ends_the_same) {
    scene at = scene_new("classic");
    scene fresh = scene_new("classic");
    scene_make(at, "KRvKF");
    scene_make(fresh, "--both-sides", "KRvKF");
    for (int i = 0; i < 2; i++) {
        cr_assert_eq(recode_until(at, i ? 0.9 : 0.4), SIT_CANCELLED);
        run_result run = scene_run(at, "verify", "--hashes", "KRvKF");
        expect_status(run, 0);
        expect_text(run.err, "Hashes: 2 equal");
    }
    scene_make(at, "--recode", "--both-sides", "KRvKF");
    cr_expect_eq(differences(at, fresh), 0);
}

Test(recode, a_solve_never_goes_on_from_its_checkpoint) {
    scene at = scene_new("classic");
    scene fresh = scene_new("classic");
    scene_make(at, "KRvKF");
    scene_make(fresh, "--both-sides", "KRvKF");
    cr_assert_eq(recode_until(at, 0.9), SIT_CANCELLED);
    cr_assert_eq(unlink(scene_file(at, "KRvKF.dtm")), 0);
    scene_make(at, "--both-sides", "KRvKF");
    scene_make(at, "--recode", "--both-sides", "KRvKF");
    cr_expect_eq(differences(at, fresh), 0);
}
