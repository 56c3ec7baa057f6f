/* Turns items into the bits of a stream. */
#ifndef SIT_TABLES_CODEC_STREAM_ENCODER_H
#define SIT_TABLES_CODEC_STREAM_ENCODER_H

#include "tables/codec/byte_lanes.h"
#include "tables/codec/model_encoder.h"

/* The most that a stream of so many items takes. */
#define SIT_STREAM_BYTES(items) (((size_t)(items) * (SIT_MAX_STATE_BITS + 8)) / 8 + 16)

/* Makes a stream somewhere in `room`, which has that many bytes. Its codes take turns with `states`
 * of one or four; with four there are no plain bits. */
typedef sit_reader sit_stream_maker(const sit_model *model, size_t states, const sit_item *items,
                                    size_t count, uint8_t *room);
sit_stream_maker SIT_BUILT(put_stream);

#endif
