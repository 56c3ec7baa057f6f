#include "tools/bench/compare/programs.h"

#include "tools/cli/progress.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

_Noreturn static void become(const char *const *argv, const char *dir, int log) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0 && (!dir || chdir(dir) == 0))
        execv(argv[0], (char *const *)argv);
    perror(argv[0]);
    _exit(127);
}

sit_status compare_run(const char *const *argv, const char *dir, double values[COMPARE_MEASURES],
                       sit_error *error) {
    FILE *log = tmpfile();
    if (!log)
        return sit_fail(error, SIT_SYSTEM, "cannot make a temporary file: %s", strerror(errno));
    double started = cli_seconds();
    pid_t child = fork();
    if (child == 0)
        become(argv, dir, fileno(log));
    sit_status status = SIT_OK;
    int outcome = 0;
    struct rusage usage = {0};
    if (child < 0 || wait4(child, &outcome, 0, &usage) < 0)
        status = sit_fail(error, SIT_SYSTEM, "cannot run %s: %s", argv[0], strerror(errno));
    else if (outcome != 0)
        status = sit_fail(error, SIT_SYSTEM, "%s failed", argv[0]);
    values[SECONDS] = cli_seconds() - started;
    values[PEAK_BYTES] = 1024.0 * (double)usage.ru_maxrss;
    rewind(log);
    for (char line[1024]; status != SIT_OK && fgets(line, sizeof line, log);)
        fputs(line, stderr);
    fclose(log);
    return status;
}
