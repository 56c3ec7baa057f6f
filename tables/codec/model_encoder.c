#include "tables/codec/model_encoder.h"

#include <stdlib.h>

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

/* Gives a state to the code that gains most by it, or with a `change` of -1 takes one from the code
 * that loses least. */
static void move_share(const uint64_t weights[SIT_CODES], uint16_t shares[SIT_CODES], int change) {
    int best = -1;
    for (int code = 0; code < SIT_CODES; code++) {
        if (!shares[code] || shares[code] + change == 0)
            continue;
        if (best < 0 || (weights[code] * (uint64_t)(2 * shares[best] + change) >
                         weights[best] * (uint64_t)(2 * shares[code] + change)) == (change > 0))
            best = code;
    }
    shares[best] = (uint16_t)(shares[best] + change);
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
    for (int change = left > 0 ? 1 : -1; left; left -= change)
        move_share(weights, shares, change);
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
    sit_code_rule *rules = tables->of + sit_code_item((unsigned)context, 0);
    uint32_t place[SIT_CODES];
    uint32_t first = (uint32_t)context * states;
    for (uint32_t code = 0, at = first; code < SIT_CODES; at += shares[code++]) {
        uint32_t bits = 0;
        while (shares[code] && (uint32_t)shares[code] << bits < states)
            bits++;
        rules[code] = (sit_code_rule){(bits << 16) - ((uint32_t)shares[code] << bits),
                                      at + states - shares[code]};
        place[code] = at + states;
    }
    for (unsigned code = 0; code < SIT_CODES; code++) {
        bool esc = !shares[code] || code == SIT_ESCAPE;
        tables->cost[sit_code_item((unsigned)context, code)] =
            (uint16_t)(((log_of(states) - log_of(shares[esc ? SIT_ESCAPE : code])) >>
                        (LOG_BITS - 6)) +
                       (esc ? 8 * 64 : 0));
    }
    rules[SIT_ESCAPE].to_next |= SIT_ESCAPED;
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
