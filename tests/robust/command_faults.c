/* Each call that can fail does so in turn, in a run of the command. */
#include "tests/robust/faults.h"
#include "tests/robust/site.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROOK_WINS "7k/8/6K1/8/8/8/8/R7 w"

typedef struct {
    site at;
    const char *finished; /* a pattern: the tables that are there before each run; may be NULL */
    const char *damaged;  /* one of them; may be NULL */
    const char *input;
    const char *const *argv;
    bool every_call;   /* and not only the first from each chain of callers */
    bool checkpoints;  /* these go by the clock, so the calls vary from run to run */
    bool redoes_reads; /* all that it reads is work, which it does again after one failure */
} trial;

static fault_plan *plan;
static const char *plan_path;

static void share_plan(void) {
    plan_path = test_format("%s/plan", test_temp_dir());
    int file = open(plan_path, O_RDWR | O_CREAT, 0600);
    cr_assert_eq(ftruncate(file, sizeof *plan), 0);
    plan = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    cr_assert_neq(plan, MAP_FAILED);
    close(file);
}

TestSuite(command_faults, .init = share_plan, .timeout = THOROUGH ? 3600 : 600);

/* Returns the listing of the sound tables. */
static const char *set_up(const trial *t) {
    if (!t->finished)
        return site_listing(t->at);
    site_clear(t->at);
    site_copy(t->at, t->finished);
    if (t->damaged)
        cr_assert_eq(unlink(site_file(t->at, t->damaged)), 0);
    const char *sound = site_listing(t->at);
    if (t->damaged)
        test_write_file(site_file(t->at, t->damaged), "", 0);
    return sound;
}

static run_result run_with_fault(const trial *t, fault_kind kind, fault_effect effect, int at) {
    plan->kind = kind;
    plan->effect = effect;
    plan->at = at;
    plan->calls = 0;
    setenv("FAULT_PLAN", plan_path, 1);
    setenv("LD_PRELOAD", FAULTS_LIBRARY, 1);
    run_result run = run_program(t->input, t->argv);
    unsetenv("LD_PRELOAD");
    cr_assert(plan->calls >= at || t->checkpoints);
    return run;
}

static bool is_first_of_its_stack(int at) {
    for (int earlier = 1; earlier < at; earlier++)
        if (plan->stacks[earlier - 1] == plan->stacks[at - 1])
            return false;
    return true;
}

/* libc can do without a buffer, and the run must then be as good as any. */
static void check_failure(const trial *t, run_result run, const char *clean_out, const char *before,
                          const char *clean_listing) {
    const char *where =
        test_format("%s, kind %d, effect %d, call %d: status %d\n%s%s", t->argv[1], plan->kind,
                    plan->effect, plan->at, run.status, run.out, run.err);
    struct stat facts;
    if (t->damaged && stat(site_file(t->at, t->damaged), &facts) == 0 && !facts.st_size)
        unlink(site_file(t->at, t->damaged));
    const char *after = site_listing(t->at);
    if ((t->redoes_reads && plan->kind == FAULT_READ && plan->effect == FAIL_ONCE) ||
        (run.status == 0 && (plan->kind == FAULT_MEMORY || plan->calls < plan->at))) {
        cr_assert(run.status == 0 && strcmp(run.out, clean_out) == 0 &&
                      strcmp(after, clean_listing) == 0,
                  "%s", where);
        return;
    }
    static const char *const causes[FAULT_KINDS] = {[FAULT_OPEN] = "cannot ",
                                                    [FAULT_READ] = "Input/output error",
                                                    [FAULT_WRITE] = "No space left",
                                                    [FAULT_SYNC] = "Input/output error",
                                                    [FAULT_RENAME] = "Input/output error",
                                                    [FAULT_MEMORY] = "memory",
                                                    [FAULT_THREAD] = "thread"};
    cr_assert(run.status == 1 && strstr(run.err, causes[plan->kind]), "%s", where);
    cr_assert(listing_is_within(before, after), "%s%s", where, after);
    /* Saved work stays for the next run. So does a lock file that could not be locked, since only
     * its holder may remove it. */
    if (t->checkpoints || strstr(run.err, "cannot lock")) {
        assert_status(run_program(t->input, t->argv), 0);
        after = site_listing(t->at);
    }
    cr_assert(listing_is_within(after, clean_listing), "%s%s", where, after);
}

/* Returns how many faults it tried. */
static int inject(const trial *t, fault_kind kind, fault_effect effect) {
    set_up(t);
    const char *clean_out = assert_status(run_with_fault(t, kind, effect, 0), 0).out;
    const char *clean_listing = site_listing(t->at);
    int calls = plan->calls;
    cr_assert(calls > 0 && calls <= FAULT_MOST_CALLS, "%d calls of kind %d", calls, kind);
    int tried = 0;
    for (int at = 1; at <= calls; at++) {
        if (!t->every_call && !is_first_of_its_stack(at))
            continue;
        const char *before = set_up(t);
        run_result run = run_with_fault(t, kind, effect, at);
        tried += plan->calls >= at;
        if (effect != KILL_THE_PROCESS) {
            check_failure(t, run, clean_out, before, clean_listing);
            continue;
        }
        assert_status(run, 128 + SIGKILL);
        assert_status(run_program(t->input, t->argv), 0);
        cr_assert_str_eq(site_listing(t->at), clean_listing, "kind %d, call %d", kind, at);
    }
    return tried;
}

static void report(const char *what, int tried) { printf("%s: %d faults\n", what, tried); }

Test(command_faults, generate_meets_each_failure_of_the_disk) {
    site at = site_new("fairy");
    trial t = {at, "KFvK.*", .argv = SITE_ARGV(at, "generate", "--threads", "1", "KRvK", "KPvK"),
               .every_call = true};
    int tried = inject(&t, FAULT_WRITE, FAIL_ONCE) + inject(&t, FAULT_WRITE, FAIL_FROM_THEN_ON) +
                inject(&t, FAULT_SYNC, FAIL_ONCE) + inject(&t, FAULT_RENAME, FAIL_ONCE);
    t.every_call = THOROUGH;
    tried += inject(&t, FAULT_OPEN, FAIL_ONCE);
    t.every_call = false;
    report("generate, disk", tried + inject(&t, FAULT_READ, FAIL_ONCE));
}

Test(command_faults, generate_meets_each_lack_of_memory_or_threads) {
    site at = site_new("fairy");
    trial t = {at, "KFvK.*", .argv = SITE_ARGV(at, "generate", "--threads", "1", "KRvK", "KPvK"),
               .every_call = THOROUGH};
    int tried = inject(&t, FAULT_MEMORY, FAIL_ONCE);
    t.every_call = false;
    if (THOROUGH)
        tried += inject(&t, FAULT_MEMORY, FAIL_FROM_THEN_ON) +
                 inject(&(trial){at, "KRvK.*",
                                 .argv = SITE_ARGV(at, "generate", "--threads", "1", "KRvKR")},
                        FAULT_MEMORY, FAIL_ONCE);
    t = (trial){at, "KFvK.*", .argv = SITE_ARGV(at, "generate", "--threads", "4", "KPvK"),
                .every_call = true};
    report("generate, memory and threads", tried + inject(&t, FAULT_THREAD, FAIL_ONCE));
}

Test(command_faults, generate_is_killed_at_each_step_of_writing) {
    site at = site_new("fairy");
    trial t = {at, "KFvK.*", .argv = SITE_ARGV(at, "generate", "--threads", "1", "KRvK", "KPvK"),
               .every_call = THOROUGH};
    int tried = inject(&t, FAULT_OPEN, KILL_THE_PROCESS);
    t.every_call = true;
    for (fault_kind kind = FAULT_WRITE; kind <= FAULT_RENAME; kind++)
        tried += inject(&t, kind, KILL_THE_PROCESS);
    report("generate, killed", tried);
}

Test(command_faults, a_failure_in_a_checkpoint_spoils_no_later_run) {
    site at = site_new("classic");
    trial t = {at, "KFvK.*",
               .argv = SITE_ARGV(at, "generate", "--threads", "1", "--checkpoint", "0.001", "KRvK"),
               .checkpoints = true};
    int tried = inject(&t, FAULT_WRITE, FAIL_FROM_THEN_ON) + inject(&t, FAULT_SYNC, FAIL_ONCE) +
                inject(&t, FAULT_RENAME, FAIL_ONCE);
    if (THOROUGH)
        tried += inject(&t, FAULT_OPEN, FAIL_ONCE) + inject(&t, FAULT_MEMORY, FAIL_ONCE);
    report("generate, checkpoints", tried);
}

/* At the least budget every journal goes to disk. */
Test(command_faults, generate_meets_each_failure_of_its_spill) {
    site at = site_new("classic");
    const char *refusal = site_run(at, "generate", "--threads", "1", "--memory", "1M", "KRvK").err;
    assert_has(refusal, "give --memory ");
    const char *least = test_format("%ldM", strtol(strstr(refusal, "--memory ") + 9, NULL, 10));
    trial t = {at, "KFvK.*",
               .argv = SITE_ARGV(at, "generate", "--threads", "1", "--memory", least, "KRvK"),
               .redoes_reads = true};
    assert_has(assert_status(run_program(NULL, t.argv), 0).err, "spilled");
    report("generate, spill",
           inject(&t, FAULT_WRITE, FAIL_ONCE) + inject(&t, FAULT_WRITE, FAIL_FROM_THEN_ON) +
               inject(&t, FAULT_WRITE, KILL_THE_PROCESS) + inject(&t, FAULT_OPEN, FAIL_ONCE) +
               inject(&t, FAULT_READ, FAIL_ONCE) + inject(&t, FAULT_READ, FAIL_FROM_THEN_ON));
}

Test(command_faults, repair_never_takes_a_failure_for_damage) {
    site at = site_new("fairy");
    trial t = {at, "KFvK.*", "KFvK.dtz",
               .argv = SITE_ARGV(at, "generate", "--repair", "--threads", "1", "KFvK")};
    report("repair", inject(&t, FAULT_OPEN, FAIL_ONCE) + inject(&t, FAULT_READ, FAIL_ONCE) +
                         inject(&t, FAULT_MEMORY, FAIL_ONCE) +
                         inject(&t, FAULT_OPEN, KILL_THE_PROCESS));
}

Test(command_faults, the_readers_print_all_or_fail) {
    site at = site_new("base = fairy\n");
    assert_status(site_run(at, "generate", "KRvK"), 0);
    const char *batch = test_format("%s/batch", at.dir);
    test_write_file(batch, ROOK_WINS, strlen(ROOK_WINS));
    const char *const *commands[] = {SITE_ARGV(at, "probe", "--moves", "Ra7 Kg8", ROOK_WINS),
                                     SITE_ARGV(at, "probe", "--brief", "--batch", batch),
                                     SITE_ARGV(at, "stats", "--json", "KRvK"),
                                     SITE_ARGV(at, "verify", "--quick", "--threads", "1")};
    int tried = 0;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        trial t = {at, .argv = commands[i], .every_call = THOROUGH};
        tried += inject(&t, FAULT_OPEN, FAIL_ONCE) + inject(&t, FAULT_READ, FAIL_ONCE) +
                 inject(&t, FAULT_MEMORY, FAIL_ONCE);
    }
    report("probe, stats and verify", tried);
}

Test(command_faults, publish_writes_whole_lists_or_fails) {
    site at = site_new("fairy");
    trial t = {at, "KRvK.*", .argv = SITE_ARGV(at, "publish", "--threads", "1")};
    int tried = inject(&t, FAULT_OPEN, FAIL_ONCE) + inject(&t, FAULT_READ, FAIL_ONCE);
    t.every_call = true;
    tried += inject(&t, FAULT_SYNC, FAIL_ONCE) + inject(&t, FAULT_RENAME, FAIL_ONCE) +
             inject(&t, FAULT_SYNC, KILL_THE_PROCESS) + inject(&t, FAULT_RENAME, KILL_THE_PROCESS);
    t = (trial){at, .argv = SITE_ARGV(at, "verify", "--quick", "--threads", "1")};
    report("publish",
           tried + inject(&t, FAULT_OPEN, FAIL_ONCE) + inject(&t, FAULT_READ, FAIL_ONCE));
}

/* Only the directory's sync comes after the new page has its name. */
Test(command_faults, a_page_that_cannot_be_published_leaves_the_earlier_one) {
    site at = site_new("classic");
    site_copy(at, "KRvK.*");
    const char *path = site_file(at, "audit.html");
    const trial t = {at, .argv = SITE_ARGV(at, "audit", "--html", path, "KRvK")};
    assert_status(run_with_fault(&t, FAULT_SYNC, FAIL_ONCE, 0), 0);
    cr_assert_eq(plan->calls, 2);
    const char *with_new_page = site_listing(at);
    const struct {
        fault_kind kind;
        int call;
        bool renamed;
    } steps[] = {{FAULT_SYNC, 1, false}, {FAULT_RENAME, 1, false}, {FAULT_SYNC, 2, true}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        test_write_file(path, "earlier", 7);
        const char *expected = steps[i].renamed ? with_new_page : site_listing(at);
        run_result run = run_with_fault(&t, steps[i].kind, FAIL_ONCE, steps[i].call);
        assert_has(assert_status(run, 1).err,
                   test_format("cannot write %s: Input/output error", path));
        cr_assert_str_eq(site_listing(at), expected, "step %zu", i);
    }
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        test_write_file(path, "earlier", 7);
        assert_status(run_with_fault(&t, steps[i].kind, KILL_THE_PROCESS, steps[i].call),
                      128 + SIGKILL);
        assert_has(test_read_file(path, NULL), steps[i].renamed ? "</html>" : "earlier");
    }
}
