/* The block cache under every order of events that C11 allows one writer and one reader.
 *
 * Real threads cannot show a missing fence on x86, which keeps these orders anyway. So the cache is
 * compiled here against a model of memory. The writer runs first, and its stores are logged. The
 * reader then runs once for each choice of the stores that its loads may see:
 * - a load may see any store to its word, but none older than one that the reader has seen there,
 *   or than the latest that happens before it;
 * - a store carries all before the writer's last release fence, or all before it if it releases;
 * - what it carries happens before the reader once an acquire load, or a later fence, takes it. */
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_STORES = 1024, MOST_LOADS = 32 };

typedef struct {
    const _Atomic uint64_t *word;
    uint64_t before, value;
    int carries; /* the stores up to this number */
} store;

static struct {
    bool reading;
    store stores[MOST_STORES]; /* numbered from 1 */
    int store_count, fenced;

    int acquired, acquirable;
    int load_count;
    struct {
        const _Atomic uint64_t *word;
        int saw, choice, choices;
    } loads[MOST_LOADS];
} model;

static void model_store(_Atomic uint64_t *word, uint64_t value, memory_order order) {
    int number = ++model.store_count;
    if (number == MOST_STORES)
        abort();
    model.stores[number] =
        (store){word, *word, value, order == memory_order_relaxed ? model.fenced : number};
    *word = value;
}

static void model_fence(memory_order order) {
    if (!model.reading && order >= memory_order_release)
        model.fenced = model.store_count;
    if (model.reading && order != memory_order_release && order != memory_order_relaxed)
        model.acquired = model.acquirable;
}

static uint64_t model_load(const _Atomic uint64_t *word, memory_order order) {
    if (!model.reading)
        return *word;
    int oldest = model.acquired;
    for (int i = 0; i < model.load_count; i++)
        if (model.loads[i].word == word && model.loads[i].saw > oldest)
            oldest = model.loads[i].saw;
    int visible[MOST_STORES] = {0}; /* 0 is the value before any store */
    int count = 1;
    uint64_t initial = *word;
    for (int number = model.store_count; number > 0; number--)
        if (model.stores[number].word == word)
            initial = model.stores[number].before;
    for (int number = 1; number <= model.store_count; number++)
        if (model.stores[number].word == word)
            visible[number <= oldest ? 0 : count++] = number;

    int load = model.load_count++;
    if (load == MOST_LOADS)
        abort();
    int saw = visible[model.loads[load].choice];
    model.loads[load].word = word;
    model.loads[load].saw = saw;
    model.loads[load].choices = count;
    int carried = model.stores[saw].carries;
    if (carried > model.acquirable)
        model.acquirable = carried;
    if (order != memory_order_relaxed && carried > model.acquired)
        model.acquired = carried;
    return saw ? model.stores[saw].value : initial;
}

/* Steps to the reader's next run. False after the last. */
static bool next_choices(void) {
    int load = model.load_count - 1;
    for (; load >= 0 && ++model.loads[load].choice == model.loads[load].choices; load--)
        model.loads[load].choice = 0;
    model.load_count = model.acquired = model.acquirable = 0;
    return load >= 0;
}

#undef atomic_init
#undef atomic_load_explicit
#undef atomic_store_explicit
#undef atomic_thread_fence
#define atomic_init(word, value) (*(word) = (value))
#define atomic_load_explicit model_load
#define atomic_store_explicit model_store
#define atomic_thread_fence model_fence
#define sit_table_block_score word_as_score
#include "probe/block_cache.c" /* NOLINT(bugprone-suspicious-include) */

sit_score word_as_score(const sit_table *table, const _Atomic uint64_t *words, uint32_t offset) {
    (void)table;
    if (sit_coded_bytes(model_load(words, memory_order_relaxed)))
        return SIT_SCORE_NONE;
    return (sit_score)model_load(words + offset, memory_order_relaxed);
}

enum { CODED_WORDS = 3 };

static uint64_t word_of(uint64_t key, size_t at, bool coded) {
    if (coded && at == 0)
        return SIT_CODED_BLOCK | (CODED_WORDS - 1) * sizeof(uint64_t) << SIT_DETAIL_SHIFT;
    return 100 * key + at + (coded ? 50 : 0);
}

int main(void) {
    /* Records of one and two lines go three times round a ring of four, so keys are overwritten by
     * keys and by words, and one key comes back. Two blocks are coded at first, and one of them
     * is decoded while it is still there. */
    enum { BUDGET_BYTES = 64 + 4 * 64, WORDS = 15, READ_WORDS = 7, KEYS = 7 };
    const uint64_t keys[] = {1, 2, 3, 4, 5, 5, 1, 6, 7, 2};
    sit_block_cache cache;
    if (sit_block_cache_init(&cache, BUDGET_BYTES, NULL) != SIT_OK)
        return 1;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        uint64_t words[WORDS];
        for (size_t at = 0; at < WORDS; at++)
            words[at] = word_of(keys[i], at, i == 1 || i == 4);
        sit_block_cache_put(&cache, keys[i], words, i % 3 ? READ_WORDS : WORDS);
    }

    model.reading = true;
    int hits = 0;
    int misses = 0;
    int wrong = 0;
    for (uint64_t key = 1; key <= KEYS; key++)
        for (uint32_t offset = 0; offset < READ_WORDS; offset++)
            do {
                sit_score score = 0;
                bool hit = sit_block_cache_get(&cache, key, NULL, offset, &score);
                hits += hit;
                misses += !hit;
                wrong += hit && score != (sit_score)(100 * key + offset);
            } while (next_choices());
    int coded_hits = 0;
    for (uint64_t key = 1; key <= KEYS; key++)
        do {
            uint64_t words[CODED_WORDS];
            bool hit = sit_block_cache_get_coded(&cache, key, words);
            coded_hits += hit;
            for (size_t at = 0; hit && at < CODED_WORDS; at++)
                wrong += words[at] != word_of(key, at, true);
        } while (next_choices());
    sit_block_cache_destroy(&cache);
    printf("%d hits, of which %d wrong, and %d misses\n", hits + coded_hits, wrong, misses);
    return wrong || !hits || !coded_hits || !misses;
}
