#include "tables/codec/part_delays_encoder.h"

#include <string.h>

/* Never 0. */
static uint32_t delay_word(const sit_mate_delay *delay) {
    uint32_t word = 0;
    memcpy(&word, delay, sizeof word);
    return word;
}

static uint8_t *write_number(uint8_t *out, size_t number) {
    for (; number > 127; number >>= 7)
        *out++ = (uint8_t)(number | 128);
    *out++ = (uint8_t)number;
    return out;
}

/* The code that takes the most of a list that is not empty. Short of a neighbour's whole list, it
 * leaves a delay or more to be spelt out. */
static unsigned code_of_list(const sit_chunk_delays *lists, const uint32_t *first_delay,
                             size_t position) {
    const sit_mate_delay *own = lists->delays + lists->first[position];
    uint32_t length = lists->first[position + 1] - lists->first[position];
    uint32_t most = length < SIT_TAKES_WHOLE_LIST ? length - 1 : SIT_TAKES_WHOLE_LIST - 1;
    /* Branches on these would be hard to predict. */
    uint64_t alike = 0;
    for (unsigned i = 0; i < SIT_LIST_NEIGHBOURS && sit_list_neighbour(i) <= position; i++)
        alike |= (uint64_t)(first_delay[position - sit_list_neighbour(i)] == first_delay[position])
                 << i;
    unsigned code = SIT_OWN_LIST;
    while (alike) {
        unsigned neighbour = (unsigned)sit_pop(&alike);
        const uint32_t *first = lists->first + position - sit_list_neighbour(neighbour);
        const sit_mate_delay *other = lists->delays + first[0];
        uint32_t other_length = first[1] - first[0];
        uint32_t shorter = length < other_length ? length : other_length;
        uint32_t same = 1;
        while (same < shorter && delay_word(own + same) == delay_word(other + same))
            same++;
        if (same == length && same == other_length)
            return SIT_TAKES_WHOLE_LIST << SIT_TAKEN_SHIFT | neighbour;
        same = same < most ? same : most;
        code = same > code >> SIT_TAKEN_SHIFT ? same << SIT_TAKEN_SHIFT | neighbour : code;
    }
    return code;
}

/* `delay` is not the first of its list. */
static void write_rises(const sit_mate_delay *delay, const sit_mate_delay *end,
                        uint8_t *out[SIT_DELAY_SPANS]) {
    for (; delay < end; delay++) {
        unsigned shortfall = delay->shortfall_plies - delay[-1].shortfall_plies - 1U;
        unsigned extra = delay->extra_moves - delay[-1].extra_moves - 1U;
        if (shortfall >= SIT_LONG_SHORTFALL_RISE) {
            out[SIT_LONG_RISES] =
                write_number(out[SIT_LONG_RISES], shortfall - SIT_LONG_SHORTFALL_RISE);
            shortfall = SIT_LONG_SHORTFALL_RISE;
        }
        if (extra >= SIT_LONG_EXTRA_RISE) {
            out[SIT_LONG_RISES] = write_number(out[SIT_LONG_RISES], extra - SIT_LONG_EXTRA_RISE);
            extra = SIT_LONG_EXTRA_RISE;
        }
        *out[SIT_RISES]++ = (uint8_t)(shortfall | extra << SIT_EXTRA_RISE_SHIFT |
                                      (delay + 1 == end ? SIT_LAST_RISE : 0));
    }
}

void sit_transform_part_delays(const sit_chunk_delays *lists, size_t positions,
                               sit_part_delays_work *work) {
    uint8_t *out[SIT_DELAY_SPANS];
    for (int i = 0; i < SIT_DELAY_SPANS; i++)
        out[i] = work->span[i];
    memset(work->plain, SIT_NO_LIST, positions);
    memset(work->first_delay, 0, positions * sizeof *work->first_delay);
    for (size_t i = 0; i < positions; i++) {
        const sit_mate_delay *own = lists->delays + lists->first[i];
        const sit_mate_delay *end = lists->delays + lists->first[i + 1];
        if (own == end)
            continue;
        work->first_delay[i] = delay_word(own);
        unsigned code = code_of_list(lists, work->first_delay, i);
        work->plain[i] = (uint8_t)code;
        unsigned done = code >> SIT_TAKEN_SHIFT;
        if (code == SIT_OWN_LIST) {
            out[SIT_FIRST_SHORTFALLS] =
                write_number(out[SIT_FIRST_SHORTFALLS], own->shortfall_plies - 1U);
            out[SIT_FIRST_EXTRAS] =
                write_number(out[SIT_FIRST_EXTRAS], 2U * own->extra_moves + (own + 1 == end));
            done = 1;
        }
        if (done != SIT_TAKES_WHOLE_LIST)
            write_rises(own + done, end, out);
    }
    work->end[0] = positions;
    for (int i = 0; i < SIT_DELAY_SPANS; i++) {
        size_t size = (size_t)(out[i] - work->span[i]);
        uint8_t *at = write_number(work->plain + work->end[i], size);
        memcpy(at, work->span[i], size);
        work->end[i + 1] = (size_t)(at - work->plain) + size;
    }
}
