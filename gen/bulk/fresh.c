#include "gen/bulk/fresh.h"

#include "probe/judge.h"
#include "probe/mates.h"

static sit_status result_of(sit_prober *prober, const sit_position *position, sit_score dtm,
                            sit_score *score) {
    sit_clocks fresh = {0};
    sit_clocks_settle(&fresh, &prober->set->rules, position);
    sit_subject subject = sit_subject_of(prober, position);
    subject.scores[SIT_DTM] = dtm;
    sit_judgement found = {SITB_UNKNOWN, SIT_NO_DRAW_RULE};
    sit_status status = sit_judge(&subject, &fresh, &found);
    sitb_result result = found.result;
    bool decisive = result == SITB_WIN || result == SITB_LOSS;
    if (status == SIT_OK && !decisive && result != SITB_CURSED_WIN && result != SITB_BLESSED_LOSS)
        return SIT_MISSING;
    *score = decisive ? SIT_SCORE_WIN : SIT_SCORE_CURSED;
    return status;
}

sit_status sit_fresh_results(sit_fresh_chunk chunk, sit_score *scores, sit_error *error) {
    const sit_rules *rules = &chunk.set->rules;
    int sure = sit_rules_longest_sure_win_plies(rules, chunk.layout->material);
    int fitting = sit_rules_longest_fitting_mate_plies(rules, chunk.layout->material);
    if (chunk.side == SIT_BLACK || fitting < sure)
        sure = fitting;
    sit_prober prober;
    sit_prober_init(&prober, chunk.set, error);
    sit_status status = SIT_OK;
    for (size_t i = 0; i < sit_chunk_positions(chunk.layout) && status == SIT_OK; i++) {
        if (!sit_has_plies(scores[i]))
            continue;
        sit_score result = SIT_SCORE_WIN;
        if (sit_score_plies(scores[i]) > sure) {
            sit_position position = sit_position_at(chunk.layout, chunk.king, i, chunk.side);
            status = result_of(&prober, &position, scores[i], &result);
        }
        scores[i] = (sit_score)(sit_is_win(scores[i]) ? result : sit_score_negated(result));
    }
    return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
}

sit_status sit_fresh_mates(sit_fresh_chunk chunk, sit_score *scores, sit_error *error) {
    int sure = sit_rules_longest_sure_win_plies(&chunk.set->rules, chunk.layout->material);
    sit_prober prober;
    sit_prober_init(&prober, chunk.set, error);
    sit_status status = SIT_OK;
    for (size_t i = 0; i < sit_chunk_positions(chunk.layout) && status == SIT_OK; i++)
        if (sit_is_win(scores[i]) && sit_score_plies(scores[i]) > sure) {
            sit_position position = sit_position_at(chunk.layout, chunk.king, i, chunk.side);
            status = sit_probe_mate_before_count(&prober, &position, &scores[i]);
        }
    return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
}

/* With like men in rising order. */
static size_t index_in_chunk(const sit_layout *layout, sit_position position) {
    size_t index = 0;
    for (int axis = 0; axis < layout->axes; axis++) {
        int square =
            sit_first(sit_men(&position, layout->man[axis].color, layout->man[axis].piece));
        sit_remove(&position, sit_bit(square));
        index = index << 6 | (size_t)square;
    }
    return index;
}

sit_status sit_fresh_clock(sit_fresh_chunk chunk, sit_steps_reader reader, sit_score *scores,
                           sit_error *error) {
    uint32_t number = sit_layout_place(chunk.layout, chunk.king[0], chunk.king[1]).chunk;
    bool read = false;
    for (size_t i = 0; i < sit_chunk_positions(chunk.layout); i++) {
        int shortfall = sit_score_plies(scores[i]) - reader.move_rule_plies;
        if (shortfall <= 0 || !sit_has_plies(scores[i]))
            continue;
        if (reader.file && !read) {
            sit_status status = sit_table_read_steps(reader.file, chunk.side, number,
                                                     reader.decoder, reader.steps, error);
            if (status != SIT_OK)
                return status;
            read = true;
        }
        int extra = SIT_NO_STEP;
        if (reader.file) {
            size_t index = index_in_chunk(sit_table_layout(reader.file, chunk.side),
                                          sit_position_at(chunk.layout, chunk.king, i, chunk.side));
            extra = sit_extra_moves(reader.steps, index, shortfall);
        }
        int plies = sit_score_plies(scores[i]) + 2 * extra;
        if (extra == SIT_NO_STEP)
            scores[i] = SIT_SCORE_DRAW;
        else
            scores[i] = (sit_score)(sit_is_win(scores[i]) ? sit_win_in(plies) : sit_loss_in(plies));
    }
    return SIT_OK;
}
