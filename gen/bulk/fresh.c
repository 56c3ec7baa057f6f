#include "gen/bulk/fresh.h"

#include "probe/judge.h"
#include "probe/scores.h"

static sit_status result_of(sit_prober *prober, const sit_position *position, sit_score *score) {
    sit_clocks fresh = {0};
    sit_clocks_settle(&fresh, &prober->set->rules, position);
    sitb_result result = SITB_UNKNOWN;
    sit_status status = sit_probe_result(prober, position, &fresh, &result);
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
            status = result_of(&prober, &position, &result);
        }
        scores[i] = (sit_score)(sit_is_win(scores[i]) ? result : sit_score_negated(result));
    }
    return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
}

static sit_status best_first_move(sit_prober *prober, const sit_position *position,
                                  sit_score *best) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    *best = SIT_SCORE_CURSED;
    for (int i = 0; i < list.count; i++) {
        sit_position after = *position;
        sit_play(&after, list.moves[i]);
        const sit_ending_slot *slot = sit_endings_find(&prober->set->endings, &after);
        sit_score score = SIT_SCORE_NONE;
        sit_status status = sit_probe_score(prober, slot, &after, SIT_DTM, &score);
        if (status != SIT_OK)
            return status;
        score = sit_score_of_exit(SIT_DTM, score, slot->ending->longest_counted_win_plies);
        if (score > *best)
            *best = score;
    }
    return SIT_OK;
}

sit_status sit_fresh_mates(sit_fresh_chunk chunk, sit_score *scores, sit_error *error) {
    int sure = sit_rules_longest_sure_win_plies(&chunk.set->rules, chunk.layout->material);
    sit_prober prober;
    sit_prober_init(&prober, chunk.set, error);
    sit_status status = SIT_OK;
    for (size_t i = 0; i < sit_chunk_positions(chunk.layout) && status == SIT_OK; i++)
        if (sit_is_win(scores[i]) && sit_score_plies(scores[i]) > sure) {
            sit_position position = sit_position_at(chunk.layout, chunk.king, i, chunk.side);
            status = best_first_move(&prober, &position, &scores[i]);
        }
    return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
}
