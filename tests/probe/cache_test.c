#include "probe/set.h"
#include "tables/codec/packed_block.h"
#include "tests/probe/sets.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { POSITIONS = 250 };

typedef struct {
    sitb_position positions[POSITIONS];
    sitb_answer answers[POSITIONS];
} samples;

static const samples *make_samples(void) {
    static samples made;
    const char *const endings[] = {"KRvK", "KSFvK", "KRvKS", "KRvKN", "KSPvK", "KPvKP", "KNvKR"};
    sitb_set *set = open_full_set("fairy", 0);
    uint64_t seed = 8;
    for (size_t i = 0; i < POSITIONS; i++) {
        made.positions[i] = random_position_of(set, endings[i % COUNT_OF(endings)], &seed);
        made.answers[i] = answer_of(set, &made.positions[i]);
    }
    sitb_close(set);
    return &made;
}

Test(cache, any_budget_gives_the_same_answers) {
    const samples *s = make_samples();
    const size_t budgets[] = {1, 200, 5000, 300000};
    for (size_t b = 0; b < COUNT_OF(budgets); b++) {
        sitb_set *set = open_full_set("fairy", budgets[b]);
        for (size_t i = 0; i < POSITIONS; i++) {
            sitb_answer answer = answer_of(set, &s->positions[i]);
            cr_assert_arr_eq(&answer, &s->answers[i], sizeof answer);
        }
        sitb_close(set);
    }
}

Test(cache, the_cached_probe_answers_only_after_another_has_read_the_block) {
    sitb_set *set = open_full_set("unlimited", 0);
    sitb_position position = position_of(set, "8/8/8/4k3/8/8/1K6/R7 w");
    sitb_result result = SITB_UNKNOWN;
    cr_assert_eq(sitb_probe_result_cached(set, &position, &result, NULL), SITB_NOT_CACHED);
    cr_assert_eq(result, SITB_UNKNOWN);
    cr_assert_eq(result_of(set, &position), SITB_WIN);
    ASSERT_OK(sitb_probe_result_cached(set, &position, &result, &error));
    cr_assert_eq(result, SITB_WIN);
    sitb_close(set);
}

/* The first probe leaves a block of results coded, and one of the next few decodes it. */
Test(cache, the_cached_probe_answers_from_a_block_that_is_still_coded) {
    uint64_t seed = 10;
    sitb_set *set = open_full_set("fairy", 0);
    for (int i = 0; i < POSITIONS; i++) {
        sitb_position position = random_position_of(set, "KRvKN", &seed);
        position.halfmove_clock = 0;
        sitb_result first = result_of(set, &position);
        for (int again = 0; again < 1 + i % 9; again++) {
            sitb_result result = SITB_UNKNOWN;
            ASSERT_OK(sitb_probe_result_cached(set, &position, &result, &error));
            cr_assert_eq(result, first);
        }
    }
    sitb_close(set);
}

Test(cache, a_decoded_block_takes_the_place_of_a_coded_one_and_not_the_reverse) {
    sit_table *table = NULL;
    cr_assert_eq(sit_table_find(test_tables_dir(), sit_rules_builtin("classic"),
                                test_material("KRvK"), SIT_WDL, &table, NULL),
                 SIT_OK);
    const uint64_t coded[] = {SIT_CODED_BLOCK | 9ULL << SIT_DETAIL_SHIFT, 11, 12};
    const uint64_t constant[] = {SIT_CONSTANT_BLOCK};
    uint64_t copy[3] = {0};
    sit_score score;
    sit_block_cache cache;
    cr_assert_eq(sit_block_cache_init(&cache, 4096, NULL), SIT_OK);
    sit_block_cache_put(&cache, 1, coded, 3);
    cr_assert(sit_block_cache_get_coded(&cache, 1, copy) &&
              !sit_block_cache_get(&cache, 1, table, 0, &score));
    cr_assert_arr_eq(copy, coded, sizeof coded);
    for (int again = 0; again < 2; again++) {
        sit_block_cache_put(&cache, 1, again ? coded : constant, again ? 3 : 1);
        cr_assert(!sit_block_cache_get_coded(&cache, 1, NULL) &&
                  sit_block_cache_get(&cache, 1, table, 0, &score));
    }
    sit_block_cache_destroy(&cache);
    sit_table_close(table);
}

static size_t resident_bytes(const sit_block_cache *cache) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t pages = (cache->mapped_bytes + page - 1) / page;
    unsigned char *resident = malloc(pages);
    cr_assert_eq(mincore((void *)cache->directory, cache->mapped_bytes, resident), 0);
    size_t bytes = 0;
    for (size_t i = 0; i < pages; i++)
        bytes += page * (resident[i] & 1U);
    free(resident);
    return bytes;
}

static void put_blocks(sit_block_cache *cache, uint64_t blocks) {
    static const uint64_t words[SIT_MAX_BLOCK_WORDS];
    uint64_t seed = 9;
    for (uint64_t key = 1; key <= blocks; key++)
        sit_block_cache_put(cache, key, words, 1 + test_random(&seed, SIT_MAX_BLOCK_WORDS));
}

Test(cache, keeps_to_its_budget) {
    const size_t budget = 1 << 20;
    sit_block_cache cache;
    cr_assert_eq(sit_block_cache_init(&cache, budget, NULL), SIT_OK);
    put_blocks(&cache, 1000);
    cr_assert_leq(resident_bytes(&cache), budget);
    cr_assert_gt(resident_bytes(&cache), budget / 2);
    sit_block_cache_destroy(&cache);
}

Test(cache, an_overwritten_block_is_gone_even_if_its_key_seems_to_stand) {
    sit_table *table = NULL;
    cr_assert_eq(sit_table_find(test_tables_dir(), sit_rules_builtin("classic"),
                                test_material("KRvK"), SIT_WDL, &table, NULL),
                 SIT_OK);
    enum { KEY = 5, WORDS = 300 };
    uint64_t words[WORDS];
    for (size_t i = 0; i < WORDS; i++)
        words[i] = KEY;
    sit_block_cache cache;
    cr_assert_eq(sit_block_cache_init(&cache, 4096, NULL), SIT_OK);
    sit_score score;
    sit_block_cache_put(&cache, 1, words, WORDS / 2);
    sit_block_cache_put(&cache, KEY, words, WORDS / 2);
    cr_assert(sit_block_cache_get(&cache, KEY, table, 0, &score));
    sit_block_cache_put(&cache, 2, words, WORDS);
    cr_assert(!sit_block_cache_get(&cache, KEY, table, 0, &score));
    cr_assert(sit_block_cache_get(&cache, 2, table, 0, &score));
    sit_block_cache_destroy(&cache);
    sit_table_close(table);
}

Test(cache, takes_memory_only_as_it_fills) {
    sit_block_cache cache;
    cr_assert_eq(sit_block_cache_init(&cache, (size_t)1 << 30, NULL), SIT_OK);
    cr_assert_eq(resident_bytes(&cache), 0);
    put_blocks(&cache, 10);
    cr_assert_leq(resident_bytes(&cache), 8 << 20);
    sit_block_cache_destroy(&cache);
}

/* The first probe leaves its block coded, so a later one has work that it would like to cache. */
Test(cache, a_cached_probe_waits_for_no_lock, .timeout = 20) {
    sitb_set *set = open_full_set("fairy", 0);
    sitb_position position = position_of(set, "8/8/8/3k4/8/2n5/8/R3K3 w");
    sitb_result first = result_of(set, &position);
    sit_mutex_lock(&set->lock);
    sit_mutex_lock(&set->cache.write_lock);
    for (int i = 0; i < 20; i++) {
        sitb_result again = SITB_UNKNOWN;
        cr_assert_eq(sitb_probe_result_cached(set, &position, &again, NULL), SITB_OK);
        cr_assert_eq(again, first);
    }
    sit_mutex_unlock(&set->cache.write_lock);
    sit_mutex_unlock(&set->lock);
    sitb_close(set);
}
