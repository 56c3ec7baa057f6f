/* Sixteen unsigned bytes at a time. Without SSE2 these are plain loops, which compilers turn into
 * their target's vectors. */
#ifndef SIT_TABLES_CODEC_BYTE_LANES_H
#define SIT_TABLES_CODEC_BYTE_LANES_H

#include "core/compiler.h"

#include <stdbool.h>
#include <string.h>

enum { SIT_BYTE_LANES = 16 };

#ifdef __SSE2__
#include <emmintrin.h>

typedef __m128i sit_bytes;

#define SIT_BYTES_OPERATION(name, instruction, lane_value)                                         \
    static inline sit_bytes name(sit_bytes left, sit_bytes right) {                                \
        return instruction(left, right);                                                           \
    }

static inline sit_bytes sit_bytes_of(unsigned value) { return _mm_set1_epi8((char)value); }

/* A bit for each lane of a test that holds. */
static inline unsigned sit_bytes_set(sit_bytes test) { return (unsigned)_mm_movemask_epi8(test); }

/* The low halves of two, or the high, a lane from each in turn. */
static inline sit_bytes sit_bytes_weave(sit_bytes left, sit_bytes right, bool high) {
    return high ? _mm_unpackhi_epi8(left, right) : _mm_unpacklo_epi8(left, right);
}

#else

typedef struct {
    uint8_t lane[SIT_BYTE_LANES];
} sit_bytes;

#define SIT_BYTES_OPERATION(name, instruction, lane_value)                                         \
    static inline sit_bytes name(sit_bytes left, sit_bytes right) {                                \
        for (int i = 0; i < SIT_BYTE_LANES; i++) {                                                 \
            int a = left.lane[i];                                                                  \
            int b = right.lane[i];                                                                 \
            left.lane[i] = (uint8_t)(lane_value);                                                  \
        }                                                                                          \
        return left;                                                                               \
    }

static inline sit_bytes sit_bytes_of(unsigned value) {
    sit_bytes all;
    memset(&all, (int)value, sizeof all);
    return all;
}

static inline unsigned sit_bytes_set(sit_bytes test) {
    unsigned set = 0;
    for (int i = 0; i < SIT_BYTE_LANES; i++)
        set |= (test.lane[i] & 1U) << i;
    return set;
}

static inline sit_bytes sit_bytes_weave(sit_bytes left, sit_bytes right, bool high) {
    sit_bytes woven;
    for (int i = 0; i < SIT_BYTE_LANES; i++)
        woven.lane[i] = (i % 2 ? right : left).lane[high * SIT_BYTE_LANES / 2 + i / 2];
    return woven;
}

#endif

SIT_BYTES_OPERATION(sit_bytes_add, _mm_add_epi8, a + b)
SIT_BYTES_OPERATION(sit_bytes_subtract, _mm_sub_epi8, a - b)
/* These two stop at 255 and at 0. */
SIT_BYTES_OPERATION(sit_bytes_raise, _mm_adds_epu8, a + b < 255 ? a + b : 255)
SIT_BYTES_OPERATION(sit_bytes_lower, _mm_subs_epu8, a > b ? a - b : 0)
SIT_BYTES_OPERATION(sit_bytes_mean, _mm_avg_epu8, (a + b + 1) / 2)
SIT_BYTES_OPERATION(sit_bytes_min, _mm_min_epu8, a < b ? a : b)
SIT_BYTES_OPERATION(sit_bytes_max, _mm_max_epu8, a > b ? a : b)
/* A test is 255 where it holds, and elsewhere 0. */
SIT_BYTES_OPERATION(sit_bytes_equal, _mm_cmpeq_epi8, a == b ? 255 : 0)
SIT_BYTES_OPERATION(sit_bytes_and, _mm_and_si128, a &b)
SIT_BYTES_OPERATION(sit_bytes_or, _mm_or_si128, a | b)
SIT_BYTES_OPERATION(sit_bytes_xor, _mm_xor_si128, a ^ b)
/* The right where the left is clear. */
SIT_BYTES_OPERATION(sit_bytes_unless, _mm_andnot_si128, ~a &b)

static inline sit_bytes sit_bytes_at(const uint8_t *at) {
    sit_bytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

static inline void sit_bytes_store(uint8_t *at, sit_bytes bytes) {
    memcpy(at, &bytes, sizeof bytes);
}

static inline sit_bytes sit_bytes_at_least(sit_bytes left, sit_bytes right) {
    return sit_bytes_equal(sit_bytes_max(left, right), left);
}

static inline sit_bytes sit_bytes_choose(sit_bytes test, sit_bytes yes, sit_bytes no) {
    return sit_bytes_or(sit_bytes_and(test, yes), sit_bytes_unless(test, no));
}

/* Four rounds of weaving turn sixteen of them on their side. */
static inline void sit_bytes_transpose(sit_bytes square[SIT_BYTE_LANES]) {
    for (int round = 0; round < 4; round++) {
        sit_bytes woven[SIT_BYTE_LANES];
        SIT_UNROLL
        for (size_t i = 0; i < SIT_BYTE_LANES / 2; i++) {
            woven[2 * i] = sit_bytes_weave(square[i], square[i + SIT_BYTE_LANES / 2], false);
            woven[2 * i + 1] = sit_bytes_weave(square[i], square[i + SIT_BYTE_LANES / 2], true);
        }
        memcpy(square, woven, sizeof woven);
    }
}

#endif
