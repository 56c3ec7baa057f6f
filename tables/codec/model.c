#include "tables/codec/model.h"

#include <stdlib.h>

sit_model *sit_model_new(int contexts, int state_bits) {
    size_t states = (size_t)contexts << state_bits;
    sit_model *model = (sit_model *)malloc(sizeof *model + states * sizeof *model->states);
    if (model)
        *model = (sit_model){contexts, state_bits, (sit_coder_state *)(model + 1), NULL};
    return model;
}

void sit_model_free(sit_model *model) {
    if (model)
        free(model->to_encode);
    free(model);
}

void sit_model_set_shares(sit_model *model, int context, const uint16_t shares[SIT_CODES]) {
    uint32_t count = 1U << model->state_bits;
    sit_coder_state *states = model->states + (size_t)context * count;
    /* An odd stride visits every state, and one near the golden section spreads a code evenly. */
    uint32_t stride = count * 79 / 128 | 1;
    uint32_t at = 0;
    uint16_t next[SIT_CODES];
    uint8_t bits[SIT_CODES];
    for (uint32_t code = 0; code < SIT_CODES; code++) {
        next[code] = shares[code];
        for (bits[code] = 0; shares[code] && (uint32_t)shares[code] << bits[code] < count;)
            bits[code]++;
        for (int i = 0; i < shares[code]; i++, at = (at + stride) % count)
            states[at].code = (uint8_t)code;
    }
    for (at = 0; at < count; at++) {
        uint32_t code = states[at].code;
        uint32_t number = next[code]++;
        uint32_t read = bits[code] - (number << bits[code] >= 2 * count);
        states[at].bits = (uint8_t)read;
        states[at].base = (uint16_t)((number << read) - count);
    }
}

void sit_model_shares(const sit_model *model, int context, uint16_t shares[SIT_CODES]) {
    size_t count = (size_t)1 << model->state_bits;
    memset(shares, 0, (SIT_CODES) * sizeof *shares);
    for (size_t at = 0; at < count; at++)
        shares[model->states[(size_t)context * count + at].code]++;
}

void sit_model_put(const sit_model *model, sit_buffer *out) {
    sit_put_number(out, (uint64_t)model->state_bits);
    for (int context = 0; context < model->contexts; context++) {
        uint16_t shares[SIT_CODES];
        sit_model_shares(model, context, shares);
        for (int code = 0, after = 0; code < SIT_CODES; code++) {
            if (!shares[code] || code == SIT_ESCAPE)
                continue;
            sit_put_number(out, 2U * shares[code] + (code > after));
            if (code > after)
                sit_put_number(out, (uint64_t)(code - after - 1));
            after = code + 1;
        }
        sit_put_number(out, 0);
    }
}

static void get_shares(sit_reader *in, size_t states, uint16_t shares[SIT_CODES]) {
    for (size_t code = 0, share = 0; (share = sit_get_number(in, 2 * states - 1)) != 0; code++) {
        code += share % 2 ? 1 + sit_get_number(in, SIT_CODES) : 0;
        in->failed |= code >= SIT_CODES || code == SIT_ESCAPE;
        if (in->failed)
            return;
        shares[code] = (uint16_t)(share / 2);
        states -= share / 2;
    }
    shares[SIT_ESCAPE] = (uint16_t)states;
}

sit_model *sit_model_get(sit_reader *in, int contexts) {
    int state_bits = (int)sit_get_number(in, SIT_MAX_STATE_BITS);
    in->failed |= state_bits < SIT_MIN_STATE_BITS;
    sit_model *model = in->failed ? NULL : sit_model_new(contexts, state_bits);
    /* Even without memory it is read to its end, or what follows would seem damaged. */
    for (int context = 0; context < contexts; context++) {
        uint16_t shares[SIT_CODES] = {0};
        get_shares(in, (size_t)1 << state_bits, shares);
        if (in->failed) {
            sit_model_free(model);
            return NULL;
        }
        if (model)
            sit_model_set_shares(model, context, shares);
    }
    return model;
}
