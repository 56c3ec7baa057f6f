/* Bounds and scores in vectors as wide as those of tables/codec/byte_lanes.h. Where that is sixteen
 * bytes, such a vector is a rank. */
#ifndef SIT_TABLES_CODEC_BOUND_LANES_H
#define SIT_TABLES_CODEC_BOUND_LANES_H

#include "tables/codec/bounds.h"
#include "tables/codec/byte_lanes.h"
#include "tables/codec/coding.h"

/* A row has so many stretches, of so many lanes. */
enum { SIT_STRETCH_LANES = SIT_VECTOR_BYTES / 2, SIT_ROW_STRETCHES = 64 / SIT_STRETCH_LANES };

typedef int16_t sit_stretch __attribute__((vector_size(SIT_VECTOR_BYTES), aligned(2), may_alias));
typedef uint16_t sit_unsigned_stretch __attribute__((vector_size(SIT_VECTOR_BYTES)));

static inline sit_stretch sit_stretch_of(int value) { return (sit_stretch){0} + (int16_t)value; }

/* sit_stretch_lanes() is true in the lanes of a set's low bits, and sit_stretch_signs() has a bit
 * for each negative lane of two stretches. */
#if SIT_ABREAST == 1

#define sit_stretch_min sit_rank_min
#define sit_stretch_max sit_rank_max
#define sit_stretch_lanes sit_rank_lanes
#define sit_stretch_signs sit_rank_signs

#else

static inline sit_stretch sit_stretch_min(sit_stretch a, sit_stretch b) {
    return (sit_stretch)SIT_ON_BYTES(min_epi16)((sit_bytes)a, (sit_bytes)b);
}

static inline sit_stretch sit_stretch_max(sit_stretch a, sit_stretch b) {
    return (sit_stretch)SIT_ON_BYTES(max_epi16)((sit_bytes)a, (sit_bytes)b);
}

#if SIT_ABREAST == 4

static inline sit_stretch sit_stretch_lanes(uint64_t set) {
    return (sit_stretch)_mm512_movm_epi16((__mmask32)set);
}

static inline uint64_t sit_stretch_signs(sit_stretch low, sit_stretch high) {
    return _mm512_kunpackd(_mm512_movepi16_mask((sit_bytes)high),
                           _mm512_movepi16_mask((sit_bytes)low));
}

#else

static inline sit_stretch sit_stretch_lanes(uint64_t set) {
    const sit_stretch own = {1,   2,   4,    8,    16,   32,   64,    128,
                             256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN};
    return (own & (int16_t)set) == own;
}

static inline uint64_t sit_stretch_signs(sit_stretch low, sit_stretch high) {
    return sit_bytes_set(
        _mm256_permute4x64_epi64(_mm256_packs_epi16((sit_bytes)low, (sit_bytes)high), 0xD8));
}

#endif
#endif

/* A bit for each negative lane of a row. */
static inline uint64_t sit_row_signs(const sit_stretch row[SIT_ROW_STRETCHES]) {
    uint64_t set = 0;
    for (size_t stretch = 0; stretch < SIT_ROW_STRETCHES; stretch += 2)
        set |= sit_stretch_signs(row[stretch], row[stretch + 1]) << SIT_STRETCH_LANES * stretch;
    return set;
}

/* The symbols of the greatest scores that are at most these. */
static inline sit_stretch sit_stretch_symbols(const sit_score_run runs[SIT_RUNS],
                                              sit_stretch scores) {
    sit_stretch symbols = sit_stretch_of(-1);
    for (int i = 0; i < SIT_RUNS; i++) {
        sit_stretch strides = (scores - (int16_t)runs[i].first) >> runs[i].stride_bits;
        symbols += sit_stretch_max(sit_stretch_min(strides, sit_stretch_of(runs[i].count - 1)) + 1,
                                   sit_stretch_of(0));
    }
    return symbols;
}

/* The lanes whose bound is the least score that they may store. */
static inline sit_stretch sit_stretch_at_least(const sit_coding *coding, sit_stretch bounds) {
    return (bounds < (int16_t)(SIT_BOUND_AT_MOST | SIT_SCORE_BLESSED)) &
           sit_stretch_of(-coding->lengths_alone);
}

/* The scores at which these bounds lie. */
static inline sit_stretch sit_stretch_nearest(const sit_coding *coding, sit_stretch bounds) {
    sit_stretch turned = sit_stretch_at_least(coding, bounds);
    return (sit_stretch)((sit_unsigned_stretch)(bounds ^ turned) - (sit_unsigned_stretch)turned) &
           SIT_SCORE_TOP;
}

#endif
