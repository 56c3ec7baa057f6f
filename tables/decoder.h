/* Turns a block's bytes into words that give any of its scores at once. A palette stays a palette,
 * so that a cache holds about five positions for each of its bits. */
#ifndef SIT_TABLES_DECODER_H
#define SIT_TABLES_DECODER_H

#include "tables/palette.h"
#include "tables/prediction.h"

#include <stdatomic.h>

/* No decoded block is longer. Most are much shorter. */
#define SIT_MAX_BLOCK_WORDS (1 + 16 * SIT_MAX_PREDICTED_ROWS)

/* A decoded block's first word is its form. That is followed by a field for each position, or for
 * each row and then the palette. */
typedef enum { SIT_CONSTANT_FORM, SIT_FLAT_FORM, SIT_PALETTE_FORM } sit_block_form;

/* One thread's working memory for decoding blocks of any table. */
typedef struct {
    struct ZSTD_DCtx_s *zstd;
    sit_buffer input;
    uint64_t stored[SIT_MAX_BLOCK_ROWS];
    uint16_t entry_of_row[SIT_MAX_BLOCK_ROWS];
    uint8_t plain[SIT_MAX_PLAIN_BYTES];
    sit_symbol_block symbols;
    uint64_t words[SIT_MAX_BLOCK_WORDS];
} sit_decoder;

sit_decoder *sit_decoder_new(void);
void sit_decoder_free(sit_decoder *decoder);

/* Returns how many of the decoder's words it filled: 0 if the bytes make no sense. */
size_t sit_decode_block(sit_decoder *decoder, const sit_coding *coding, sit_color side,
                        uint32_t block, sit_reader bytes);

/* Every score of the block just decoded, with none where the file need not answer. */
void sit_expand_block(const sit_decoder *decoder, const sit_coding *coding, sit_score *scores);

/* `detail` is the constant, or the logarithm of a field's bits. */
static inline uint64_t sit_form_word(sit_block_form form, int detail) {
    return form | (uint64_t)detail << 8;
}

static inline size_t sit_field_words(size_t fields, int width_log) {
    return ((fields << width_log) + 63) / 64;
}

static inline uint64_t sit_block_word(const _Atomic uint64_t *words, size_t at) {
    return atomic_load_explicit(&words[at < SIT_MAX_BLOCK_WORDS ? at : 0], memory_order_relaxed);
}

static inline int sit_block_field(const _Atomic uint64_t *words, size_t field, int width_log) {
    size_t bit = field << width_log;
    return (int)(sit_block_word(words, 1 + bit / 64) >> bit % 64 & ((1U << (1 << width_log)) - 1));
}

/* See sit_table_block_score(). */
static inline sit_score sit_block_score(const sit_coding *coding, const _Atomic uint64_t *words,
                                        uint32_t offset) {
    uint64_t head = sit_block_word(words, 0);
    int symbol = (uint16_t)(head >> 8);
    int width_log = symbol < 4 ? symbol : 4;
    if ((uint8_t)head == SIT_PALETTE_FORM) {
        size_t entry = 1 + sit_field_words(sit_block_rows(coding), width_log) +
                       (size_t)sit_block_field(words, offset / 64, width_log) * coding->planes;
        int code = 0;
        for (int plane = 0; plane < coding->planes; plane++)
            code |= (int)(sit_block_word(words, entry + plane) >> offset % 64 & 1) << plane;
        symbol = sit_gray_symbol(code);
    } else if ((uint8_t)head == SIT_FLAT_FORM) {
        symbol = sit_block_field(words, offset, width_log);
    }
    return sit_symbol_score(coding, symbol < coding->symbols ? symbol : coding->symbols - 1);
}

#endif
