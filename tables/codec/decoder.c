#include "tables/codec/decoder.h"

#include "tables/codec/part_delays.h"

#include <stdlib.h>
#include <zstd.h>

sit_decoder *sit_decoder_new(void) {
    sit_decoder *decoder = (sit_decoder *)calloc(1, sizeof *decoder);
    if (decoder && !(decoder->zstd = ZSTD_createDCtx())) {
        free(decoder);
        return NULL;
    }
    return decoder;
}

void sit_decoder_free(sit_decoder *decoder) {
    if (!decoder)
        return;
    ZSTD_freeDCtx(decoder->zstd);
    free(decoder->input.data);
    free(decoder->voted.memory.data);
    free(decoder);
}

/* The codes that give each row its entry in a palette of version 1. */
enum {
    NEXT_ENTRY,
    AS_LAST_ROW,
    AS_LAST_SLICE,
    FIRST_ENTRY,      /* and so on upwards */
    LONG_CODES = 240, /* codes from here on take two bytes */
};

/* Returns the size of the palette, or 0. */
static size_t read_row_codes(sit_decoder *decoder, size_t rows, sit_reader *in) {
    uint16_t entry_of_row[SIT_MAX_BLOCK_ROWS];
    const uint8_t *at = in->at;
    unsigned entries = 0;
    unsigned entry = 0;
    bool sound = true;
    /* Reading past the end stays inside the buffer, and is found afterwards. */
    for (size_t row = 0; row < rows; row++) {
        if (decoder->stored[row]) {
            unsigned code = *at++;
            if (code >= LONG_CODES)
                code = LONG_CODES + ((code - LONG_CODES) << 8 | *at++);
            /* The last row's entry stays out of the list, or each row would wait for a store. */
            const unsigned named[] = {entries, 0, row >= 64 ? entry_of_row[row - 64] : 0,
                                      code - FIRST_ENTRY};
            entry &= -(unsigned)(code == AS_LAST_ROW);
            entry |= named[code < FIRST_ENTRY ? code : FIRST_ENTRY];
            entries += code == NEXT_ENTRY;
            sound &= entry < entries;
        }
        entry_of_row[row] = (uint16_t)entry;
    }
    for (size_t row = 0; row < rows; row++) {
        decoder->rows.low[SIT_LEAD_ROWS + row] = (uint8_t)entry_of_row[row];
        decoder->rows.high[SIT_LEAD_ROWS + row] = (uint8_t)(entry_of_row[row] >> 8);
    }
    decoder->rows.has_high = entries > 256;
    return sound && sit_get_bytes(in, (size_t)(at - in->at)) ? entries : 0;
}

static bool decode_old_palette(sit_decoder *decoder, const sit_coding *coding, sit_reader in) {
    decoder->kind = SIT_PALETTE_BLOCK;
    decoder->entries = read_row_codes(decoder, sit_block_rows(coding), &in);
    decoder->palette = in.at;
    return decoder->entries &&
           (size_t)(in.end - in.at) == decoder->entries * (size_t)coding->planes * sizeof(uint64_t);
}

/* NULL if they run past the end. */
static const uint8_t *read_corrections(const uint8_t *at, const uint8_t *end, uint64_t wrong,
                                       int16_t corrections[64]) {
    while (wrong) {
        if (at == end)
            return NULL;
        unsigned code = *at++;
        if (code == SIT_LONG_CORRECTION) {
            if (end - at < 2)
                return NULL;
            code = at[0] | (unsigned)at[1] << 8;
            at += 2;
        }
        corrections[sit_pop(&wrong)] = (int16_t)(code + 1);
    }
    return at;
}

static bool place_corrections(sit_reader in, const uint64_t *stored, size_t rows, sit_rank *ranks) {
    size_t stored_rows = 0;
    for (size_t row = 0; row < rows; row++)
        stored_rows += stored[row] != 0;
    const uint8_t *wrong_sets = sit_get_bytes(&in, stored_rows * sizeof(uint64_t));
    if (!wrong_sets)
        return false;
    memset(ranks, 0, 8 * rows * sizeof *ranks);
    for (size_t row = 0; row < rows && in.at; row++) {
        if (!stored[row])
            continue;
        uint64_t wrong = 0;
        memcpy(&wrong, wrong_sets, sizeof wrong);
        wrong_sets += sizeof wrong;
        in.at = read_corrections(in.at, in.end, wrong, (int16_t *)(ranks + 8 * row));
    }
    return in.at == in.end;
}

#ifdef SIT_HAS_VECTORS

/* Each rank waits for an earlier one. With that step a constant, it comes from a register. */
static SIT_ALWAYS_INLINE void correct_ranks(sit_rank *row, sit_neighbours steps, int count,
                                            int bit_step) {
    steps.back[SIT_BIT_STEP] = bit_step;
    SIT_UNROLL
    for (int rank = 0; rank < 8; rank++) {
        sit_unsigned_rank code = (sit_unsigned_rank)row[rank];
        row[rank] = (sit_rank)((sit_unsigned_rank)sit_predict(row + rank, steps, count) +
                               (code >> 1 ^ -(code & 1)));
    }
}

/* Turns a row of corrections into its symbols. */
static SIT_ALWAYS_INLINE void correct_row(sit_rank *row, sit_neighbours steps, int count) {
    if (steps.back[SIT_BIT_STEP] == 1)
        correct_ranks(row, steps, count, 1);
    else
        correct_ranks(row, steps, count, 2);
}

#else

/* The same, with sit_predict(), a position at a time. */
static void correct_row(sit_rank *row, sit_neighbours steps, int count) {
    for (int square = 0; square < 64; square++) {
        sit_rank *at = row + square / 8;
        int file = square % 8;
        int16_t guess = 0;
        int16_t least = 0;
        for (int step = 0; step < count; step++) {
            uint32_t change = 0;
            for (int other = 0; other < count; other++) {
                if (other == step)
                    continue;
                const sit_rank *beside = at - steps.back[other];
                uint32_t gap =
                    (uint32_t)(beside->lane[file] - beside[-steps.back[step]].lane[file]);
                change += gap * gap;
            }
            if (!step || (int16_t)change < least) {
                guess = at[-steps.back[step]].lane[file];
                least = (int16_t)change;
            }
        }
        int code = (uint16_t)at->lane[file];
        at->lane[file] = (int16_t)(guess + (code >> 1 ^ -(code & 1)));
    }
}

#endif

/* All corrections are put in place before any is used: a vector that is loaded just after its
 * lanes were stored has to wait for them. */
static bool decode_prediction(sit_decoder *decoder, const sit_coding *coding, sit_reader in) {
    decoder->kind = SIT_FLAT_BLOCK;
    sit_rank *at = decoder->predicted.ranks + SIT_LEAD_RANKS;
    size_t rows = sit_block_rows(coding);
    if (!place_corrections(in, decoder->stored, rows, at))
        return false;
    sit_neighbours steps = sit_neighbours_of(coding);
    for (size_t row = 0; row < rows; row++, at += 8) {
        if (!decoder->stored[row])
            sit_fill_void_row(at, steps);
        else if (sit_has_outer_neighbour(steps, row))
            correct_row(at, steps, 4);
        else
            correct_row(at, steps, 3);
    }
    return true;
}

static bool decode_constant(sit_decoder *decoder, const sit_coding *coding, sit_reader bytes) {
    decoder->kind = SIT_CONSTANT_BLOCK;
    decoder->entries = 0;
    decoder->constant = (int)sit_get_fixed(&bytes, SIT_CONSTANT_BLOCK_BYTES);
    return coding->method == SIT_BY_DELAYS ? decoder->constant == SIT_TOO_LATE
                                           : decoder->constant < coding->symbols;
}

/* `stored` is filled, if the method needs it. */
static bool decode(sit_decoder *decoder, const sit_coding *coding, sit_reader bytes) {
    size_t size = (size_t)(bytes.end - bytes.at);
    if (size == SIT_CONSTANT_BLOCK_BYTES)
        return decode_constant(decoder, coding, bytes);
    if (coding->method == SIT_BY_PALETTE) {
        decoder->kind = SIT_PALETTE_BLOCK;
        decoder->palette = decoder->plain;
        return coding->model &&
               sit_decode_palette(coding, bytes, &decoder->rows, decoder->plain, &decoder->entries);
    }
    if (coding->method == SIT_BY_VOTE) {
        decoder->kind = SIT_FLAT_BLOCK;
        return coding->model &&
               sit_decode_votes(coding, decoder->stored, &bytes, 1, &decoder->voted);
    }
    size =
        ZSTD_decompressDCtx(decoder->zstd, decoder->plain, sizeof decoder->plain, bytes.at, size);
    if (ZSTD_isError(size))
        return false;
    sit_reader plain = {decoder->plain, decoder->plain + size, false};
    if (coding->method == SIT_BY_DELAYS) {
        decoder->kind = SIT_DELAYS_BLOCK;
        return (coding->of_part ? sit_decode_part_delays : sit_decode_delays)(
            coding, plain, decoder->words, &decoder->entries);
    }
    return coding->method == SIT_BY_OLD_PALETTE ? decode_old_palette(decoder, coding, plain)
                                                : decode_prediction(decoder, coding, plain);
}

bool sit_decode_block(sit_decoder *decoder, const sit_coding *coding, sit_color side,
                      uint32_t block, sit_reader bytes) {
    if (coding->method != SIT_BY_DELAYS)
        sit_block_stored(coding, side, block, decoder->stored);
    return decode(decoder, coding, bytes);
}

bool sit_decode_to_pack(sit_decoder *decoder, const sit_coding *coding, sit_color side,
                        uint32_t block, sit_reader bytes) {
    return coding->method == SIT_BY_PALETTE || bytes.end - bytes.at == SIT_CONSTANT_BLOCK_BYTES
               ? decode(decoder, coding, bytes)
               : sit_decode_block(decoder, coding, side, block, bytes);
}
