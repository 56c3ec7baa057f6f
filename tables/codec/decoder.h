/* Turns a block's bytes into a constant, a palette or a symbol for each position. From there it is
 * expanded to scores, or packed for probing (tables/codec/packed_block.h). */
#ifndef SIT_TABLES_CODEC_DECODER_H
#define SIT_TABLES_CODEC_DECODER_H

#include "tables/codec/palette.h"
#include "tables/codec/prediction.h"

#include <string.h>

/* No packed block is longer. Most are much shorter. */
#define SIT_MAX_BLOCK_WORDS (1 + 16 * SIT_MAX_PREDICTED_ROWS)

typedef enum { SIT_CONSTANT_FORM, SIT_FLAT_FORM, SIT_PALETTE_FORM, SIT_STEPS_FORM } sit_block_form;

/* One thread's working memory for decoding blocks of any table. */
typedef struct {
    struct ZSTD_DCtx_s *zstd;
    sit_buffer input;
    uint8_t plain[SIT_MAX_PLAIN_BYTES];
    /* The block just decoded. What follows `stored` is filled as its form needs. */
    sit_block_form form;
    uint64_t stored[SIT_MAX_BLOCK_ROWS];
    int constant;
    size_t entries;         /* of a palette, or the steps */
    const uint8_t *palette; /* inside `plain` */
    uint16_t entry_of_row[SIT_MAX_BLOCK_ROWS];
    sit_symbol_block symbols;
    uint64_t words[SIT_MAX_BLOCK_WORDS];
} sit_decoder;

sit_decoder *sit_decoder_new(void);
void sit_decoder_free(sit_decoder *decoder);

/* Returns false if the bytes make no sense. */
bool sit_decode_block(sit_decoder *decoder, const sit_coding *coding, sit_color side,
                      uint32_t block, sit_reader bytes);

/* Every score of the block just decoded, with none where the file need not answer. */
void sit_expand_block(const sit_decoder *decoder, const sit_coding *given, sit_score *scores);

static inline uint64_t sit_palette_plane(const sit_decoder *decoder, size_t entry, int plane) {
    uint64_t bits = 0;
    memcpy(&bits, decoder->palette + ((size_t)plane * decoder->entries + entry) * sizeof bits,
           sizeof bits);
    return bits;
}

#endif
