/* A table directory of a test's own, with a blank, a quote and Burmese letters in its path. */
#ifndef SIT_TESTS_ROBUST_SITE_H
#define SIT_TESTS_ROBUST_SITE_H

#include "tests/probe/sets.h"
#include "tests/support/run.h"

#include <string.h>

/* The slow suites are these same tests, built to try much more. */
#ifndef THOROUGH
#define THOROUGH 0
#endif

typedef struct {
    const char *dir;
    const char *rules;  /* for --rules */
    const char *folder; /* the rule set's, which exists */
} site;

/* `rules` is a built-in name, or the text of a rule file. */
site site_new(const char *rules);
const char *site_file(site at, const char *name);
/* Copies the shared tables that match a pattern such as "K{R,S}vK.*". */
void site_copy(site at, const char *pattern);
/* Removes every file. */
void site_clear(site at);
/* Changes one bit of a file. */
void site_flip(site at, const char *name, size_t offset);

/* A line for each file, in order, with its name and a hash of its bytes. */
const char *site_listing(site at);
/* Whether each line of one listing is in the other. */
bool listing_is_within(const char *part, const char *whole);

#define SITE_ARGV(at, ...)                                                                         \
    ((const char *const[]){TEST_SITB, __VA_ARGS__, "--dir", (at).dir, "--rules", (at).rules, NULL})
#define site_run(at, ...) run_program(NULL, SITE_ARGV(at, __VA_ARGS__))

/* Has a shell run the rest of a message's line, which must succeed. */
void run_printed(const char *command);

/* Returns the run. */
run_result assert_status(run_result run, int status);
void assert_has(const char *text, const char *part);

#endif
