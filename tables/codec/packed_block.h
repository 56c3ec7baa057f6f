/* A decoded block as words that give any of its scores at once, for a cache to keep.
 *
 * A probe waits for memory longer than it computes, so the words are few and those that most probes
 * read are fewer. The first word is the kind. After it come:
 *
 * - for a constant, nothing;
 * - for a flat block, a field for each position;
 * - for a palette, its commonest entry; then a mark for each row that has another, in words that
 *   also count the marks before them; then a field for each marked row; then all the entries;
 * - for mate delays, what tables/codec/delays.h says;
 * - for a block that is still coded, its bytes. It gives no score here. */
#ifndef SIT_TABLES_CODEC_PACKED_BLOCK_H
#define SIT_TABLES_CODEC_PACKED_BLOCK_H

#include "tables/codec/decoder.h"
#include "tables/codec/delays.h"

#include <stdatomic.h>

/* A word's low bits count the marks before it, and each of the rest is a row's. */
enum { SIT_MARK_COUNT_BITS = 12, SIT_MARKS_PER_WORD = 64 - SIT_MARK_COUNT_BITS };

/* The first word has the kind in its low byte, and these above it. */
enum {
    SIT_WIDTH_LOG_SHIFT = 8,
    SIT_FIELDS_AT_SHIFT = 16,
    SIT_DETAIL_SHIFT = 32,
    SIT_PALETTE_WORDS_SHIFT = 48
};

/* Packs the block just decoded into the decoder's words, and returns how many it filled. */
size_t sit_pack_block(sit_decoder *decoder, const sit_coding *coding);

/* The same for a block's bytes, which are fewer than SIT_MAX_CODED_BYTES. */
size_t sit_pack_coded_block(sit_decoder *decoder, sit_reader bytes);

enum { SIT_MAX_CODED_BYTES = 1 << 14, SIT_STILL_CODED = 1 << 16 };

/* From a block's first word: how many bytes it has still coded, or 0. */
static inline size_t sit_coded_bytes(uint64_t head) {
    return (uint8_t)head == SIT_CODED_BLOCK ? (head >> SIT_DETAIL_SHIFT) % SIT_MAX_CODED_BYTES : 0;
}

static inline int sit_flat_width_log(const sit_coding *coding) {
    return 2 + (coding->planes > 4) + (coding->planes > 8);
}

static inline uint64_t sit_packed_word(const _Atomic(uint64_t) *words, size_t at) {
    return atomic_load_explicit(&words[at < SIT_MAX_BLOCK_WORDS ? at : 0], memory_order_relaxed);
}

/* With `wanted` at 0 instead of all ones, it gives 0 and reads only the first word. */
static inline size_t sit_packed_field(const _Atomic(uint64_t) *words, uint64_t head, size_t field,
                                      size_t wanted) {
    unsigned width_log = head >> SIT_WIDTH_LOG_SHIFT & 7;
    size_t bit = field << width_log;
    size_t at = (uint16_t)(head >> SIT_FIELDS_AT_SHIFT) + bit / 64;
    uint64_t mask = (1ULL << (1U << width_log & 63)) - 1;
    return sit_packed_word(words, at & wanted) >> bit % 64 & mask & wanted;
}

static inline size_t sit_marks_at(size_t planes, uint32_t row) {
    return 1 + planes + row / SIT_MARKS_PER_WORD;
}

/* Asks for the words that sit_packed_symbol() will read first. */
static inline void sit_packed_prefetch(const sit_coding *coding, const _Atomic(uint64_t) *words,
                                       uint32_t offset) {
    SIT_PREFETCH(words);
    SIT_PREFETCH(words + (sit_has_palette(coding)
                              ? sit_marks_at((size_t)coding->planes, offset / 64)
                              : 1 + (offset << sit_flat_width_log(coding)) / 64));
}

/* Each of the mark, the field and the entry tells where the next is, so the last two are asked for
 * by a guess: both come in the order of the rows that first use them. */
static inline void sit_palette_prefetch(const sit_coding *coding, const _Atomic(uint64_t) *words,
                                        uint64_t head, uint32_t offset) {
    size_t fields_at = (uint16_t)(head >> SIT_FIELDS_AT_SHIFT);
    size_t entries_at = (uint16_t)(head >> SIT_DETAIL_SHIFT);
    size_t palette_words = (size_t)(head >> SIT_PALETTE_WORDS_SHIFT);
    /* Only a word that a writer has raced with fails this. */
    if (fields_at > entries_at || entries_at + palette_words >= SIT_MAX_BLOCK_WORDS)
        return;
    SIT_PREFETCH(words + fields_at + ((entries_at - fields_at) * offset >> coding->block_bits));
    SIT_PREFETCH(words + entries_at + 1);
    SIT_PREFETCH(words + entries_at + (palette_words * offset >> coding->block_bits));
}

/* Masks stand for branches, which would be guessed wrong and known only once the marks arrive. */
static inline int sit_palette_symbol(size_t planes, const _Atomic(uint64_t) *words, uint64_t head,
                                     uint32_t offset) {
    uint32_t row = offset / 64;
    uint64_t marks = atomic_load_explicit(&words[sit_marks_at(planes, row)], memory_order_relaxed);
    uint64_t up_to_row = marks >> SIT_MARK_COUNT_BITS << (63 - row % SIT_MARKS_PER_WORD);
    size_t marked = -(up_to_row >> 63);
    size_t field = marks % (1 << SIT_MARK_COUNT_BITS) + (size_t)sit_sum_bits(up_to_row << 1);
    size_t entry = 1 + ((uint16_t)(head >> SIT_DETAIL_SHIFT) & marked) +
                   sit_packed_field(words, head, field, marked) * planes;
    if (entry > SIT_MAX_BLOCK_WORDS - SIT_MAX_PLANES)
        entry = 0;
    /* From the top plane down, the running parity undoes the Gray code. */
    uint64_t parity = 0;
    int symbol = 0;
    while (planes--) {
        parity ^= atomic_load_explicit(&words[entry + planes], memory_order_relaxed);
        symbol += symbol + (int)(parity >> offset % 64 & 1);
    }
    return symbol;
}

static inline size_t sit_packed_delay_start(const _Atomic(uint64_t) *words, size_t position) {
    return (uint16_t)(sit_packed_word(words, 1 + position / 4) >> position % 4 * 16);
}

/* The offset has the shortfall above the position. */
static inline int sit_packed_extra_moves(const sit_coding *coding, const _Atomic(uint64_t) *words,
                                         uint32_t offset) {
    size_t position = offset & ((1U << SIT_MAX_DELAY_BLOCK_BITS) - 1);
    size_t end = sit_packed_delay_start(words, position + 1);
    for (size_t i = sit_packed_delay_start(words, position); i < end; i++) {
        uint64_t delay = sit_packed_word(words, sit_delays_word(coding) + i / 2) >> i % 2 * 32;
        if ((uint16_t)delay >= offset >> SIT_MAX_DELAY_BLOCK_BITS)
            return (uint16_t)(delay >> 16);
    }
    return SIT_TOO_LATE;
}

/* Loads as sit_table_block_score() promises. The symbol may be past the coding's last, or be
 * SIT_STILL_CODED. */
static inline int sit_packed_symbol(const sit_coding *coding, const _Atomic(uint64_t) *words,
                                    uint32_t offset) {
    uint64_t head = sit_packed_word(words, 0);
    if ((uint8_t)head == SIT_PALETTE_BLOCK) {
        sit_palette_prefetch(coding, words, head, offset);
        /* Most files of results have two planes, and a constant count unrolls the loop. */
        if (coding->planes == 2)
            return sit_palette_symbol(2, words, head, offset);
        return sit_palette_symbol((size_t)coding->planes, words, head, offset);
    }
    if ((uint8_t)head == SIT_FLAT_BLOCK)
        return (uint16_t)sit_packed_field(words, head, offset, SIZE_MAX);
    if ((uint8_t)head == SIT_DELAYS_BLOCK)
        return sit_packed_extra_moves(coding, words, offset);
    return (uint8_t)head == SIT_CODED_BLOCK ? (int)SIT_STILL_CODED
                                            : (uint16_t)(head >> SIT_DETAIL_SHIFT);
}

/* A position that is free to hold anything may hold too great a symbol, which means the greatest.
 */
static inline sit_score sit_packed_symbol_score(const sit_coding *coding, int symbol) {
    return sit_symbol_score(coding, symbol < coding->symbols ? symbol : coding->symbols - 1);
}

/* Whether one score can be had from the block's bytes without decoding all. */
static inline bool sit_may_stay_coded(const sit_coding *coding, sit_reader bytes) {
    size_t size = (size_t)(bytes.end - bytes.at);
    return coding->method == SIT_BY_PALETTE && coding->model && size != SIT_CONSTANT_BLOCK_BYTES &&
           size < SIT_MAX_CODED_BYTES;
}

/* The bytes of the block that the decoder holds as words, if that is still coded. */
static inline sit_reader sit_held_bytes(const sit_decoder *decoder) {
    const uint8_t *first = (const uint8_t *)(decoder->words + 1);
    sit_reader bytes = {first, first + sit_coded_bytes(decoder->words[0]), false};
    return bytes;
}

#endif
