#include "tables/codec/packed_block.h"

#include <string.h>

enum { MOST_MARK_WORDS = (SIT_MAX_BLOCK_ROWS + SIT_MARKS_PER_WORD - 1) / SIT_MARKS_PER_WORD };

_Static_assert(SIT_MAX_BLOCK_ROWS <= 1 << SIT_MARK_COUNT_BITS, "a count of marks fits its bits");
_Static_assert(1 + 2 * SIT_MAX_PLANES + MOST_MARK_WORDS + SIT_MAX_BLOCK_ROWS / 4 +
                       SIT_MAX_PALETTE_WORDS <=
                   SIT_MAX_BLOCK_WORDS,
               "the largest palette fits, and its last entry is not taken for a stray one");
_Static_assert(SIT_MAX_BLOCK_WORDS <= UINT16_MAX, "a count of words fits its part of the first");
_Static_assert(2 + (1 << SIT_MAX_STEP_BLOCK_BITS) / 4 + SIT_MAX_BLOCK_STEPS / 2 <=
                   SIT_MAX_BLOCK_WORDS,
               "the largest block of steps fits");

/* `detail` is the constant, or how far the palette is past the commonest entry. */
static uint64_t head_word(sit_block_kind kind, int width_log, size_t fields_at, size_t detail) {
    return kind | (uint64_t)width_log << SIT_WIDTH_LOG_SHIFT |
           (uint64_t)fields_at << SIT_FIELDS_AT_SHIFT | (uint64_t)detail << SIT_DETAIL_SHIFT;
}

/* Too great a symbol must stay too great, so that it reads as sit_expand_block() gives it. */
static inline uint16_t at_most(int16_t symbol, uint16_t most) {
    return (uint16_t)symbol < most ? (uint16_t)symbol : most;
}

static void pack_predicted(const int16_t *restrict symbols, size_t count, int planes,
                           uint8_t *restrict bytes) {
    if (planes > 8)
        memcpy(bytes, symbols, count * sizeof *symbols);
    else if (planes > 4)
        for (size_t i = 0; i < count; i++)
            bytes[i] = (uint8_t)at_most(symbols[i], 255);
    else
        for (size_t i = 0; i < count / 2; i++)
            bytes[i] =
                (uint8_t)(at_most(symbols[2 * i], 15) | at_most(symbols[2 * i + 1], 15) << 4);
}

static void pack_voted(const uint8_t *restrict symbols, size_t count, int planes,
                       uint8_t *restrict bytes) {
    if (planes > 4)
        memcpy(bytes, symbols, count);
    else
        for (size_t i = 0; i < count / 2; i++)
            bytes[i] =
                (uint8_t)(at_most(symbols[2 * i], 15) | at_most(symbols[2 * i + 1], 15) << 4);
}

static size_t pack_flat(sit_decoder *decoder, const sit_coding *coding) {
    size_t count = (size_t)1 << coding->block_bits;
    uint8_t *bytes = (uint8_t *)(decoder->words + 1);
    if (coding->method == SIT_BY_VOTE)
        pack_voted(decoder->voted.symbols, count, coding->planes, bytes);
    else
        pack_predicted((const int16_t *)(decoder->predicted.ranks + SIT_LEAD_RANKS), count,
                       coding->planes, bytes);
    int width_log = sit_flat_width_log(coding);
    decoder->words[0] = head_word(SIT_FLAT_BLOCK, width_log, 1, 0);
    return 1 + (count << width_log) / 64;
}

/* By a sample of the rows, whose odd step visits every square of the word man. */
static uint16_t commonest_entry(const sit_decoder *decoder, size_t rows) {
    uint16_t uses[SIT_MAX_BLOCK_ROWS];
    memset(uses, 0, decoder->entries * sizeof *uses);
    size_t step = rows > 512 ? 13 : 1;
    for (size_t row = 0; row < rows; row += step)
        uses[sit_row_entry(decoder, row)] += decoder->stored[row] != 0;
    size_t commonest = 0;
    for (size_t entry = 1; entry < decoder->entries; entry++)
        if (uses[entry] > uses[commonest])
            commonest = entry;
    return (uint16_t)commonest;
}

/* These return the end of what they wrote. */
static uint64_t *put_entry(const sit_decoder *decoder, const sit_coding *coding, size_t entry,
                           uint64_t *out) {
    for (int plane = 0; plane < coding->planes; plane++)
        *out++ = sit_palette_plane(decoder, entry, plane);
    return out;
}

static uint64_t *put_fields(const uint16_t *fields, size_t count, int width_log, uint64_t *out) {
    for (size_t i = 0; i < count;) {
        uint64_t word = 0;
        for (int bit = 0; bit < 64 && i < count; bit += 1 << width_log)
            word |= (uint64_t)fields[i++] << bit;
        *out++ = word;
    }
    return out;
}

static size_t pack_palette(sit_decoder *decoder, const sit_coding *coding) {
    size_t rows = sit_block_rows(coding);
    uint16_t commonest = commonest_entry(decoder, rows);
    uint64_t *const words = decoder->words;
    uint64_t *out = put_entry(decoder, coding, commonest, words + 1);
    uint16_t fields[SIT_MAX_BLOCK_ROWS];
    size_t count = 0;
    for (size_t first = 0; first < rows; first += SIT_MARKS_PER_WORD) {
        uint64_t marks = count;
        uint64_t mark = 1ULL << SIT_MARK_COUNT_BITS;
        for (size_t row = first; mark && row < rows; row++, mark <<= 1) {
            fields[count] = (uint16_t)sit_row_entry(decoder, row);
            uint64_t marked = (fields[count] != commonest) & (decoder->stored[row] != 0);
            marks |= mark & -marked;
            count += marked;
        }
        *out++ = marks;
    }
    int width_log = 0;
    while (decoder->entries > (size_t)1 << (1 << width_log))
        width_log++;
    size_t fields_at = (size_t)(out - words);
    out = put_fields(fields, count, width_log, out);
    words[0] = head_word(SIT_PALETTE_BLOCK, width_log, fields_at, (size_t)(out - words) - 1) |
               (uint64_t)(decoder->entries * (size_t)coding->planes) << SIT_PALETTE_WORDS_SHIFT;
    for (size_t entry = 0; entry < decoder->entries; entry++)
        out = put_entry(decoder, coding, entry, out);
    return (size_t)(out - words);
}

size_t sit_pack_block(sit_decoder *decoder, const sit_coding *coding) {
    if (decoder->kind == SIT_PALETTE_BLOCK)
        return pack_palette(decoder, coding);
    if (decoder->kind == SIT_FLAT_BLOCK)
        return pack_flat(decoder, coding);
    if (decoder->kind == SIT_STEPS_BLOCK) {
        decoder->words[0] = SIT_STEPS_BLOCK;
        return sit_steps_word(coding) + (decoder->entries + 1) / 2;
    }
    decoder->words[0] = head_word(SIT_CONSTANT_BLOCK, 0, 0, (size_t)decoder->constant);
    return 1;
}

size_t sit_pack_coded_block(sit_decoder *decoder, sit_reader bytes) {
    size_t size = (size_t)(bytes.end - bytes.at);
    decoder->words[0] = head_word(SIT_CODED_BLOCK, 0, 0, size);
    memcpy(decoder->words + 1, bytes.at, size);
    return 1 + (size + 7) / 8;
}
