/* Reads a table's blocks from its file, still coded, and checks them. */
#ifndef SIT_TABLES_FILE_BLOCKS_H
#define SIT_TABLES_FILE_BLOCKS_H

#include "tables/file/opened.h"
#include "tables/file/table.h"

/* The most blocks that are fetched with one read. */
enum { SIT_RUN_BLOCKS = 64 };

static inline uint32_t sit_run_length(uint32_t block, uint32_t end) {
    return end - block < SIT_RUN_BLOCKS ? end - block : SIT_RUN_BLOCKS;
}

/* Reads a run of blocks into `buffer`, and gives a reader on each. */
sit_status sit_table_fetch(const sit_table *table, uint32_t first, uint32_t count,
                           sit_buffer *buffer, sit_reader *blocks, sit_error *error);
/* The same for one block, mostly without reading the index. */
sit_status sit_table_fetch_one(const sit_table *table, uint32_t block, sit_buffer *buffer,
                               sit_reader *bytes, sit_error *error);

sit_status sit_fail_block(const sit_table *table, uint32_t block, const char *how,
                          sit_error *error);
/* Tells a decoder that ran out of memory from a block that makes no sense. */
sit_status sit_fail_decoding(const sit_table *table, uint32_t block, sit_decoder *decoder,
                             sit_error *error);

#endif
