/* Turns a chunk's bounds into blocks. */
#ifndef SIT_TABLES_CODEC_ENCODER_H
#define SIT_TABLES_CODEC_ENCODER_H

#include "tables/codec/bounds.h"
#include "tables/codec/coding.h"
#include "tables/values/mate_steps.h"

enum { SIT_BLOCK_SIZE_BYTES = 4 };

/* One thread's working memory. */
typedef struct sit_encoder sit_encoder;

/* `smallest` spends more time for fewer bytes. */
sit_encoder *sit_encoder_new(bool smallest);
void sit_encoder_free(sit_encoder *encoder);

/* `bounds` is in the coding's layout, and holds only the coding's scores, or SIT_BOUND_ANY, where
 * the file must answer. Adds each block to `out`, after its size in SIT_BLOCK_SIZE_BYTES;
 * `out->failed` tells if memory ran short. */
void sit_encode_chunk(sit_encoder *encoder, const sit_coding *coding, sit_color side,
                      uint32_t chunk, const sit_score *bounds, sit_buffer *out);

/* The same for a chunk of DTH. No block may have more than SIT_MAX_BLOCK_STEPS. */
void sit_encode_steps(sit_encoder *encoder, const sit_coding *coding, const sit_chunk_steps *chunk,
                      sit_buffer *out);

#endif
