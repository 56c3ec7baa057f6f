#include "tables/codec/decoder.h"

#include <stdlib.h>
#include <zstd.h>

sit_decoder *sit_decoder_new(void) {
    sit_decoder *decoder = calloc(1, sizeof *decoder);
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
    free(decoder);
}

/* Returns the size of the palette, or 0. */
static size_t read_row_codes(sit_decoder *decoder, size_t rows, sit_reader *in) {
    uint16_t *entry_of_row = decoder->entry_of_row;
    const uint8_t *at = in->at;
    unsigned entries = 0;
    unsigned entry = 0;
    bool sound = true;
    /* Reading past the end stays inside the buffer, and is found afterwards. */
    for (size_t row = 0; row < rows; row++) {
        if (decoder->stored[row]) {
            unsigned code = *at++;
            if (code >= SIT_LONG_CODES)
                code = SIT_LONG_CODES + ((code - SIT_LONG_CODES) << 8 | *at++);
            /* The last row's entry stays out of the list, or each row would wait for a store. */
            const unsigned named[] = {entries, 0, row >= 64 ? entry_of_row[row - 64] : 0,
                                      code - SIT_FIRST_ENTRY};
            entry &= -(unsigned)(code == SIT_AS_LAST_ROW);
            entry |= named[code < SIT_FIRST_ENTRY ? code : SIT_FIRST_ENTRY];
            entries += code == SIT_NEXT_ENTRY;
            sound &= entry < entries;
        }
        entry_of_row[row] = (uint16_t)entry;
    }
    return sound && sit_get_bytes(in, (size_t)(at - in->at)) ? entries : 0;
}

static bool decode_palette(sit_decoder *decoder, const sit_coding *coding, sit_reader in) {
    decoder->form = SIT_PALETTE_FORM;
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

/* Each rank waits for an earlier one. With that step a constant, it comes from a register. */
static inline __attribute__((always_inline)) void correct_ranks(sit_rank *row, sit_neighbours steps,
                                                                int count, int bit_step,
                                                                const sit_rank corrections[8]) {
    steps.back[SIT_BIT_STEP] = bit_step;
#pragma GCC unroll 8
    for (int rank = 0; rank < 8; rank++) {
        sit_unsigned_rank code = (sit_unsigned_rank)corrections[rank];
        row[rank] = (sit_rank)((sit_unsigned_rank)sit_predict(row + rank, steps, count) +
                               (code >> 1 ^ -(code & 1)));
    }
}

static inline __attribute__((always_inline)) void
correct_row(sit_rank *row, sit_neighbours steps, int count, const sit_rank corrections[8]) {
    if (steps.back[SIT_BIT_STEP] == 1)
        correct_ranks(row, steps, count, 1, corrections);
    else
        correct_ranks(row, steps, count, 2, corrections);
}

static bool decode_prediction(sit_decoder *decoder, const sit_coding *coding, sit_reader in) {
    decoder->form = SIT_FLAT_FORM;
    size_t rows = sit_block_rows(coding);
    size_t stored_rows = 0;
    for (size_t row = 0; row < rows; row++)
        stored_rows += decoder->stored[row] != 0;
    const uint8_t *wrong_sets = sit_get_bytes(&in, stored_rows * sizeof(uint64_t));
    if (!wrong_sets)
        return false;
    sit_neighbours steps = sit_neighbours_of(coding);
    sit_rank *at = decoder->symbols.ranks + SIT_LEAD_RANKS;
    for (size_t row = 0; row < rows; row++, at += 8) {
        if (!decoder->stored[row]) {
            sit_fill_void_row(at, steps);
            continue;
        }
        uint64_t wrong = 0;
        memcpy(&wrong, wrong_sets, sizeof wrong);
        wrong_sets += sizeof wrong;
        sit_rank corrections[8] = {{0}};
        in.at = read_corrections(in.at, in.end, wrong, (int16_t *)corrections);
        if (!in.at)
            return false;
        if (sit_has_outer_neighbour(steps, row))
            correct_row(at, steps, 4, corrections);
        else
            correct_row(at, steps, 3, corrections);
    }
    return in.at == in.end;
}

bool sit_decode_block(sit_decoder *decoder, const sit_coding *coding, sit_color side,
                      uint32_t block, sit_reader bytes) {
    sit_block_stored(coding, side, block, decoder->stored);
    size_t size = (size_t)(bytes.end - bytes.at);
    if (size == SIT_CONSTANT_BLOCK_BYTES) {
        decoder->form = SIT_CONSTANT_FORM;
        decoder->constant = (int)sit_get_fixed(&bytes, size);
        return decoder->constant < coding->symbols;
    }
    size =
        ZSTD_decompressDCtx(decoder->zstd, decoder->plain, sizeof decoder->plain, bytes.at, size);
    if (ZSTD_isError(size))
        return false;
    sit_reader plain = {decoder->plain, decoder->plain + size, false};
    return coding->method == SIT_BY_PALETTE ? decode_palette(decoder, coding, plain)
                                            : decode_prediction(decoder, coding, plain);
}

/* As sit_symbol_score(), taking a symbol that is too great for the greatest. */
static inline sit_rank rank_scores(const sit_coding *coding, sit_rank symbols) {
    symbols = sit_rank_choose((symbols < 0) | (symbols >= (int16_t)coding->symbols),
                              sit_rank_of(coding->symbols - 1), symbols);
    sit_rank scores = {0};
    for (int i = 0; i < SIT_RUNS; i++) {
        sit_score_run run = coding->runs[i];
        sit_rank in_run =
            (sit_rank)(((sit_unsigned_rank)symbols << run.step_bits) + (uint16_t)run.first);
        scores = sit_rank_choose(symbols >= 0, in_run, scores);
        symbols -= (int16_t)run.count;
    }
    return scores;
}

/* Each entry is spread out once, in the first row that has it, and copied from there. */
static void expand_palette(const sit_decoder *decoder, const sit_coding *coding, sit_rank *out) {
    size_t rows = sit_block_rows(coding);
    uint16_t first_row[SIT_MAX_BLOCK_ROWS];
    size_t entries = 0;
    for (size_t row = 0; row < rows; row++) {
        size_t number = decoder->entry_of_row[row];
        if (number < entries) {
            memcpy(out + 8 * row, out + 8 * (size_t)first_row[number], 8 * sizeof *out);
            continue;
        }
        for (size_t rank = 0; rank < 8; rank++) {
            sit_rank symbols = {0};
            uint64_t bits = 0;
            for (int plane = coding->planes - 1; plane >= 0; plane--) {
                bits ^= sit_palette_plane(decoder, entries, plane);
                symbols += symbols - sit_rank_lanes(bits >> 8 * rank);
            }
            out[8 * row + rank] = rank_scores(coding, symbols);
        }
        first_row[entries++] = (uint16_t)row;
    }
}

void sit_expand_block(const sit_decoder *decoder, const sit_coding *given, sit_score *scores) {
    const sit_coding coding = *given; /* a copy, which the stores below cannot be changing */
    sit_rank *out = (sit_rank *)scores;
    sit_block_form form = decoder->form;
    sit_rank constant = rank_scores(&coding, sit_rank_of(decoder->constant));
    if (form == SIT_PALETTE_FORM)
        expand_palette(decoder, &coding, out);
    const sit_rank *symbols = decoder->symbols.ranks + SIT_LEAD_RANKS;
    for (size_t row = 0; row < sit_block_rows(&coding); row++, out += 8, symbols += 8) {
        uint64_t stored = decoder->stored[row];
        for (size_t rank = 0; rank < 8; rank++, stored >>= 8) {
            sit_rank all = form == SIT_FLAT_FORM      ? rank_scores(&coding, symbols[rank])
                           : form == SIT_PALETTE_FORM ? out[rank]
                                                      : constant;
            out[rank] = all & sit_rank_lanes(stored);
        }
    }
}
