/* A row leaves many of its bits free, so rows that differ can share an entry. Each entry gathers
 * the demands of the rows given to it, and a row may join any entry that it does not contradict.
 * Only when all rows have entries are the bits that are still free decided. */
#include "tables/codec/palette_encoder.h"

#include "tables/codec/plane_encoder.h"

#define EACH_STRETCH() for (int stretch = 0; stretch < SIT_ROW_STRETCHES; stretch++)

/* A result is exactly a symbol if that plane is clear and all before it are set. For "at most" the
 * first is enough. */
static SIT_ALWAYS_INLINE void demand_results(const sit_stretch *bounds, uint64_t stored, int planes,
                                             const sit_stretch *thresholds, uint64_t *ones,
                                             uint64_t *zeros) {
    uint64_t exact = stored & ~sit_row_signs(bounds);
    for (int plane = 0; plane < planes; plane++) {
        sit_stretch gap[SIT_ROW_STRETCHES];
        EACH_STRETCH ()
            gap[stretch] = (bounds[stretch] & SIT_SCORE_TOP) - thresholds[plane];
        uint64_t below = sit_row_signs(gap);
        ones[plane] = exact & ~below;
        zeros[plane] = stored & below;
    }
}

/* A distance is either free or exact. One that is left to a capture is taken as a draw if it may
 * be, since a palette is for endings where most positions are. */
static SIT_ALWAYS_INLINE void demand_distances(const sit_coding *coding, const sit_stretch *bounds,
                                               uint64_t stored, int draw_code, uint64_t *ones,
                                               uint64_t *zeros) {
    sit_stretch codes[SIT_ROW_STRETCHES];
    sit_stretch test[SIT_ROW_STRETCHES];
    EACH_STRETCH ()
        test[stretch] = bounds[stretch] != SIT_BOUND_ANY;
    uint64_t bound = stored & sit_row_signs(test);
    if (!bound)
        return;
    EACH_STRETCH () {
        codes[stretch] = sit_stretch_nearest(coding, bounds[stretch]);
        if (coding->runs[SIT_DRAW_RUN].count && !coding->lengths_alone)
            codes[stretch] = sit_stretch_min(codes[stretch],
                                             sit_stretch_max((bounds[stretch] >= 0) & SIT_SCORE_TOP,
                                                             sit_stretch_of(SIT_SCORE_DRAW)));
        test[stretch] = codes[stretch] != SIT_SCORE_DRAW;
    }
    bool all_drawn = !(bound & sit_row_signs(test));
    for (int stretch = 0; stretch < SIT_ROW_STRETCHES && !all_drawn; stretch++) {
        sit_stretch symbols =
            sit_stretch_max(sit_stretch_symbols(coding->runs, codes[stretch]), sit_stretch_of(0));
        codes[stretch] = symbols ^ symbols >> 1;
    }
    for (int plane = 0; plane < coding->planes; plane++) {
        uint64_t set = draw_code >> plane & 1 ? ~0ULL : 0;
        for (int stretch = 0; stretch < SIT_ROW_STRETCHES && !all_drawn; stretch++)
            test[stretch] = (sit_stretch)((sit_unsigned_stretch)codes[stretch] << (15 - plane));
        set = all_drawn ? set : sit_row_signs(test);
        ones[plane] = bound & set;
        zeros[plane] = bound & ~set;
    }
}

/* Where draws are free most rows of a part demand nothing. Those get no demands, but for the first.
 */
static inline bool skips_void_rows(const sit_block_bounds *block) {
    return block->sparse && block->coding->lengths_alone;
}

/* For a sparse block. */
static inline bool is_mostly_drawn(const sit_block_bounds *block) {
    size_t rows = sit_block_rows(block->coding);
    size_t kept = 0;
    for (size_t i = 0; i < rows / 64; i++)
        kept += (size_t)sit_count(block->sparse->kept[i]);
    return !skips_void_rows(block) && 4 * kept < 3 * rows;
}

/* `drawn` gets those of a row with a draw at every square. */
static SIT_ALWAYS_INLINE void gather_demands(const sit_block_bounds *block, size_t padded,
                                             uint64_t *demands, uint64_t *drawn) {
    const sit_coding coding = *block->coding; /* a copy, which the stores cannot be changing */
    int planes = padded <= 2 ? (int)padded : sit_entry_planes(&coding);
    sit_stretch thresholds[SIT_MAX_PLANES] = {{0}};
    for (int plane = 0; plane < planes && coding.metric == SIT_WDL; plane++)
        thresholds[plane] = sit_stretch_of(sit_symbol_score(&coding, plane + 1));
    int draw = sit_stretch_symbols(coding.runs, sit_stretch_of(SIT_SCORE_DRAW))[0];
    const sit_stretch *bounds = (const sit_stretch *)block->bounds;
    const sit_sparse_rows *sparse = block->sparse;
    const uint64_t *stored = sparse ? sparse->stored : block->stored;
    /* The planes that a draw has set, if there is any draw. */
    unsigned ones = draw < 0                   ? 0
                    : coding.metric == SIT_WDL ? (1U << draw) - 1
                                               : (unsigned)sit_gray_code(draw);
    size_t rows = sit_block_rows(&coding);
    bool skips = skips_void_rows(block);
    for (int plane = 0; plane < planes; plane++)
        drawn[(ones >> plane & 1 ? 0 : padded) + plane] = ~0ULL;
    memset(demands, 0, (skips ? 1 : rows) * 2 * padded * sizeof *demands);
    for (size_t first = 0; first < rows; first += 64) {
        uint64_t kept = sparse ? sparse->kept[first / 64] : ~0ULL >> (rows < 64 ? 64 - rows : 0);
        for (int plane = 0; plane < planes && sparse && !skips; plane++) {
            uint64_t *own = demands + 2 * padded * first + (ones >> plane & 1 ? 0 : padded) + plane;
            for (size_t i = 0; i < 64; i++)
                own[2 * padded * i] = stored[first + i];
        }
        for (; kept; bounds += SIT_ROW_STRETCHES) {
            size_t i = first + (size_t)sit_pop(&kept);
            uint64_t *row = demands + 2 * padded * i;
            if (sparse) {
                SIT_UNROLL
                for (size_t plane = 0; plane < padded; plane++)
                    row[plane] = row[padded + plane] = 0;
            }
            if (stored[i] && coding.metric == SIT_WDL)
                demand_results(bounds, stored[i], planes, thresholds, row, row + padded);
            else if (stored[i])
                demand_distances(&coding, bounds, stored[i], sit_gray_code(draw), row,
                                 row + padded);
        }
    }
}

/* What is known while rows are given their entries. */
typedef struct {
    const uint64_t *row_demands;
    const uint64_t *kept; /* NULL unless the block is sparse */
    bool skips_void_rows;
    /* In a block that is mostly draws, the first entry that a drawn row starts is given draws at
     * every square. Drawn rows can then copy it with no test. */
    const uint64_t *drawn_demands; /* NULL for no such entry */
    size_t drawn_entry;            /* SIZE_MAX until there is one */
    uint64_t *entry_demands;
    uint16_t *entry_of_row;
    size_t planes, rows, entries; /* the planes as padded */
    sit_item *items;
    unsigned last_kind;
} assigning;

/* All planes at once, as one alone would often pass and mislead the branch predictor. */
static SIT_ALWAYS_INLINE bool fits(const assigning *at, size_t row, size_t entry) {
    const uint64_t *own = at->row_demands + 2 * row * at->planes;
    const uint64_t *met = at->entry_demands + 2 * entry * at->planes;
    size_t half = at->planes * sizeof *own;
    if (half < SIT_VECTOR_BYTES) {
        uint64_t clash = 0;
        for (size_t plane = 0; plane < at->planes; plane++)
            clash |=
                (own[plane] & met[at->planes + plane]) | (own[at->planes + plane] & met[plane]);
        return !clash;
    }
    sit_bytes clash = sit_bytes_of(0);
    for (size_t i = 0; i < 2 * half; i += SIT_VECTOR_BYTES)
        clash = sit_bytes_or(clash, sit_bytes_and(sit_bytes_at((const uint8_t *)own + i),
                                                  sit_bytes_at((const uint8_t *)met + (i ^ half))));
    return sit_bytes_set(sit_bytes_equal(clash, sit_bytes_of(0))) ==
           ~0ULL >> (64 - SIT_VECTOR_BYTES);
}

static SIT_ALWAYS_INLINE void join(const assigning *at, size_t row, size_t entry) {
    const uint64_t *restrict own = at->row_demands + 2 * row * at->planes;
    uint64_t *restrict met = at->entry_demands + 2 * entry * at->planes;
    for (size_t i = 0; i < 2 * at->planes; i++)
        met[i] |= own[i];
    at->entry_of_row[row] = (uint16_t)entry;
}

static SIT_ALWAYS_INLINE void start_entry(assigning *at, size_t row) {
    uint64_t *met = at->entry_demands + 2 * at->entries * at->planes;
    memset(met, 0, 2 * at->planes * sizeof *met);
    if (at->drawn_demands && at->drawn_entry == SIZE_MAX && !(at->kept[row / 64] >> row % 64 & 1)) {
        memcpy(met, at->drawn_demands, 2 * at->planes * sizeof *met);
        at->drawn_entry = at->entries;
    }
    join(at, row, at->entries++);
}

/* The first row from `row` on that is kept, or else `end`. */
static inline size_t next_kept(const uint64_t *kept, size_t row, size_t end) {
    while (row < end && !(kept[row / 64] >> row % 64))
        row = (row | 63) + 1;
    row += row < end ? (size_t)sit_first(kept[row / 64] >> row % 64) : 0;
    return row < end ? row : end;
}

/* These two copy the entries of rows up to `end`, and return where they have stopped. They may
 * write a few more, which are not yet settled. */
typedef uint16_t row_entries
    __attribute__((vector_size(SIT_ROWS_AT_ONCE * sizeof(uint16_t)), aligned(2), may_alias));

static inline row_entries entries_to_copy(const assigning *at, size_t row, unsigned kind) {
    const uint16_t *source = at->entry_of_row + row - sit_copy_distance(kind);
    if (sit_copy_distance(kind) == 1)
        return (row_entries){0} + *source;
    return *(const row_entries *)source;
}

static inline size_t copy_void_rows(const assigning *at, size_t row, size_t end, unsigned kind) {
    for (; row < end; row += SIT_ROWS_AT_ONCE)
        *(row_entries *)(at->entry_of_row + row) = entries_to_copy(at, row, kind);
    return end;
}

static inline size_t copy_drawn_rows(const assigning *at, size_t row, size_t end, unsigned kind) {
    const row_entries drawn = (row_entries){0} + (uint16_t)at->drawn_entry;
    for (; row < end; row += SIT_ROWS_AT_ONCE) {
        row_entries others = entries_to_copy(at, row, kind) ^ drawn;
        uint64_t halves[2];
        memcpy(halves, &others, sizeof halves);
        *(row_entries *)(at->entry_of_row + row) = drawn;
        if (halves[0] | halves[1]) {
            row += (size_t)(halves[0] ? sit_first(halves[0]) : 64 + sit_first(halves[1])) / 16;
            break;
        }
    }
    return row < end ? row : end;
}

/* How many rows from `row` up to `end` can copy their entries. Unless they are `joining`, they may
 * yet contradict one another. */
static SIT_ALWAYS_INLINE size_t copy_run(const assigning *at, size_t row, size_t end, unsigned kind,
                                         bool joining) {
    const uint16_t *source = at->entry_of_row - sit_copy_distance(kind);
    size_t next = row;
    while (next < end) {
        if (at->skips_void_rows)
            next = copy_void_rows(at, next, next_kept(at->kept, next, end), kind);
        else if (source[next] == at->drawn_entry)
            next = copy_drawn_rows(at, next, next_kept(at->kept, next, end), kind);
        if (next == end || !fits(at, next, source[next]))
            break;
        at->entry_of_row[next] = source[next];
        if (joining)
            join(at, next, source[next]);
        next++;
    }
    return next - row;
}

static SIT_ALWAYS_INLINE void put_token(assigning *at, unsigned kind, size_t number) {
    unsigned bucket = number > SIT_GREATEST_NUMBER ? SIT_LAST_BUCKET : (unsigned)number;
    unsigned bits = 0;
    if (number >= SIT_PLAIN_BUCKETS && number <= SIT_GREATEST_NUMBER) {
        bits = 30 - (unsigned)__builtin_clz((unsigned)number);
        bucket = SIT_PLAIN_BUCKETS + 2 * (bits - 3) + (number >> bits & 1);
    }
    *at->items++ = sit_code_item(at->last_kind, kind << SIT_BUCKET_BITS | bucket);
    for (unsigned count = 0; bits; bits -= count, number >>= count) {
        count = bits < 8 ? bits : 8;
        *at->items++ = sit_bits_item(number & ((1U << count) - 1), count);
    }
    at->last_kind = kind;
}

/* Returns how many rows it has covered, which may be none. */
static SIT_ALWAYS_INLINE size_t put_copy(assigning *at, size_t row) {
    /* A run this long is taken without a look at the others. */
    enum { LONG_RUN = 48 };
    static const unsigned likeliest_first[SIT_COPY_KINDS] = {2, 0, 1, 3};
    size_t end = row + LONG_RUN < at->rows ? row + LONG_RUN : at->rows;
    size_t longest = 0;
    unsigned kind = 0;
    for (int i = 0; i < SIT_COPY_KINDS && row + longest < end; i++) {
        size_t length = copy_run(at, row, end, likeliest_first[i], false);
        kind = length > longest ? likeliest_first[i] : kind;
        longest = length > longest ? length : longest;
    }
    if (!longest)
        return 0;
    size_t length = copy_run(at, row, at->rows, kind, true);
    if (row + length == at->rows) {
        put_token(at, kind, SIZE_MAX);
        return length;
    }
    length = length <= SIT_GREATEST_NUMBER ? length : SIT_GREATEST_NUMBER + 1;
    put_token(at, kind, length - 1);
    return length;
}

/* The entries that rows share most are the first and the latest. */
static SIT_ALWAYS_INLINE void put_named(assigning *at, size_t row) {
    for (size_t number = 0; 2 * number < at->entries; number++) {
        bool from_first = fits(at, row, number);
        if (from_first || fits(at, row, at->entries - 1 - number)) {
            join(at, row, from_first ? number : at->entries - 1 - number);
            put_token(at, from_first ? SIT_FROM_FIRST_ENTRY : SIT_FROM_LAST_ENTRY, number);
            return;
        }
    }
    start_entry(at, row);
    put_token(at, SIT_NEW_ENTRY, 0);
}

/* Returns the number of entries. Inlined, so that the padded `planes` are a constant. */
static SIT_ALWAYS_INLINE size_t assign_entries(const sit_block_bounds *block, size_t planes,
                                               sit_palette_work *work, sit_streams *out) {
    uint64_t drawn_demands[2 * 16] = {0};
    gather_demands(block, planes, work->rows, drawn_demands);
    assigning at = {.row_demands = work->rows,
                    .kept = block->sparse ? block->sparse->kept : NULL,
                    .skips_void_rows = skips_void_rows(block),
                    .drawn_demands = block->sparse && is_mostly_drawn(block) ? drawn_demands : NULL,
                    .drawn_entry = SIZE_MAX,
                    .entry_demands = work->entries,
                    .entry_of_row = work->chosen + SIT_LEAD_ROWS,
                    .planes = planes,
                    .rows = sit_block_rows(block->coding),
                    .items = out->items,
                    .last_kind = SIT_NEW_ENTRY};
    start_entry(&at, 0);
    for (size_t row = 1; row < at.rows;) {
        size_t copied = put_copy(&at, row);
        if (!copied)
            put_named(&at, row);
        row += copied ? copied : 1;
    }
    out->count = 0;
    sit_end_stream(out, at.items);
    return at.entries;
}

static sit_item *put_entry(const sit_coding *coding, const uint64_t *ones, const uint64_t *zeros,
                           uint64_t planes[SIT_MAX_PLANES], sit_item *out) {
    uint64_t open = ~0ULL;
    for (int plane = 0; plane < sit_entry_planes(coding); plane++) {
        planes[plane] = 0;
        sit_plane_demand demand = {plane, ones[plane], zeros[plane] & open};
        if (open && coding->searches_planes && coding->model)
            out = sit_put_shortest_plane(coding->model, &demand, &planes[plane], out);
        else if (open)
            out = sit_put_plane(&demand, &planes[plane], out);
        if (coding->metric == SIT_WDL)
            open = planes[plane] &= open;
    }
    return out;
}

/* The symbol that meets an entry's demands at every square, or -1. */
static int constant_of(const sit_coding *coding, const uint64_t *ones, const uint64_t *zeros) {
    int symbol = 0;
    for (int plane = sit_entry_planes(coding) - 1; plane >= 0; plane--) {
        if (ones[plane] && zeros[plane])
            return -1;
        int bit = ones[plane] != 0;
        if (coding->metric == SIT_WDL)
            symbol = bit ? symbol + 1 : 0;
        else
            symbol += symbol + (bit ^ (symbol & 1));
    }
    return symbol;
}

int SIT_BUILT(transform_by_palette)(const sit_block_bounds *block, sit_palette_work *work,
                                    sit_streams *out) {
    const sit_coding *coding = block->coding;
    size_t planes = 1;
    while (planes < (size_t)sit_entry_planes(coding))
        planes *= 2;
    size_t entries = planes == 1   ? assign_entries(block, 1, work, out)
                     : planes == 2 ? assign_entries(block, 2, work, out)
                     : planes == 4 ? assign_entries(block, 4, work, out)
                     : planes == 8 ? assign_entries(block, 8, work, out)
                                   : assign_entries(block, 16, work, out);
    int constant = entries == 1 ? constant_of(coding, work->entries, work->entries + planes) : -1;
    sit_item *items = out->items + out->end[0];
    for (size_t entry = 0; entry < entries && constant < 0; entry++) {
        uint64_t settled[SIT_MAX_PLANES];
        const uint64_t *ones = work->entries + 2 * entry * planes;
        items = put_entry(coding, ones, ones + planes, settled, items);
        if ((entry + 1) % SIT_GROUP_ENTRIES == 0 || entry + 1 == entries)
            sit_end_stream(out, items);
    }
    return constant;
}
