/* Blocks in a fixed budget, read without locks.
 *
 * The arena is a ring of records: a key, then a block's words. A place in it is a lap and an
 * offset, packed so that places only grow.
 *
 * - No record runs past the arena's end, and `head` never goes back.
 * - `head` is the end of what a writer may have touched, so a record is whole for as long as `head`
 *   is at most one lap past its place.
 * - One thread writes at a time. It moves `head` on, fences, writes the record, and only then
 *   releases the directory's entry. After any of those steps the cache is sound.
 * - A reader acquires the entry, reads, fences, and looks at `head` afterwards, as with a seqlock.
 *   It throws away what it read if the record was not whole. */
#ifndef SIT_PROBE_BLOCK_CACHE_H
#define SIT_PROBE_BLOCK_CACHE_H

#include "tables/file/table.h"
#include "tables/os/mutex.h"

enum {
    SIT_CACHE_LINE_WORDS = 8,
    /* A directory entry is a place, whose low bits are free to hold a tag of the key. */
    SIT_CACHE_TAG_BITS = 12,
    SIT_CACHE_TAG_MASK = (1 << SIT_CACHE_TAG_BITS) - 1
};

typedef struct {
    _Atomic(uint64_t) *directory;
    _Atomic(uint64_t) *arena;
    int directory_bits;
    uint64_t arena_lines;
    uint64_t lap; /* a power of two: the difference between two places at the same offset */
    size_t mapped_bytes;
    /* Only writers change these two, so they are kept off the line that the others share. */
    char gap_before[64];
    _Atomic(uint64_t) head;
    sit_mutex write_lock;
    char gap_after[64];
} sit_block_cache;

/* A budget too small for a block is no error: that block is just not kept. */
sit_status sit_block_cache_init(sit_block_cache *cache, size_t budget_bytes, sit_error *error);
void sit_block_cache_destroy(sit_block_cache *cache);

/* `key` is not 0, and names one block for the life of the cache. Keys should be dense. A block that
 * is there already stays, unless it is still coded and these words are not. */
void sit_block_cache_put(sit_block_cache *cache, uint64_t key, const uint64_t *words,
                         size_t word_count);
/* The same, unless that would mean waiting for another writer. */
void sit_block_cache_offer(sit_block_cache *cache, uint64_t key, const uint64_t *words,
                           size_t word_count);

/* Whether the block is cached and still coded. If so, it is copied to `words`, unless that is NULL.
 */
bool sit_block_cache_get_coded(const sit_block_cache *cache, uint64_t key, uint64_t *words);

/* A key has two slots. The first follows the key, so that a table's entries share cache lines and
 * pages; the second is scattered, and is used when two tables meet in the first. While
 * the first is empty the second is not even read, which leaves its page untouched. */
static inline _Atomic(uint64_t) *sit_block_cache_slot(const sit_block_cache *cache, uint64_t key,
                                                      int choice) {
    uint64_t index = choice ? (key * 0x9E3779B97F4A7C15ULL) >> 32 : key;
    return &cache->directory[index & ((1ULL << cache->directory_bits) - 1)];
}

static inline uint64_t sit_block_cache_tag(const sit_block_cache *cache, uint64_t key) {
    return (key ^ (key >> cache->directory_bits)) & SIT_CACHE_TAG_MASK;
}

static inline _Atomic(uint64_t) *sit_block_cache_record(const sit_block_cache *cache,
                                                        uint64_t place) {
    return cache->arena + ((place & (cache->lap - 1)) >> SIT_CACHE_TAG_BITS) * SIT_CACHE_LINE_WORDS;
}

/* How far `head` is past the entry's place. More than a lap means that the record is gone. */
static inline uint64_t sit_block_cache_age(const sit_block_cache *cache, uint64_t entry) {
    return atomic_load_explicit(&cache->head, memory_order_relaxed) -
           (entry & ~(uint64_t)SIT_CACHE_TAG_MASK);
}

/* The bytes of the records so far. It holds only until the ring first comes round. */
static inline uint64_t sit_block_cache_filled_bytes(const sit_block_cache *cache) {
    return (sit_block_cache_age(cache, 2 * cache->lap) >> SIT_CACHE_TAG_BITS) *
           SIT_CACHE_LINE_WORDS * sizeof(uint64_t);
}

/* A hint that sit_block_cache_get() will follow. It is wasted if the first slot is another's. */
static inline void sit_block_cache_prefetch(const sit_block_cache *cache, uint64_t key,
                                            const sit_table *table, uint32_t offset) {
    uint64_t entry =
        atomic_load_explicit(sit_block_cache_slot(cache, key, 0), memory_order_relaxed);
    sit_table_prefetch(table, sit_block_cache_record(cache, entry) + 1, offset);
}

/* Takes a score from a block's words, as sit_table_block_score() does. */
typedef sit_score sit_block_scorer(const void *context, const _Atomic(uint64_t) *words,
                                   uint32_t offset);

/* The stored score at `offset` of the block, if it is cached and decoded. */
static SIT_ALWAYS_INLINE bool sit_block_cache_read(const sit_block_cache *cache, uint64_t key,
                                                   sit_block_scorer *scorer, const void *context,
                                                   uint32_t offset, sit_score *score) {
    for (int choice = 0; choice < 2; choice++) {
        uint64_t entry =
            atomic_load_explicit(sit_block_cache_slot(cache, key, choice), memory_order_acquire);
        if (!entry)
            break;
        if ((entry & SIT_CACHE_TAG_MASK) != sit_block_cache_tag(cache, key))
            continue;
        const _Atomic(uint64_t) *record = sit_block_cache_record(cache, entry);
        if (atomic_load_explicit(record, memory_order_relaxed) != key)
            continue;
        sit_score found = scorer(context, record + 1, offset);
        atomic_thread_fence(memory_order_acquire);
        if (found != SIT_SCORE_NONE && sit_block_cache_age(cache, entry) <= cache->lap) {
            *score = found;
            return true;
        }
    }
    return false;
}

static inline sit_score sit_whole_block_score(const void *table, const _Atomic(uint64_t) *words,
                                              uint32_t offset) {
    return sit_table_block_score((const sit_table *)table, words, offset);
}

static inline bool sit_block_cache_get(const sit_block_cache *cache, uint64_t key,
                                       const sit_table *table, uint32_t offset, sit_score *score) {
    return sit_block_cache_read(cache, key, sit_whole_block_score, table, offset, score);
}

#endif
