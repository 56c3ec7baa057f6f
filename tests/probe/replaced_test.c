/* A set that is open while its files are repaired or recoded. */
#include "tests/probe/sets.h"
#include "tests/support/scene.h"

#include <glob.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#define ENDINGS "KRvKF", "KRNvK"

enum { QUESTIONS = 400 };

typedef struct {
    sitb_position position;
    sitb_answer answer;
} question;

static sitb_set *open_path(const char *path, size_t cache_bytes) {
    sitb_set *set = NULL;
    sitb_options options = {.path = path, .rules_name = "fairy", .cache_bytes = cache_bytes};
    ASSERT_OK(sitb_open(&options, &set, &error));
    return set;
}

static const question *make_questions(void) {
    const char *const endings[] = {ENDINGS};
    question *questions = test_keep(calloc(QUESTIONS, sizeof *questions));
    sitb_set *full = open_full_set("fairy", 0);
    uint64_t seed = 5;
    for (size_t i = 0; i < QUESTIONS; i++) {
        questions[i].position = random_position_of(full, endings[i % COUNT_OF(endings)], &seed);
        questions[i].position.halfmove_clock = i % 3 ? 0 : 90;
        questions[i].answer = answer_of(full, &questions[i].position);
    }
    sitb_close(full);
    return questions;
}

/* How many are not answered as the whole set answers them. Any thread may ask. */
static int count_amiss(sitb_set *set, const question *questions) {
    int amiss = 0;
    for (const question *q = questions; q < questions + QUESTIONS; q++) {
        sitb_answer said;
        amiss += sitb_probe_distances(set, &q->position, &said, NULL) != SITB_OK ||
                 said.result != q->answer.result || said.dtm_plies != q->answer.dtm_plies ||
                 said.dtz_plies != q->answer.dtz_plies ||
                 said.dtm_at_clocks_plies != q->answer.dtm_at_clocks_plies;
    }
    return amiss;
}

static scene copy_of_tables(void) {
    partial_set partial = partial_set_make("fairy");
    glob_t found;
    const char *pattern = test_format("%s/fairy/K{?vK,RvKF,RNvK}.*", test_tables_dir());
    cr_assert_eq(glob(pattern, GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = strrchr(found.gl_pathv[i], '/') + 1;
        partial_set_copy(&partial, test_format("fairy/%s", name), name);
    }
    globfree(&found);
    return (scene){partial.dir, "fairy"};
}

static void spoil_blocks(const char *path) {
    size_t size = 0;
    char *bytes = test_read_file(path, &size);
    memset(bytes + 100, 0x55, size / 2);
    test_write_file(path, bytes, size);
}

/* Descriptors of files in `dir` that have lost their names. */
static int count_nameless(const char *dir) {
    glob_t found;
    cr_assert_eq(glob("/proc/self/fd/*", 0, NULL, &found), 0);
    int count = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char target[4096] = "";
        count += readlink(found.gl_pathv[i], target, sizeof target - 1) > 0 &&
                 strstr(target, strrchr(dir, '/')) && strstr(target, "(deleted)");
    }
    globfree(&found);
    return count;
}

Test(replaced, a_repaired_file_answers_at_once) {
    const question *questions = make_questions();
    scene at = copy_of_tables();
    const char *const names[] = {"KRvKF.wdl", "KRvKF.dtm", "KRvKF.dtz", "KRNvK.dth"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        spoil_blocks(scene_file(at, names[i]));
        sitb_set *set = open_path(at.dir, 0);
        cr_expect_gt(count_amiss(set, questions), 0, "%s", names[i]);
        scene_make(at, "--repair", ENDINGS);
        cr_expect_eq(count_amiss(set, questions), 0, "%s", names[i]);
        cr_expect_eq(count_nameless(at.dir), 0);
        sitb_close(set);
    }
}

Test(replaced, a_sound_file_in_an_earlier_directory_takes_over_from_a_damaged_one) {
    const question *questions = make_questions();
    scene at = copy_of_tables();
    spoil_blocks(scene_file(at, "KRvKF.dtm"));
    partial_set first = partial_set_make("fairy");
    sitb_set *set = open_path(test_format("%s:%s", first.dir, at.dir), 0);
    cr_expect_gt(count_amiss(set, questions), 0);
    partial_set_link(&first, "KRvKF.dtm");
    cr_expect_eq(count_amiss(set, questions), 0);
    sitb_close(set);
}

Test(replaced, looking_again_lets_go_of_the_old_files_and_their_blocks) {
    const question *questions = make_questions();
    scene at = copy_of_tables();
    sitb_set *set = open_path(at.dir, 0);
    cr_expect_eq(count_amiss(set, questions), 0);
    sitb_result result = SITB_UNKNOWN;
    sitb_position rook = position_of(set, "8/8/8/4k3/8/8/1K6/R7 w - 32 1 1");
    cr_expect_eq(result_of(set, &rook), SITB_WIN);
    ASSERT_OK(sitb_look_again(set, &error));
    cr_expect_eq(sitb_probe_result_cached(set, &rook, &result, NULL), SITB_OK);

    scene_make(at, "--recode", "--both-sides", "KRvK");
    cr_expect_gt(count_nameless(at.dir), 0);
    ASSERT_OK(sitb_look_again(set, &error));
    cr_expect_eq(count_nameless(at.dir), 0);
    cr_expect_eq(sitb_probe_result_cached(set, &rook, &result, NULL), SITB_NOT_CACHED);
    cr_expect_eq(count_amiss(set, questions), 0);
    sitb_close(set);
}

typedef struct {
    sitb_set *set;
    const question *questions;
    atomic_bool done;
    atomic_int amiss;
} crowd;

static void *keep_asking(void *context) {
    crowd *all = context;
    for (bool last = false; !last;) {
        last = all->done;
        all->amiss += count_amiss(all->set, all->questions);
    }
    return NULL;
}

static void check_recoding_under_threads(rlim_t most_files) {
    scene at = copy_of_tables();
    crowd all = {.questions = make_questions()};
    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_NOFILE, &usual), 0);
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){most_files, usual.rlim_max}), 0);
    all.set = open_path(at.dir, 256 << 10);
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &usual), 0);
    cr_expect_eq(count_amiss(all.set, all.questions), 0);
    pthread_t threads[2];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, keep_asking, &all), 0);
    scene_make(at, "--recode", "--both-sides", ENDINGS);
    all.done = true;
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    cr_expect_eq(all.amiss, 0);
    sitb_close(all.set);
}

Test(replaced, threads_go_on_through_recoding) { check_recoding_under_threads(256); }
Test(replaced, the_same_with_more_tables_than_descriptors) { check_recoding_under_threads(16); }
