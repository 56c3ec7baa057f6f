/* The pages that journals are written on, for any thread. */
#ifndef SIT_GEN_STORE_PAGE_STORE_H
#define SIT_GEN_STORE_PAGE_STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SIT_PAGE_WORDS = 510 };

typedef struct sit_page {
    struct sit_page *next;
    size_t used_words;
    uint64_t words[SIT_PAGE_WORDS];
} sit_page;

typedef struct sit_page_store sit_page_store;

sit_page_store *sit_page_store_new(void);
void sit_page_store_free(sit_page_store *store);

/* Starts afresh, with no page in use, and frees all but so much of its memory. */
void sit_page_store_keep(sit_page_store *store, uint64_t bytes);
/* Sets the budget that this many journals are to share. */
void sit_page_store_share(sit_page_store *store, uint64_t budget_bytes, size_t journals);

/* An empty page, or NULL if memory is short. The budget is kept by sit_page_store_wants(). */
sit_page *sit_page_store_take(sit_page_store *store);
void sit_page_store_give(sit_page_store *store, sit_page *first, sit_page *last, size_t pages);

/* Whether a journal of this many pages must give them up. */
bool sit_page_store_wants(const sit_page_store *store, size_t pages);

#endif
