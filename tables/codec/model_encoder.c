/* A stream is made from its last code back to its first, so that it is read forwards. A state here
 * is the reader's plus the number of states. */
#include "tables/codec/model_encoder.h"

#include <stdlib.h>

typedef struct {
    uint32_t to_bits; /* a state plus this, over 2 to the 16th, is how many bits to write */
    uint32_t to_next; /* with the rest of the state, where the next one is */
} code_rule;

struct sit_code_tables {
    code_rule of[SIT_MAX_CONTEXTS * SIT_CODES]; /* by item */
    uint16_t next[]; /* after a context's worth of none, so that no `to_next` is below 0 */
};

/* Set in `to_next` where an item has the rule of the escape. */
enum { ESCAPED = 1 << 30 };

void sit_count_items(const sit_item *items, size_t count, sit_item_counts *counts) {
    for (size_t i = 0; i < count; i++)
        counts->of[items[i] >> 8][items[i] & 255]++;
}

enum { LOG_BITS = 16 };

/* In units of 2 to the power -LOG_BITS. Each squaring gives one more bit. */
static uint64_t log_of(uint64_t value) {
    uint64_t log = 63 - (uint64_t)__builtin_clzll(value);
    value = value << (63 - log) >> 32;
    for (int bit = 0; bit < LOG_BITS; bit++) {
        value = value * value >> 31;
        log = 2 * log + (value >> 32);
        value >>= value >> 32;
    }
    return log;
}

static uint64_t total_of(const uint32_t counts[SIT_CODES]) {
    uint64_t total = 0;
    for (int code = 0; code < SIT_CODES; code++)
        total += counts[code];
    return total;
}

uint64_t sit_counted_bits(const sit_item_counts *counts, int contexts) {
    uint64_t bits = 0;
    for (int context = 0; context < contexts; context++) {
        uint64_t log_total = log_of(total_of(counts->of[context]) + 1);
        for (int code = 0; code < SIT_CODES; code++)
            if (counts->of[context][code])
                bits += counts->of[context][code] * (log_total - log_of(counts->of[context][code]));
    }
    bits >>= LOG_BITS;
    for (int plain = 1; plain <= 8; plain++)
        bits += (uint64_t)plain * total_of(counts->of[SIT_MAX_CONTEXTS + plain]);
    return bits;
}

/* Gives a state to the code that gains most by it, or with a `step` of -1 takes one from the code
 * that loses least. */
static void move_share(const uint64_t weights[SIT_CODES], uint16_t shares[SIT_CODES], int step) {
    int best = -1;
    for (int code = 0; code < SIT_CODES; code++) {
        if (!shares[code] || shares[code] + step == 0)
            continue;
        if (best < 0 || (weights[code] * (uint64_t)(2 * shares[best] + step) >
                         weights[best] * (uint64_t)(2 * shares[code] + step)) == (step > 0))
            best = code;
    }
    shares[best] = (uint16_t)(shares[best] + step);
}

static void fit_shares(const uint32_t counts[SIT_CODES], int states, uint16_t shares[SIT_CODES]) {
    uint64_t total = total_of(counts) + 1;
    uint64_t weights[SIT_CODES] = {[SIT_ESCAPE] = 1};
    /* A rare code is cheaper by the escape than with a state that others could use. One that was
     * met once stands for all that were not. */
    for (int code = 0; code < SIT_CODES; code++) {
        bool rare = counts[code] < 2 || 6 * (uint64_t)counts[code] * (uint64_t)states < total;
        weights[rare ? SIT_ESCAPE : code] += counts[code];
    }
    int left = states;
    for (int code = 0; code < SIT_CODES; code++) {
        uint64_t share = (weights[code] * (uint64_t)states + total / 2) / total;
        shares[code] = (uint16_t)(share || !weights[code] ? share : 1);
        left -= shares[code];
    }
    for (int step = left > 0 ? 1 : -1; left; left -= step)
        move_share(weights, shares, step);
}

sit_model *sit_model_fit(const sit_item_counts *counts, int contexts, int state_bits) {
    sit_model *model = sit_model_new(contexts, state_bits);
    for (int context = 0; model && context < contexts; context++) {
        uint16_t shares[SIT_CODES];
        fit_shares(counts->of[context], 1 << state_bits, shares);
        sit_model_set_shares(model, context, shares);
    }
    if (model && sit_model_prepare(model))
        return model;
    sit_model_free(model);
    return NULL;
}

static void prepare_context(sit_model *model, int context) {
    struct sit_code_tables *tables = model->to_encode;
    uint32_t states = 1U << model->state_bits;
    uint16_t shares[SIT_CODES];
    sit_model_shares(model, context, shares);
    code_rule *rules = tables->of + sit_code_item((unsigned)context, 0);
    uint32_t place[SIT_CODES];
    uint32_t first = (uint32_t)context * states;
    for (uint32_t code = 0, at = first; code < SIT_CODES; at += shares[code++]) {
        uint32_t bits = 0;
        while (shares[code] && (uint32_t)shares[code] << bits < states)
            bits++;
        rules[code] = (code_rule){(bits << 16) - ((uint32_t)shares[code] << bits),
                                  at + states - shares[code]};
        place[code] = at + states;
    }
    rules[SIT_ESCAPE].to_next |= ESCAPED;
    for (int code = 0; code < SIT_CODES; code++)
        if (!shares[code])
            rules[code] = rules[SIT_ESCAPE];
    for (uint32_t state = 0; state < states; state++)
        tables->next[place[model->states[first + state].code]++] = (uint16_t)(states + state);
}

bool sit_model_prepare(sit_model *model) {
    size_t states = (size_t)(model->contexts + 1) << model->state_bits;
    free(model->to_encode);
    model->to_encode = malloc(sizeof *model->to_encode + states * sizeof(uint16_t));
    for (int context = 0; model->to_encode && context < model->contexts; context++)
        prepare_context(model, context);
    return model->to_encode != NULL;
}

/* The low `count` bits of `bits` come before the byte at `at`. */
typedef struct {
    uint8_t *at;
    uint64_t bits;
    unsigned count;
    uint8_t *escaped;
} bit_writer;

static inline void put_bits(bit_writer *out, unsigned bits, unsigned count) {
    out->bits = out->bits << count | sit_low_bits(bits, count);
    out->count += count;
}

/* Leaves fewer than eight bits. The bytes before those that it keeps are written over later. */
static inline void flush_bits(bit_writer *out) {
    uint64_t word = out->bits << 1 << (63 - out->count);
    memcpy(out->at - sizeof word, &word, sizeof word);
    out->at -= out->count / 8;
    out->count %= 8;
}

static inline unsigned put_code(const struct sit_code_tables *tables, sit_item item, unsigned state,
                                bit_writer *out) {
    code_rule rule = tables->of[item];
    if (__builtin_expect(rule.to_next >= ESCAPED, 0)) {
        *out->escaped++ = (uint8_t)item;
        rule.to_next -= ESCAPED;
    }
    unsigned count = (state + rule.to_bits) >> 16;
    put_bits(out, state, count);
    return tables->next[(state >> count) + rule.to_next];
}

sit_reader sit_put_stream(const sit_model *model, size_t states, const sit_item *items,
                          size_t count, uint8_t *room) {
    const struct sit_code_tables *tables = model->to_encode;
    bit_writer out = {0};
    out.at = out.escaped = room + SIT_STREAM_BYTES(count) - count;
    unsigned first = 1U << model->state_bits;
    unsigned state[4] = {first, first, first, first};
    for (; states == 1 && count; count--, flush_bits(&out)) {
        sit_item item = items[count - 1];
        if (item >> 8 >= SIT_MAX_CONTEXTS)
            put_bits(&out, item, (item >> 8) - SIT_MAX_CONTEXTS);
        else
            state[0] = put_code(tables, item, state[0], &out);
    }
    SIT_UNROLL
    for (size_t turn = 3; turn--; flush_bits(&out))
        if (count % 4 > turn)
            state[turn] = put_code(tables, items[--count], first, &out);
    for (; count; flush_bits(&out)) {
        SIT_UNROLL
        for (size_t turn = 4; turn--;)
            state[turn] = put_code(tables, items[--count], state[turn], &out);
    }
    SIT_UNROLL
    for (size_t turn = 4; turn--;)
        if (turn < states)
            put_bits(&out, state[turn], (unsigned)model->state_bits);
    put_bits(&out, 1, 1);
    put_bits(&out, 0, -out.count % 8);
    flush_bits(&out);
    return (sit_reader){out.at, out.escaped, false};
}
