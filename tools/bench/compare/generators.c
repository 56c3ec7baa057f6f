#include "tools/bench/compare/generators.h"

#include "tools/bench/scratch.h"
#include "tools/bench/stages.h"
#include "tools/bench/work.h"
#include "tools/cli/progress.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define THIS_PROGRAM "/proc/self/exe"

static _Noreturn void become(const char *dir, const char *const *argv, FILE *log) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* Without this variable, rtbgen reads its smaller tables from where it runs. */
    unsetenv("RTBPATH");
    if (dup2(fileno(log), STDOUT_FILENO) >= 0 && dup2(fileno(log), STDERR_FILENO) >= 0 &&
        chdir(dir) == 0)
        execv(argv[0], (char *const *)argv);
    perror(argv[0]);
    _exit(127);
}

/* Runs a program in `dir`. Its output is shown only if it fails. */
static sit_status run(const char *dir, const char *const *argv, bench_cost *cost,
                      sit_error *error) {
    FILE *log = tmpfile();
    double started = cli_seconds();
    pid_t child = log ? fork() : -1;
    if (child == 0)
        become(dir, argv, log);
    int outcome = 0;
    struct rusage usage = {0};
    sit_status status = SIT_OK;
    if (child < 0 || wait4(child, &outcome, 0, &usage) < 0) {
        status = sit_fail(error, SIT_SYSTEM, "cannot run %s: %s", argv[0], strerror(errno));
    } else if (outcome != 0) {
        rewind(log);
        for (char line[1024]; fgets(line, sizeof line, log);)
            fputs(line, stderr);
        status = sit_fail(error, SIT_SYSTEM, "%s failed",
                          strcmp(argv[0], THIS_PROGRAM) == 0 ? "sitb generate" : argv[0]);
    }
    *cost = (bench_cost){cli_seconds() - started, (uint64_t)usage.ru_maxrss << 10};
    if (log)
        fclose(log);
    return status;
}

/* `option` may be NULL. */
static sit_status run_ours(const compare_workshop *shop, const compare_ending *ending,
                           const char *threads, const char *option, bench_cost *cost,
                           sit_error *error) {
    const char *argv[] = {THIS_PROGRAM, "generate",  "--dir",       ".",         "--rules",
                          BENCH_RULES,  "--metrics", BENCH_METRICS, "--threads", threads,
                          ending->name, option,      NULL};
    sit_status status = bench_delete_tables(shop->dir, shop->rules, ending->material, error);
    return status == SIT_OK ? run(shop->dir, argv, cost, error) : status;
}

static double our_bytes(const compare_workshop *shop, const compare_ending *ending) {
    uint64_t bytes = 0;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        bytes += bench_table_bytes(shop->dir, shop->rules, ending->material, metric);
    return (double)bytes;
}

enum { PEER_FILES = 2 };

static char *peer_path(const compare_workshop *shop, const char *name, int file,
                       char path[SIT_PATH_BYTES]) {
    snprintf(path, SIT_PATH_BYTES, "%s/%s.%s", shop->dir, name, file ? "rtbz" : "rtbw");
    return path;
}

/* 0 unless both files are there. */
static uint64_t peer_bytes(const compare_workshop *shop, const char *name) {
    char path[SIT_PATH_BYTES];
    uint64_t results = bench_file_bytes(peer_path(shop, name, 0, path));
    uint64_t distances = bench_file_bytes(peer_path(shop, name, 1, path));
    return results && distances ? results + distances : 0;
}

static sit_status run_peer(const compare_workshop *shop, const char *name, bench_cost *cost,
                           sit_error *error) {
    char path[SIT_PATH_BYTES];
    for (int file = 0; file < PEER_FILES; file++)
        remove(peer_path(shop, name, file, path));
    const char *argv[] = {shop->rtbgen, "-t", "2", name, NULL};
    sit_status status = run(shop->dir, argv, cost, error);
    if (status == SIT_OK && !peer_bytes(shop, name))
        return sit_fail(error, SIT_SYSTEM, "%s wrote no tables for %s", shop->rtbgen, name);
    return status;
}

sit_status compare_prepare(const compare_workshop *shop, const compare_ending *ending,
                           sit_error *error) {
    sit_plan plan;
    sit_status status = sit_plan_make(shop->rules, &ending->material, 1, 0, &plan, error);
    if (status != SIT_OK)
        return status;
    bench_cost cost;
    for (size_t i = 0; shop->rtbgen && i + 1 < plan.count && status == SIT_OK; i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        if (!peer_bytes(shop, sit_material_name(plan.jobs[i].material, name)))
            status = run_peer(shop, name, &cost, error);
    }
    free(plan.jobs);
    return status == SIT_OK ? run_ours(shop, ending, "2", NULL, &cost, error) : status;
}

sit_status compare_generators(const compare_workshop *shop, compare_ending *ending,
                              sit_error *error) {
    bench_cost cost;
    sit_status status = run_peer(shop, ending->name, &cost, error);
    if (status != SIT_OK)
        return status;
    compare_note(ending, PEER_SECONDS, cost.seconds);
    compare_note(ending, PEER_PEAK_BYTES, (double)cost.peak_bytes);
    compare_note(ending, PEER_BYTES, (double)peer_bytes(shop, ending->name));

    if ((status = run_ours(shop, ending, "2", "--smallest", &cost, error)) != SIT_OK)
        return status;
    compare_note(ending, OUR_SMALLEST_SECONDS, cost.seconds);
    compare_note(ending, OUR_SMALLEST_BYTES, our_bytes(shop, ending));

    if ((status = run_ours(shop, ending, "1", NULL, &cost, error)) != SIT_OK)
        return status;
    compare_note(ending, OUR_ONE_THREAD_SECONDS, cost.seconds);

    if ((status = run_ours(shop, ending, "2", NULL, &cost, error)) != SIT_OK)
        return status;
    compare_note(ending, OUR_SECONDS, cost.seconds);
    compare_note(ending, OUR_PEAK_BYTES, (double)cost.peak_bytes);
    compare_note(ending, OUR_BYTES, our_bytes(shop, ending));
    return SIT_OK;
}

sit_status compare_all_tables(const compare_workshop *shop, compare_ending *ending,
                              sit_error *error) {
    char dir[SIT_PATH_BYTES];
    snprintf(dir, sizeof dir, "%s/all", shop->dir);
    const char *argv[] = {THIS_PROGRAM, "generate", "--dir", dir, "--rules", "classic",
                          "--threads",  "2",        "--men", "5", NULL};
    bench_cost cost;
    sit_status status = run(shop->dir, argv, &cost, error);
    if (status != SIT_OK)
        return status;
    compare_note(ending, OUR_ALL_TABLES_SECONDS, cost.seconds);
    return bench_remove_tree(dir, error);
}
