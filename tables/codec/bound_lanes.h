/* Bounds and scores in vectors as wide as those of tables/codec/byte_lanes.h. Where that is sixteen
 * bytes, such a vector is a rank. */
#ifndef SIT_TABLES_CODEC_BOUND_LANES_H
#define SIT_TABLES_CODEC_BOUND_LANES_H

#include "tables/codec/bounds.h"
#include "tables/codec/byte_lanes.h"
#include "tables/codec/coding.h"

/* A row has so many parts, of so many lanes. */
enum { SIT_PART_LANES = SIT_VECTOR_BYTES / 2, SIT_ROW_PARTS = 64 / SIT_PART_LANES };

typedef int16_t sit_part __attribute__((vector_size(SIT_VECTOR_BYTES), aligned(2), may_alias));
typedef uint16_t sit_unsigned_part __attribute__((vector_size(SIT_VECTOR_BYTES)));

static inline sit_part sit_part_of(int value) { return (sit_part){0} + (int16_t)value; }

/* sit_part_lanes() is true in the lanes of a set's low bits, and sit_part_signs() has a bit for
 * each negative lane of two parts. */
#if SIT_ABREAST == 1

#define sit_part_min sit_rank_min
#define sit_part_max sit_rank_max
#define sit_part_lanes sit_rank_lanes
#define sit_part_signs sit_rank_signs

#else

static inline sit_part sit_part_min(sit_part a, sit_part b) {
    return (sit_part)SIT_ON_BYTES(min_epi16)((sit_bytes)a, (sit_bytes)b);
}

static inline sit_part sit_part_max(sit_part a, sit_part b) {
    return (sit_part)SIT_ON_BYTES(max_epi16)((sit_bytes)a, (sit_bytes)b);
}

#if SIT_ABREAST == 4

static inline sit_part sit_part_lanes(uint64_t set) {
    return (sit_part)_mm512_movm_epi16((__mmask32)set);
}

static inline uint64_t sit_part_signs(sit_part low, sit_part high) {
    return _mm512_kunpackd(_mm512_movepi16_mask((sit_bytes)high),
                           _mm512_movepi16_mask((sit_bytes)low));
}

#else

static inline sit_part sit_part_lanes(uint64_t set) {
    const sit_part own = {1,   2,   4,    8,    16,   32,   64,    128,
                          256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN};
    return (own & (int16_t)set) == own;
}

static inline uint64_t sit_part_signs(sit_part low, sit_part high) {
    return sit_bytes_set(
        _mm256_permute4x64_epi64(_mm256_packs_epi16((sit_bytes)low, (sit_bytes)high), 0xD8));
}

#endif
#endif

/* A bit for each negative lane of a row. */
static inline uint64_t sit_row_signs(const sit_part row[SIT_ROW_PARTS]) {
    uint64_t set = 0;
    for (size_t part = 0; part < SIT_ROW_PARTS; part += 2)
        set |= sit_part_signs(row[part], row[part + 1]) << SIT_PART_LANES * part;
    return set;
}

/* The symbols of the greatest scores that are at most these. */
static inline sit_part sit_part_symbols(const sit_score_run runs[SIT_RUNS], sit_part scores) {
    sit_part symbols = sit_part_of(-1);
    for (int i = 0; i < SIT_RUNS; i++) {
        sit_part strides = (scores - (int16_t)runs[i].first) >> runs[i].stride_bits;
        symbols +=
            sit_part_max(sit_part_min(strides, sit_part_of(runs[i].count - 1)) + 1, sit_part_of(0));
    }
    return symbols;
}

/* The lanes whose bound is the least score that they may store. */
static inline sit_part sit_part_at_least(const sit_coding *coding, sit_part bounds) {
    return (bounds < (int16_t)(SIT_BOUND_AT_MOST | SIT_SCORE_BLESSED)) &
           sit_part_of(-coding->lengths_alone);
}

/* The scores at which these bounds lie. */
static inline sit_part sit_part_nearest(const sit_coding *coding, sit_part bounds) {
    sit_part turned = sit_part_at_least(coding, bounds);
    return (sit_part)((sit_unsigned_part)(bounds ^ turned) - (sit_unsigned_part)turned) &
           SIT_SCORE_TOP;
}

#endif
