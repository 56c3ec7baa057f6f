/* The encoder's inner loops, as built for one instruction set. Every build gives the same bytes. */
#ifndef SIT_TABLES_CODEC_ENCODER_BUILD_H
#define SIT_TABLES_CODEC_ENCODER_BUILD_H

#include "tables/codec/palette_encoder.h"
#include "tables/codec/stream_encoder.h"
#include "tables/codec/vote_encoder.h"

typedef struct sit_encoder_build {
    size_t abreast;
    sit_vote_ranger *vote_ranges;
    sit_vote_transformer *transform_by_vote;
    sit_palette_transformer *transform_by_palette;
    sit_stream_maker *put_stream;
} sit_encoder_build;

extern const sit_encoder_build SIT_BUILT(encoder_loops);

#endif
