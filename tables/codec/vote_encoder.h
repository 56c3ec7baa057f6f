/* The writing side of tables/codec/vote.h. */
#ifndef SIT_TABLES_CODEC_VOTE_ENCODER_H
#define SIT_TABLES_CODEC_VOTE_ENCODER_H

#include "tables/codec/transform.h"
#include "tables/codec/vote.h"

enum {
    SIT_MAX_VOTED_POSITIONS =
        64 * SIT_MAX_BLOCK_ROWS + SIT_MOST_ABREAST * SIT_TILE_WAVES * SIT_BYTE_LANES,
    SIT_LEAST_SYMBOLS = 0,
    SIT_MOST_SYMBOLS
};

/* For the blocks that are coded abreast, which together are no larger than the largest. */
typedef struct {
    sit_vote_buffers buffers;
    uint64_t stored[SIT_MAX_BLOCK_ROWS];
    /* The least and the greatest value that each position may have: in the order of the block, and
     * in that of coding. One that is not stored may have any. */
    uint8_t in_block[2][SIT_MAX_VOTED_POSITIONS];
    uint8_t in_coding[2][SIT_MAX_VOTED_POSITIONS];
} sit_vote_work;

/* Returns a symbol that suits the whole block, or else -1 and takes it into a place abreast. */
typedef int sit_vote_ranger(const sit_block_bounds *block, size_t place, sit_vote_work *work);
sit_vote_ranger SIT_BUILT(vote_ranges);

/* Fills `in_coding`. */
void SIT_BUILT(order_ranges)(const sit_coding *coding, sit_vote_work *work);

/* Where a place's items start. */
static inline size_t sit_first_voted_item(const sit_coding *coding, size_t place) {
    return place * (sit_voted_positions(coding) + sit_voted_positions(coding) / SIT_BYTE_LANES +
                    SIT_BYTE_LANES);
}

/* Gives each of the first `count` places its items, and their number. False if memory is short. */
typedef bool sit_vote_transformer(const sit_coding *coding, sit_vote_work *work, size_t count,
                                  sit_item *items, uint32_t counts[SIT_MOST_ABREAST]);
sit_vote_transformer SIT_BUILT(transform_by_vote);

#endif
