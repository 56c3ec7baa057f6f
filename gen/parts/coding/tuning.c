/* A small side takes one of its file's styles. A large one has its own, fitted to a sample that is
 * a small share of it. */
#include "gen/parts/coding/tuning.h"

#include "gen/parts/coding/styles.h"

#include <stdlib.h>

enum {
    /* A model takes about as long to fit as so many rows take to code, and some hundred bytes. */
    ROWS_WORTH_A_MODEL = 1 << 14,
    SAMPLE_SHARE = 8,
    LEAST_SAMPLE_SLICES = 64,
    MOST_SAMPLE_SLICES = 1024,
    JURY_SAMPLES = 2,
    /* As for whole tables: a probe that misses the cache takes time that follows these. */
    PALETTE_GOAL_BYTES = 320
};

typedef struct {
    const sit_side_to_code *side;
    sit_part_scratch *scratch;
} sampler;

/* Makes the bounds of a block that keeps rows. Steps of the golden section spread the samples. */
static const sit_sparse_rows *take_sample(const sampler *from, const sit_coding *coding,
                                          uint32_t number) {
    const sit_part_scores *scores = from->side->scores;
    uint32_t blocks = sit_part_blocks(&scores->index, coding->block_bits);
    uint32_t block = (uint32_t)((uint64_t)((number + 1) * 0x9E3779B9U) * blocks >> 32);
    while (!sit_part_block_is_wanted(scores, coding->block_bits, block))
        block = (block + 1) % blocks;
    return sit_part_block_bounds(scores, from->side->content, coding, block, from->scratch->scores,
                                 &from->scratch->sparse);
}

static uint32_t sample_blocks(const sampler *from, const sit_coding *coding) {
    uint32_t slices = from->side->census.slices / SAMPLE_SHARE;
    slices = slices < LEAST_SAMPLE_SLICES ? LEAST_SAMPLE_SLICES : slices;
    slices = slices > MOST_SAMPLE_SLICES ? MOST_SAMPLE_SLICES : slices;
    return slices >> (coding->block_bits - SIT_MIN_PART_BLOCK_BITS);
}

static bool choose_jury(const sampler *from, sit_coding *coding) {
    sit_voter_hits *hits = calloc(JURY_SAMPLES, sizeof *hits);
    uint32_t blocks = sample_blocks(from, coding) / 2;
    blocks = blocks < 32 ? blocks : 32;
    for (uint32_t i = 0; hits && i < blocks; i++) {
        take_sample(from, coding, i);
        sit_sample_block(from->scratch->encoder, coding, SIT_WHITE, 0, from->scratch->scores,
                         1 + JURY_SAMPLES * SIT_SAMPLED_WAVES / blocks, &hits[i % JURY_SAMPLES]);
    }
    if (hits)
        sit_choose_jury(coding, hits, JURY_SAMPLES, 0);
    free(hits);
    return hits != NULL;
}

/* What so many sampled blocks take, or 0 if memory is short. It leaves their counts in `trial`. */
static uint64_t try_sample(const sampler *from, const sit_coding *coding, uint32_t blocks,
                           sit_trial *trial) {
    memset(trial, 0, sizeof *trial);
    for (uint32_t i = 0; i < blocks; i++) {
        const sit_sparse_rows *sparse = take_sample(from, coding, i);
        sit_try_part_blocks(from->scratch->encoder, coding, from->scratch->scores, sparse, 1,
                            trial);
    }
    uint64_t bits = sit_counted_bits(&trial->counts, sit_coding_contexts(coding));
    return trial->failed ? 0 : trial->other_bytes + bits / 8;
}

/* A palette is several times quicker to code and to read, so a vote must be clearly smaller. Both
 * are tried on the same blocks. */
static bool palette_will_do(const sampler *from, const sit_coding *voted, sit_trial *trial) {
    sit_coding listed = *voted;
    listed.method = SIT_BY_PALETTE;
    uint32_t blocks = 1 + sample_blocks(from, voted) / 8;
    return 3 * try_sample(from, &listed, blocks, trial) <=
           4 * try_sample(from, voted, blocks, trial);
}

static bool fit_model(const sampler *from, sit_coding *coding, sit_trial *trial) {
    uint32_t blocks = sample_blocks(from, coding);
    uint64_t bytes = try_sample(from, coding, blocks, trial) / blocks;
    if (bytes)
        coding->model =
            sit_model_fit(&trial->counts, sit_coding_contexts(coding), SIT_MIN_STATE_BITS);
    for (; coding->method == SIT_BY_PALETTE && bytes / 2 >= PALETTE_GOAL_BYTES &&
           coding->block_bits > SIT_MIN_PART_BLOCK_BITS + 1;
         bytes /= 2)
        coding->block_bits--;
    return coding->model != NULL;
}

static bool make_own_style(const sampler *from, sit_coding *coding) {
    sit_trial *trial = malloc(sizeof *trial);
    bool enough = trial && (coding->method != SIT_BY_VOTE || choose_jury(from, coding));
    if (enough && coding->method == SIT_BY_VOTE && palette_will_do(from, coding, trial)) {
        coding->method = SIT_BY_PALETTE;
        coding->block_bits += coding->block_bits == SIT_VOTED_PART_BLOCK_BITS + 1;
    }
    enough = enough && fit_model(from, coding, trial);
    free(trial);
    return enough;
}

/* Without a trial, it takes many mates of many lengths to be worth a vote. */
static sit_method method_for(const sit_part_census *census, const sit_coding *coding,
                             bool is_large) {
    uint64_t mates = census->placements[SIT_LOST] + census->placements[SIT_WON];
    if (coding->metric == SIT_WDL || coding->symbols <= (is_large ? 1 : 8) ||
        mates < (uint64_t)census->slices * SIT_SLICE_POSITIONS / 16)
        return SIT_BY_PALETTE;
    return coding->symbols <= SIT_MAX_VOTED_SYMBOLS ? SIT_BY_VOTE : SIT_BY_PREDICTION;
}

/* Of the styles with the method, the first is for the smallest blocks and the last for the rest. */
static int style_for(const sit_styles *styles, const sit_coding *coding) {
    int found = 0;
    for (int i = 0; i < styles->count; i++)
        if (styles->style[i].method == coding->method &&
            (!found || coding->block_bits > SIT_MIN_PART_BLOCK_BITS))
            found = i + 1;
    return found;
}

bool sit_tune_part_side(const sit_side_to_code *side, sit_part_scratch *scratch,
                        sit_part_coding *own) {
    if (side->content.metric == SIT_DTH) {
        *own =
            (sit_part_coding){sit_coding_for_delay_census(&side->census, &side->scores->index), 0};
        return true;
    }
    const sit_part_census *stored = side->is_left ? &(sit_part_census){0} : &side->census;
    *own = (sit_part_coding){sit_coding_for_census(stored, side->content), 0};
    sit_coding *coding = &own->coding;
    if (!coding->symbols)
        return true;
    bool is_large = side->census.rows >= ROWS_WORTH_A_MODEL && coding->symbols > 1;
    sit_coding_set_style(coding,
                         &(sit_style){.method = method_for(&side->census, coding, is_large)});
    /* Twice the block saves a tenth of a vote's bytes, and a root reads dozens of blocks. */
    if (coding->method != SIT_BY_PALETTE)
        coding->block_bits =
            SIT_VOTED_PART_BLOCK_BITS + (is_large && coding->method == SIT_BY_VOTE);
    if (side->scores->index.slices == 1)
        coding->block_bits = SIT_MIN_PART_BLOCK_BITS;
    own->style = is_large ? 0 : style_for(side->styles, coding);
    if (own->style) {
        coding->jury = side->styles->style[own->style - 1].jury;
        coding->model = side->styles->style[own->style - 1].model;
        return true;
    }
    /* This method needs no model. */
    if (coding->symbols == 1)
        coding->method = SIT_BY_PREDICTION;
    return coding->method == SIT_BY_PREDICTION || make_own_style(&(sampler){side, scratch}, coding);
}
