/* A rank of a row as one vector. Sixteen bytes is what every processor has, so the library needs
 * no choice of instruction set. */
#ifndef SIT_TABLES_VALUES_RANK_VECTORS_H
#define SIT_TABLES_VALUES_RANK_VECTORS_H

#include "tables/values/score.h"

#include <stddef.h>

/* Without GNU C's vectors there is only what probing needs. */
#ifndef __GNUC__

typedef struct {
    int16_t lane[8];
} sit_rank;

#else
#define SIT_HAS_VECTORS

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef int16_t sit_rank __attribute__((vector_size(16), aligned(2), may_alias));
typedef uint16_t sit_unsigned_rank __attribute__((vector_size(16)));

static inline sit_rank sit_rank_of(int value) { return (sit_rank){0} + (int16_t)value; }

static inline sit_rank sit_rank_choose(sit_rank test, sit_rank yes, sit_rank no) {
    return no ^ ((yes ^ no) & test);
}

/* True in the lanes of a set's low eight bits. */
static inline sit_rank sit_rank_lanes(uint64_t set) {
    const sit_rank own = {1, 2, 4, 8, 16, 32, 64, 128};
    return (own & (int16_t)set) == own;
}

#ifdef __SSE2__

static inline sit_rank sit_rank_min(sit_rank a, sit_rank b) {
    return (sit_rank)_mm_min_epi16((__m128i)a, (__m128i)b);
}

static inline sit_rank sit_rank_max(sit_rank a, sit_rank b) {
    return (sit_rank)_mm_max_epi16((__m128i)a, (__m128i)b);
}

/* A bit for each negative lane of two ranks. */
static inline uint64_t sit_rank_signs(sit_rank low, sit_rank high) {
    return (uint64_t)_mm_movemask_epi8(_mm_packs_epi16((__m128i)low, (__m128i)high));
}

#else

static inline sit_rank sit_rank_min(sit_rank a, sit_rank b) { return sit_rank_choose(a < b, a, b); }
static inline sit_rank sit_rank_max(sit_rank a, sit_rank b) { return sit_rank_choose(a > b, a, b); }

static inline uint64_t sit_rank_signs(sit_rank low, sit_rank high) {
    typedef uint64_t halves __attribute__((vector_size(16)));
    const sit_unsigned_rank own = {1, 2, 4, 8, 16, 32, 64, 128};
    halves both = (halves)(((sit_unsigned_rank)(low < 0) & own) |
                           ((sit_unsigned_rank)(high < 0) & (own << 8)));
    return (both[0] | both[1]) * 0x0001000100010001ULL >> 48;
}

#endif

#endif

#endif
