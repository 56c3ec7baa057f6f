#include "tools/cli/scratch.h"

#include "tools/cli/report.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

sit_status cli_remove_tree(const char *dir, sit_error *error) {
    if (nftw(dir, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT)
        return SIT_OK;
    return sit_fail(error, SIT_SYSTEM, "cannot remove %s: %s", dir, strerror(errno));
}

static sit_status make_scratch(const char *parent, char dir[SIT_PATH_BYTES], sit_error *error) {
    if (!parent)
        parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    /* Absolute, for programs that are run elsewhere. */
    char *absolute = realpath(parent, NULL);
    bool splits = absolute && strchr(absolute, ':');
    if (absolute)
        snprintf(dir, SIT_PATH_BYTES, "%s/sitb-XXXXXX", absolute);
    bool made = absolute && !splits && mkdtemp(dir);
    const char *cause = splits ? "a table path cannot hold a ':'" : strerror(errno);
    free(absolute);
    return made ? SIT_OK
                : sit_fail(error, SIT_SYSTEM, "cannot make a directory in %s: %s", parent, cause);
}

/* Returns the child's wait status. `*stopped_by` is a signal that we were sent meanwhile. */
static int wait_for_all(pid_t child, const sigset_t *signals, int *stopped_by) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        int number = sigwaitinfo(signals, NULL);
        if (number > 0 && number != SIGCHLD) {
            *stopped_by = number;
            kill(child, SIGKILL);
        }
    }
    while (wait(NULL) > 0)
        continue;
    return status;
}

static sigset_t awaited_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    const int stopping[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof stopping / sizeof *stopping; i++) {
        struct sigaction action;
        if (sigaction(stopping[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, stopping[i]);
    }
    return signals;
}

bool cli_enter_scratch(const char *parent, char dir[SIT_PATH_BYTES], int *exit_status) {
    sigset_t signals = awaited_signals();
    sigset_t before;
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &before);
    sit_error error;
    if (make_scratch(parent, dir, &error) != SIT_OK) {
        *exit_status = cli_report(&error);
        return false;
    }
    /* The child's children become ours if it dies, so none is still writing when we remove. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, &before, NULL);
        return true;
    }
    int stopped_by = 0;
    if (child < 0) {
        *exit_status = cli_fail(CLI_FAILED, "cannot start a process: %s", strerror(errno));
    } else {
        int status = wait_for_all(child, &signals, &stopped_by);
        *exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : CLI_FAILED;
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE)
            stopped_by = SIGPIPE;
        if (WIFSIGNALED(status) && !stopped_by)
            cli_fail(CLI_FAILED, "the work ended early: %s", strsignal(WTERMSIG(status)));
    }
    if (cli_remove_tree(dir, &error) != SIT_OK)
        *exit_status = cli_report(&error);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (stopped_by)
        raise(stopped_by);
    return false;
}
