/* The vectors of the instruction set that a kernel file is being built for. All that differs
 * between the sets is here; KERNEL(name) gives each build its own symbols. */
#ifndef SIT_GEN_KERNELS_LANES_H
#define SIT_GEN_KERNELS_LANES_H

#include "tables/values/score.h"

#define PASTE(isa, name) sit_##isa##_##name
#define EXPAND(isa, name) PASTE(isa, name)
#define KERNEL(name) EXPAND(SIT_ISA, name)

#define INLINE static inline __attribute__((always_inline))

#if SIT_LANES > 2
#include <immintrin.h>
#endif

enum { LANES = SIT_LANES, SCORE_LANES = 4 * LANES };

typedef uint64_t words __attribute__((vector_size(8 * LANES), aligned(8), may_alias));
typedef sit_score scores __attribute__((vector_size(8 * LANES), aligned(2), may_alias));

/* Every row of each line that has one of `rows`. */
INLINE uint64_t whole_lines(uint64_t rows) {
    const uint64_t low = 0x7F * SIT_FILE_A;
    return (((((rows & low) + low) | rows) >> 7) & SIT_FILE_A) * 0xFF;
}

/* lanes_of() is true in the lanes of a set's bits from `first` on, a multiple of SCORE_LANES. */
#if SIT_LANES == 8

INLINE unsigned nonzero_lanes(words v) { return _mm512_test_epi64_mask((__m512i)v, (__m512i)v); }
INLINE scores lanes_of(uint64_t bits, size_t first) {
    return (scores)_mm512_movm_epi16((__mmask32)(bits >> first));
}
INLINE scores lesser(scores a, scores b) {
    return (scores)_mm512_min_epi16((__m512i)a, (__m512i)b);
}
INLINE scores greater(scores a, scores b) {
    return (scores)_mm512_max_epi16((__m512i)a, (__m512i)b);
}

/* These two work on those lanes alone. Scores are not negative. */
INLINE scores greater_where(uint64_t bits, size_t first, scores a, scores b) {
    return (scores)_mm512_mask_max_epi16((__m512i)a, (__mmask32)(bits >> first), (__m512i)a,
                                         (__m512i)b);
}
INLINE void put_where(uint64_t bits, size_t first, sit_score *at, scores value) {
    _mm512_mask_storeu_epi16(at, (__mmask32)(bits >> first), (__m512i)value);
}
INLINE uint64_t equal_bits(scores low, scores high, scores value) {
    return _mm512_kunpackd(_mm512_cmpeq_epi16_mask((__m512i)high, (__m512i)value),
                           _mm512_cmpeq_epi16_mask((__m512i)low, (__m512i)value));
}

/* A bit for each true lane of two comparisons. */
INLINE uint64_t bits_of(scores low, scores high) {
    return _mm512_movepi16_mask((__m512i)low) | (uint64_t)_mm512_movepi16_mask((__m512i)high) << 32;
}

#elif SIT_LANES == 4

INLINE unsigned nonzero_lanes(words v) { return 15U ^ _mm256_movemask_pd((__m256d)(v == 0)); }
INLINE scores greater(scores a, scores b) {
    return (scores)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

INLINE scores lesser(scores a, scores b) {
    return (scores)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

/* The parts of a row share the one move of its set into a vector. */
INLINE scores lanes_of(uint64_t bits, size_t first) {
    const scores own = {1,   2,   4,    8,    16,   32,   64,    128,
                        256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN};
    __m256i which = _mm256_set1_epi16((short)(0x100 + first / 8 * 0x101));
    return (own & (scores)_mm256_shuffle_epi8(_mm256_set1_epi64x((long long)bits), which)) == own;
}

INLINE uint64_t bits_of(scores low, scores high) {
    __m256i packed = _mm256_packs_epi16((__m256i)low, (__m256i)high);
    return (uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(packed, 0xD8));
}

#else

INLINE unsigned nonzero_lanes(words v) { return (v[0] != 0) | (v[1] != 0) << 1; }
INLINE scores greater(scores a, scores b) { return b ^ ((a ^ b) & (a > b)); }
INLINE scores lesser(scores a, scores b) { return b ^ ((a ^ b) & (a < b)); }

INLINE scores lanes_of(uint64_t bits, size_t first) {
    const scores own = {1, 2, 4, 8, 16, 32, 64, 128};
    return (own & (sit_score)(bits >> first)) == own;
}

INLINE uint64_t bits_of(scores low, scores high) {
    const scores own = {1, 2, 4, 8, 16, 32, 64, 128};
    words both = (words)((low & own) | (high & (own << 8)));
    return (both[0] | both[1]) * 0x0001000100010001ULL >> 48;
}

#endif

#if SIT_LANES < 8

INLINE scores greater_where(uint64_t bits, size_t first, scores a, scores b) {
    return greater(a, b & lanes_of(bits, first));
}
INLINE void put_where(uint64_t bits, size_t first, sit_score *at, scores value) {
    *(scores *)at ^= (*(scores *)at ^ value) & lanes_of(bits, first);
}
INLINE uint64_t equal_bits(scores low, scores high, scores value) {
    return bits_of(low == value, high == value);
}

#endif

/* Within each eight scores: the low halves of two, or the high, a lane from each in turn. And the
 * eights of a vector, stored `apart`. */
#if SIT_LANES == 8

INLINE scores weave_low(scores a, scores b) {
    return (scores)_mm512_unpacklo_epi16((__m512i)a, (__m512i)b);
}
INLINE scores weave_high(scores a, scores b) {
    return (scores)_mm512_unpackhi_epi16((__m512i)a, (__m512i)b);
}
INLINE void put_eights(scores v, sit_score *at, size_t apart) {
    _mm_storeu_si128((__m128i *)at, _mm512_castsi512_si128((__m512i)v));
    _mm_storeu_si128((__m128i *)(at + apart), _mm512_extracti32x4_epi32((__m512i)v, 1));
    _mm_storeu_si128((__m128i *)(at + 2 * apart), _mm512_extracti32x4_epi32((__m512i)v, 2));
    _mm_storeu_si128((__m128i *)(at + 3 * apart), _mm512_extracti32x4_epi32((__m512i)v, 3));
}

#elif SIT_LANES == 4

INLINE scores weave_low(scores a, scores b) {
    return (scores)_mm256_unpacklo_epi16((__m256i)a, (__m256i)b);
}
INLINE scores weave_high(scores a, scores b) {
    return (scores)_mm256_unpackhi_epi16((__m256i)a, (__m256i)b);
}
INLINE void put_eights(scores v, sit_score *at, size_t apart) {
    _mm256_storeu2_m128i((__m128i *)(at + apart), (__m128i *)at, (__m256i)v);
}

#else

INLINE scores weave_low(scores a, scores b) {
    return __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}
INLINE scores weave_high(scores a, scores b) {
    return __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}
INLINE void put_eights(scores v, sit_score *at, size_t apart) {
    (void)apart;
    *(scores *)at = v;
}

#endif

typedef uint8_t bytes __attribute__((vector_size(8 * LANES), aligned(1), may_alias));

/* For bytes: the lesser and the greater; all ones in the lanes of a set's low bits; and the
 * reverse. */
#if SIT_LANES == 8

INLINE bytes lesser_bytes(bytes a, bytes b) {
    return (bytes)_mm512_min_epu8((__m512i)a, (__m512i)b);
}
INLINE bytes greater_bytes(bytes a, bytes b) {
    return (bytes)_mm512_max_epu8((__m512i)a, (__m512i)b);
}
INLINE bytes byte_lanes_of(uint64_t bits) { return (bytes)_mm512_movm_epi8(bits); }
INLINE uint64_t byte_bits_of(bytes lanes) { return _mm512_movepi8_mask((__m512i)lanes); }

#elif SIT_LANES == 4

INLINE bytes lesser_bytes(bytes a, bytes b) {
    return (bytes)_mm256_min_epu8((__m256i)a, (__m256i)b);
}
INLINE bytes greater_bytes(bytes a, bytes b) {
    return (bytes)_mm256_max_epu8((__m256i)a, (__m256i)b);
}
INLINE uint64_t byte_bits_of(bytes lanes) { return (uint32_t)_mm256_movemask_epi8((__m256i)lanes); }

INLINE bytes byte_lanes_of(uint64_t bits) {
    const words own = (words){0} + 0x8040201008040201ULL;
    const words which = (words){0, 1, 2, 3} * SIT_FILE_A;
    bytes spread = (bytes)_mm256_shuffle_epi8(_mm256_set1_epi32((int)bits), (__m256i)which);
    return (bytes)((spread & (bytes)own) != 0);
}

#else

INLINE bytes lesser_bytes(bytes a, bytes b) { return b ^ ((a ^ b) & (bytes)(a < b)); }
INLINE bytes greater_bytes(bytes a, bytes b) { return b ^ ((a ^ b) & (bytes)(a > b)); }

INLINE bytes byte_lanes_of(uint64_t bits) {
    words spread = {(bits & 0xFF) * SIT_FILE_A, (bits >> 8 & 0xFF) * SIT_FILE_A};
    return (bytes)((bytes)(spread & 0x8040201008040201ULL) != 0);
}

INLINE uint64_t byte_bits_of(bytes lanes) {
    words halves = ((words)lanes & 0x8040201008040201ULL) * SIT_FILE_A >> 56;
    return halves[0] | halves[1] << 8;
}

#endif

/* For bytes: as weave_low() and weave_high(), within each sixteen; and each eight reversed. */
#if SIT_LANES == 8

INLINE scores weave_low_bytes(bytes a, bytes b) {
    return (scores)_mm512_unpacklo_epi8((__m512i)a, (__m512i)b);
}
INLINE scores weave_high_bytes(bytes a, bytes b) {
    return (scores)_mm512_unpackhi_epi8((__m512i)a, (__m512i)b);
}
INLINE bytes mirrored_bytes(bytes v) {
    const words order = (words){0, 8, 0, 8, 0, 8, 0, 8} * SIT_FILE_A + 0x0001020304050607ULL;
    return (bytes)_mm512_shuffle_epi8((__m512i)v, (__m512i)order);
}

#elif SIT_LANES == 4

INLINE scores weave_low_bytes(bytes a, bytes b) {
    return (scores)_mm256_unpacklo_epi8((__m256i)a, (__m256i)b);
}
INLINE scores weave_high_bytes(bytes a, bytes b) {
    return (scores)_mm256_unpackhi_epi8((__m256i)a, (__m256i)b);
}
INLINE bytes mirrored_bytes(bytes v) {
    const words order = (words){0, 8, 0, 8} * SIT_FILE_A + 0x0001020304050607ULL;
    return (bytes)_mm256_shuffle_epi8((__m256i)v, (__m256i)order);
}

#else

INLINE scores weave_low_bytes(bytes a, bytes b) {
    return (scores)__builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7,
                                           23);
}
INLINE scores weave_high_bytes(bytes a, bytes b) {
    return (scores)__builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14,
                                           30, 15, 31);
}
INLINE bytes mirrored_bytes(bytes v) {
    return (bytes)(words){__builtin_bswap64(((words)v)[0]), __builtin_bswap64(((words)v)[1])};
}

#endif

/* The scores of two vectors as bytes, which they must fit; and a vector of scores from bytes. */
#if SIT_LANES == 8

INLINE bytes bytes_of(scores low, scores high) {
    const words order = {0, 2, 4, 6, 1, 3, 5, 7};
    return (bytes)_mm512_permutexvar_epi64((__m512i)order,
                                           _mm512_packus_epi16((__m512i)low, (__m512i)high));
}
INLINE scores scores_at(const uint8_t *at) {
    return (scores)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const __m256i *)at));
}

#elif SIT_LANES == 4

INLINE bytes bytes_of(scores low, scores high) {
    return (bytes)_mm256_permute4x64_epi64(_mm256_packus_epi16((__m256i)low, (__m256i)high), 0xD8);
}
INLINE scores scores_at(const uint8_t *at) {
    return (scores)_mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)at));
}

#else

INLINE bytes bytes_of(scores low, scores high) {
    return __builtin_shufflevector((bytes)low, (bytes)high, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20,
                                   22, 24, 26, 28, 30);
}
INLINE scores scores_at(const uint8_t *at) {
    typedef uint8_t half __attribute__((vector_size(SCORE_LANES), aligned(1), may_alias));
    return __builtin_convertvector(*(const half *)at, scores);
}

#endif

#endif
