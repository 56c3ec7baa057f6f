/* A block as a palette of distinct rows, its entries, and the entry that each row has.
 *
 * The bytes are a stream of tokens that gives the rows their entries, and then the entries in small
 * groups, a stream each. So one position takes only the tokens up to its row and part of one group,
 * and nothing about the board. docs/format.md gives the bits.
 *
 * - Entries are numbered in the order of the rows that first have them, and row 0 has entry 0.
 * - An entry of results has a plane for each symbol above 0, and its symbol is the number of
 *   planes before the first clear one. An entry of distances has the planes of its symbols in Gray
 *   code. */
#ifndef SIT_TABLES_CODEC_PALETTE_H
#define SIT_TABLES_CODEC_PALETTE_H

#include "tables/codec/coding.h"

/* A token is a kind above a bucket of numbers. The first kinds copy a run of rows from some way
 * back, and the number is the run's length less one. */
enum {
    SIT_COPY_KINDS = 4,
    SIT_FROM_FIRST_ENTRY = SIT_COPY_KINDS,
    SIT_FROM_LAST_ENTRY,
    SIT_NEW_ENTRY,
    SIT_TOKEN_KINDS,
    SIT_BUCKET_BITS = 5,
    SIT_PLAIN_BUCKETS = 16, /* each of these is one number */
    SIT_LAST_BUCKET = 31,   /* a run to the end of the block */
    SIT_GREATEST_NUMBER = 3071
};

enum { SIT_GROUP_ENTRIES = 16, SIT_LEAD_ROWS = 512, SIT_TRAIL_ROWS = 64 };

/* A token's context is the kind of the one before. Then come those of a plane's shape, which has a
 * bit for each rank that is unlike the one before, and those of such ranks. */
enum { SIT_SHAPE_CONTEXT = SIT_TOKEN_KINDS, SIT_RANK_CONTEXT = SIT_SHAPE_CONTEXT + 4 };

_Static_assert(SIT_RANK_CONTEXT + 6 == SIT_PALETTE_CONTEXTS, "a model has every context");

static inline size_t sit_copy_distance(unsigned kind) { return (size_t)1 << 3 * kind; }

static inline unsigned sit_shape_context(int plane) {
    return SIT_SHAPE_CONTEXT + (plane < 3 ? (unsigned)plane : 3);
}

static inline unsigned sit_rank_context(unsigned before, bool is_last) {
    return SIT_RANK_CONTEXT + 2U * ((before == 0) + 2U * (before == 255)) + is_last;
}

static inline int sit_entry_planes(const sit_coding *coding) {
    return coding->metric == SIT_WDL ? coding->symbols - 1 : coding->planes;
}

/* Neighbouring symbols differ in one bit. */
static inline int sit_gray_code(int symbol) { return symbol ^ symbol >> 1; }

/* Each row's entry, in two bytes. A copy may reach back into the lead, which is zeros. Rows are
 * written and read many at a time, which may run into the trail. */
typedef struct {
    uint8_t low[SIT_LEAD_ROWS + SIT_MAX_BLOCK_ROWS + SIT_TRAIL_ROWS];
    uint8_t high[SIT_LEAD_ROWS + SIT_MAX_BLOCK_ROWS + SIT_TRAIL_ROWS];
    bool has_high; /* else they stand for zeros */
} sit_row_entries;

static inline size_t sit_entry_of_row(const sit_row_entries *rows, size_t row) {
    return rows->low[SIT_LEAD_ROWS + row] |
           (rows->has_high ? (size_t)rows->high[SIT_LEAD_ROWS + row] << 8 : 0);
}

/* These two return false if the bytes make no sense. The first gives each entry the planes of its
 * symbols in Gray code: all of the lowest plane first, as bytes. */
bool sit_decode_palette(const sit_coding *coding, sit_reader in, sit_row_entries *rows,
                        uint8_t *planes, size_t *entries);
bool sit_decode_palette_at(const sit_coding *coding, sit_reader in, sit_row_entries *rows,
                           uint32_t offset, int *symbol);

#endif
