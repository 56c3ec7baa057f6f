/* Reads whole chunks in order, for those who want every position. A prober never does. */
#include "tables/codec/packed_block.h"
#include "tables/file/blocks.h"
#include "tables/index/rearrange.h"

#include <assert.h>

#ifndef SIT_PROBING_ONLY
/* Fetches the next run of a chunk's blocks, after the one that `run` holds, if any. */
static sit_status next_run(const sit_table *table, uint32_t chunk, sit_decoder *decoder,
                           sit_reader blocks[SIT_RUN_BLOCKS], sit_block_run *run,
                           sit_error *error) {
    uint32_t first = chunk * sit_chunk_blocks(run->coding);
    run->first_block = run->count ? run->first_block + (uint32_t)run->count : first;
    run->count = sit_run_length(run->first_block, first + sit_chunk_blocks(run->coding));
    run->blocks = blocks;
    return run->count ? sit_table_fetch(table, table->first_block[run->side] + run->first_block,
                                        (uint32_t)run->count, &decoder->input, blocks, error)
                      : SIT_OK;
}

sit_status sit_table_read_chunk(const sit_table *table, sit_color side, uint32_t chunk,
                                sit_run_reader *read, sit_decoder *decoder, sit_score *scores,
                                sit_error *error) {
    assert(table->header.metric != SIT_DTH);
    sit_reader blocks[SIT_RUN_BLOCKS];
    sit_block_run run = {.coding = &table->header.coding[side], .side = side};
    sit_status status = SIT_OK;
    for (sit_score *to = scores;
         (status = next_run(table, chunk, decoder, blocks, &run, error)) == SIT_OK && run.count;
         to += run.count << run.coding->block_bits) {
        size_t sound = read(decoder, &run, to);
        if (sound < run.count)
            return sit_fail_decoding(table,
                                     table->first_block[side] + run.first_block + (uint32_t)sound,
                                     decoder, error);
    }
    if (status == SIT_OK)
        sit_unfold_like_men(&run.coding->layout, scores);
    return status;
}

sit_status sit_table_read_delays(const sit_table *table, sit_color side, uint32_t chunk,
                                 sit_decoder *decoder, sit_chunk_delays *delays, sit_error *error) {
    assert(table->header.metric == SIT_DTH);
    sit_reader blocks[SIT_RUN_BLOCKS];
    sit_block_run run = {.coding = &table->header.coding[side], .side = side};
    sit_status status = SIT_OK;
    size_t index = 0;
    while (status == SIT_OK &&
           (status = next_run(table, chunk, decoder, blocks, &run, error)) == SIT_OK && run.count)
        for (uint32_t i = 0; i < run.count && status == SIT_OK;
             i++, index += (size_t)1 << run.coding->block_bits) {
            if (!sit_decode_block(decoder, run.coding, side, run.first_block + i, blocks[i]))
                status = sit_fail_decoding(table, table->first_block[side] + run.first_block + i,
                                           decoder, error);
            else if (!sit_expand_delays(run.coding, decoder->words, decoder->entries, index,
                                        delays))
                status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
        }
    return status;
}
#endif
