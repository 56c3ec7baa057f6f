/* The threads that code and decode parts, and their working memory. */
#ifndef SIT_GEN_PARTS_CODING_CODER_H
#define SIT_GEN_PARTS_CODING_CODER_H

#include "gen/machine/pool.h"
#include "gen/parts/scores.h"
#include "tables/codec/encoder.h"

/* A thread takes so many slices of a side at a time: whole groups, and whole shelves of any blocks.
 */
enum { SIT_SPAN_SLICES = 1024 };

typedef struct {
    sit_encoder *encoder;
    sit_decoder *decoder;
    sit_buffer bytes;
    sit_score *scores; /* for two groups */
    sit_chunk_delays delays;
    sit_sparse_rows sparse;
} sit_part_scratch;

typedef struct {
    const sit_kernels *kernels;
    sit_pool *pool;
    sit_part_scratch *scratch; /* by worker */
} sit_part_coder;

/* Close it even if this fails. */
sit_status sit_part_coder_open(sit_part_coder *coder, const sit_kernels *kernels, sit_pool *pool,
                               sit_error *error);
void sit_part_coder_close(sit_part_coder *coder);

typedef struct {
    uint32_t side; /* its number in a list */
    uint32_t first, end;
} sit_side_span;

/* The spans of each side in turn. NULL if memory is short. */
sit_side_span *sit_list_spans(const sit_part_scores *const *sides, size_t count, uint32_t *spans);

#endif
