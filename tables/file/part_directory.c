#include "tables/file/part_directory.h"

#include <stdlib.h>
#include <string.h>

typedef struct sit_entry_page {
    struct sit_entry_page *earlier;
    sit_part_entry *entry;
    size_t count, capacity;
} sit_entry_page;

static sit_part_entry *new_part_entry(sit_part_directory *directory) {
    sit_entry_page *page = directory->pages;
    if (!page || page->count == page->capacity) {
        size_t capacity = 4 + directory->parts / 2;
        page = (sit_entry_page *)malloc(sizeof *page + capacity * sizeof *page->entry);
        if (!page)
            return NULL;
        *page = (sit_entry_page){directory->pages, (sit_part_entry *)(page + 1), 0, capacity};
        directory->pages = page;
    }
    return &page->entry[page->count++];
}

/* Returns whether the part is new. */
static bool fill_part_slot(sit_part_slots *slots, sit_part_entry *entry) {
    sit_part_entry *earlier = NULL;
    size_t at = sit_part_slot(slots, entry->pawns, entry->shade, &earlier);
    atomic_store_explicit(&slots->slot[at], entry, memory_order_release);
    return !earlier;
}

/* Slots that are at most half full with one more part. */
static sit_part_slots *roomy_slots(sit_part_directory *directory) {
    sit_part_slots *old = atomic_load(&directory->slots);
    if (old && 2 * directory->parts < (size_t)1 << old->bits)
        return old;
    int bits = old ? old->bits + 1 : 3;
    sit_part_slots *slots =
        (sit_part_slots *)calloc(1, sizeof *slots + (sizeof *slots->slot << bits));
    if (!slots)
        return NULL;
    *slots = (sit_part_slots){old, (_Atomic(sit_part_entry *) *)(slots + 1), bits};
    size_t cursor = 0;
    for (sit_part_entry *entry; (entry = sit_part_directory_next(directory, &cursor));)
        fill_part_slot(slots, entry);
    atomic_store_explicit(&directory->slots, slots, memory_order_release);
    return slots;
}

bool sit_part_directory_add(sit_part_directory *directory, const sit_part_entry *entry) {
    sit_part_slots *slots = roomy_slots(directory);
    sit_part_entry *own = slots ? new_part_entry(directory) : NULL;
    if (!own)
        return false;
    memcpy((void *)own, (const void *)entry, sizeof *own);
    atomic_init(&own->kept, (void *)NULL);
    directory->parts += fill_part_slot(slots, own);
    return true;
}

sit_part_entry *sit_part_directory_next(const sit_part_directory *directory, size_t *cursor) {
    const sit_part_slots *slots = atomic_load(&directory->slots);
    sit_part_entry *entry = NULL;
    while (slots && !entry && *cursor < (size_t)1 << slots->bits)
        entry = atomic_load_explicit(&slots->slot[(*cursor)++], memory_order_relaxed);
    return entry;
}

void sit_part_directory_clear(sit_part_directory *directory, void (*release)(void *kept)) {
    while (directory->pages) {
        sit_entry_page *page = directory->pages;
        directory->pages = page->earlier;
        for (size_t i = 0; release && i < page->count; i++)
            if (atomic_load(&page->entry[i].kept))
                release(atomic_load(&page->entry[i].kept));
        free(page);
    }
    for (sit_part_slots *slots = atomic_load(&directory->slots), *next; slots; slots = next) {
        next = slots->outgrown;
        free(slots);
    }
    atomic_store(&directory->slots, (sit_part_slots *)NULL);
    directory->parts = 0;
}
