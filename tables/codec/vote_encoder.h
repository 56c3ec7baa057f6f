/* The writing side of tables/codec/vote.h. */
#ifndef SIT_TABLES_CODEC_VOTE_ENCODER_H
#define SIT_TABLES_CODEC_VOTE_ENCODER_H

#include "tables/codec/transform.h"
#include "tables/codec/vote.h"

enum {
    SIT_MAX_VOTED_POSITIONS = 64 * SIT_MAX_BLOCK_ROWS + SIT_TILE_STEPS * SIT_BYTE_LANES,
    SIT_LEAST_SYMBOLS = 0,
    SIT_MOST_SYMBOLS
};

typedef struct {
    sit_ballot ballot;
    /* The least and the greatest value that each position may have: in the order of the block, and
     * in that of coding. One that is not stored may have any. */
    uint8_t in_block[2][SIT_MAX_VOTED_POSITIONS];
    uint8_t in_coding[2][SIT_MAX_VOTED_POSITIONS];
} sit_vote_work;

/* Returns a symbol that suits the whole block, or else -1 and fills `in_coding`. */
int sit_vote_ranges(const sit_block_bounds *block, sit_vote_work *work);

/* Returns a symbol that suits the whole block, or else -1 and the block's stream. That may be empty
 * only if the ballot's memory has failed. */
int sit_transform_by_vote(const sit_block_bounds *block, sit_vote_work *work, sit_streams *out);

#endif
