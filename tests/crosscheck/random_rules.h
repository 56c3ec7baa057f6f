/* Rule sets whose limits are so short that they bind in endings of three and four men. */
#ifndef SIT_TESTS_CROSSCHECK_RANDOM_RULES_H
#define SIT_TESTS_CROSSCHECK_RANDOM_RULES_H

#include "tests/crosscheck/compare.h"

/* Writes a rule file, and returns its path. Its rows are for forces with `piece`, one of R, N and
 * S. Any 24 seeds in a row have every combination of the switches and the promotion stalemates. */
const char *random_rule_file(unsigned seed, char piece);

/* Generates the endings under such a rule set, and compares them as expect_plain_values() does. */
plain_tally expect_plain_values_at_random(unsigned seed, char piece, const char *const *names);

#endif
