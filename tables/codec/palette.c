#include "tables/codec/palette.h"

/* Past the plain buckets there are two to each doubling, and then some bits of the number. */
static const struct {
    uint16_t first, bits;
} buckets[SIT_LAST_BUCKET + 1] = {
    {0, 0},   {1, 0},   {2, 0},   {3, 0},   {4, 0},    {5, 0},    {6, 0},     {7, 0},
    {8, 0},   {9, 0},   {10, 0},  {11, 0},  {12, 0},   {13, 0},   {14, 0},    {15, 0},
    {16, 3},  {24, 3},  {32, 4},  {48, 4},  {64, 5},   {96, 5},   {128, 6},   {192, 6},
    {256, 7}, {384, 7}, {512, 8}, {768, 8}, {1024, 9}, {1536, 9}, {2048, 10}, {4095, 0}};

/* Writes whole eights of rows: copies from `from` where `copies` is all ones, or else `entry`.
 * Nothing predicts which, so it does not branch on it. */
static inline void fill_run(uint16_t *to, const uint16_t *from, size_t count, uint64_t copies,
                            uint64_t entry) {
    uint64_t repeated = entry * 0x0001000100010001ULL & ~copies;
    size_t done = 0;
    do {
        uint64_t words[2];
        memcpy(words, from + done, sizeof words);
        words[0] = (words[0] & copies) | repeated;
        words[1] = (words[1] & copies) | repeated;
        memcpy(to + done, words, sizeof words);
    } while ((done += 8) < count);
}

/* Gives at least the first `wanted` rows their entries. Returns how many entries those have, or 0.
 */
static size_t read_tokens(const sit_coding *coding, sit_bit_reader *stream, size_t wanted,
                          uint16_t *entry_of_row) {
    const sit_model model = *coding->model; /* copies, which the stores cannot be changing */
    sit_bit_reader in = *stream;
    size_t rows = sit_block_rows(coding);
    size_t entries = 1;
    unsigned state = sit_get_bits(&in, (unsigned)model.state_bits);
    unsigned kind = SIT_NEW_ENTRY;
    entry_of_row[0] = 0;
    for (size_t row = 1; row < wanted;) {
        /* One look at the stream serves the state and the number. */
        uint64_t bits = sit_peek_bits(&in);
        sit_coder_state found = model.states[(kind << model.state_bits) + state];
        unsigned token = found.code == SIT_ESCAPE ? sit_get_escaped(&in) : found.code;
        unsigned bucket = token % (1 << SIT_BUCKET_BITS);
        state = found.base + sit_low_bits(bits, found.bits);
        size_t number =
            buckets[bucket].first + sit_low_bits(bits >> found.bits, buckets[bucket].bits);
        in.bits_read += (size_t)found.bits + buckets[bucket].bits;
        kind = token >> SIT_BUCKET_BITS;
        entries += kind == SIT_NEW_ENTRY;
        size_t is_copy = -(size_t)(kind < SIT_COPY_KINDS);
        if (kind >= SIT_TOKEN_KINDS || (number & ~is_copy) >= entries)
            return 0;
        size_t named = kind == SIT_FROM_FIRST_ENTRY ? number : entries - 1 - number;
        size_t count = 1 + (number & is_copy);
        count = count < rows - row ? count : rows - row;
        /* A copy from the row before is a repeat of its entry. */
        uint64_t copies = -(uint64_t)(kind - 1 < SIT_COPY_KINDS - 1);
        uint16_t *to = entry_of_row + row;
        fill_run(to, to - sit_copy_distance(copies ? kind : SIT_COPY_KINDS - 1),
                 count < wanted - row ? count : wanted - row, copies,
                 (uint16_t)((to[-1] & is_copy) | (named & ~is_copy)));
        row += count;
    }
    *stream = in;
    return sit_stream_overrun(&in) ? 0 : entries;
}

static inline uint64_t read_plane(sit_bit_reader *in, const sit_model *model, int plane,
                                  unsigned *state) {
    uint64_t bits = ~0ULL;
    unsigned rank = 255;
    unsigned earlier = 0;
    for (unsigned shape = sit_get_code(in, model, sit_shape_context(plane), state); shape;) {
        uint64_t from_here = 0x0101010101010101ULL << 8 * sit_lowest_bit(shape);
        shape &= shape - 1;
        unsigned code = sit_get_code(in, model, sit_rank_context(rank, !shape), state);
        /* The rank before cannot come again, so its code means the one before that. */
        unsigned next = code == rank ? earlier : code;
        bits ^= (rank ^ next) * from_here;
        earlier = rank;
        rank = next;
    }
    return bits;
}

/* Of results, each plane comes out clear wherever an earlier one is, and none follows an empty one.
 */
static inline void read_entry(sit_bit_reader *in, const sit_coding *coding, unsigned *state,
                              uint64_t planes[SIT_MAX_PLANES]) {
    uint64_t open = ~0ULL;
    for (int plane = 0; plane < sit_entry_planes(coding); plane++) {
        planes[plane] = open ? read_plane(in, coding->model, plane, state) & open : 0;
        if (coding->metric == SIT_WDL)
            open = planes[plane];
    }
}

int sit_entry_symbol(const sit_coding *coding, const uint64_t *planes, unsigned square) {
    int symbol = 0;
    for (int plane = sit_entry_planes(coding) - 1; plane >= 0; plane--) {
        int bit = (int)(planes[plane] >> square & 1);
        if (coding->metric == SIT_WDL)
            symbol = bit ? symbol + 1 : 0;
        else
            symbol += symbol + (bit ^ (symbol & 1));
    }
    return symbol;
}

/* Each step up changes one bit of the Gray code. */
static void put_gray_planes(const sit_coding *coding, const uint64_t *read, size_t entries,
                            uint8_t *to) {
    for (int plane = 0; plane < coding->planes; plane++, to += entries * sizeof *read) {
        uint64_t bits = coding->metric == SIT_WDL ? 0 : read[plane];
        for (int step = 0; coding->metric == SIT_WDL && step + 1 < coding->symbols; step++)
            if ((sit_gray_code(step) ^ sit_gray_code(step + 1)) >> plane & 1)
                bits ^= read[step];
        memcpy(to, &bits, sizeof bits);
    }
}

bool sit_decode_palette(const sit_coding *coding, sit_reader in, sit_row_entries *rows,
                        uint8_t *planes, size_t *entries) {
    sit_reader span = sit_get_span(&in);
    if (in.failed)
        return false;
    sit_bit_reader stream = sit_open_stream(span);
    size_t count = *entries =
        read_tokens(coding, &stream, sit_block_rows(coding), rows->entry + SIT_LEAD_ROWS);
    unsigned state = 0;
    for (size_t entry = 0; entry < count; entry++) {
        if (entry % SIT_GROUP_ENTRIES == 0) {
            span = sit_get_span(&in);
            if (in.failed || !sit_stream_ended(&stream))
                return false;
            stream = sit_open_stream(span);
            state = sit_get_bits(&stream, (unsigned)coding->model->state_bits);
        }
        uint64_t read[SIT_MAX_PLANES] = {0};
        read_entry(&stream, coding, &state, read);
        put_gray_planes(coding, read, count, planes + entry * sizeof *read);
    }
    return count && sit_stream_ended(&stream) && in.at == in.end;
}

bool sit_decode_palette_at(const sit_coding *coding, sit_reader in, sit_row_entries *rows,
                           uint32_t offset, int *symbol) {
    sit_reader span = sit_get_span(&in);
    if (in.failed)
        return false;
    sit_bit_reader stream = sit_open_stream(span);
    uint16_t *entry_of_row = rows->entry + SIT_LEAD_ROWS;
    if (!read_tokens(coding, &stream, offset / 64 + 1, entry_of_row))
        return false;
    size_t entry = entry_of_row[offset / 64];
    for (size_t group = 0; group <= entry / SIT_GROUP_ENTRIES; group++)
        span = sit_get_span(&in);
    if (in.failed)
        return false;
    stream = sit_open_stream(span);
    unsigned state = sit_get_bits(&stream, (unsigned)coding->model->state_bits);
    uint64_t planes[SIT_MAX_PLANES] = {0};
    for (size_t read = 0; read <= entry % SIT_GROUP_ENTRIES; read++)
        read_entry(&stream, coding, &state, planes);
    *symbol = sit_entry_symbol(coding, planes, offset % 64);
    return !sit_stream_overrun(&stream);
}
