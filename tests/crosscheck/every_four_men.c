#include "tests/crosscheck/compare.h"
#include "tests/support/files.h"

#include <criterion/criterion.h>

/* One ending at a time, since the plain solver takes 128 MiB for each that it holds. */
static void compare_all(const char *dir, const char *rules) {
    for (const char *const *name = ending_names(4); *name; name++)
        expect_plain_values(dir, rules, (const char *[]){*name, NULL});
}

Test(every_four_men, classic) { compare_all(test_tables_dir(), "classic"); }
Test(every_four_men, fairy) { compare_all(test_tables_dir(), "fairy"); }
Test(every_four_men, unlimited) { compare_all(test_tables_dir(), "unlimited"); }

Test(every_four_men, under_a_rule_file) {
    const char *dir = test_temp_dir();
    generate_tables(dir, TIGHT_RULES, "--men=4");
    compare_all(dir, TIGHT_RULES);
}
