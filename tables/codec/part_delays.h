/* A part's blocks of mate delays, before zstd. docs/format.md gives their bytes.
 *
 * In a part the kings are the innermost axes, and one king's step seldom changes the start of a
 * list. So a list takes what it can from a neighbour's, and spells out only the rest. */
#ifndef SIT_TABLES_CODEC_PART_DELAYS_H
#define SIT_TABLES_CODEC_PART_DELAYS_H

#include "tables/codec/delays.h"

enum {
    /* A position's code is one of these two, or a neighbour below the number of delays taken. */
    SIT_NO_LIST = 0,
    SIT_OWN_LIST = 1,
    SIT_LIST_NEIGHBOURS = 5,
    SIT_TAKEN_SHIFT = 3,
    SIT_TAKES_WHOLE_LIST = 31,

    /* A rise is a byte. A field with all its bits set goes on in a number. */
    SIT_LONG_SHORTFALL_RISE = 15,
    SIT_EXTRA_RISE_SHIFT = 4,
    SIT_LONG_EXTRA_RISE = 7,
    SIT_LAST_RISE = 128
};

/* These follow the positions' codes, as spans. */
enum { SIT_FIRST_SHORTFALLS, SIT_FIRST_EXTRAS, SIT_LONG_RISES, SIT_RISES, SIT_DELAY_SPANS };

/* How many positions back it is. */
static inline size_t sit_list_neighbour(unsigned neighbour) { return (size_t)1 << 3 * neighbour; }

/* As sit_decode_delays(). */
bool sit_decode_part_delays(const sit_coding *coding, sit_reader in, uint64_t *words,
                            size_t *count);

#endif
