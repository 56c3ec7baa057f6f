/* A row leaves many of its bits free, so rows that differ can share an entry. Each entry gathers
 * the demands of the rows given to it, and a row joins the first likely entry that it does not
 * contradict. */
#include "tables/codec/palette.h"
#include "tables/codec/transform.h"

typedef struct {
    uint64_t ones[SIT_MAX_PLANES];
    uint64_t zeros[SIT_MAX_PLANES];
} demand;

/* Results have a plane for each step up, so that "at most" is a demand on single bits. */
static int working_planes(const sit_coding *coding) {
    return coding->metric == SIT_WDL ? coding->symbols - 1 : coding->planes;
}

static void demand_results(const sit_rank *bounds, uint64_t stored, int planes,
                           const sit_score *thresholds, demand *row) {
    uint64_t exact = stored & ~sit_row_signs(bounds);
    for (int plane = 0; plane < planes; plane++) {
        sit_rank gap[8];
        for (int rank = 0; rank < 8; rank++)
            gap[rank] = (bounds[rank] & SIT_SCORE_TOP) - thresholds[plane];
        uint64_t below = sit_row_signs(gap);
        row->ones[plane] = exact & ~below;
        row->zeros[plane] = stored & below;
    }
}

static inline sit_rank rank_codes(const sit_coding *coding, sit_rank scores) {
    sit_rank symbols = sit_rank_max(sit_rank_symbols(coding->runs, scores), sit_rank_of(0));
    return symbols ^ symbols >> 1;
}

/* A distance that is left to a capture is taken as a draw if it may be, since a palette is for
 * endings where most positions are. */
static void demand_distances(const sit_coding *coding, const sit_rank *bounds, uint64_t stored,
                             int draw_code, demand *row) {
    uint64_t bound = coding->metric == SIT_DTZ ? stored & ~sit_row_signs(bounds) : stored;
    sit_rank codes[8];
    sit_rank drawn[8];
    for (int rank = 0; rank < 8; rank++) {
        sit_rank most = bounds[rank] & SIT_SCORE_TOP;
        codes[rank] = sit_rank_choose(bounds[rank] < 0,
                                      sit_rank_min(most, sit_rank_of(SIT_SCORE_DRAW)), most);
        drawn[rank] = codes[rank] == SIT_SCORE_DRAW;
    }
    bool all_drawn = !(bound & ~sit_row_signs(drawn));
    for (int rank = 0; rank < 8 && !all_drawn; rank++)
        codes[rank] = rank_codes(coding, codes[rank]);
    for (int plane = 0; plane < coding->planes; plane++) {
        uint64_t set = draw_code >> plane & 1 ? ~0ULL : 0;
        if (!all_drawn) {
            sit_rank bits[8];
            for (int rank = 0; rank < 8; rank++)
                bits[rank] = (sit_rank)((sit_unsigned_rank)codes[rank] << (15 - plane));
            set = sit_row_signs(bits);
        }
        row->ones[plane] = bound & set;
        row->zeros[plane] = bound & ~set;
    }
}

static inline uint64_t clash(const sit_transform_job *job, const demand *row, int plane,
                             size_t entry) {
    return (row->ones[plane] & job->zeros[plane][entry]) |
           (row->zeros[plane] & job->ones[plane][entry]);
}

static inline bool fits(const sit_transform_job *job, const demand *row, int planes, size_t entry) {
    /* Two planes at once, as either alone would often pass and mislead the branch predictor. */
    for (int plane = 0; plane < planes; plane += 2)
        if (clash(job, row, plane, entry) |
            clash(job, row, plane + 1 < planes ? plane + 1 : plane, entry))
            return false;
    return true;
}

/* Returns `entries` if none fits. */
static size_t find_entry(const sit_transform_job *job, const demand *row, int planes, size_t number,
                         size_t entries) {
    static const size_t rows_back[] = {1, 64, 8};
    for (size_t i = 0; i < sizeof rows_back / sizeof *rows_back && entries; i++)
        if (number >= rows_back[i] &&
            fits(job, row, planes, job->entry_of_row[number - rows_back[i]]))
            return job->entry_of_row[number - rows_back[i]];
    size_t entry = 0;
    while (entry < entries && !fits(job, row, planes, entry))
        entry++;
    return entry;
}

static uint8_t *put_code(uint8_t *out, size_t code) {
    if (code >= SIT_LONG_CODES) {
        code -= SIT_LONG_CODES;
        *out++ = (uint8_t)(SIT_LONG_CODES + (code >> 8));
    }
    *out++ = (uint8_t)code;
    return out;
}

/* Of the bytes that meet the demands, the one seen most. */
static unsigned commonest_byte(uint32_t seen[256], unsigned ones, unsigned zeros) {
    unsigned best = ones;
    unsigned open = ~(ones | zeros) & 255;
    if (!ones || !zeros)
        best = zeros || (!ones && seen[0] >= seen[255]) ? 0 : 255;
    else
        for (unsigned some = open; some; some = (some - 1) & open)
            if (seen[ones | some] > seen[best])
                best = ones | some;
    seen[best]++;
    return best;
}

/* Decides the bits that are still free, in favour of bytes that are cheap to code. */
static void settle_plane(uint64_t *ones, const uint64_t *zeros, size_t entries) {
    uint32_t seen[256] = {0};
    for (size_t entry = 0; entry < entries; entry++)
        for (int shift = 0; shift < 64; shift += 8)
            ones[entry] |= (uint64_t)commonest_byte(seen, ones[entry] >> shift & 255,
                                                    zeros[entry] >> shift & 255)
                           << shift;
}

static void settle_palette(sit_transform_job *job, int planes, size_t entries) {
    for (int plane = 0; plane < planes; plane++) {
        /* A result that is below one step is below the next. */
        for (size_t entry = 0; plane && job->coding->metric == SIT_WDL && entry < entries; entry++)
            job->zeros[plane][entry] |= ~job->ones[plane - 1][entry];
        settle_plane(job->ones[plane], job->zeros[plane], entries);
    }
}

static uint8_t *put_palette(const sit_transform_job *job, size_t entries, uint8_t *out) {
    const sit_coding *coding = job->coding;
    for (int plane = 0; plane < coding->planes; plane++)
        for (size_t entry = 0; entry < entries; entry++, out += sizeof(uint64_t)) {
            uint64_t bits = coding->metric == SIT_WDL ? 0 : job->ones[plane][entry];
            /* Each step up changes one bit of the Gray code. */
            for (int step = 0; coding->metric == SIT_WDL && step + 1 < coding->symbols; step++)
                if ((sit_gray_code(step) ^ sit_gray_code(step + 1)) >> plane & 1)
                    bits ^= job->ones[step][entry];
            memcpy(out, &bits, sizeof bits);
        }
    return out;
}

void sit_transform_by_palette(sit_transform_job *job) {
    const sit_coding *coding = job->coding;
    int planes = working_planes(coding);
    sit_score thresholds[SIT_MAX_PLANES] = {0};
    for (int plane = 0; plane < planes && coding->metric == SIT_WDL; plane++)
        thresholds[plane] = sit_symbol_score(coding, plane + 1);

    int draw_code = rank_codes(coding, sit_rank_of(SIT_SCORE_DRAW))[0];

    uint8_t *out = job->plain;
    size_t entries = 0;
    size_t last = 0;
    demand row = {0};
    for (size_t number = 0; number < sit_block_rows(coding); number++) {
        job->entry_of_row[number] = (uint16_t)last;
        if (!job->stored[number])
            continue;
        const sit_rank *bounds = (const sit_rank *)job->bounds + 8 * number;
        if (coding->metric == SIT_WDL)
            demand_results(bounds, job->stored[number], planes, thresholds, &row);
        else
            demand_distances(coding, bounds, job->stored[number], draw_code, &row);
        size_t entry = find_entry(job, &row, planes, number, entries);
        bool fresh = entry == entries;
        entries += fresh;
        for (int plane = 0; plane < planes; plane++) {
            job->ones[plane][entry] = row.ones[plane] | (fresh ? 0 : job->ones[plane][entry]);
            job->zeros[plane][entry] = row.zeros[plane] | (fresh ? 0 : job->zeros[plane][entry]);
        }
        size_t code = SIT_FIRST_ENTRY + entry;
        if (fresh)
            code = SIT_NEXT_ENTRY;
        else if (entry == last)
            code = SIT_AS_LAST_ROW;
        else if (number >= 64 && entry == job->entry_of_row[number - 64])
            code = SIT_AS_LAST_SLICE;
        out = put_code(out, code);
        job->entry_of_row[number] = (uint16_t)(last = entry);
    }
    settle_palette(job, planes, entries);
    job->first_bytes = (size_t)(out - job->plain);
    job->all_bytes = (size_t)(put_palette(job, entries, out) - job->plain);
}
