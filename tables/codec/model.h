/* The entropy coder's tables. A block is a series of codes, each read in some context, and a model
 * says how likely each code is in each context. One model serves all the blocks of a side, so a
 * block carries no tables and can be read as soon as it is fetched.
 *
 * The coder is a tabled asymmetric numeral system. docs/format.md gives the bits.
 * - A context's shares add up to the number of states, and the escape has at least one. So any code
 *   can be written, whether or not the model has met it.
 * - Any bits are some series of codes, and no state is ever out of range. */
#ifndef SIT_TABLES_CODEC_MODEL_H
#define SIT_TABLES_CODEC_MODEL_H

#include "core/compiler.h"
#include "tables/codec/bytes.h"

#include <string.h>

enum {
    SIT_CODES = 256,
    /* The code is the last byte of the stream that has not been taken. No method uses it much. */
    SIT_ESCAPE = 213,
    SIT_MAX_CONTEXTS = 128,
    SIT_MIN_STATE_BITS = 9,
    SIT_MAX_STATE_BITS = 12,
    /* A reader may load, and will not use, this many bytes past the end of a block. */
    SIT_BLOCK_SLACK_BYTES = 8
};

/* The next state is `base` plus the next `bits` of the stream. */
typedef struct {
    uint16_t base;
    uint8_t bits, code;
} sit_coder_state;

typedef struct {
    int contexts, state_bits;
    sit_coder_state *states;           /* by context, then state */
    struct sit_code_tables *to_encode; /* tables/codec/model_encoder.h, or NULL */
} sit_model;

/* Its contexts are yet to be set. NULL if memory is short. */
sit_model *sit_model_new(int contexts, int state_bits);
/* Takes NULL too. */
void sit_model_free(sit_model *model);

void sit_model_set_shares(sit_model *model, int context, const uint16_t shares[SIT_CODES]);
void sit_model_shares(const sit_model *model, int context, uint16_t shares[SIT_CODES]);

void sit_model_put(const sit_model *model, sit_buffer *out);
/* NULL if the reader has failed, or else if memory is short. */
sit_model *sit_model_get(sit_reader *in, int contexts);

/* Bits that may hold anything, lowest first. Reading past the end is found afterwards. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    size_t bits_read;
} sit_bit_reader;

/* The next 57 bits or more. */
static inline uint64_t sit_peek_bits(const sit_bit_reader *in) {
    size_t at = in->bits_read / 8;
    uint64_t word = 0;
    memcpy(&word, in->bytes + (at < in->size ? at : in->size), sizeof word);
    return word >> in->bits_read % 8;
}

/* Without BMI2, a load is fewer instructions than a shift by a count that must be in one register.
 */
static inline unsigned sit_low_bits(uint64_t bits, size_t count) {
#ifdef __BMI2__
    return (unsigned)bits & ((1U << count) - 1);
#else
    static const unsigned masks[SIT_MAX_STATE_BITS + 1] = {0,   1,   3,   7,    15,   31,  63,
                                                           127, 255, 511, 1023, 2047, 4095};
    return (unsigned)bits & masks[count];
#endif
}

static inline unsigned sit_get_bits(sit_bit_reader *in, size_t count) {
    unsigned bits = sit_low_bits(sit_peek_bits(in), count);
    in->bits_read += count;
    return bits;
}

/* A stream is padded at its start, up to and including the first set bit of its first byte. */
static inline sit_bit_reader sit_open_stream(sit_reader stream) {
    sit_bit_reader in = {stream.at, (size_t)(stream.end - stream.at), 0};
    in.bits_read = 1 + (size_t)sit_lowest_bit(sit_peek_bits(&in) | 128);
    return in;
}

static inline bool sit_stream_overrun(const sit_bit_reader *in) {
    return in->bits_read > 8 * in->size;
}

static inline bool sit_stream_ended(const sit_bit_reader *in) {
    return in->bits_read == 8 * in->size;
}

static inline unsigned sit_get_escaped(sit_bit_reader *in) {
    in->size -= in->size != 0;
    return in->bytes[in->size];
}

static inline unsigned sit_get_code(sit_bit_reader *in, const sit_model *model, unsigned context,
                                    unsigned *state) {
    const sit_coder_state *found = &model->states[(context << model->state_bits) + *state];
    *state = found->base + sit_get_bits(in, found->bits);
    return found->code == SIT_ESCAPE ? sit_get_escaped(in) : found->code;
}

#endif
