#include "tables/codec/packed_block.h"

#include "tables/codec/byte_lanes.h"

#include <string.h>

enum { MOST_MARK_WORDS = (SIT_MAX_BLOCK_ROWS + SIT_MARKS_PER_WORD - 1) / SIT_MARKS_PER_WORD };

_Static_assert(SIT_MAX_BLOCK_ROWS <= 1 << SIT_MARK_COUNT_BITS, "a count of marks fits its bits");
_Static_assert(1 + 2 * SIT_MAX_PLANES + MOST_MARK_WORDS + SIT_MAX_BLOCK_ROWS / 4 +
                       SIT_MAX_PALETTE_WORDS <=
                   SIT_MAX_BLOCK_WORDS,
               "the largest palette fits, and its last entry is not taken for a stray one");
_Static_assert(SIT_MAX_BLOCK_WORDS <= UINT16_MAX, "a count of words fits its part of the first");
_Static_assert(2 + (1 << SIT_MAX_DELAY_BLOCK_BITS) / 4 + SIT_MAX_BLOCK_DELAYS / 2 <=
                   SIT_MAX_BLOCK_WORDS,
               "the largest block of delays fits");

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

/* By a sample of at most 64 rows, whose odd stride goes round the squares of the word man. */
static size_t commonest_entry(const sit_decoder *decoder, size_t rows) {
    uint8_t uses[SIT_MAX_BLOCK_ROWS];
    memset(uses, 0, decoder->entries);
    size_t commonest = 0;
    int most = 0;
    for (size_t row = 0; row < rows; row += rows / 48 | 1) {
        size_t entry = sit_row_entry(decoder, row);
        commonest = ++uses[entry] > most ? entry : commonest;
        most = uses[entry] > most ? uses[entry] : most;
    }
    return commonest;
}

/* A bit for each of 64 bytes that is not `common`. */
static inline uint64_t bytes_unlike(const uint8_t *bytes, size_t common) {
    uint64_t like = 0;
    SIT_UNROLL
    for (int i = 0; i < 64; i += SIT_BYTE_LANES)
        like |=
            sit_bytes_set(sit_bytes_equal(sit_bytes_at(bytes + i), sit_bytes_of((uint8_t)common)))
            << i;
    return ~like;
}

/* These return the end of what they wrote. */
static uint64_t *put_entry(const sit_decoder *decoder, const sit_coding *coding, size_t entry,
                           uint64_t *out) {
    for (int plane = 0; plane < coding->planes; plane++)
        *out++ = sit_palette_plane(decoder, entry, plane);
    return out;
}

/* Takes fields in whole bytes, and halves their width in place until it is the one wanted. */
static uint64_t *put_fields(uint8_t *fields, size_t bytes, int width_log, uint64_t *out) {
    memset(fields + bytes, 0, sizeof *out);
    for (int log = width_log; log < 3; log++) {
        bytes = (bytes + 1) / 2;
        for (size_t i = 0; i < bytes; i++)
            fields[i] = (uint8_t)(fields[2 * i] | fields[2 * i + 1] << (1 << log));
        fields[bytes] = 0;
    }
    size_t words = (bytes + 7) / 8;
    memcpy(out, fields, words * sizeof *out);
    return out + words;
}

/* Lists the entries of the marked rows from `first` on, in a byte each or else two. Bytes go in
 * eights, wanted or not, which spares most words a branch. */
static inline void list_marked(const sit_row_entries *rows, size_t first, uint64_t marks,
                               uint8_t *to) {
    const uint8_t *low = rows->low + SIT_LEAD_ROWS + first;
    if (rows->has_high)
        for (; marks; marks &= marks - 1) {
            *to++ = low[sit_first(marks)];
            *to++ = rows->high[SIT_LEAD_ROWS + first + (size_t)sit_first(marks)];
        }
    while (marks) {
        SIT_UNROLL
        for (int i = 0; i < 8; i++, marks &= marks - 1)
            *to++ = low[sit_first(marks | 1ULL << 63)];
    }
}

static size_t pack_palette(sit_decoder *decoder, const sit_coding *coding) {
    size_t rows = sit_block_rows(coding);
    size_t commonest = commonest_entry(decoder, rows);
    uint64_t *const words = decoder->words;
    uint64_t *out = put_entry(decoder, coding, commonest, words + 1);
    const sit_row_entries *all = &decoder->rows;
    const size_t field_bytes = all->has_high ? 2 : 1;
    uint8_t fields[2 * SIT_MAX_BLOCK_ROWS + 8];
    size_t count = 0;
    for (size_t first = 0; first < rows; first += SIT_MARKS_PER_WORD) {
        uint64_t marks = bytes_unlike(all->low + SIT_LEAD_ROWS + first, commonest);
        if (all->has_high)
            marks |= bytes_unlike(all->high + SIT_LEAD_ROWS + first, commonest >> 8);
        size_t left = rows - first;
        marks &= (1ULL << (left < SIT_MARKS_PER_WORD ? left : (size_t)SIT_MARKS_PER_WORD)) - 1;
        *out++ = marks << SIT_MARK_COUNT_BITS | count;
        list_marked(all, first, marks, fields + count * field_bytes);
        count += (size_t)sit_sum_bits(marks);
    }
    int width_log = 0;
    while (decoder->entries > (size_t)1 << (1 << width_log))
        width_log++;
    size_t fields_at = (size_t)(out - words);
    out = put_fields(fields, count * field_bytes, width_log, out);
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
    if (decoder->kind == SIT_DELAYS_BLOCK) {
        decoder->words[0] = SIT_DELAYS_BLOCK;
        return sit_delays_word(coding) + (decoder->entries + 1) / 2;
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
