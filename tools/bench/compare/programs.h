/* Running other programs, and this one, as whole processes. */
#ifndef SIT_TOOLS_BENCH_COMPARE_PROGRAMS_H
#define SIT_TOOLS_BENCH_COMPARE_PROGRAMS_H

#include "tools/bench/compare/comparison.h"

#include <sys/types.h>

typedef struct {
    const char *argv[32]; /* up to a NULL */
    const char *dir;      /* to run in, or NULL */
} compare_program;

/* Adds one word, or two; nothing if the first of one, or the second of two, is NULL. */
void compare_add_word(compare_program *program, const char *word);
void compare_add_option(compare_program *program, const char *option, const char *value);

/* A subcommand of the entrant's sitb, under the comparison's rules. */
compare_program compare_sitb(const comparison *c, compare_entrant who, const char *command,
                             const char *dir);

/* The program's output goes to the two descriptors. It is killed if we end first. */
sit_status compare_start(const compare_program *program, int output, int errors, pid_t *child,
                         sit_error *error);

/* Runs it to its end, and sets all costs but the bytes. Its output is shown only if it fails. */
sit_status compare_run(const compare_program *program, double costs[COSTS], sit_error *error);

#endif
