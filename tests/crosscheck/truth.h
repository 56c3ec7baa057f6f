/* The plain solver against tests/data/two-clocks.tsv, which another solver made. */
#ifndef SIT_TESTS_CROSSCHECK_TRUTH_H
#define SIT_TESTS_CROSSCHECK_TRUTH_H

/* Compares the rows of a rule set, as the file names it, and of an ending; NULL for all of them. */
void expect_plain_solver_true(const char *rules, const char *ending);

#endif
