#include "tools/answer/position_report.h"

#include "probe/repetition.h"

const char *draw_rule_name(sitb_draw_rule rule) {
    static const char *const names[] = {
        [SITB_BY_COUNT] = "count",         [SITB_BY_MOVE_RULE] = "move-rule",
        [SITB_BY_MATERIAL] = "material",   [SITB_BY_PROMOTION_STALEMATE] = "promotion-stalemate",
        [SITB_BY_STALEMATE] = "stalemate", [SITB_BY_REPETITION] = "repetition",
    };
    return names[rule];
}

bool has_insufficient_material(const sitb_answer *answer, const sit_position *position) {
    return sit_material_is_insufficient(sit_position_material(position)) ||
           (answer->game_over && answer->drawn_by == SITB_BY_MATERIAL);
}

static bool is_maybe(sitb_result result) {
    return result == SITB_MAYBE_WIN || result == SITB_MAYBE_LOSS;
}

static bool has_gaps(const sitb_answer *answer) {
    return answer->result == SITB_UNKNOWN || answer->dtm_plies == SITB_UNKNOWN_DISTANCE ||
           answer->dtz_plies == SITB_UNKNOWN_DISTANCE || is_maybe(answer->result) ||
           answer->dtm_at_clocks_plies == SITB_UNKNOWN_DISTANCE;
}

sit_status position_report_make(sit_set *set, const sit_game *game, bool brief,
                                position_report *report, sit_error *error) {
    sitb_root *root = &report->root;
    sit_prober *prober = &report->prober;
    report->state = game->state;
    report->brief = brief;
    root->move_count = 0;
    root->guided = true;
    sit_prober_init(prober, set, error);
    sit_status status = brief ? sit_probe_game_answer(prober, game, &root->answer)
                              : sit_probe_root(prober, game, root);
    if (status != SIT_OK)
        return status;

    bool gaps = has_gaps(&root->answer);
    bool maybe = is_maybe(root->answer.result);
    report->lacks_table = root->answer.result == SITB_UNKNOWN || (!root->guided && !maybe);
    for (int i = 0; i < root->move_count; i++) {
        maybe |= is_maybe(root->moves[i].result);
        gaps |= has_gaps(&root->moves[i].after);
        report->lacks_table |= root->moves[i].result == SITB_UNKNOWN;
    }
    if (!gaps)
        prober->missing_count = 0;
    report->lacks_table &= prober->missing_count > 0;
    report->inexact = maybe && prober->missing_count > 0;
    return SIT_OK;
}
