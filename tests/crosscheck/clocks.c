/* The quick part of the comparison at both clocks. many_clocks.c has the rest. */
#include "tests/crosscheck/random_rules.h"
#include "tests/crosscheck/truth.h"

#include <criterion/criterion.h>

Test(truth, the_plain_solver_itself) {
    const char *rules[] = {"fairy", "federation", "cutechess", "short.ini", "literal.ini"};
    for (int i = 0; i < 5; i++)
        expect_plain_solver_true(rules[i], "KRvK");
}

Test(random_rules, three_men) {
    plain_tally met = {0};
    for (unsigned seed = 0; seed < 8; seed++) {
        plain_tally tally =
            expect_plain_values_at_random(seed, 'R', (const char *[]){"KRvK", "KPvK", NULL});
        met.spoiled += tally.spoiled;
        met.open += tally.open;
    }
    cr_expect(met.spoiled && met.open);
}

Test(random_rules, rook_and_pawn) {
    plain_tally met =
        expect_plain_values_at_random(17, 'R', (const char *[]){"KRFvK", "KRPvK", NULL});
    cr_expect(met.spoiled && met.open && met.detours);
}
