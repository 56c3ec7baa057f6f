/* The pages that journals and scores are written on, for any thread. */
#ifndef SIT_GEN_STORE_PAGE_STORE_H
#define SIT_GEN_STORE_PAGE_STORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SIT_PAGE_WORDS = 518, SIT_PAGE_BYTES = 4096 };

typedef struct sit_page {
    struct sit_page *next;
    size_t used_words;
    uint64_t words[SIT_PAGE_WORDS];
} sit_page;

/* For other uses than a journal's: the page's last SIT_PAGE_BYTES, which are whole cache lines. */
static inline uint8_t *sit_page_bytes(const sit_page *page) {
    return (uint8_t *)(page->words + SIT_PAGE_WORDS) - SIT_PAGE_BYTES;
}

typedef struct sit_page_store sit_page_store;

sit_page_store *sit_page_store_new(void);
/* A store with a budget of its own, which takes its pages from another. Free it before that one. */
sit_page_store *sit_page_store_branch(sit_page_store *trunk);
void sit_page_store_free(sit_page_store *store);

/* Starts afresh, with no page in use, and frees all but so much of its memory. */
void sit_page_store_keep(sit_page_store *store, uint64_t bytes);
/* Sets the budget that this many journals are to share. */
void sit_page_store_share(sit_page_store *store, uint64_t budget_bytes, size_t journals);

/* An empty page, or NULL if memory is short. The budget is kept by sit_page_store_wants(). */
sit_page *sit_page_store_take(sit_page_store *store);
void sit_page_store_give(sit_page_store *store, sit_page *first, sit_page *last, size_t pages);
/* The same for pages that are outside the journals' budget. */
sit_page *sit_page_store_lend(sit_page_store *store);
void sit_page_store_take_back(sit_page_store *store, sit_page *first, sit_page *last);

/* What its journals hold. */
uint64_t sit_page_store_used_bytes(const sit_page_store *store);
/* Whether a journal of this many pages must give them up. */
bool sit_page_store_wants(const sit_page_store *store, size_t pages);

#endif
