/* The parts that a file has, in memory, found by one hash lookup.
 *
 * One thread at a time adds to it, and any may look meanwhile with no lock. So no entry ever moves
 * or changes, and a table of slots that has been outgrown stays until the end. */
#ifndef SIT_TABLES_FILE_PART_DIRECTORY_H
#define SIT_TABLES_FILE_PART_DIRECTORY_H

#include "core/part.h"

#include <stdatomic.h>

/* What a part leaves to its reader, as tables/file/table.h says. The last is shifted by a side. */
enum {
    SIT_PART_LEAVES_CAPTURES = 1,
    SIT_PART_LEAVES_RESULTS = 2,
    SIT_PART_LEAVES_SIDE = 4,
    SIT_PART_LEAVES_SIDES = 3 * SIT_PART_LEAVES_SIDE,
    SIT_PART_MANNERS = 16
};

typedef struct {
    sit_bitboard pawns[2];
    uint8_t shade[2];
    uint8_t manner;
    uint32_t head_bytes; /* 0 for a part with no blocks */
    uint64_t offset;     /* of its head, which its blocks follow */
    uint64_t block_bytes;
    _Atomic(void *) kept; /* NULL, or whatever the file's user keeps for it */
} sit_part_entry;

typedef struct sit_part_slots {
    struct sit_part_slots *outgrown;
    _Atomic(sit_part_entry *) *slot;
    int bits;
} sit_part_slots;

/* All zeros is empty. */
typedef struct {
    _Atomic(sit_part_slots *) slots;
    size_t parts;
    struct sit_entry_page *pages;
} sit_part_directory;

/* The part's slot, or the empty one where it would go. `*entry` gets what that has. */
static inline size_t sit_part_slot(const sit_part_slots *slots, const sit_bitboard pawns[2],
                                   const uint8_t shade[2], sit_part_entry **entry) {
    const uint64_t odd = 0x9E3779B97F4A7C15ULL;
    uint64_t hash = (pawns[0] >> 16) * odd + pawns[1];
    hash = ((hash ^ hash >> 29) + shade[0] + 2ULL * shade[1]) * odd;
    for (size_t at = (size_t)(hash >> (64 - slots->bits));;
         at = (at + 1) & (((size_t)1 << slots->bits) - 1)) {
        sit_part_entry *met = *entry = atomic_load_explicit(&slots->slot[at], memory_order_acquire);
        if (!met || (met->pawns[0] == pawns[0] && met->pawns[1] == pawns[1] &&
                     met->shade[0] == shade[0] && met->shade[1] == shade[1]))
            return at;
    }
}

/* The latest entry for a part of the file's ending, or NULL. */
static inline sit_part_entry *sit_part_directory_find(const sit_part_directory *directory,
                                                      const sit_part *part) {
    const sit_part_slots *slots = atomic_load_explicit(&directory->slots, memory_order_acquire);
    sit_part_entry *entry = NULL;
    if (slots)
        sit_part_slot(slots, part->pawns, part->shade, &entry);
    return entry;
}

/* It supersedes any earlier entry for the part. False if memory is short. */
bool sit_part_directory_add(sit_part_directory *directory, const sit_part_entry *entry);

/* Steps through the latest entry of each part, in no useful order, from a `*cursor` of 0. Ends with
 * NULL. No thread may be adding. */
sit_part_entry *sit_part_directory_next(const sit_part_directory *directory, size_t *cursor);

/* `release`, unless it is NULL, gets all that was kept. */
void sit_part_directory_clear(sit_part_directory *directory, void (*release)(void *kept));

#endif
