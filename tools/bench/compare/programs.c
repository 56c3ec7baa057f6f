#include "tools/bench/compare/programs.h"

#include "tools/cli/progress.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define THIS_PROGRAM "/proc/self/exe"

void compare_add_word(compare_program *program, const char *word) {
    const char **end = program->argv;
    while (*end)
        end++;
    *end = word;
}

void compare_add_option(compare_program *program, const char *option, const char *value) {
    compare_add_word(program, value ? option : NULL);
    compare_add_word(program, value);
}

compare_program compare_sitb(const comparison *c, compare_entrant who, const char *command,
                             const char *dir) {
    return (compare_program){.argv = {who == EARLIER ? c->earlier : THIS_PROGRAM, command, "--dir",
                                      dir, "--rules", c->arguments->rules_argument}};
}

sit_status compare_start(const compare_program *program, int output, int errors, pid_t *child,
                         sit_error *error) {
    *child = fork();
    if (*child < 0)
        return sit_fail(error, SIT_SYSTEM, "cannot run %s: %s", program->argv[0], strerror(errno));
    if (*child > 0)
        return SIT_OK;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0 &&
        (!program->dir || chdir(program->dir) == 0))
        execv(program->argv[0], (char *const *)program->argv);
    perror(program->argv[0]);
    _exit(127);
}

/* What a line of `sitb generate` that ends in ", 40.6 GB spilled" says. */
static double spilled_bytes(const char *line) {
    static const char units[] = "BkMGTP";
    const char *last = strrchr(line, ',');
    if (!last || !strstr(last, "B spilled"))
        return 0;
    char *end = NULL;
    double amount = strtod(last + 1, &end);
    const char *unit = strchr(units, end[1]);
    return unit ? amount * pow(1000, (double)(unit - units)) : 0;
}

sit_status compare_run(const compare_program *program, double costs[COSTS], sit_error *error) {
    FILE *log = tmpfile();
    if (!log)
        return sit_fail(error, SIT_SYSTEM, "cannot make a temporary file: %s", strerror(errno));
    double started = cli_seconds();
    pid_t child = 0;
    int outcome = 0;
    struct rusage usage = {0};
    sit_status status = compare_start(program, fileno(log), fileno(log), &child, error);
    if (status == SIT_OK && (wait4(child, &outcome, 0, &usage) < 0 || outcome != 0))
        status = sit_fail(error, SIT_SYSTEM, "%s failed",
                          strcmp(program->argv[0], THIS_PROGRAM) == 0 ? "sitb generate"
                                                                      : program->argv[0]);
    costs[SECONDS] = cli_seconds() - started;
    costs[PEAK_BYTES] = 1024.0 * (double)usage.ru_maxrss;
    costs[SPILLED_BYTES] = 0;
    rewind(log);
    for (char line[1024]; fgets(line, sizeof line, log);) {
        costs[SPILLED_BYTES] += spilled_bytes(line);
        if (status != SIT_OK)
            fputs(line, stderr);
    }
    fclose(log);
    return status;
}
