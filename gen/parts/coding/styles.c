/* Their models are fitted to made-up counts, with the shapes that real parts show. */
#include "gen/parts/coding/styles.h"

#include "tables/codec/jury_encoder.h"
#include "tables/codec/palette.h"

#include <stdlib.h>

/* Counts are roughly in thousands. A code that is not listed goes by the escape. */

static void count_tokens(uint32_t of[SIT_CODES], int last_kind) {
    /* Copies mostly end with a rank of black kings, a slice, or the block. */
    static const uint8_t buckets[][2] = {{0, 2},  {6, 3},  {7, 1},  {18, 2}, {19, 7},
                                         {21, 3}, {22, 3}, {23, 1}, {25, 1}, {SIT_LAST_BUCKET, 3}};
    bool after_copy = last_kind < SIT_COPY_KINDS;
    uint32_t by_kind[SIT_COPY_KINDS] = {4, 1, after_copy ? 6 : 25, 3};
    if (after_copy)
        by_kind[last_kind] = 0;
    for (int kind = 0; kind < SIT_COPY_KINDS; kind++)
        for (size_t i = 0; i < sizeof buckets / sizeof *buckets; i++)
            of[kind << SIT_BUCKET_BITS | buckets[i][0]] = by_kind[kind] * buckets[i][1];
    for (uint32_t number = 0; number < 3; number++) {
        of[SIT_FROM_FIRST_ENTRY << SIT_BUCKET_BITS | number] = after_copy ? 15 : 4;
        of[SIT_FROM_LAST_ENTRY << SIT_BUCKET_BITS | number] = (after_copy ? 40 : 6) / (1 + number);
    }
    of[SIT_NEW_ENTRY << SIT_BUCKET_BITS] = after_copy ? 400 : last_kind == SIT_NEW_ENTRY ? 130 : 30;
    of[SIT_ESCAPE] = 120;
}

/* The white king's squares that differ lie close together. `flip` is 255 where they are clear. */
static void count_clusters(uint32_t of[SIT_CODES], unsigned flip, uint32_t weight) {
    static const uint8_t clusters[][2] = {{1, 10}, {3, 6}, {7, 4}, {5, 2}, {15, 2}, {31, 1}};
    for (size_t i = 0; i < sizeof clusters / sizeof *clusters; i++)
        for (unsigned bits = clusters[i][0]; bits < SIT_CODES; bits *= 2)
            of[bits ^ flip] += weight * clusters[i][1];
}

static void count_palettes(sit_item_counts *counts) {
    for (int context = 0; context < SIT_TOKEN_KINDS; context++)
        count_tokens(counts->of[context], context);
    for (int context = SIT_SHAPE_CONTEXT; context < SIT_RANK_CONTEXT; context++) {
        count_clusters(counts->of[context], 0, 4);
        counts->of[context][0] = 230;
        counts->of[context][SIT_ESCAPE] = 180;
    }
    const unsigned ranks_before[] = {1, 0, 255};
    for (int i = 0; i < 6; i++) {
        unsigned before = ranks_before[i / 2];
        uint32_t *of = counts->of[sit_rank_context(before, i % 2)];
        count_clusters(of, before ? 255 : 0, before == 255 ? 2 : 4);
        of[0] = before == 255 ? 0 : 130;
        of[255] = before == 255 ? 530 : before ? 50 : 0;
        of[SIT_ESCAPE] = before == 1 ? 300 : 80;
    }
}

static void count_votes(sit_item_counts *counts, int contexts) {
    enum { RIVAL = 128 };
    counts->of[0][0] = 10000;
    counts->of[SIT_WAVE_CONTEXT][0] = 900;
    counts->of[SIT_WAVE_CONTEXT][1] = 100;
    for (int context = 2; context < contexts; context++) {
        uint32_t *of = counts->of[context];
        uint32_t closeness = (uint32_t)(context - 2) % 3;
        uint32_t error = (uint32_t)(context - 2) / 6;
        of[0] = error ? 800 - 180 * closeness : 2400 - 700 * closeness;
        of[RIVAL] = 10 + 110 * closeness;
        for (uint32_t miss = 1; miss <= 6; miss++) {
            of[miss] = 80 / miss;
            of[SIT_CODES - miss] = 60 / (miss * miss);
        }
        of[SIT_ESCAPE] = 30;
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
    if (method == SIT_BY_VOTE)
        count_votes(counts, contexts);
    else
        count_palettes(counts);
    sit_model *model = sit_model_fit(counts, contexts, SIT_MIN_STATE_BITS);
    styles->style[styles->count++] = (sit_style){method, jury, model};
    free(counts);
    return model != NULL;
}

void sit_put_usual_styles(sit_metric metric, sit_buffer *out) {
    if (metric == SIT_DTH)
        return;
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
