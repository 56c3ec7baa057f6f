#include "tables/codec/palette.h"

#include "tables/codec/byte_lanes.h"

/* Past the plain buckets there are two to each doubling, and then some bits of the number. */
#define PLAIN(number)                                                                              \
    { number, 0, 0 }
#define PAIR(bits)                                                                                 \
    {2 << (bits), (1 << (bits)) - 1, bits}, { 3 << (bits), (1 << (bits)) - 1, bits }

static const struct {
    uint32_t first, mask;
    size_t bits;
} buckets[SIT_LAST_BUCKET + 1] = {PLAIN(0),  PLAIN(1),  PLAIN(2),  PLAIN(3),         PLAIN(4),
                                  PLAIN(5),  PLAIN(6),  PLAIN(7),  PLAIN(8),         PLAIN(9),
                                  PLAIN(10), PLAIN(11), PLAIN(12), PLAIN(13),        PLAIN(14),
                                  PLAIN(15), PAIR(3),   PAIR(4),   PAIR(5),          PAIR(6),
                                  PAIR(7),   PAIR(8),   PAIR(9),   {2048, 1023, 10}, PLAIN(4095)};

/* Nothing predicts a token's kind, so each does the same sums, with its own terms. Eight rows are
 * the `kept` bytes from `back` rows before, or the named entry, times `spread`. Those repeat,
 * unless the run is a copy from `far_back`. A load that is not wanted is from the furthest back,
 * where it waits for no store. */
typedef struct {
    uint64_t far[2], kept, spread;
    size_t back, far_back;
    uint32_t runs, names, from_last, adds;
} token_terms;

#define ALL (~0ULL)
#define EACH_BYTE (ALL / 255)

static const token_terms terms_of_kind[SIT_TOKEN_KINDS] = {
    {{0, 0}, 255, EACH_BYTE, 1, SIT_LEAD_ROWS, ~0U, 0, 0, 0},
    {{0, 0}, ALL, 1, 8, SIT_LEAD_ROWS, ~0U, 0, 0, 0},
    {{ALL, ALL}, 0, 0, SIT_LEAD_ROWS, 64, ~0U, 0, 0, 0},
    {{ALL, ALL}, 0, 0, SIT_LEAD_ROWS, 512, ~0U, 0, 0, 0},
    {{0, 0}, 0, EACH_BYTE, SIT_LEAD_ROWS, SIT_LEAD_ROWS, 0, ~0U, 0, 0},
    {{0, 0}, 0, EACH_BYTE, SIT_LEAD_ROWS, SIT_LEAD_ROWS, 0, ~0U, ~0U, 0},
    {{0, 0}, 0, EACH_BYTE, SIT_LEAD_ROWS, SIT_LEAD_ROWS, 0, ~0U, ~0U, 1}};

/* Most runs are shorter. A far copy is from further back, so its source is already written. */
enum { STRIDE_ROWS = 32 };

static inline void fill_stride(uint8_t *to, const token_terms *terms, sit_bytes repeated) {
    const uint8_t *from = to - terms->far_back;
    sit_bytes far = sit_bytes_at((const uint8_t *)terms->far);
    SIT_UNROLL
    for (int i = 0; i < STRIDE_ROWS; i += SIT_BYTE_LANES)
        sit_bytes_store(to + i, sit_bytes_or(sit_bytes_and(sit_bytes_at(from + i), far), repeated));
}

/* Fills one row and `more`, but starts no stride at or past `end`. Returns where the run ends, or
 * any row from `end` on. */
static inline uint8_t *fill_run(uint8_t *to, size_t more, const uint8_t *end,
                                const token_terms *terms, uint8_t named) {
    uint64_t eight[2];
    memcpy(eight, to - terms->back, sizeof *eight);
    eight[0] = eight[1] = ((eight[0] & terms->kept) | named) * terms->spread;
    sit_bytes repeated = sit_bytes_at((const uint8_t *)eight);
    fill_stride(to, terms, repeated);
    for (; more >= STRIDE_ROWS; more -= STRIDE_ROWS) {
        if ((to += STRIDE_ROWS) >= end)
            return to;
        fill_stride(to, terms, repeated);
    }
    return to + 1 + more;
}

/* Gives at least the first `wanted` rows the byte of their entries that is `shift` bits up. Returns
 * how many entries those have, or 0. */
static SIT_ALWAYS_INLINE size_t read_token_bytes(const sit_model *model, sit_bit_reader *stream,
                                                 size_t wanted, int shift, uint8_t *to) {
    const sit_coder_state *states = model->states; /* copies, which the stores cannot be changing */
    const size_t context_states = (size_t)1 << model->state_bits;
    sit_bit_reader in = *stream;
    uint32_t entries = 1;
    size_t state = SIT_NEW_ENTRY * context_states + sit_get_bits(&in, (size_t)model->state_bits);
    const uint8_t *const end = to + wanted;
    for (*to++ = 0; to < end;) {
        if (in.bits_read / 8 > in.size)
            return 0;
        /* One look at the stream serves the state and the number. */
        uint64_t bits = sit_peek_bits(&in);
        sit_coder_state found = states[state];
        size_t token = found.code == SIT_ESCAPE ? sit_get_escaped(&in) : found.code;
        size_t kind = token >> SIT_BUCKET_BITS;
        size_t bucket = token % (1 << SIT_BUCKET_BITS);
        if (kind >= SIT_TOKEN_KINDS)
            return 0;
        uint64_t rest = bits >> found.bits;
        state = kind * context_states + found.base + (size_t)(bits ^ rest << found.bits);
        uint32_t number = buckets[bucket].first + ((uint32_t)rest & buckets[bucket].mask);
        in.bits_read += found.bits + buckets[bucket].bits;
        const token_terms *terms = &terms_of_kind[kind];
        entries += terms->adds;
        uint32_t named = number & terms->names;
        if (named >= entries)
            return 0;
        named = (named ^ terms->from_last) + (entries & terms->from_last);
        to = fill_run(to, number & terms->runs, end, terms, (uint8_t)(named >> shift));
    }
    *stream = in;
    return sit_stream_overrun(&in) ? 0 : entries;
}

/* Few palettes need the high bytes, so those take a second reading. */
SIT_RARE static void read_high_bytes(const sit_model *model, sit_bit_reader stream, size_t wanted,
                                     sit_row_entries *rows) {
    read_token_bytes(model, &stream, wanted, 8, rows->high + SIT_LEAD_ROWS);
}

static size_t read_tokens(const sit_model *model, sit_bit_reader *stream, size_t wanted,
                          sit_row_entries *rows) {
    sit_bit_reader again = *stream;
    size_t entries = read_token_bytes(model, stream, wanted, 0, rows->low + SIT_LEAD_ROWS);
    rows->has_high = entries > 256;
    if (rows->has_high)
        read_high_bytes(model, again, wanted, rows);
    return entries;
}

static SIT_ALWAYS_INLINE uint64_t read_plane(sit_bit_reader *in, const sit_model *model, int plane,
                                             unsigned *state) {
    uint64_t bits = ~0ULL;
    unsigned rank = 255;
    unsigned earlier = 0;
    for (unsigned shape = sit_get_code(in, model, sit_shape_context(plane), state); shape;) {
        uint64_t from_here = 0x0101010101010101ULL << 8 * sit_lowest_bit(shape);
        shape &= shape - 1;
        unsigned code = sit_get_code(in, model, sit_rank_context(rank, !shape), state);
        /* The rank before cannot come again, so its code means the one before that. */
        unsigned next = code ^ ((code ^ earlier) & -(unsigned)(code == rank));
        bits ^= (rank ^ next) * from_here;
        earlier = rank;
        rank = next;
    }
    return bits;
}

/* What reading entries needs, as a copy that no store can be changing. */
typedef struct {
    sit_model model;
    int planes;
    bool results;
} entry_coding;

static inline entry_coding entry_coding_of(const sit_coding *coding) {
    entry_coding copy = {*coding->model, sit_entry_planes(coding), coding->metric == SIT_WDL};
    return copy;
}

/* Fills `gray`, which starts as zeros, with the planes of the entry's symbols in Gray code. Of
 * results, a plane that is read counts only where those before it are set, and none follows an
 * empty one. Each adds one, which changes one bit of the Gray code. */
static SIT_ALWAYS_INLINE void read_entry(sit_bit_reader *in, const entry_coding *coding,
                                         unsigned *state, uint64_t gray[SIT_MAX_PLANES]) {
    uint64_t open = ~0ULL;
    for (int plane = 0; plane < coding->planes && open; plane++) {
        uint64_t bits = read_plane(in, &coding->model, plane, state);
        if (coding->results)
            gray[sit_lowest_bit((uint64_t)plane + 1)] ^= open &= bits;
        else
            gray[plane] = bits;
    }
}

SIT_RARE static bool read_group(const sit_coding *coding, sit_reader span, size_t count,
                                size_t entries, uint8_t *to) {
    const entry_coding own = entry_coding_of(coding);
    const int planes = coding->planes;
    sit_bit_reader stream = sit_open_stream(span);
    unsigned state = sit_get_bits(&stream, (unsigned)own.model.state_bits);
    uint64_t gray[SIT_MAX_PLANES] = {0};
    for (; count; count--, to += sizeof *gray) {
        read_entry(&stream, &own, &state, gray);
        for (int plane = 0; plane < planes; plane++) {
            memcpy(to + (size_t)plane * entries * sizeof *gray, &gray[plane], sizeof *gray);
            gray[plane] = 0;
        }
    }
    return sit_stream_ended(&stream);
}

bool sit_decode_palette(const sit_coding *coding, sit_reader in, sit_row_entries *rows,
                        uint8_t *planes, size_t *entries) {
    sit_reader span = sit_get_span(&in);
    if (in.failed)
        return false;
    sit_bit_reader stream = sit_open_stream(span);
    size_t count = *entries = read_tokens(coding->model, &stream, sit_block_rows(coding), rows);
    if (!count || !sit_stream_ended(&stream))
        return false;
    for (size_t first = 0; first < count; first += SIT_GROUP_ENTRIES) {
        span = sit_get_span(&in);
        size_t left = count - first;
        if (in.failed ||
            !read_group(coding, span, left < SIT_GROUP_ENTRIES ? left : SIT_GROUP_ENTRIES, count,
                        planes + first * sizeof(uint64_t)))
            return false;
    }
    return in.at == in.end;
}

bool sit_decode_palette_at(const sit_coding *coding, sit_reader in, sit_row_entries *rows,
                           uint32_t offset, int *symbol) {
    sit_reader span = sit_get_span(&in);
    if (in.failed)
        return false;
    sit_bit_reader stream = sit_open_stream(span);
    if (!read_tokens(coding->model, &stream, offset / 64 + 1, rows))
        return false;
    size_t entry = sit_entry_of_row(rows, offset / 64);
    for (size_t group = 0; group <= entry / SIT_GROUP_ENTRIES; group++)
        span = sit_get_span(&in);
    if (in.failed)
        return false;
    stream = sit_open_stream(span);
    unsigned state = sit_get_bits(&stream, (unsigned)coding->model->state_bits);
    const entry_coding own = entry_coding_of(coding);
    uint64_t gray[SIT_MAX_PLANES] = {0};
    for (size_t passed = 0; passed < entry % SIT_GROUP_ENTRIES; passed++)
        read_entry(&stream, &own, &state, gray);
    memset(gray, 0, sizeof gray);
    read_entry(&stream, &own, &state, gray);
    *symbol = 0;
    for (int plane = coding->planes - 1; plane >= 0; plane--)
        *symbol += *symbol + (int)((gray[plane] >> offset % 64 ^ (unsigned)*symbol) & 1);
    return !sit_stream_overrun(&stream);
}
