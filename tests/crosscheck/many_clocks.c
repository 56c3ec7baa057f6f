#include "tests/crosscheck/random_rules.h"
#include "tests/crosscheck/truth.h"
#include "tests/support/files.h"

#include <criterion/criterion.h>

Test(truth, fairy) { expect_plain_solver_true("fairy", NULL); }
Test(truth, federation) { expect_plain_solver_true("federation", NULL); }
Test(truth, cutechess) { expect_plain_solver_true("cutechess", NULL); }
Test(truth, short_move_rule) { expect_plain_solver_true("short.ini", NULL); }
Test(truth, literal) { expect_plain_solver_true("literal.ini", NULL); }

static const char *const elephant_endings[] = {"KSFvK", "KSPvK", "KPvKP", NULL};

Test(builtin, federation) {
    expect_plain_values(test_tables_dir(), "federation", elephant_endings, 1);
}
Test(builtin, cutechess) {
    expect_plain_values(test_tables_dir(), "cutechess", elephant_endings, 1);
}

Test(random_rules, knight_and_pawn) {
    plain_tally met =
        expect_plain_values_at_random(3, 'N', (const char *[]){"KNFvK", "KNPvK", NULL});
    cr_expect(met.spoiled && met.open);
}

static void compare_seed(unsigned seed) {
    static const struct {
        char piece;
        const char *names[5];
    } families[] = {{'R', {"KRvK", "KRFvK", "KRPvK"}},
                    {'N', {"KNFvK", "KNPvK", "KRNvK"}},
                    {'R', {"KRvK", "KRNvK", "KRvKF", "KRvKP"}},
                    {'S', {"KSvK", "KSFvK", "KSPvK"}},
                    {'R', {"KRFvK", "KRPvK", "KFPvK", "KPPvK"}}};
    expect_plain_values_at_random(seed, families[seed % 5].piece, families[seed % 5].names);
}

/* clang-format off */
#define SEED(n) Test(random_rules, seed_##n) { compare_seed(n); }
SEED(0) SEED(1) SEED(2) SEED(3) SEED(4) SEED(5) SEED(6) SEED(7)
SEED(8) SEED(9) SEED(10) SEED(11) SEED(12) SEED(13) SEED(14) SEED(15)
SEED(16) SEED(17) SEED(18) SEED(19) SEED(20) SEED(21) SEED(22) SEED(23)
    /* clang-format on */
