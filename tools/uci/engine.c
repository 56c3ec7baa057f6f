#include "tools/uci/engine.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static const char blanks[] = " \t\r\n";

/* Returns where the word ends, or NULL if a quote is left open. */
static const char *copy_word(const char *from, char **to) {
    char quote = 0;
    for (; *from && (quote || !strchr(blanks, *from)); from++) {
        if (*from == '\\' && from[1] && (!quote || (quote == '"' && strchr("\"\\", from[1]))))
            *(*to)++ = *++from;
        else if (*from == quote)
            quote = 0;
        else if (!quote && (*from == '"' || *from == '\''))
            quote = *from;
        else
            *(*to)++ = *from;
    }
    *(*to)++ = '\0';
    return quote ? NULL : from;
}

/* `*words` ends with NULL, and is one block for free(). A failure leaves it untouched. */
static sit_status split(const char *command, char ***words, sit_error *error) {
    size_t slots = strlen(command) / 2 + 2;
    char **list = calloc(1, slots * sizeof *list + strlen(command) + 1);
    if (!list)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the engine's command");
    char *text = (char *)(list + slots);
    size_t count = 0;
    while (command && *(command += strspn(command, blanks))) {
        list[count++] = text;
        command = copy_word(command, &text);
    }
    if (command && count) {
        *words = list;
        return SIT_OK;
    }
    free(list);
    return sit_fail(error, SIT_BAD_INPUT, "the command of --engine %s",
                    count ? "leaves a quote open" : "is empty");
}

/* Returns an errno value. The engine gets back the signals that we block and ignore. */
static int spawn(char *const *words, int input, int output, pid_t *pid) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int failure = posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    if (!failure)
        failure = posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    if (!failure)
        failure = posix_spawnp(pid, words[0], &files, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

static void close_if_open(int descriptor) {
    if (descriptor >= 0)
        close(descriptor);
}

static sit_status start_words(char *const *words, uci_engine *engine, sit_error *error) {
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* a GUI may have left it ignored, which would hide the exit */
    sigprocmask(SIG_BLOCK, &child, NULL);
    int signals = signalfd(-1, &child, SFD_CLOEXEC | SFD_NONBLOCK);
    int down[2] = {-1, -1};
    int up[2] = {-1, -1};
    pid_t pid = 0;
    bool ready = signals >= 0 && pipe2(down, O_CLOEXEC) == 0 && pipe2(up, O_CLOEXEC) == 0 &&
                 fcntl(down[1], F_SETFL, O_NONBLOCK) == 0 && fcntl(up[0], F_SETFL, O_NONBLOCK) == 0;
    int failure = ready ? spawn(words, down[0], up[1], &pid) : errno;
    close_if_open(down[0]);
    close_if_open(up[1]);
    *engine = (uci_engine){pid, down[1], up[0], signals, .exited = !ready || failure};
    if (!engine->exited)
        return SIT_OK;
    uci_engine_end(engine);
    return sit_fail(error, SIT_SYSTEM, "cannot start the engine '%s': %s", words[0],
                    strerror(failure));
}

sit_status uci_engine_start(const char *command, uci_engine *engine, sit_error *error) {
    /* The path of a program needs no second pair of quotes, whatever it holds. */
    if (strchr(command, '/') && access(command, X_OK) == 0)
        return start_words((char *const[]){(char *)command, NULL}, engine, error);
    char **words = NULL;
    sit_status status = split(command, &words, error);
    if (words)
        status = start_words(words, engine, error);
    free(words);
    return status;
}

bool uci_engine_await_exit(uci_engine *engine, int timeout_ms) {
    struct pollfd signals = {.fd = engine->signals, .events = POLLIN};
    struct signalfd_siginfo information;
    while (!engine->exited && poll(&signals, 1, timeout_ms) > 0 &&
           read(engine->signals, &information, sizeof information) > 0)
        engine->exited = waitpid(engine->pid, &engine->wait_status, WNOHANG) == engine->pid;
    return engine->exited;
}

void uci_engine_end(uci_engine *engine) {
    if (!engine->exited) {
        kill(engine->pid, SIGKILL);
        waitpid(engine->pid, &engine->wait_status, 0);
        engine->exited = true;
    }
    close_if_open(engine->input);
    close_if_open(engine->output);
    close_if_open(engine->signals);
    engine->input = engine->output = engine->signals = -1;
}
