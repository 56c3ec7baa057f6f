/* A table's bytes do not depend on how much of the bitmaps is in memory, or on how many threads
 * have room for a chunk, and its values are the listed ones. */
#include "gen/solve/budget.h"
#include "tests/support/positions.h"
#include "tests/support/scene.h"

static const char *make(const char *rules, const char *ending, const char *threads,
                        uint64_t budget_bytes) {
    const char *dir = test_temp_dir();
    scene at = {test_format("%s:%s", dir, test_tables_dir()), rules};
    scene_make(at, "--metrics", "dtm", "--threads", threads, "--memory",
               test_format("%llu", (unsigned long long)budget_bytes), ending);
    return dir;
}

/* With about this share of the bitmaps in memory. */
static uint64_t budget_for(const char *rules, const char *ending, int threads, double share) {
    for (uint64_t bytes = 1;; bytes += 1 << 20) {
        sit_budget budget = sit_pass_budget(sit_rules_builtin(rules), test_material(ending),
                                            SIT_DTM, threads, bytes);
        if (budget.bitmaps.resident_chunks < share * budget.bitmaps.chunks)
            continue;
        cr_assert_lt(budget.bitmaps.resident_chunks, (share + 0.5) * budget.bitmaps.chunks);
        cr_assert_gt(sit_store_disk_bytes(budget.bitmaps), 0);
        return budget.peak_bytes;
    }
}

static void expect_same_bytes(const char *rules, const char *ending, int threads, double share) {
    const char *whole = make(rules, ending, "2", 4000000000);
    const char *banded =
        make(rules, ending, test_format("%d", threads), budget_for(rules, ending, threads, share));
    run_result run = run_program(NULL, (const char *[]){"diff", "-r", whole, banded, NULL});
    expect_status(run, 0);
    run = scene_run(((scene){test_format("%s:%s", banded, test_tables_dir()), rules}), "verify",
                    "--sample", "3000", ending);
    expect_status(run, 0);
}

static sit_budget least_budget(const char *ending, int threads) {
    return sit_pass_budget(sit_rules_builtin("classic"), test_material(ending), SIT_DTM, threads,
                           1);
}

Test(bands, sixteen_threads_share_the_room_of_one) {
    cr_assert_eq(least_budget("KNNvKR", 16).leaders, 1);
    expect_same_bytes("classic", "KNNvKR", 16, 0);
    cr_expect_leq(least_budget("KRSvKNF", 16).least_bytes, 1ULL << 30);
    cr_expect_leq(least_budget("KRNSvKRF", 16).least_bytes, 64ULL << 30);
}

Test(bands, like_men_with_both_bitmaps_on_disk) { expect_same_bytes("classic", "KRRFvK", 1, 0); }
Test(bands, the_losers_bitmap_partly_on_disk) { expect_same_bytes("classic", "KNFvKS", 2, 0.7); }
