/* Turns a block's bytes into words that give any of its scores at once. */
#ifndef SIT_TABLES_DECODER_H
#define SIT_TABLES_DECODER_H

#include "tables/coding.h"

#include <stdatomic.h>

/* No decoded block is longer. Most are much shorter. */
#define SIT_MAX_BLOCK_WORDS 16384

/* One thread's working memory for decoding blocks of any table. */
typedef struct {
    struct ZSTD_DCtx_s *zstd;
    sit_buffer input;
    uint64_t stored[SIT_MAX_BLOCK_ROWS];
    uint64_t words[SIT_MAX_BLOCK_WORDS];
} sit_decoder;

sit_decoder *sit_decoder_new(void);
void sit_decoder_free(sit_decoder *decoder);

/* Returns how many of the decoder's words it filled: 0 if the bytes make no sense. */
size_t sit_decode_block(sit_decoder *decoder, const sit_coding *coding, sit_color side,
                        uint32_t block, sit_reader bytes);
sit_score sit_block_score(const sit_coding *coding, const _Atomic uint64_t *words, uint32_t offset);
/* Every score of the block just decoded, with none where the file need not answer. */
void sit_expand_block(const sit_decoder *decoder, const sit_coding *coding, sit_score *scores);

#endif
