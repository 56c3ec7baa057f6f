/* The seed gives every position a random key, and the sample is those with the greatest keys. So it
 * depends neither on the threads nor on the order of the endings, and uses no floating point.
 *
 * A key's top bits are its level: how many tosses of a coin the position wins before it loses one.
 * One random word tosses for a whole row, so the positions below a level cost little to rule out.
 *
 * Invariant: the entries are all the offers of at least `least_level`, and fewer than `size` of
 * them are above it. So there are about twice `size` at most. */
#include "gen/study/sample.h"

#include <stdlib.h>

enum { LEVELS = 64, LEVEL_SHIFT = 58, ENDING_SHIFT = 48 };

typedef struct {
    uint64_t key;
    uint64_t where; /* the ending's number, the place and the side to move */
} entry;

struct sit_sample {
    size_t size;
    uint64_t seed;
    uint64_t endings;
    uint64_t salt[2]; /* of the ending in hand, by side to move */
    unsigned least_level;
    size_t at_level[LEVELS];
    entry *entries;
    size_t count, room, given;
};

/* The `number`th value of SplitMix64 from this state. */
static uint64_t random_word(uint64_t state, uint64_t number) {
    uint64_t x = state + (number + 1) * 0x9E3779B97F4A7C15ULL;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9ULL;
    x = (x ^ x >> 27) * 0x94D049BB133111EBULL;
    return x ^ x >> 31;
}

/* Even numbers are the tosses, and odd ones the rest of the keys. */
static uint64_t toss(uint64_t salt, uint64_t row, unsigned round) {
    return random_word(salt, 2 * (row * LEVELS + round));
}

static uint64_t key_of(uint64_t salt, uint64_t place) {
    unsigned level = 0;
    while (level < LEVELS - 1 && toss(salt, place / 64, level) >> place % 64 & 1)
        level++;
    return (uint64_t)level << LEVEL_SHIFT | random_word(salt, 2 * place + 1) >> (64 - LEVEL_SHIFT);
}

sit_status sit_sample_new(size_t size, uint64_t seed, sit_sample **sample, sit_error *error) {
    if (!(*sample = calloc(1, sizeof **sample)))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    (*sample)->size = size;
    (*sample)->seed = seed;
    return SIT_OK;
}

void sit_sample_free(sit_sample *sample) {
    if (sample)
        free(sample->entries);
    free(sample);
}

void sit_sample_turn_to(sit_sample *sample, sit_material material) {
    char name[SIT_MATERIAL_NAME_BYTES];
    uint64_t salt = random_word(sample->seed, 0);
    for (const char *letter = sit_material_name(material, name); *letter; letter++)
        salt = random_word(salt, (uint64_t)*letter);
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
        sample->salt[side] = random_word(salt, side);
    sample->endings++;
}

void sit_sample_thin(const sit_sample *sample, const sit_scan_chunk *chunk, sit_color side,
                     uint64_t *set) {
    uint64_t first_row = sit_scan_place(chunk, 0) / 64;
    for (size_t row = 0; row < chunk->rows; row++)
        for (unsigned round = 0; set[row] && round < sample->least_level; round++)
            set[row] &= toss(sample->salt[side], first_row + row, round);
}

static void keep_from(sit_sample *sample, uint64_t least_key) {
    size_t kept = 0;
    for (size_t i = 0; i < sample->count; i++) {
        sample->entries[kept] = sample->entries[i];
        kept += sample->entries[i].key >= least_key;
    }
    sample->count = kept;
}

static size_t above_least_level(const sit_sample *sample) {
    return sample->count - sample->at_level[sample->least_level];
}

sit_status sit_sample_offer(sit_sample *sample, sit_color side, uint64_t place, sit_error *error) {
    uint64_t key = key_of(sample->salt[side], place);
    if (key >> LEVEL_SHIFT < sample->least_level)
        return SIT_OK;
    if (sample->count == sample->room) {
        entry *more = reallocarray(sample->entries, 2 * sample->room + 64, sizeof *more);
        if (!more)
            return sit_fail(error, SIT_NO_MEMORY, "out of memory for a sample of %zu",
                            sample->size);
        sample->entries = more;
        sample->room = 2 * sample->room + 64;
    }
    sample->entries[sample->count++] =
        (entry){key, (sample->endings - 1) << ENDING_SHIFT | place << 1 | side};
    sample->at_level[key >> LEVEL_SHIFT]++;
    while (above_least_level(sample) >= sample->size)
        keep_from(sample, (uint64_t)++sample->least_level << LEVEL_SHIFT);
    return SIT_OK;
}

static int by_falling_key(const void *a, const void *b) {
    const entry *first = a;
    const entry *second = b;
    return (first->key < second->key) - (first->key > second->key);
}

static int by_place(const void *a, const void *b) {
    const entry *first = a;
    const entry *second = b;
    return (first->where > second->where) - (first->where < second->where);
}

/* Only the least level has entries to lose, so they go to the back, and only they are sorted. */
static void drop_least_keys(sit_sample *sample) {
    entry *entries = sample->entries;
    size_t above = 0;
    for (size_t i = 0; i < sample->count; i++)
        if (entries[i].key >> LEVEL_SHIFT > sample->least_level) {
            entry greater = entries[i];
            entries[i] = entries[above];
            entries[above++] = greater;
        }
    qsort(entries + above, sample->count - above, sizeof *entries, by_falling_key);
    sample->count = sample->size;
}

void sit_sample_draw(sit_sample *sample) {
    if (sample->count > sample->size)
        drop_least_keys(sample);
    if (sample->count)
        qsort(sample->entries, sample->count, sizeof *sample->entries, by_place);
}

bool sit_sample_next(sit_sample *sample, size_t ending, sit_color *side, uint64_t *place) {
    if (sample->given == sample->count ||
        sample->entries[sample->given].where >> ENDING_SHIFT != ending)
        return false;
    uint64_t where = sample->entries[sample->given++].where;
    *side = where & 1;
    *place = (where & ((1ULL << ENDING_SHIFT) - 1)) >> 1;
    return true;
}
