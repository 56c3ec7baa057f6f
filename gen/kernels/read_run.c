/* A sit_run_reader for wide vectors, which decodes votes abreast. */
#include "gen/kernels/build.h"
#include "gen/kernels/score_lanes.h"

#include <assert.h>

typedef uint16_t unsigned_scores __attribute__((vector_size(8 * LANES)));

/* As sit_symbol_score(), taking a symbol that is too great for the greatest. */
INLINE scores scores_of(const sit_coding *coding, scores symbols) {
    symbols = lesser(symbols, all(coding->symbols - 1));
    scores found = {0};
    for (int i = 0; i < SIT_RUNS; i++) {
        sit_score_run run = coding->runs[i];
        scores in_run =
            (scores)(((unsigned_scores)symbols << run.stride_bits) + (uint16_t)run.first);
        found = choose(symbols >= 0, in_run, found);
        symbols -= (sit_score)run.count;
    }
    return found;
}

static void spread_constant(const sit_coding *coding, int symbol, const uint64_t *stored,
                            sit_score *to) {
    scores score = all(sit_symbol_score(coding, symbol));
    for (size_t row = 0, rows = sit_block_rows(coding); row < rows; row++, to += 64)
        EACH_LANES (i, 64)
            AT(to + i) = score & lanes_of(stored[row], i);
}

static void spread_symbols(const sit_coding *given, const uint8_t *symbols, const uint64_t *stored,
                           sit_score *to) {
    const sit_coding coding = *given; /* a copy, which the stores cannot be changing */
    for (size_t row = 0; row < sit_block_rows(&coding); row++, to += 64, symbols += 64)
        EACH_LANES (i, 64) {
            scores own = scores_at(symbols + i);
            AT(to + i) = scores_of(&coding, own) & lanes_of(stored[row], i);
        }
}

/* Each entry is spread out in the first row that has it. The rows then take theirs from the last
 * backwards, so that an entry is whole for as long as it is wanted. */
static void spread_palette(const sit_decoder *decoder, const sit_coding *given, sit_score *to) {
    const sit_coding coding = *given;
    uint16_t first_row[SIT_MAX_BLOCK_ROWS];
    size_t entries = 0;
    for (size_t row = 0; row < sit_block_rows(&coding); row++) {
        if (sit_row_entry(decoder, row) < entries)
            continue;
        EACH_LANES (i, 64) {
            scores symbols = {0};
            uint64_t bits = 0;
            for (int plane = coding.planes - 1; plane >= 0; plane--) {
                bits ^= sit_palette_plane(decoder, entries, plane);
                symbols += symbols - lanes_of(bits, i);
            }
            AT(to + 64 * row + i) = scores_of(&coding, symbols);
        }
        first_row[entries++] = (uint16_t)row;
    }
    for (size_t row = sit_block_rows(&coding); row-- > 0;) {
        const sit_score *entry = to + 64 * (size_t)first_row[sit_row_entry(decoder, row)];
        uint64_t stored = decoder->stored[row];
        EACH_LANES (i, 64)
            AT(to + 64 * row + i) = AT(entry + i) & lanes_of(stored, i);
    }
}

static bool read_one(sit_decoder *decoder, const sit_block_run *run, size_t number, sit_score *to) {
    const sit_coding *coding = run->coding;
    if (!sit_decode_block(decoder, coding, run->side, run->first_block + (uint32_t)number,
                          run->blocks[number]))
        return false;
    to += number << coding->block_bits;
    if (decoder->kind == SIT_CONSTANT_BLOCK)
        spread_constant(coding, decoder->constant, decoder->stored, to);
    else if (decoder->kind == SIT_PALETTE_BLOCK)
        spread_palette(decoder, coding, to);
    else if (coding->method == SIT_BY_VOTE)
        spread_symbols(coding, decoder->voted.symbols, decoder->stored, to);
    else
        sit_expand_block(decoder, coding, to);
    return true;
}

/* Returns how many of the numbered blocks come before the first that cannot be decoded. */
static size_t read_abreast(sit_decoder *decoder, const sit_block_run *run, const size_t *numbers,
                           size_t count, sit_score *to) {
    const sit_coding *coding = run->coding;
    size_t rows = sit_block_rows(coding);
    sit_reader blocks[SIT_ABREAST];
    for (size_t i = 0; i < count; i++) {
        blocks[i] = run->blocks[numbers[i]];
        sit_block_stored(coding, run->side, run->first_block + (uint32_t)numbers[i],
                         decoder->stored + i * rows);
    }
    size_t sound = SIT_BUILT(decode_votes)(coding, decoder->stored, blocks, count, &decoder->voted);
    assert(sound <= count);
    for (size_t i = 0; i < sound; i++)
        spread_symbols(coding, decoder->voted.symbols + i * sit_voted_positions(coding),
                       decoder->stored + i * rows, to + (numbers[i] << coding->block_bits));
    return sound;
}

size_t KERNEL(read_run)(sit_decoder *decoder, const sit_block_run *run, sit_score *to) {
    const sit_coding *coding = run->coding;
    bool abreast =
        coding->method == SIT_BY_VOTE && coding->model && sit_fits_abreast(coding, SIT_ABREAST);
    size_t waiting[SIT_ABREAST];
    size_t count = 0;
    for (size_t number = 0; number < run->count; number++) {
        bool sound = true;
        if (abreast && run->blocks[number].end - run->blocks[number].at != SIT_CONSTANT_BLOCK_BYTES)
            waiting[count++] = number;
        else
            sound = read_one(decoder, run, number, to);
        if (count && (count == SIT_ABREAST || number + 1 == run->count || !sound)) {
            size_t read = read_abreast(decoder, run, waiting, count, to);
            if (read < count)
                return waiting[read];
            count = 0;
        }
        if (!sound)
            return number;
    }
    return run->count;
}
