/* How one side to move of a file is cut into blocks and coded. */
#ifndef SIT_TABLES_CODING_H
#define SIT_TABLES_CODING_H

#include "tables/bytes.h"
#include "tables/layout.h"
#include "tables/score.h"

enum { SIT_MAX_BLOCK_BYTES = 1 << 19, SIT_BLOCK_SIZE_BYTES = 4, SIT_MAX_BLOCK_ROWS = 4096 };

typedef struct {
    bool stored;
    sit_metric metric;
    int block_bits; /* a block has 2 to this power of positions, and lies inside a chunk */
    sit_layout layout;
} sit_coding;

static inline uint32_t sit_chunk_blocks(const sit_coding *coding) {
    return (uint32_t)(sit_chunk_positions(&coding->layout) >> coding->block_bits);
}

void sit_coding_put(const sit_coding *coding, sit_buffer *out);
sit_status sit_coding_get(sit_coding *coding, sit_reader *in, sit_material material,
                          sit_metric metric);
void sit_coding_release(sit_coding *coding);

/* For each row of a block, the positions that the file must answer for. */
void sit_block_stored(const sit_coding *coding, sit_color side, uint32_t block, uint64_t *stored);

#endif
