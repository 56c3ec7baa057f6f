/* The writing side of tables/codec/prediction.h. */
#ifndef SIT_TABLES_CODEC_PREDICTION_ENCODER_H
#define SIT_TABLES_CODEC_PREDICTION_ENCODER_H

#include "tables/codec/prediction.h"
#include "tables/codec/transform.h"

typedef struct {
    sit_symbol_block symbols;
    /* For zstd: the sets of wrong guesses, and then their corrections. */
    size_t set_bytes, all_bytes;
    uint8_t plain[SIT_MAX_PLAIN_BYTES];
} sit_prediction_work;

/* Returns a symbol that suits the whole block, or else -1 and the bytes. */
int sit_transform_by_prediction(const sit_block_bounds *block, sit_prediction_work *work);

#endif
