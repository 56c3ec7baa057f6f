/* Runs that are killed, stopped, or share their directory. */
#include "tests/robust/site.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define ENDINGS "KRvKR", "KPvK", "KSvK"

static void sleep_briefly(void) { nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL); }

static bool has_ended(running program) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)program.pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/* Moments are in the program's processor time, which a busy machine does not stretch. Returns the
 * time at which the signal went. */
static double signal_at(running program, double cpu_seconds, int number) {
    clockid_t clock = 0;
    double used = 0;
    struct timespec now;
    cr_assert_eq(clock_getcpuclockid(program.pid, &clock), 0);
    while (clock_gettime(clock, &now) == 0 &&
           (used = (double)now.tv_sec + (double)now.tv_nsec / 1e9) < cpu_seconds &&
           !has_ended(program))
        sleep_briefly();
    cr_assert_eq(kill(program.pid, number), 0);
    return used;
}

static void prepare(void) { signal(SIGINT, SIG_DFL); }

TestSuite(interruptions, .init = prepare, .timeout = THOROUGH ? 3600 : 600);

Test(interruptions, after_sigkill_the_same_command_gives_the_same_bytes) {
    site at = site_new("fairy");
    const char *const *argv = SITE_ARGV(at, "generate", "--threads", "2", ENDINGS);
    double whole_seconds = assert_status(run_program(NULL, argv), 0).cpu_seconds;
    const char *clean = site_listing(at);
    uint64_t seed = 3;
    int kills = 0;
    for (int round = 0; round < (THOROUGH ? 60 : 3); round++) {
        site_clear(at);
        for (int i = 0; i < 3; i++) {
            running program = run_start(NULL, argv);
            signal_at(program, whole_seconds * test_random(&seed, 800) / 1000, SIGKILL);
            kills += run_finish(program).status == 128 + SIGKILL;
            cr_assert_neq(site_run(at, "verify", "--quick").status, 1);
        }
        assert_status(run_program(NULL, argv), 0);
        cr_assert_str_eq(site_listing(at), clean);
    }
    cr_assert_gt(kills, 0);
    printf("%d kills\n", kills);
}

Test(interruptions, what_a_dead_run_left_is_cleared_and_holds_nobody_up) {
    site at = site_new("fairy");
    assert_status(site_run(at, "generate", "KRvK", "KFvK"), 0);
    const char *clean = site_listing(at);
    cr_assert_eq(rename(site_file(at, "KRvK.dtm"), site_file(at, "KRvK.dtm.part")), 0);
    const char *const left[] = {"KRvK.lock", "KFvK.lock", "KFvK.dtz.part"};
    for (size_t i = 0; i < COUNT_OF(left); i++)
        test_write_file(site_file(at, left[i]), "left", 4);
    assert_status(site_run(at, "generate", "KRvK", "KFvK"), 0);
    cr_assert_str_eq(site_listing(at), clean);
}

Test(interruptions, a_run_that_waits_for_another_can_be_stopped_and_goes_on_when_that_dies) {
    site at = site_new("classic");
    int lock = open(site_file(at, "KRvK.lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    cr_assert_eq(flock(lock, LOCK_EX), 0);
    test_write_file(site_file(at, "KRvK.dtm.part"), "growing", 7);
    const char *before = site_listing(at);
    running stopped = run_start(NULL, SITE_ARGV(at, "generate", "KRvK"));
    running patient = run_start(NULL, SITE_ARGV(at, "generate", "KRvK"));
    nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
    signal_at(stopped, 0, SIGINT);
    assert_status(run_finish(stopped), 128 + SIGINT);
    cr_assert(!has_ended(patient));
    cr_assert_str_eq(site_listing(at), before);
    close(lock);
    assert_status(run_finish(patient), 0);
    assert_status(site_run(at, "verify", "--quick", "KRvK"), 0);
}

/* Returns whether the tables were all there. */
static bool probe_beside(sitb_set *set, sitb_set *reference, uint64_t *seed) {
    const char *const endings[] = {ENDINGS};
    sitb_position position =
        random_position_of(set, endings[test_random(seed, COUNT_OF(endings))], seed);
    sitb_answer right = answer_of(reference, &position);
    sitb_answer answer;
    sitb_error error;
    sitb_status status = sitb_probe_distances(set, &position, &answer, &error);
    cr_assert(status == SITB_OK || status == SITB_MISSING, "%s", error.message);
    if (status == SITB_MISSING)
        return false;
    cr_assert(
        answer.result == right.result &&
            (answer.dtm_plies == right.dtm_plies || answer.dtm_plies == SITB_UNKNOWN_DISTANCE) &&
            (answer.dtz_plies == right.dtz_plies || answer.dtz_plies == SITB_UNKNOWN_DISTANCE),
        "%s", fen_of(&position));
    return answer.dtm_plies == right.dtm_plies && answer.dtz_plies == right.dtz_plies;
}

Test(interruptions, runs_at_once_all_succeed_with_probes_beside_them) {
    site at = site_new("fairy");
    assert_status(site_run(at, "generate", ENDINGS), 0);
    const char *clean = site_listing(at);
    sitb_set *reference = open_full_set("fairy", 0);
    uint64_t seed = 4;
    for (int round = 0; round < (THOROUGH ? 20 : 2); round++) {
        site_clear(at);
        sitb_set *set = partial_set_open(&(partial_set){at.dir, at.rules});
        running runs[] = {run_start(NULL, SITE_ARGV(at, "generate", "--threads", "1", ENDINGS)),
                          run_start(NULL, SITE_ARGV(at, "generate", "--threads", "2", ENDINGS)),
                          run_start(NULL, SITE_ARGV(at, "generate", "--repair", ENDINGS))};
        for (size_t i = 0; i < COUNT_OF(runs); i++) {
            for (; !has_ended(runs[i]); sleep_briefly())
                probe_beside(set, reference, &seed);
            assert_status(run_finish(runs[i]), 0);
        }
        for (int i = 0; i < 100; i++)
            cr_assert(probe_beside(set, reference, &seed));
        cr_assert_str_eq(site_listing(at), clean);
        sitb_close(set);
    }
    sitb_close(reference);
}

/* With one thread, the processor time after the signal is the wait on an idle machine. */
Test(interruptions, ctrl_c_stops_a_five_man_table_within_a_second) {
    site at = site_new("fairy");
    const char *const *argv = SITE_ARGV(at, "generate", "--threads", "1", "KRRvKR");
    double slowest = 0;
    int stops = 0;
    double moment = 0.1;
    for (; THOROUGH || stops < 3; stops++) {
        moment *= THOROUGH ? 1.4 : 2.5;
        site_clear(at);
        site_copy(at, "K{RvK,RRvK,RvKR}.*");
        const char *before = site_listing(at);
        running program = run_start(NULL, argv);
        int number = stops % 3 == 2 ? SIGTERM : SIGINT;
        double sent = signal_at(program, moment, number);
        run_result run = run_finish(program);
        if (run.status == 0 && stops > 0)
            break;
        assert_has(assert_status(run, 128 + number).err, "interrupted");
        const char *after = site_listing(at);
        cr_assert(listing_is_within(before, after) && !strstr(after, ".part"), "%s", after);
        slowest = run.cpu_seconds - sent > slowest ? run.cpu_seconds - sent : slowest;
    }
    cr_assert_lt(slowest, 1.0);
    printf("%d stops, the slowest in %.3f s\n", stops, slowest);
}
