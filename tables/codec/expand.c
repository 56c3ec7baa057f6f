/* Spreads a decoded block out to its scores, for those who read whole chunks. */
#include "tables/codec/decoder.h"

/* As sit_symbol_score(), taking a symbol that is too great for the greatest. */
static inline sit_rank rank_scores(const sit_coding *coding, sit_rank symbols) {
    symbols = sit_rank_choose((symbols < 0) | (symbols >= (int16_t)coding->symbols),
                              sit_rank_of(coding->symbols - 1), symbols);
    sit_rank scores = {0};
    for (int i = 0; i < SIT_RUNS; i++) {
        sit_score_run run = coding->runs[i];
        sit_rank in_run =
            (sit_rank)(((sit_unsigned_rank)symbols << run.stride_bits) + (uint16_t)run.first);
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
        size_t number = sit_row_entry(decoder, row);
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

static inline sit_rank flat_symbols(const sit_decoder *decoder, bool voted, size_t rank) {
    typedef uint8_t rank_bytes __attribute__((vector_size(8), aligned(1), may_alias));
    if (!voted)
        return decoder->predicted.ranks[SIT_LEAD_RANKS + rank];
    return __builtin_convertvector(((const rank_bytes *)decoder->voted.symbols)[rank], sit_rank);
}

void sit_expand_block(const sit_decoder *decoder, const sit_coding *given, sit_score *scores) {
    const sit_coding coding = *given; /* a copy, which the stores below cannot be changing */
    sit_rank *out = (sit_rank *)scores;
    sit_block_kind kind = decoder->kind;
    bool voted = coding.method == SIT_BY_VOTE;
    sit_rank constant = rank_scores(&coding, sit_rank_of(decoder->constant));
    if (kind == SIT_PALETTE_BLOCK)
        expand_palette(decoder, &coding, out);
    for (size_t row = 0; row < sit_block_rows(&coding); row++) {
        uint64_t stored = decoder->stored[row];
        for (size_t rank = 8 * row; rank < 8 * row + 8; rank++, stored >>= 8) {
            sit_rank all = kind == SIT_FLAT_BLOCK
                               ? rank_scores(&coding, flat_symbols(decoder, voted, rank))
                           : kind == SIT_PALETTE_BLOCK ? out[rank]
                                                       : constant;
            out[rank] = all & sit_rank_lanes(stored);
        }
    }
}

size_t sit_read_run(sit_decoder *decoder, const sit_block_run *run, sit_score *scores) {
    size_t i = 0;
    for (; i < run->count && sit_decode_block(decoder, run->coding, run->side,
                                              run->first_block + (uint32_t)i, run->blocks[i]);
         i++)
        sit_expand_block(decoder, run->coding, scores + (i << run->coding->block_bits));
    return i;
}
