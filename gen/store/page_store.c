#include "gen/store/page_store.h"

#include "gen/machine/region.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SLAB_PAGES = 8000 };

typedef struct slab {
    sit_region region;
    struct slab *next;
    _Alignas(64) sit_page pages[SLAB_PAGES];
} slab;

/* A quarter of the budget is shared out evenly, so that every journal can gather enough to be worth
 * a write. The rest goes to whoever comes first. */
struct sit_page_store {
    sit_page_store *trunk; /* which has the slabs; it may be this one */
    pthread_mutex_t lock;
    slab *slabs;
    slab *current; /* NULL before the first page is taken */
    size_t taken;  /* of the current slab's pages */
    sit_page *spare;
    atomic_size_t in_use;
    size_t common_pages;
    size_t own_pages;
};

sit_page_store *sit_page_store_new(void) {
    sit_page_store *store = calloc(1, sizeof *store);
    if (!store)
        return NULL;
    store->trunk = store;
    pthread_mutex_init(&store->lock, NULL);
    return store;
}

sit_page_store *sit_page_store_branch(sit_page_store *trunk) {
    sit_page_store *store = sit_page_store_new();
    if (store)
        store->trunk = trunk->trunk;
    return store;
}

void sit_page_store_keep(sit_page_store *store, uint64_t bytes) {
    size_t pages = bytes / sizeof(sit_page);
    slab **rest = &store->slabs;
    for (size_t kept = SLAB_PAGES; *rest && kept <= pages; kept += SLAB_PAGES)
        rest = &(*rest)->next;
    while (*rest) {
        sit_region region = (*rest)->region;
        *rest = (*rest)->next;
        sit_region_free(&region);
    }
    store->current = NULL;
    store->spare = NULL;
    store->in_use = 0;
}

void sit_page_store_share(sit_page_store *store, uint64_t budget_bytes, size_t journals) {
    size_t pages = budget_bytes / sizeof(sit_page);
    store->own_pages = pages / 4 / journals;
    store->common_pages = pages - store->own_pages * journals;
}

void sit_page_store_free(sit_page_store *store) {
    if (!store)
        return;
    sit_page_store_keep(store, 0);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

static sit_page *untouched_page(sit_page_store *store) {
    if (!store->current || store->taken == SLAB_PAGES) {
        slab **next = store->current ? &store->current->next : &store->slabs;
        if (!*next) {
            sit_region region;
            if (sit_region_new(&region, sizeof(slab), NULL) != SIT_OK)
                return NULL;
            *next = region.data;
            (*next)->region = region;
        }
        store->current = *next;
        store->taken = 0;
    }
    return &store->current->pages[store->taken++];
}

sit_page *sit_page_store_lend(sit_page_store *store) {
    store = store->trunk;
    pthread_mutex_lock(&store->lock);
    sit_page *page = store->spare;
    if (page)
        __builtin_prefetch(store->spare = page->next, 1);
    else
        page = untouched_page(store);
    pthread_mutex_unlock(&store->lock);
    if (page) {
        page->next = NULL;
        page->used_words = 0;
    }
    return page;
}

void sit_page_store_take_back(sit_page_store *store, sit_page *first, sit_page *last) {
    store = store->trunk;
    pthread_mutex_lock(&store->lock);
    last->next = store->spare;
    store->spare = first;
    pthread_mutex_unlock(&store->lock);
}

sit_page *sit_page_store_take(sit_page_store *store) {
    /* Counting afterwards would wait for the page to come from memory. */
    store->in_use++;
    sit_page *page = sit_page_store_lend(store);
    if (!page)
        store->in_use--;
    return page;
}

void sit_page_store_give(sit_page_store *store, sit_page *first, sit_page *last, size_t pages) {
    sit_page_store_take_back(store, first, last);
    store->in_use -= pages;
}

uint64_t sit_page_store_used_bytes(const sit_page_store *store) {
    return store->in_use * sizeof(sit_page);
}

bool sit_page_store_wants(const sit_page_store *store, size_t pages) {
    return pages > store->own_pages && store->in_use > store->common_pages;
}
