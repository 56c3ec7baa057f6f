/* Turns a chunk's bounds into blocks. */
#ifndef SIT_TABLES_CODEC_ENCODER_H
#define SIT_TABLES_CODEC_ENCODER_H

#include "tables/codec/bounds.h"
#include "tables/codec/coding.h"
#include "tables/codec/encoder_build.h"
#include "tables/codec/jury_encoder.h"
#include "tables/values/mate_delays.h"

enum { SIT_BLOCK_SIZE_BYTES = 4 };

/* One thread's working memory. */
typedef struct sit_encoder sit_encoder;

sit_encoder *sit_encoder_new(const sit_encoder_build *build);
void sit_encoder_free(sit_encoder *encoder);

/* `bounds` is in the coding's layout, and holds only the coding's scores, or SIT_BOUND_ANY, where
 * the file must answer. A model must be ready to encode. Adds each block to `out`, after its size
 * in SIT_BLOCK_SIZE_BYTES; `out->failed` tells if memory ran short. */
void sit_encode_chunk(sit_encoder *encoder, const sit_coding *coding, sit_color side,
                      uint32_t chunk, const sit_score *bounds, sit_buffer *out);
/* The same for the chunk's blocks from `first` up to `end`. */
void sit_encode_blocks(sit_encoder *encoder, const sit_coding *coding, sit_color side,
                       uint32_t chunk, const sit_score *bounds, uint32_t first, uint32_t end,
                       sit_buffer *out);

/* What some blocks would take; all zeros is none. */
typedef struct {
    sit_item_counts counts;
    uint64_t other_bytes;
    bool failed; /* memory ran short */
} sit_trial;

/* Adds a chunk's blocks to a trial: every `stride`th from `first` on. The coding needs no model. */
void sit_try_chunk(sit_encoder *encoder, const sit_coding *coding, sit_color side, uint32_t chunk,
                   const sit_score *bounds, uint32_t first, uint32_t stride, sit_trial *trial);

/* The same two for any blocks of a part, whose bounds follow one another. A palette takes one
 * block at a time, which is `sparse`; for any other method that is NULL. */
void sit_encode_part_blocks(sit_encoder *encoder, const sit_coding *coding, const sit_score *bounds,
                            const sit_sparse_rows *sparse, uint32_t blocks, sit_buffer *out);
void sit_try_part_blocks(sit_encoder *encoder, const sit_coding *coding, const sit_score *bounds,
                         const sit_sparse_rows *sparse, uint32_t blocks, sit_trial *trial);

/* Adds a block of a side to the hits, from its own bounds, as sit_add_voter_hits(). */
void sit_sample_block(sit_encoder *encoder, const sit_coding *coding, sit_color side,
                      uint32_t block, const sit_score *bounds, size_t waves, sit_voter_hits *hits);

/* As sit_encode_chunk(), for so many blocks of DTH. None may have over SIT_MAX_BLOCK_DELAYS. */
void sit_encode_delays(sit_encoder *encoder, const sit_coding *coding,
                       const sit_chunk_delays *chunk, uint32_t blocks, sit_buffer *out);

#endif
