#include "tables/codec/encoder_build.h"

const sit_encoder_build SIT_BUILT(encoder_loops) = {
    SIT_ABREAST, SIT_BUILT(vote_ranges), SIT_BUILT(transform_by_vote),
    SIT_BUILT(transform_by_palette), SIT_BUILT(put_stream)};
