/* A stream is made from its last code back to its first, so that it is read forwards. */
#include "tables/codec/stream_encoder.h"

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
    sit_code_rule rule = tables->of[item];
    if (__builtin_expect(rule.to_next >= SIT_ESCAPED, 0)) {
        *out->escaped++ = (uint8_t)item;
        rule.to_next -= SIT_ESCAPED;
    }
    unsigned count = (state + rule.to_bits) >> 16;
    put_bits(out, state, count);
    return tables->next[(state >> count) + rule.to_next];
}

sit_reader SIT_BUILT(put_stream)(const sit_model *model, size_t states, const sit_item *items,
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
