/* What the proof of parts does for many positions at once is what is done for each alone. */
#include "gen/verify/part_places.h"
#include "gen/verify/part_ranks.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>

static bool has_listed_moves(const sit_slice_moves *slice, const sit_position *position,
                             unsigned place) {
    sit_move_list list;
    int left = sit_legal_moves(position, &list);
    for (const sit_slice_move *move = slice->moves; move < slice->moves + slice->count; move++) {
        if (!sit_has_place(&move->legal, place))
            continue;
        sit_position after = sit_with_kings(sit_men_after(slice->men, move),
                                            sit_place_after(move, position->to_move, place));
        int i = 0;
        for (; i < left; i++) {
            sit_position played = *position;
            sit_play(&played, list.moves[i]);
            if (sit_position_equal(&played, &after))
                break;
        }
        if (i == left)
            return false;
        list.moves[i] = list.moves[--left];
    }
    return !left;
}

static bool lists_place_rightly(const sit_slice_moves *slice, unsigned place) {
    sit_position position = sit_with_kings(slice->men, place);
    bool legal = sit_count(sit_occupied(&position) ^ sit_occupied(&slice->men)) == 2 &&
                 sit_position_check(&position, NULL) == SIT_OK;
    return legal == sit_has_place(&slice->legal, place) &&
           (!legal || has_listed_moves(slice, &position, place));
}

Test(slice_moves, are_the_legal_moves_of_each_position) {
    static const char *const endings[] = {"KRRPvKRR", "KRRPvKRP", "KRPPPvKRPP"};
    static sit_slice_moves slice;
    uint64_t seed = 1;
    for (int i = 0; i < 180; i++) {
        sit_material material = i % 2 ? test_material(endings[test_random(&seed, 3)])
                                      : test_random_material(&seed, 3 + i / 2 % 10);
        slice.men = test_random_position(&seed, material);
        slice.men.may_attack = (sit_may_attack)(i % 3);
        sit_remove(&slice.men, slice.men.by_piece[SIT_KING]);
        sit_list_slice_moves(&slice);
        unsigned place = 0;
        while (place < 64 * 64 && lists_place_rightly(&slice, place))
            place++;
        cr_assert_eq(place, 64 * 64, "slice %d, place %u", i, place);
    }
}

static bool rank_agrees(sit_score score) {
    static const sit_score results[] = {SIT_SCORE_LOSS, SIT_SCORE_BLESSED, SIT_SCORE_DRAW,
                                        SIT_SCORE_CURSED, SIT_SCORE_WIN};
    sit_rank scores = sit_rank_of(score);
    bool same = sit_rank_bare_result(scores)[0] == sit_bare_result(score);
    for (int limit = 0; limit < 200; limit += 99)
        for (sit_metric metric = SIT_WDL; metric <= SIT_DTM; metric++)
            same &=
                sit_rank_worth(metric, scores, limit)[0] == sit_move_worth(metric, score, limit);
    for (int i = 0; i < 10; i++) {
        const sit_rules *rules = sit_rules_builtin(i % 2 ? "fairy" : "classic");
        sit_score result = results[i / 2];
        same &=
            sit_rank_dtz_beside(scores, sit_rank_of(result))[0] == sit_dtz_beside(score, result);
        same &= sit_rank_mate_beside(rules->move_rule_plies, scores, sit_rank_of(result))[0] ==
                sit_mate_beside(rules, score, result);
    }
    return same;
}

Test(slice_moves, a_rank_of_scores_follows_the_definition) {
    int score = SIT_SCORE_MATED;
    while (score <= SIT_SCORE_TOP && rank_agrees((sit_score)score))
        score++;
    cr_assert_gt(score, SIT_SCORE_TOP, "score %d", score);
}
