#include "gen/journal.h"

#include "gen/region.h"

#include <pthread.h>
#include <stdlib.h>

enum { SLAB_PAGES = 8000 };

typedef struct slab {
    sit_region region;
    struct slab *older;
    _Alignas(64) sit_page pages[SLAB_PAGES];
} slab;

struct sit_page_store {
    pthread_mutex_t lock;
    sit_page *spare;
    slab *newest;
    size_t untouched; /* pages at the end of the newest slab */
};

sit_page_store *sit_page_store_new(void) {
    sit_page_store *store = calloc(1, sizeof *store);
    if (store)
        pthread_mutex_init(&store->lock, NULL);
    return store;
}

void sit_page_store_free(sit_page_store *store) {
    if (!store)
        return;
    while (store->newest) {
        sit_region region = store->newest->region;
        store->newest = store->newest->older;
        sit_region_free(&region);
    }
    pthread_mutex_destroy(&store->lock);
    free(store);
}

static sit_page *take_page(sit_page_store *store) {
    pthread_mutex_lock(&store->lock);
    sit_page *page = store->spare;
    sit_region region;
    if (page) {
        store->spare = page->next;
    } else if (store->untouched) {
        page = &store->newest->pages[SLAB_PAGES - store->untouched--];
    } else if (sit_region_new(&region, sizeof(slab), NULL) == SIT_OK) {
        slab *fresh = region.data;
        fresh->region = region;
        fresh->older = store->newest;
        store->newest = fresh;
        store->untouched = SLAB_PAGES - 1;
        page = fresh->pages;
    }
    pthread_mutex_unlock(&store->lock);
    return page;
}

sit_record *sit_journal_add(sit_journal *journal, sit_page_store *store, uint32_t slice, int ply,
                            uint64_t rows, int row_count) {
    size_t words = SIT_RECORD_HEAD_WORDS + (size_t)row_count;
    sit_page *page = journal->last;
    if (!page || page->used_words + words > SIT_PAGE_WORDS) {
        page = take_page(store);
        if (!page)
            return NULL;
        page->next = NULL;
        page->used_words = 0;
        *(journal->last ? &journal->last->next : &journal->first) = page;
        journal->last = page;
    }
    sit_record *record = (sit_record *)(page->words + page->used_words);
    page->used_words += words;
    if (ply > journal->longest_plies && ply != SIT_CURSED_PLY)
        journal->longest_plies = ply;
    *record = (sit_record){slice, (uint16_t)ply, (uint16_t)row_count, rows};
    return record;
}

void sit_journal_clear(sit_journal *journal, sit_page_store *store) {
    if (!journal->first)
        return;
    pthread_mutex_lock(&store->lock);
    journal->last->next = store->spare;
    store->spare = journal->first;
    pthread_mutex_unlock(&store->lock);
    *journal = (sit_journal){0};
}
