#include "gen/parts/coding/fresh_clock.h"

typedef struct {
    const sit_stored_part *delays;
    sit_color side;
    int16_t move_rule_plies;
    sit_decoder *decoder;
    uint32_t held_block; /* that the decoder has, or UINT32_MAX */
} delaying;

static inline bool is_too_long(sit_score score, int16_t move_rule_plies) {
    int16_t plies = sit_plies_or_beyond(score);
    return (plies > move_rule_plies) & (plies <= SIT_MAX_PLIES);
}

static bool any_too_long(const sit_score row[64], int16_t move_rule_plies) {
    int16_t any = 0;
    for (int i = 0; i < 64; i++)
        any |= (int16_t)is_too_long(row[i], move_rule_plies);
    return any;
}

/* `index` is that of the row's first position. */
static sit_status delay_row(delaying *self, uint64_t index, sit_score row[64], sit_error *error) {
    const sit_stored_side *side = &self->delays->side[self->side];
    const sit_coding *coding = &side->own.coding;
    uint32_t block = (uint32_t)(index >> coding->block_bits);
    bool listed = sit_block_is_listed(side, block);
    if (listed && block != self->held_block) {
        size_t word_count = 0;
        sit_status status = sit_stored_part_read_block(self->delays, NULL, self->side, block, true,
                                                       self->decoder, &word_count, error);
        if (status != SIT_OK)
            return status;
        self->held_block = block;
    }
    uint32_t place = (uint32_t)index & ((1U << coding->block_bits) - 1);
    for (uint32_t i = 0; i < 64; i++) {
        if (!is_too_long(row[i], self->move_rule_plies))
            continue;
        int plies = sit_score_plies(row[i]);
        uint32_t asked = (uint32_t)(plies - self->move_rule_plies) << SIT_MAX_DELAY_BLOCK_BITS;
        int extra =
            listed
                ? sit_score_plies(sit_part_block_score(
                      coding, (const _Atomic(uint64_t) *)self->decoder->words, asked | (place + i)))
                : SIT_TOO_LATE;
        plies += 2 * extra;
        if (extra == SIT_TOO_LATE)
            row[i] = SIT_SCORE_DRAW;
        else
            row[i] = (sit_score)(sit_is_win(row[i]) ? sit_win_in(plies) : sit_loss_in(plies));
    }
    return SIT_OK;
}

sit_status sit_delay_mates(const sit_stored_part *delays, sit_color side, uint32_t group,
                           const sit_slice_scores kept[SIT_GROUP_SLICES], sit_decoder *decoder,
                           sit_error *error) {
    delaying self = {delays, side, (int16_t)delays->file->rules.move_rule_plies, decoder,
                     UINT32_MAX};
    sit_status status = SIT_OK;
    for (uint64_t i = 0; i < SIT_GROUP_SLICES && status == SIT_OK; i++) {
        uint64_t first = ((uint64_t)group * SIT_GROUP_SLICES + i) * SIT_SLICE_POSITIONS;
        sit_score *row = kept[i].scores;
        for (uint64_t rows = kept[i].rows; rows && status == SIT_OK; row += 64) {
            uint64_t index = first + 64 * (uint64_t)sit_pop(&rows);
            if (any_too_long(row, self.move_rule_plies))
                status = delay_row(&self, index, row, error);
        }
    }
    return status;
}
