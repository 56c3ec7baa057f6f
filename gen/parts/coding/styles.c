/* Their models are fitted to made-up counts, with the shapes that real parts show. */
#include "gen/parts/coding/styles.h"

#include "tables/codec/jury_encoder.h"
#include "tables/codec/palette.h"

#include <stdlib.h>

static uint32_t halved(uint32_t count, int times) { return times < 32 ? count >> times : 0; }

static void count_tokens(sit_item_counts *counts) {
    for (int context = 0; context < SIT_TOKEN_KINDS; context++) {
        uint32_t *of = counts->of[context];
        of[SIT_NEW_ENTRY << SIT_BUCKET_BITS] = 40000;
        for (int kind = 0; kind < SIT_NEW_ENTRY; kind++)
            for (int bucket = 0; bucket <= SIT_LAST_BUCKET; bucket++)
                of[kind << SIT_BUCKET_BITS | bucket] = 6000 / (uint32_t)(1 + bucket);
    }
}

static void count_planes(sit_item_counts *counts) {
    for (unsigned code = 0; code < SIT_CODES; code++) {
        for (int context = SIT_SHAPE_CONTEXT; context < SIT_RANK_CONTEXT; context++)
            counts->of[context][code] = halved(4000, sit_count(code));
        for (int context = SIT_RANK_CONTEXT; context < SIT_PALETTE_CONTEXTS; context++)
            counts->of[context][code] = halved(40000, 2 * sit_count((code ^ code >> 1) & 127));
    }
}

static void count_votes(sit_item_counts *counts, int contexts) {
    counts->of[0][0] = 100000;
    counts->of[SIT_WAVE_CONTEXT][0] = 90000;
    counts->of[SIT_WAVE_CONTEXT][1] = 10000;
    for (int context = 2; context < contexts; context++) {
        uint32_t *of = counts->of[context];
        int closeness = (context - 2) % 3;
        int error = (context - 2) / 6;
        of[0] = halved(1000000, closeness + error);
        of[128] = closeness ? 20000 : 5000;
        for (uint32_t miss = 1; miss < 24; miss++)
            of[miss] = of[SIT_CODES - miss] = 10000 / (miss * miss);
    }
}

/* Steps of the white king, the black king and the last piece, in positions. */
static sit_jury usual_jury(int block_bits) {
    static const uint32_t steps[2][6][2] = {
        {{1, 0}, {8, 0}, {64, 0}, {512, 0}, {1, 64}, {8, 512}},
        {{1, 0}, {8, 0}, {64, 0}, {512, 0}, {4096, 0}, {1, 64}}};
    static const uint32_t witnesses[] = {1, 8, 64};
    sit_coding coding = {.block_bits = block_bits};
    sit_jury jury = {0};
    for (int i = 0; i < sit_jury_voters(false); i++)
        for (int leg = 0; leg < 2; leg++)
            jury.back[i][leg] =
                sit_jury_distance(&coding, steps[block_bits > SIT_MIN_PART_BLOCK_BITS][i][leg]);
    for (int i = 0; i < sit_jury_witnesses(false); i++)
        jury.witness[i] = sit_jury_distance(&coding, witnesses[i]);
    return jury;
}

static bool add_style(sit_styles *styles, sit_method method, sit_jury jury) {
    sit_item_counts *counts = calloc(1, sizeof *counts);
    if (!counts)
        return false;
    int contexts = method == SIT_BY_VOTE ? sit_vote_contexts(&jury) : SIT_PALETTE_CONTEXTS;
    if (method == SIT_BY_VOTE) {
        count_votes(counts, contexts);
    } else {
        count_tokens(counts);
        count_planes(counts);
    }
    sit_model *model = sit_model_fit(counts, contexts, SIT_MIN_STATE_BITS);
    styles->style[styles->count++] = (sit_style){method, jury, model};
    free(counts);
    return model != NULL;
}

void sit_put_usual_styles(sit_metric metric, sit_buffer *out) {
    sit_styles styles = {0};
    if (add_style(&styles, SIT_BY_PALETTE, (sit_jury){0}) &&
        (metric == SIT_WDL ||
         (add_style(&styles, SIT_BY_VOTE, usual_jury(SIT_MIN_PART_BLOCK_BITS)) &&
          add_style(&styles, SIT_BY_VOTE, usual_jury(SIT_VOTED_PART_BLOCK_BITS)))))
        sit_styles_put(&styles, out);
    else
        out->failed = true;
    sit_styles_release(&styles);
}
