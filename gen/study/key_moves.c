#include "gen/study/key_moves.h"

#include "gen/study/mates.h"
#include "probe/scores.h"

sit_status sit_has_only_move(sit_prober *prober, const sit_position *position, bool wins,
                             bool promotion, bool *found) {
    const sit_rules *rules = &prober->set->rules;
    sit_state state = sit_fresh_state(rules, position);
    sit_move_list list;
    sit_legal_moves(position, &list);
    int rivals = 0;
    for (int i = 0; i < list.count; i++)
        rivals += !promotion || list.moves[i].promotes;
    *found = false;
    if (rivals < 2 || sit_game_over(rules, position, &state.clocks, NULL))
        return SIT_OK;
    for (int i = 0; i < list.count; i++) {
        sitb_result result = SITB_UNKNOWN;
        sit_status status = sit_result_of_move(prober, &state, list.moves[i], &result);
        if (status != SIT_OK)
            return status;
        if (sit_outcome(result) < wins)
            continue;
        *found = !*found && (!promotion || list.moves[i].promotes);
        if (!*found)
            break;
    }
    return SIT_OK;
}

sit_status sit_is_kept_by(sit_prober *prober, const sit_position *position, bool wins, int least,
                          int most, bool *found) {
    const sit_rules *rules = &prober->set->rules;
    sit_state state = sit_fresh_state(rules, position);
    sit_move_list list;
    int moves =
        sit_game_over(rules, position, &state.clocks, NULL) ? 0 : sit_legal_moves(position, &list);
    int keeping = 0;
    for (int i = 0; i < moves && keeping <= most; i++) {
        sitb_result result = SITB_UNKNOWN;
        sit_status status = sit_result_of_move(prober, &state, list.moves[i], &result);
        if (status != SIT_OK)
            return status;
        keeping += sit_outcome(result) == wins;
    }
    *found = least <= keeping && keeping <= most;
    return SIT_OK;
}

sit_status sit_fastest_moves(sit_prober *unlimited, const sit_position *position,
                             sit_move_list *fastest, int *mate_plies) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    sit_score best = SIT_SCORE_BLESSED;
    fastest->count = 0;
    for (int i = 0; i < list.count; i++) {
        sit_position after = *position;
        sit_play(&after, list.moves[i]);
        sit_score score = SIT_SCORE_NONE;
        sit_status status = sit_probe_score(
            unlimited, sit_endings_find(&unlimited->set->endings, &after), &after, SIT_DTM, &score);
        if (status != SIT_OK)
            return status == SIT_MISSING ? sit_prober_fail_missing(unlimited, unlimited->error)
                                         : status;
        if (!sit_is_loss(score) || score > best)
            continue;
        if (score < best)
            fastest->count = 0;
        best = score;
        fastest->moves[fastest->count++] = list.moves[i];
    }
    *mate_plies = sit_score_plies(best) + 1;
    return SIT_OK;
}

sit_status sit_is_detour(sit_prober *prober, sit_prober *unlimited, const sit_position *position,
                         bool *found) {
    sit_state state = sit_fresh_state(&prober->set->rules, position);
    sit_move_list fastest;
    int plies = 0;
    sit_status status = sit_fastest_moves(unlimited, position, &fastest, &plies);
    *found = status == SIT_OK && fastest.count > 0;
    for (int i = 0; *found && i < fastest.count && status == SIT_OK; i++) {
        sitb_result result = SITB_UNKNOWN;
        status = sit_result_of_move(prober, &state, fastest.moves[i], &result);
        *found = result != SITB_WIN;
    }
    return status;
}
