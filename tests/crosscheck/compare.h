/* The product against the plain solver and against tests/data/stats.tsv. `rules` is a value for
 * --rules, and `dir` one for --dir. A difference fails the test. */
#ifndef SIT_TESTS_CROSSCHECK_COMPARE_H
#define SIT_TESTS_CROSSCHECK_COMPARE_H

#include "tests/crosscheck/plain_solver.h"

/* Limits so short that they cut into small endings, with a draw by material among them. */
#define TIGHT_RULES (TEST_SOURCE_DIR "/tests/data/tight.ini")

/* Runs `sitb generate` for an ending, or for "--men=N". */
void generate_tables(const char *dir, const char *rules, const char *endings);

/* Compares the result, DTM and DTZ that sitb.h gives for every position of each ending; `names`
 * ends with NULL. With three men, a position is asked as it is, mirrored, with the colours swapped,
 * and both. With four it is asked in one of those ways, each in turn. */
void expect_plain_values(const char *dir, const char *rules, const char *const *names);

/* Compares `sitb stats` with the ending's two rows. */
void expect_known_stats(const char *dir, const char *rules, const char *name);

/* The names of the endings of exactly this many men, then NULL. */
const char *const *ending_names(int men);

#endif
