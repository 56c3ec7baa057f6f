/* The product against the plain solver and against tests/data/stats.tsv. `rules` is a value for
 * --rules, and `dir` one for --dir. A difference fails the test. */
#ifndef SIT_TESTS_CROSSCHECK_COMPARE_H
#define SIT_TESTS_CROSSCHECK_COMPARE_H

#include "tests/crosscheck/plain_solver.h"

/* Limits so short that they cut into small endings, with a draw by material among them. */
#define TIGHT_RULES (TEST_SOURCE_DIR "/tests/data/tight.ini")

/* Runs `sitb generate` for an ending, or for "--men=N". */
void generate_tables(const char *dir, const char *rules, const char *endings);

/* What a comparison met, so that a test can see that its limits did bind. */
typedef struct {
    uint64_t answers;
    uint64_t spoiled; /* not the result at fresh clocks */
    uint64_t open;    /* for want of the halfmove clock */
    uint64_t detours; /* the move rule makes the mate longer */
} plain_tally;

/* Compares the result, DTM, DTZ and DTM at the clocks that sitb.h gives; `names` ends with NULL.
 * It asks every position of three men and `one_in` so many, up to 16, of four, each mirrored and
 * with the colours swapped at random. All are asked at fresh clocks, and some at every halfmove
 * clock, an unknown one included, with no count and with counts on either side of the mate. */
plain_tally expect_plain_values(const char *dir, const char *rules, const char *const *names,
                                uint32_t one_in);

/* Compares `sitb stats` with the ending's two rows. */
void expect_known_stats(const char *dir, const char *rules, const char *name);
/* The same for those of another file, whose first column holds `key`, the name of the rule set. */
void expect_stats_in(const char *file, const char *key, const char *dir, const char *rules,
                     const char *name);

/* The names of the endings of exactly this many men, then NULL. */
const char *const *ending_names(int men);

#endif
