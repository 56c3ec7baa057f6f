/* Sixteen unsigned bytes at a time. Without SSE2 these are plain loops, which compilers turn into
 * their target's vectors.
 *
 * The generator also builds the files that use these with SIT_ABREAST at 2 or 4, for AVX2 and
 * AVX-512. A vector then has the lanes of that many blocks: the first of each, then the second of
 * each, and so on. SIT_BUILT(name) gives each build its own symbols. */
#ifndef SIT_TABLES_CODEC_BYTE_LANES_H
#define SIT_TABLES_CODEC_BYTE_LANES_H

#include "core/compiler.h"

#include <stdbool.h>
#include <string.h>

#ifdef SIT_ABREAST
#define SIT_PASTE(name, abreast) sit_##name##_by_##abreast
#define SIT_EXPAND(name, abreast) SIT_PASTE(name, abreast)
#define SIT_BUILT(name) SIT_EXPAND(name, SIT_ABREAST)
#else
#define SIT_ABREAST 1
#define SIT_BUILT(name) sit_##name
#endif

enum { SIT_BYTE_LANES = 16, SIT_MOST_ABREAST = 4, SIT_VECTOR_BYTES = SIT_ABREAST * SIT_BYTE_LANES };

#ifdef __SSE2__

#if SIT_ABREAST == 4
#include <immintrin.h>
typedef __m512i sit_bytes;
#define SIT_ON_BYTES(instruction) _mm512_##instruction
#define SIT_ON_BITS(instruction) _mm512_##instruction##_si512
#define SIT_COMPARE_BYTES(left, right) _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(left, right))
#define SIT_BYTE_SIGNS(bytes) _mm512_movepi8_mask(bytes)
#elif SIT_ABREAST == 2
#include <immintrin.h>
typedef __m256i sit_bytes;
#define SIT_ON_BYTES(instruction) _mm256_##instruction
#define SIT_ON_BITS(instruction) _mm256_##instruction##_si256
#else
#include <emmintrin.h>
typedef __m128i sit_bytes;
#define SIT_ON_BYTES(instruction) _mm_##instruction
#define SIT_ON_BITS(instruction) _mm_##instruction##_si128
#endif

#if SIT_ABREAST < 4
#define SIT_COMPARE_BYTES SIT_ON_BYTES(cmpeq_epi8)
#define SIT_BYTE_SIGNS(bytes) ((uint32_t)SIT_ON_BYTES(movemask_epi8)(bytes))
#endif

#define SIT_BYTES_OPERATION(name, instruction, lane_value)                                         \
    static inline sit_bytes name(sit_bytes left, sit_bytes right) {                                \
        return instruction(left, right);                                                           \
    }

static inline sit_bytes sit_bytes_of(unsigned value) {
    return SIT_ON_BYTES(set1_epi8)((char)value);
}

/* A bit for each lane of a test that holds. */
static inline uint64_t sit_bytes_set(sit_bytes test) { return SIT_BYTE_SIGNS(test); }

/* In each sixteen bytes: the low halves of two, or the high, a byte from each in turn. */
static inline sit_bytes sit_bytes_weave(sit_bytes left, sit_bytes right, bool high) {
    return high ? SIT_ON_BYTES(unpackhi_epi8)(left, right)
                : SIT_ON_BYTES(unpacklo_epi8)(left, right);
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

static inline uint64_t sit_bytes_set(sit_bytes test) {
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

SIT_BYTES_OPERATION(sit_bytes_add, SIT_ON_BYTES(add_epi8), a + b)
SIT_BYTES_OPERATION(sit_bytes_subtract, SIT_ON_BYTES(sub_epi8), a - b)
/* These two stop at 255 and at 0. */
SIT_BYTES_OPERATION(sit_bytes_raise, SIT_ON_BYTES(adds_epu8), a + b < 255 ? a + b : 255)
SIT_BYTES_OPERATION(sit_bytes_lower, SIT_ON_BYTES(subs_epu8), a > b ? a - b : 0)
SIT_BYTES_OPERATION(sit_bytes_mean, SIT_ON_BYTES(avg_epu8), (a + b + 1) / 2)
SIT_BYTES_OPERATION(sit_bytes_min, SIT_ON_BYTES(min_epu8), a < b ? a : b)
SIT_BYTES_OPERATION(sit_bytes_max, SIT_ON_BYTES(max_epu8), a > b ? a : b)
/* A test is 255 where it holds, and elsewhere 0. */
SIT_BYTES_OPERATION(sit_bytes_equal, SIT_COMPARE_BYTES, a == b ? 255 : 0)
SIT_BYTES_OPERATION(sit_bytes_and, SIT_ON_BITS(and), a &b)
SIT_BYTES_OPERATION(sit_bytes_or, SIT_ON_BITS(or), a | b)
SIT_BYTES_OPERATION(sit_bytes_xor, SIT_ON_BITS(xor), a ^ b)
/* The right where the left is clear. */
SIT_BYTES_OPERATION(sit_bytes_unless, SIT_ON_BITS(andnot), ~a &b)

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
#if SIT_ABREAST == 2
    return _mm256_blendv_epi8(no, yes, test);
#else
    return sit_bytes_or(sit_bytes_and(test, yes), sit_bytes_unless(test, no));
#endif
}

/* Sixteen bytes from each of the blocks, one block after another. */
static inline sit_bytes sit_bytes_from(const uint8_t *first, size_t apart) {
#if SIT_ABREAST == 1
    (void)apart;
    return sit_bytes_at(first);
#else
    __m256i low = _mm256_loadu2_m128i((const __m128i *)(first + apart), (const __m128i *)first);
#if SIT_ABREAST == 2
    return low;
#else
    return _mm512_inserti64x4(_mm512_castsi256_si512(low),
                              _mm256_loadu2_m128i((const __m128i *)(first + 3 * apart),
                                                  (const __m128i *)(first + 2 * apart)),
                              1);
#endif
#endif
}

/* From one block after another to lane after lane, and back. */
#if SIT_ABREAST == 4
static inline sit_bytes sit_turn_fours(sit_bytes bytes) {
    return _mm512_shuffle_epi8(bytes,
                               _mm512_set4_epi32(0x0F0B0703, 0x0E0A0602, 0x0D090501, 0x0C080400));
}
static inline sit_bytes sit_turn_words(sit_bytes bytes) {
    return _mm512_permutexvar_epi32(
        _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), bytes);
}
static inline sit_bytes sit_bytes_mingle(sit_bytes bytes) {
    return sit_turn_fours(sit_turn_words(bytes));
}
static inline sit_bytes sit_bytes_part(sit_bytes bytes) {
    return sit_turn_words(sit_turn_fours(bytes));
}
#elif SIT_ABREAST == 2
static inline sit_bytes sit_bytes_mingle(sit_bytes bytes) {
    bytes = _mm256_permute4x64_epi64(bytes, 0xD8);
    return _mm256_unpacklo_epi8(bytes, _mm256_unpackhi_epi64(bytes, bytes));
}
static inline sit_bytes sit_bytes_part(sit_bytes bytes) {
    const __m128i order = _mm_setr_epi8(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15);
    return _mm256_permute4x64_epi64(_mm256_shuffle_epi8(bytes, _mm256_broadcastsi128_si256(order)),
                                    0xD8);
}
#else
static inline sit_bytes sit_bytes_mingle(sit_bytes bytes) { return bytes; }
static inline sit_bytes sit_bytes_part(sit_bytes bytes) { return bytes; }
#endif

/* Those bits of sit_bytes_set() that are one block's. */
static inline uint64_t sit_block_lanes(size_t block) {
    return (SIT_ABREAST == 4   ? 0x1111111111111111ULL
            : SIT_ABREAST == 2 ? 0x55555555U
                               : 0xFFFFU)
           << block;
}

/* Four rounds of weaving turn sixteen of them on their side, each sixteen bytes by themselves. */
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
