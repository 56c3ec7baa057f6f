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

/* The first position from `at` on with a mate of over `plies`, or else `end`. Those are few, so it
 * passes over a row at a time. */
static size_t next_longer(const sit_score *scores, size_t at, size_t end, int plies) {
    int16_t longest = (int16_t)(plies < SIT_MAX_PLIES ? plies : SIT_MAX_PLIES);
    for (; at < end; at++) {
        while (at % 64 == 0 && at < end) {
            int16_t any = 0;
            for (size_t i = 0; i < 64; i++) {
                int16_t own = sit_plies_or_beyond(scores[at + i]);
                any |= (int16_t)((own > longest) & (own <= SIT_MAX_PLIES));
            }
            if (any)
                break;
            at += 64;
        }
        if (at < end && sit_has_plies(scores[at]) && sit_score_plies(scores[at]) > plies)
            return at;
    }
    return end;
}

#define EACH_LONGER(i, scores, count, plies)                                                       \
    for (size_t i = next_longer(scores, 0, count, plies); (i) < (count);                           \
         (i) = next_longer(scores, (i) + 1, count, plies))

static void drop_distances(sit_score *scores, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sit_score score = scores[i];
        sit_score decided = score > SIT_SCORE_DRAW ? SIT_SCORE_WIN : SIT_SCORE_LOSS;
        bool has_plies = (uint16_t)sit_plies_or_beyond(score) <= SIT_MAX_PLIES;
        scores[i] = (sit_score)(has_plies ? decided : score);
    }
}

sit_status sit_fresh_results(sit_fresh_chunk chunk, sit_score *scores, sit_error *error) {
    const sit_rules *rules = &chunk.set->rules;
    int sure = sit_rules_longest_sure_win_plies(rules, chunk.layout->material);
    int fitting = sit_rules_longest_fitting_mate_plies(rules, chunk.layout->material);
    if (chunk.side == SIT_BLACK || fitting < sure)
        sure = fitting;
    sit_prober prober;
    sit_prober_init(&prober, chunk.set, error);
    size_t positions = sit_chunk_positions(chunk.layout);
    EACH_LONGER (i, scores, positions, sure) {
        sit_position position = sit_position_under(
            &chunk.set->rules, sit_position_at(chunk.layout, chunk.king, i, chunk.side));
        sit_score result = SIT_SCORE_WIN;
        sit_status status = result_of(&prober, &position, scores[i], &result);
        if (status != SIT_OK)
            return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
        scores[i] = (sit_score)(sit_is_win(scores[i]) ? result : sit_score_negated(result));
    }
    drop_distances(scores, positions);
    return SIT_OK;
}

sit_status sit_fresh_mates(sit_fresh_chunk chunk, sit_score *scores, sit_error *error) {
    int sure = sit_rules_longest_sure_win_plies(&chunk.set->rules, chunk.layout->material);
    sit_prober prober;
    sit_prober_init(&prober, chunk.set, error);
    size_t positions = sit_chunk_positions(chunk.layout);
    EACH_LONGER (i, scores, positions, sure) {
        sit_position position = sit_position_under(
            &chunk.set->rules, sit_position_at(chunk.layout, chunk.king, i, chunk.side));
        sit_status status = sit_is_win(scores[i])
                                ? sit_probe_mate_before_count(&prober, &position, &scores[i])
                                : SIT_OK;
        if (status != SIT_OK)
            return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
    }
    return SIT_OK;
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

sit_status sit_fresh_clock(sit_fresh_chunk chunk, sit_delays_reader reader, sit_score *scores,
                           sit_error *error) {
    uint32_t number = sit_layout_place(chunk.layout, chunk.king[0], chunk.king[1]).chunk;
    bool read = false;
    size_t positions = sit_chunk_positions(chunk.layout);
    EACH_LONGER (i, scores, positions, reader.move_rule_plies) {
        int shortfall = sit_score_plies(scores[i]) - reader.move_rule_plies;
        if (reader.file && !read) {
            sit_status status = sit_table_read_delays(reader.file, chunk.side, number,
                                                      reader.decoder, reader.delays, error);
            if (status != SIT_OK)
                return status;
            read = true;
        }
        int extra = SIT_TOO_LATE;
        if (reader.file) {
            size_t index = index_in_chunk(sit_table_layout(reader.file, chunk.side),
                                          sit_position_at(chunk.layout, chunk.king, i, chunk.side));
            extra = sit_extra_moves(reader.delays, index, shortfall);
        }
        int plies = sit_score_plies(scores[i]) + 2 * extra;
        if (extra == SIT_TOO_LATE)
            scores[i] = SIT_SCORE_DRAW;
        else
            scores[i] = (sit_score)(sit_is_win(scores[i]) ? sit_win_in(plies) : sit_loss_in(plies));
    }
    return SIT_OK;
}
