/* The engine's process. */
#ifndef SIT_TOOLS_UCI_ENGINE_H
#define SIT_TOOLS_UCI_ENGINE_H

#include "core/error.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;
    int input, output; /* our ends of its pipes, which never block */
    int signals;       /* readable after a SIGCHLD */
    bool exited;
    int wait_status;
} uci_engine;

/* Splits the command at blanks; quotes and backslashes work as in a shell, and nothing else does.
 * The engine shares our standard error. It leaves SIGCHLD blocked in the calling thread. */
sit_status uci_engine_start(const char *command, uci_engine *engine, sit_error *error);

/* Waits that long at most, and returns whether the process has ended. */
bool uci_engine_await_exit(uci_engine *engine, int timeout_ms);

/* Kills the process if it still runs, and closes the pipes. */
void uci_engine_end(uci_engine *engine);

#endif
