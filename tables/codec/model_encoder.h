/* The writing side of tables/codec/model.h: counting codes and fitting a model.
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

/* A state here is the reader's plus the number of states. */
typedef struct {
    uint32_t to_bits; /* a state plus this, over 2 to the 16th, is how many bits to write */
    uint32_t to_next; /* with the rest of the state, where the next one is */
} sit_code_rule;

struct sit_code_tables {
    sit_code_rule of[SIT_MAX_CONTEXTS * SIT_CODES]; /* by item */
    uint16_t cost[SIT_MAX_CONTEXTS * SIT_CODES];    /* by item, in fractions of a bit */
    uint16_t next[]; /* after a context's worth of none, so that no `to_next` is below 0 */
};

/* Set in `to_next` where an item has the rule of the escape. */
enum { SIT_ESCAPED = 1 << 30 };

#endif
