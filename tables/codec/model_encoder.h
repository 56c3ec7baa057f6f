/* The writing side of tables/codec/model.h: counting codes, fitting a model, and making streams.
 * All of it is in integers, so that every machine writes the same bytes. */
#ifndef SIT_TABLES_CODEC_MODEL_ENCODER_H
#define SIT_TABLES_CODEC_MODEL_ENCODER_H

#include "tables/codec/model.h"

/* Something to write: a context above a code. Past the contexts, it is up to eight plain bits. */
typedef uint16_t sit_item;

static inline sit_item sit_code_item(unsigned context, unsigned code) {
    return (sit_item)(context << 8 | code);
}

static inline sit_item sit_bits_item(unsigned bits, unsigned count) {
    return sit_code_item(SIT_MAX_CONTEXTS + count, bits);
}

enum { SIT_ITEM_CONTEXTS = SIT_MAX_CONTEXTS + 9 };

/* How often each item was met. */
typedef struct {
    uint32_t of[SIT_ITEM_CONTEXTS][SIT_CODES];
} sit_item_counts;

void sit_count_items(const sit_item *items, size_t count, sit_item_counts *counts);

/* About what the counted items take under the model that fits them. */
uint64_t sit_counted_bits(const sit_item_counts *counts, int contexts);

/* A model that is ready to encode, or NULL if memory is short. */
sit_model *sit_model_fit(const sit_item_counts *counts, int contexts, int state_bits);

/* Makes any model ready to encode. False if memory is short. */
bool sit_model_prepare(sit_model *model);

/* The most that a stream of so many items takes. */
#define SIT_STREAM_BYTES(items) (((size_t)(items) * (SIT_MAX_STATE_BITS + 8)) / 8 + 16)

/* Makes a stream somewhere in `room`, which has that many bytes. Its codes take turns with `states`
 * of one or four; with four there are no plain bits. */
sit_reader sit_put_stream(const sit_model *model, size_t states, const sit_item *items,
                          size_t count, uint8_t *room);

#endif
