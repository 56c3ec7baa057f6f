/* Turns a block's bytes into a constant, a palette or a symbol for each position. From there it is
 * expanded to scores, or packed for probing (tables/codec/packed_block.h). */
#ifndef SIT_TABLES_CODEC_DECODER_H
#define SIT_TABLES_CODEC_DECODER_H

#include "tables/codec/palette.h"
#include "tables/codec/prediction.h"
#include "tables/codec/vote.h"

#include <string.h>

/* No packed block is longer. Most are much shorter. */
#define SIT_MAX_BLOCK_WORDS (1 + 8 * SIT_MAX_BLOCK_ROWS)

typedef enum {
    SIT_CONSTANT_BLOCK,
    SIT_FLAT_BLOCK,
    SIT_PALETTE_BLOCK,
    SIT_DELAYS_BLOCK,
    SIT_CODED_BLOCK /* only in a cache: the bytes as the file has them */
} sit_block_kind;

typedef struct sit_decoder sit_decoder;

/* Some blocks of a side that follow one another. SIT_BLOCK_SLACK_BYTES must follow each. */
typedef struct {
    const sit_coding *coding;
    sit_color side;
    uint32_t first_block;
    size_t count;
    const sit_reader *blocks;
} sit_block_run;

/* Gives a run's scores, with none where the file need not answer. Returns how many blocks come
 * before the first that cannot be decoded. */
typedef size_t sit_run_reader(sit_decoder *decoder, const sit_block_run *run, sit_score *scores);

/* One thread's working memory for decoding blocks of any table. */
struct sit_decoder {
    struct ZSTD_DCtx_s *zstd;
    sit_buffer input;
    uint8_t plain[SIT_MAX_PLAIN_BYTES];
    /* The block just decoded. What follows `stored` is filled as its kind needs. */
    sit_block_kind kind;
    uint64_t stored[SIT_MAX_BLOCK_ROWS];
    int constant;
    size_t entries;         /* of a palette, or the delays */
    const uint8_t *palette; /* inside `plain` */
    sit_row_entries rows;
    sit_symbol_block predicted;
    sit_vote_buffers voted;
    uint64_t words[SIT_MAX_BLOCK_WORDS];
};

sit_decoder *sit_decoder_new(void);
void sit_decoder_free(sit_decoder *decoder);

/* Returns false if the bytes make no sense. SIT_BLOCK_SLACK_BYTES must follow them. */
bool sit_decode_block(sit_decoder *decoder, const sit_coding *coding, sit_color side,
                      uint32_t block, sit_reader bytes);

/* The same for a block that is only to be packed, which may leave `stored` unfilled. */
bool sit_decode_to_pack(sit_decoder *decoder, const sit_coding *coding, sit_color side,
                        uint32_t block, sit_reader bytes);

/* After a failure, and only once: whether it was for want of memory. */
static inline bool sit_decoder_ran_short(sit_decoder *decoder) {
    bool ran_short = decoder->voted.memory.failed;
    decoder->voted.memory.failed = false;
    return ran_short;
}

/* Every score of the block just decoded, with none where the file need not answer. */
void sit_expand_block(const sit_decoder *decoder, const sit_coding *given, sit_score *scores);

/* A sit_run_reader that takes one block at a time, in that way. */
size_t sit_read_run(sit_decoder *decoder, const sit_block_run *run, sit_score *scores);

static inline size_t sit_row_entry(const sit_decoder *decoder, size_t row) {
    return sit_entry_of_row(&decoder->rows, row);
}

static inline uint64_t sit_palette_plane(const sit_decoder *decoder, size_t entry, int plane) {
    uint64_t bits = 0;
    memcpy(&bits, decoder->palette + ((size_t)plane * decoder->entries + entry) * sizeof bits,
           sizeof bits);
    return bits;
}

#endif
