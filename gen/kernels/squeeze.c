/* Words without their zero bytes: first a mask for each word, of the bytes that it keeps, and then
 * those bytes. Journals so come out a third larger than from zstd, in a tenth of the time. */
#include "gen/kernels/build.h"

#if SIT_LANES > 2

/* For each mask, the byte shuffles that close a word up and open it out again. */
#define KEPT_BELOW(mask, byte) ((uint64_t)__builtin_popcount((mask) & ((1 << (byte)) - 1)))
#define CLOSE(mask, byte) ((mask) >> (byte)&1 ? (uint64_t)(byte) << 8 * KEPT_BELOW(mask, byte) : 0)
#define OPEN(mask, byte) (((mask) >> (byte)&1 ? KEPT_BELOW(mask, byte) : 0x80) << 8 * (byte))
#define MASKS_1(F, m)                                                                              \
    (F(m, 0) | F(m, 1) | F(m, 2) | F(m, 3) | F(m, 4) | F(m, 5) | F(m, 6) | F(m, 7))
#define MASKS_4(F, m) MASKS_1(F, m), MASKS_1(F, (m) + 1), MASKS_1(F, (m) + 2), MASKS_1(F, (m) + 3)
#define MASKS_16(F, m) MASKS_4(F, m), MASKS_4(F, (m) + 4), MASKS_4(F, (m) + 8), MASKS_4(F, (m) + 12)
#define MASKS_64(F, m)                                                                             \
    MASKS_16(F, m), MASKS_16(F, (m) + 16), MASKS_16(F, (m) + 32), MASKS_16(F, (m) + 48)
#define ALL_MASKS(F) MASKS_64(F, 0), MASKS_64(F, 64), MASKS_64(F, 128), MASKS_64(F, 192)

static const uint64_t closing[256] = {ALL_MASKS(CLOSE)};
static const uint64_t opening[256] = {ALL_MASKS(OPEN)};

INLINE unsigned close_up(const uint64_t *word, uint8_t *kept) {
    __m128i bytes = _mm_loadu_si64(word);
    unsigned mask = 0xFFFF ^ _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128()));
    _mm_storeu_si64(kept, _mm_shuffle_epi8(bytes, _mm_loadu_si64(&closing[mask])));
    return mask;
}

INLINE void open_out(const uint8_t *kept, unsigned mask, uint64_t *word) {
    _mm_storeu_si64(word, _mm_shuffle_epi8(_mm_loadu_si64(kept), _mm_loadu_si64(&opening[mask])));
}

#else

INLINE unsigned close_up(const uint64_t *word, uint8_t *kept) {
    unsigned mask = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        uint8_t byte = *kept = ((const uint8_t *)word)[i];
        kept += byte != 0;
        mask |= (unsigned)(byte != 0) << i;
    }
    return mask;
}

INLINE void open_out(const uint8_t *kept, unsigned mask, uint64_t *word) {
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++, mask >>= 1) {
        ((uint8_t *)word)[i] = (uint8_t)(*kept & -(mask & 1));
        kept += mask & 1;
    }
}

#endif

size_t KERNEL(squeeze)(const uint64_t *restrict plain, size_t count, uint8_t *restrict squeezed) {
    size_t bytes = count;
    for (size_t i = 0; i < count; i++) {
        unsigned mask = close_up(plain + i, squeezed + bytes);
        squeezed[i] = (uint8_t)mask;
        bytes += (size_t)sit_count(mask);
    }
    return bytes;
}

void KERNEL(unsqueeze)(const uint8_t *restrict squeezed, size_t count, uint64_t *restrict plain) {
    const uint8_t *kept = squeezed + count;
    for (size_t i = 0; i < count; i++) {
        open_out(kept, squeezed[i], plain + i);
        kept += sit_count(squeezed[i]);
    }
}
