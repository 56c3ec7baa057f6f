/* A DTH file's bytes depend on neither the instruction set nor where the layers are kept. */
#include "gen/kernels/kernels.h"
#include "gen/parts/into_whole.h"
#include "gen/solve/budget.h"
#include "tests/support/positions.h"
#include "tests/support/scene.h"

#include <unistd.h>

#define RULES "base = federation\n[draws]\nmove_rule = 8\n"

static void expect_same_again(scene at, const char *ending, const char *option, const char *value) {
    const char *path = scene_file(at, test_format("%s.dth", ending));
    size_t size = 0;
    size_t size_again = 0;
    const char *bytes = test_read_file(path, &size);
    cr_assert_eq(unlink(path), 0);
    scene_make(at, "--threads", "1", option, value, ending);
    const char *again = test_read_file(path, &size_again);
    cr_expect(size == size_again && memcmp(bytes, again, size) == 0, "%s %s %s", ending, option,
              value);
}

Test(layers, the_same_bytes_every_way) {
    scene at = scene_new(RULES);
    scene_make(at, "KRRvK", "KRPvK");
    const char *const sets[] = {"portable", "avx2", "avx512"};
    const sit_kernels *kernels = NULL;
    for (size_t i = 0; i < 3 && sit_kernels_choose(sets[i], &kernels, NULL) == SIT_OK; i++) {
        expect_same_again(at, "KRRvK", "--isa", sets[i]);
        expect_same_again(at, "KRPvK", "--isa", sets[i]);
    }
    const sit_rules *rules = sit_rules_builtin("federation");
    sit_budget least = sit_pass_budget(rules, test_material("KRRvK"), SIT_DTH, 1, 1);
    cr_assert_gt(least.layers_disk_bytes, 1 << 20);
    expect_same_again(at, "KRRvK", "--memory",
                      test_format("%lluM", (unsigned long long)(least.least_bytes >> 20) + 1));
    least = sit_whole_budget(rules, test_material("KRPvK"), SIT_DTH, 1, 1);
    expect_same_again(at, "KRPvK", "--memory",
                      test_format("%llu", (unsigned long long)least.least_bytes));
}
