/* Running the sitb command, or any other, with no shell between. */
#ifndef SIT_TESTS_SUPPORT_RUN_H
#define SIT_TESTS_SUPPORT_RUN_H

#include <stddef.h>
#include <sys/types.h>

#define TEST_SITB (TEST_BUILD_DIR "/sitb")

/* The texts last until the test ends. */
typedef struct {
    int status; /* the exit status, or 128 and the number of the signal that ended it */
    char *out;
    char *err;
    double cpu_seconds;
} run_result;

/* `input` is the standard input, and may be NULL for none. `argv` ends with NULL. */
run_result run_program(const char *input, const char *const *argv);

/* The same in two halves, for programs that run side by side or get a signal. */
typedef struct {
    pid_t pid;
    const char *out_path;
    const char *err_path;
} running;

running run_start(const char *input, const char *const *argv);
run_result run_finish(running program);

/* run_sitb("probe", "--json", fen) */
#define run_sitb(...) run_sitb_with_input(NULL, __VA_ARGS__)
#define run_sitb_with_input(input, ...)                                                            \
    run_program(input, (const char *const[]){TEST_SITB, __VA_ARGS__, NULL})

#endif
