/* A row leaves many of its bits free, so rows that differ can share an entry. Each entry gathers
 * the demands of the rows given to it, and a row may join any entry that it does not contradict.
 * Only when all rows have entries are the bits that are still free decided. */
#include "tables/codec/palette_encoder.h"

/* A result is exactly a symbol if that plane is clear and all before it are set. For "at most" the
 * first is enough. */
static SIT_ALWAYS_INLINE void demand_results(const sit_rank *bounds, uint64_t stored, int planes,
                                             const sit_rank *thresholds, sit_demand *row) {
    uint64_t exact = stored & ~sit_row_signs(bounds);
    for (int plane = 0; plane < planes; plane++) {
        sit_rank gap[8];
        for (int rank = 0; rank < 8; rank++)
            gap[rank] = (bounds[rank] & SIT_SCORE_TOP) - thresholds[plane];
        uint64_t below = sit_row_signs(gap);
        row[plane] = (sit_demand){exact & ~below, stored & below};
    }
}

/* A distance is either free or exact. One that is left to a capture is taken as a draw if it may
 * be, since a palette is for endings where most positions are. */
static void demand_distances(const sit_coding *coding, const sit_rank *bounds, uint64_t stored,
                             int draw_code, sit_demand *row) {
    sit_rank codes[8];
    sit_rank test[8];
    for (int rank = 0; rank < 8; rank++)
        test[rank] = bounds[rank] != SIT_BOUND_ANY;
    uint64_t bound = stored & sit_row_signs(test);
    for (int rank = 0; rank < 8 && bound; rank++) {
        codes[rank] = sit_rank_nearest(coding, bounds[rank]);
        if (coding->runs[SIT_DRAW_RUN].count && !coding->lengths_alone)
            codes[rank] = sit_rank_choose(bounds[rank] < 0,
                                          sit_rank_min(codes[rank], sit_rank_of(SIT_SCORE_DRAW)),
                                          codes[rank]);
        test[rank] = codes[rank] != SIT_SCORE_DRAW;
    }
    bool all_drawn = !bound || !(bound & sit_row_signs(test));
    for (int rank = 0; rank < 8 && !all_drawn; rank++) {
        sit_rank symbols =
            sit_rank_max(sit_rank_symbols(coding->runs, codes[rank]), sit_rank_of(0));
        codes[rank] = symbols ^ symbols >> 1;
    }
    for (int plane = 0; plane < coding->planes; plane++) {
        uint64_t set = draw_code >> plane & 1 ? ~0ULL : 0;
        for (int rank = 0; rank < 8 && !all_drawn; rank++)
            test[rank] = (sit_rank)((sit_unsigned_rank)codes[rank] << (15 - plane));
        set = all_drawn ? set : sit_row_signs(test);
        row[plane] = (sit_demand){bound & set, bound & ~set};
    }
}

static SIT_ALWAYS_INLINE void gather_demands(const sit_block_bounds *block, int planes,
                                             sit_demand *row) {
    const sit_coding *coding = block->coding;
    sit_rank thresholds[SIT_MAX_PLANES] = {{0}};
    for (int plane = 0; plane < planes && coding->metric == SIT_WDL; plane++)
        thresholds[plane] = sit_rank_of(sit_symbol_score(coding, plane + 1));
    int draw = sit_rank_symbols(coding->runs, sit_rank_of(SIT_SCORE_DRAW))[0];
    const sit_rank *bounds = (const sit_rank *)block->bounds;
    for (size_t i = 0, rows = sit_block_rows(coding); i < rows; i++, bounds += 8, row += planes) {
        if (!block->stored[i])
            memset(row, 0, (size_t)planes * sizeof *row);
        else if (coding->metric == SIT_WDL)
            demand_results(bounds, block->stored[i], planes, thresholds, row);
        else
            demand_distances(coding, bounds, block->stored[i], sit_gray_code(draw), row);
    }
}

/* What is known while rows are given their entries. */
typedef struct {
    const sit_demand *row_demands;
    sit_demand *entry_demands;
    uint16_t *entry_of_row;
    size_t planes, rows, entries;
    sit_item *items;
    unsigned last_kind;
} assigning;

static SIT_ALWAYS_INLINE bool fits(const assigning *at, size_t row, size_t entry) {
    const sit_demand *own = at->row_demands + row * at->planes;
    const sit_demand *met = at->entry_demands + entry * at->planes;
    /* All planes at once, as one alone would often pass and mislead the branch predictor. */
    uint64_t clash = 0;
    for (size_t plane = 0; plane < at->planes; plane++)
        clash |= (own[plane].ones & met[plane].zeros) | (own[plane].zeros & met[plane].ones);
    return !clash;
}

static SIT_ALWAYS_INLINE void join(const assigning *at, size_t row, size_t entry) {
    const sit_demand *own = at->row_demands + row * at->planes;
    sit_demand *met = at->entry_demands + entry * at->planes;
    for (size_t plane = 0; plane < at->planes; plane++) {
        met[plane].ones |= own[plane].ones;
        met[plane].zeros |= own[plane].zeros;
    }
    at->entry_of_row[row] = (uint16_t)entry;
}

static SIT_ALWAYS_INLINE void start_entry(assigning *at, size_t row) {
    memset(at->entry_demands + at->entries * at->planes, 0, at->planes * sizeof(sit_demand));
    join(at, row, at->entries++);
}

/* How many rows from `row` up to `end` can copy their entries. Unless they are `joining`, they may
 * yet contradict one another. */
static SIT_ALWAYS_INLINE size_t copy_run(const assigning *at, size_t row, size_t end, unsigned kind,
                                         bool joining) {
    const uint16_t *source = at->entry_of_row - sit_copy_distance(kind);
    size_t next = row;
    for (; next < end && fits(at, next, source[next]); next++) {
        at->entry_of_row[next] = source[next];
        if (joining)
            join(at, next, source[next]);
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

/* Returns the number of entries. Inlined, so that `planes` may be a constant. */
static SIT_ALWAYS_INLINE size_t assign_entries(const sit_block_bounds *block, int planes,
                                               sit_palette_work *work, sit_streams *out) {
    gather_demands(block, planes, work->rows);
    assigning at = {.row_demands = work->rows,
                    .entry_demands = work->entries,
                    .entry_of_row = work->chosen.entry + SIT_LEAD_ROWS,
                    .planes = (size_t)planes,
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

static bool allows(unsigned ones, unsigned zeros, unsigned rank) {
    return !(ones & ~rank) && !(zeros & rank);
}

/* Decides a plane's free bits so that few ranks are unlike the one before, and puts it. */
static sit_item *put_plane(sit_demand demand, int plane, uint64_t *bits, sit_item *out) {
    sit_item *shape = out++;
    *shape = sit_code_item(sit_shape_context(plane), 0);
    *bits = ~0ULL;
    unsigned rank = 255;
    unsigned earlier = 0;
    for (unsigned at = 0; at < 64;) {
        unsigned ones = demand.ones >> at & 255;
        unsigned zeros = demand.zeros >> at & 255;
        unsigned end = at + 8;
        if (!allows(ones, zeros, rank)) {
            for (; end < 64 && !(ones & demand.zeros >> end) && !(zeros & demand.ones >> end);
                 end += 8) {
                ones |= demand.ones >> end & 255;
                zeros |= demand.zeros >> end & 255;
            }
            unsigned next = allows(ones, zeros, earlier) ? earlier
                            : !ones                      ? 0
                            : !zeros                     ? 255
                                                         : (rank | ones) & ~zeros;
            *shape |= (sit_item)(1U << at / 8);
            *out++ =
                sit_code_item(sit_rank_context(rank, end == 64), next == earlier ? rank : next);
            *bits ^= (rank ^ next) * (0x0101010101010101ULL << at);
            earlier = rank;
            rank = next;
        }
        at = end;
    }
    return out;
}

static sit_item *put_entry(const sit_coding *coding, const sit_demand *demands,
                           uint64_t planes[SIT_MAX_PLANES], sit_item *out) {
    uint64_t open = ~0ULL;
    for (int plane = 0; plane < sit_entry_planes(coding); plane++) {
        planes[plane] = 0;
        if (open)
            out = put_plane((sit_demand){demands[plane].ones, demands[plane].zeros & open}, plane,
                            &planes[plane], out);
        if (coding->metric == SIT_WDL)
            open = planes[plane] &= open;
    }
    return out;
}

/* The symbol that meets an entry's demands at every square, or -1. */
static int constant_of(const sit_coding *coding, const sit_demand *demands) {
    uint64_t planes[SIT_MAX_PLANES] = {0};
    for (int plane = 0; plane < sit_entry_planes(coding); plane++) {
        if (demands[plane].ones && demands[plane].zeros)
            return -1;
        planes[plane] = demands[plane].ones != 0;
    }
    return sit_entry_symbol(coding, planes, 0);
}

int sit_transform_by_palette(const sit_block_bounds *block, sit_palette_work *work,
                             sit_streams *out) {
    const sit_coding *coding = block->coding;
    int planes = sit_entry_planes(coding);
    size_t entries = planes == 1   ? assign_entries(block, 1, work, out)
                     : planes == 2 ? assign_entries(block, 2, work, out)
                     : planes == 4 ? assign_entries(block, 4, work, out)
                                   : assign_entries(block, planes, work, out);
    int constant = entries == 1 ? constant_of(coding, work->entries) : -1;
    sit_item *items = out->items + out->end[0];
    for (size_t entry = 0; entry < entries && constant < 0; entry++) {
        uint64_t settled[SIT_MAX_PLANES];
        items = put_entry(coding, work->entries + entry * (size_t)planes, settled, items);
        if ((entry + 1) % SIT_GROUP_ENTRIES == 0 || entry + 1 == entries)
            sit_end_stream(out, items);
    }
    return constant;
}
