/* What the library asks of a compiler beyond C11, and how it does without. */
#ifndef SIT_CORE_COMPILER_H
#define SIT_CORE_COMPILER_H

#include <stdint.h>

/* SIT_RARE marks a function that a hot path seldom calls, and must not take in. SIT_FLATTEN takes
 * in all that a function calls. SIT_UNROLL goes before a loop of up to eight rounds, and
 * SIT_ROLLED before one that would run out of registers if it were unrolled. */
#ifdef __GNUC__
#define SIT_RARE __attribute__((noinline))
#define SIT_FLATTEN __attribute__((flatten))
#define SIT_ALWAYS_INLINE inline __attribute__((always_inline))
#define SIT_UNROLL _Pragma("GCC unroll 8")
#define SIT_ROLLED _Pragma("GCC unroll 1")
/* Without the asm, gcc takes a function that only prefetches to do nothing, and drops its calls. */
#define SIT_PREFETCH(address)                                                                      \
    do {                                                                                           \
        __builtin_prefetch(address);                                                               \
        __asm__ volatile("");                                                                      \
    } while (0)
#else
#define SIT_RARE
#define SIT_FLATTEN
#define SIT_ALWAYS_INLINE inline
#define SIT_UNROLL
#define SIT_ROLLED
#define SIT_PREFETCH(address) ((void)(address))
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define SIT_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define SIT_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define SIT_PRINTF(text, first)
#endif

/* Inline, where the compiler's own count may be a call. */
static inline int sit_sum_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555ULL;
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL);
    return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56);
}

#ifdef __GNUC__
static inline int sit_count_bits(uint64_t bits) { return __builtin_popcountll(bits); }
static inline int sit_lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
static inline uint64_t sit_swap_bytes(uint64_t bits) { return __builtin_bswap64(bits); }
#else
static inline int sit_count_bits(uint64_t bits) { return sit_sum_bits(bits); }
static inline int sit_lowest_bit(uint64_t bits) { return sit_sum_bits(~bits & (bits - 1)); }
static inline uint64_t sit_swap_bytes(uint64_t bits) {
    bits = (bits >> 8 & 0x00FF00FF00FF00FFULL) | (bits & 0x00FF00FF00FF00FFULL) << 8;
    bits = (bits >> 16 & 0x0000FFFF0000FFFFULL) | (bits & 0x0000FFFF0000FFFFULL) << 16;
    return bits >> 32 | bits << 32;
}
#endif

#endif
