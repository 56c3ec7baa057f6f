#include "probe/block_cache.h"

#include "tables/codec/packed_block.h"
#include "tables/os/os.h"

#include <assert.h>

enum {
    LINE_BYTES = SIT_CACHE_LINE_WORDS * sizeof(uint64_t),
    /* The directory takes at most this part of the budget: a slot for every 128 to 256 bytes. */
    DIRECTORY_SHARE = 16,
    LEAST_DIRECTORY_BITS = 3,
    MOST_DIRECTORY_BITS = 32,
    /* A reader that races a writer may run this far past the last record. Nothing writes there, so
     * it costs addresses and no memory. */
    PADDING_BYTES = (SIT_MAX_BLOCK_WORDS + SIT_CACHE_LINE_WORDS) * sizeof(uint64_t)
};

/* Leaves a place enough bits to count laps without wrapping in any machine's life. */
#define MOST_BUDGET_BYTES ((size_t)1 << (sizeof(size_t) > 4 ? 44 : 31))

sit_status sit_block_cache_init(sit_block_cache *cache, size_t budget_bytes, sit_error *error) {
    if (budget_bytes > MOST_BUDGET_BYTES)
        budget_bytes = MOST_BUDGET_BYTES;
    int bits = LEAST_DIRECTORY_BITS;
    while (bits < MOST_DIRECTORY_BITS &&
           sizeof(uint64_t) << (bits + 1) <= budget_bytes / DIRECTORY_SHARE)
        bits++;
    size_t directory_bytes = sizeof(uint64_t) << bits;
    size_t lines =
        budget_bytes > directory_bytes ? (budget_bytes - directory_bytes) / LINE_BYTES : 0;
    size_t used_bytes = directory_bytes + lines * LINE_BYTES;

    void *memory = sit_os_reserve(used_bytes + PADDING_BYTES, used_bytes);
    if (!memory)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for a cache of %zu bytes", budget_bytes);

    cache->directory = (_Atomic(uint64_t) *)memory;
    cache->arena = cache->directory + directory_bytes / sizeof(uint64_t);
    cache->directory_bits = bits;
    cache->arena_lines = lines;
    cache->mapped_bytes = used_bytes + PADDING_BYTES;
    cache->lap = 1ULL << SIT_CACHE_TAG_BITS;
    while (cache->lap >> SIT_CACHE_TAG_BITS <= lines)
        cache->lap *= 2;
    /* Starting two laps on makes an empty slot, place 0, a record that is long gone. */
    atomic_init(&cache->head, 2 * cache->lap);
    atomic_init(&cache->write_lock.holder, 0U);
    return SIT_OK;
}

void sit_block_cache_destroy(sit_block_cache *cache) {
    sit_os_release((void *)cache->directory, cache->mapped_bytes);
}

static uint64_t slot_age(const sit_block_cache *cache, _Atomic(uint64_t) *slot) {
    return sit_block_cache_age(cache, atomic_load_explicit(slot, memory_order_relaxed));
}

static bool slot_holds(const sit_block_cache *cache, _Atomic(uint64_t) *slot, uint64_t key) {
    uint64_t entry = atomic_load_explicit(slot, memory_order_relaxed);
    return sit_block_cache_age(cache, entry) <= cache->lap &&
           atomic_load_explicit(sit_block_cache_record(cache, entry), memory_order_relaxed) == key;
}

static size_t coded_bytes_at(const sit_block_cache *cache, uint64_t entry) {
    return sit_coded_bytes(
        atomic_load_explicit(sit_block_cache_record(cache, entry) + 1, memory_order_relaxed));
}

bool sit_block_cache_get_coded(const sit_block_cache *cache, uint64_t key, uint64_t *words) {
    for (int choice = 0; choice < 2; choice++) {
        uint64_t entry =
            atomic_load_explicit(sit_block_cache_slot(cache, key, choice), memory_order_acquire);
        if (!entry)
            break;
        const _Atomic(uint64_t) *record = sit_block_cache_record(cache, entry);
        if ((entry & SIT_CACHE_TAG_MASK) != sit_block_cache_tag(cache, key) ||
            atomic_load_explicit(record, memory_order_relaxed) != key)
            continue;
        size_t bytes = coded_bytes_at(cache, entry);
        for (size_t i = 0; words && i < 1 + (bytes + 7) / 8; i++)
            words[i] = atomic_load_explicit(record + 1 + i, memory_order_relaxed);
        atomic_thread_fence(memory_order_acquire);
        if (bytes && sit_block_cache_age(cache, entry) <= cache->lap)
            return true;
    }
    return false;
}

/* Takes the next `lines` of the ring, and tells readers before anything there changes. */
static uint64_t take_lines(sit_block_cache *cache, uint64_t lines) {
    uint64_t place = atomic_load_explicit(&cache->head, memory_order_relaxed);
    uint64_t offset = place & (cache->lap - 1);
    if ((offset >> SIT_CACHE_TAG_BITS) + lines > cache->arena_lines)
        place += cache->lap - offset;
    assert(((place & (cache->lap - 1)) >> SIT_CACHE_TAG_BITS) + lines <= cache->arena_lines);
    assert(place >= atomic_load_explicit(&cache->head, memory_order_relaxed));
    atomic_store_explicit(&cache->head, place + (lines << SIT_CACHE_TAG_BITS),
                          memory_order_relaxed);
    atomic_thread_fence(memory_order_release);
    return place;
}

/* The copy is under the lock too: a writer that stalled outside it could be lapped, and would then
 * spoil a record that readers trust. */
static void put(sit_block_cache *cache, uint64_t key, const uint64_t *words, size_t word_count,
                bool waits) {
    assert(key != 0 && word_count <= SIT_MAX_BLOCK_WORDS);
    uint64_t lines = (word_count + SIT_CACHE_LINE_WORDS) / SIT_CACHE_LINE_WORDS;
    if (lines > cache->arena_lines)
        return;
    _Atomic(uint64_t) *first = sit_block_cache_slot(cache, key, 0);
    _Atomic(uint64_t) *second = sit_block_cache_slot(cache, key, 1);
    if (waits)
        sit_mutex_lock(&cache->write_lock);
    else if (!sit_mutex_try(&cache->write_lock))
        return;
    if (!atomic_load_explicit(first, memory_order_relaxed))
        second = first;
    _Atomic(uint64_t) *slot = slot_holds(cache, first, key)    ? first
                              : slot_holds(cache, second, key) ? second
                                                               : NULL;
    if (!slot || (coded_bytes_at(cache, atomic_load_explicit(slot, memory_order_relaxed)) &&
                  !sit_coded_bytes(words[0]))) {
        uint64_t place = take_lines(cache, lines);
        _Atomic(uint64_t) *record = sit_block_cache_record(cache, place);
        atomic_store_explicit(record, key, memory_order_relaxed);
        for (size_t i = 0; i < word_count; i++)
            atomic_store_explicit(record + 1 + i, words[i], memory_order_relaxed);
        uint64_t age = slot_age(cache, first);
        if (!slot)
            slot = age > cache->lap || age >= slot_age(cache, second) ? first : second;
        atomic_store_explicit(slot, place | sit_block_cache_tag(cache, key), memory_order_release);
        assert(slot_holds(cache, slot, key));
    }
    sit_mutex_unlock(&cache->write_lock);
}

void sit_block_cache_put(sit_block_cache *cache, uint64_t key, const uint64_t *words,
                         size_t word_count) {
    put(cache, key, words, word_count, true);
}

void sit_block_cache_offer(sit_block_cache *cache, uint64_t key, const uint64_t *words,
                           size_t word_count) {
    put(cache, key, words, word_count, false);
}
