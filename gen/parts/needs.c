#include "gen/parts/needs.h"

static int list_exit_needs(sit_origin origin, sit_batch_part *part, sit_color mover,
                           sit_need *needs) {
    sit_part_exit moves[SIT_MAX_PART_EXITS];
    int count = 0;
    part->exit_count[mover] = sit_part_exits(&part->index.part, mover, moves);
    for (int i = 0; i < part->exit_count[mover]; i++) {
        sit_scored_exit *exit = &part->exits[mover][i];
        sit_material after = moves[i].after.material;
        *exit = (sit_scored_exit){.move = moves[i]};
        if (sit_material_men(after) == 2)
            continue;
        sit_source source = sit_source_of(origin, after, sit_opponent(mover));
        exit->limit_plies = sit_source_limit_plies(origin, source);
        /* Every exit restarts the halfmove clock. If nothing can after that, a mate has to fit it.
         */
        if (origin.metric == SIT_DTH) {
            bool delays = sit_rules_can_restart_clock(origin.rules, after);
            source.treatment = delays ? SIT_AT_CLOCK : SIT_AS_FILED;
            exit->limit_plies = delays ? 0 : origin.rules->move_rule_plies;
        }
        int mirror = sit_part_canonical_turn(&moves[i].after) & SIT_TURN_FILES;
        exit->mirrored = mirror;
        needs[count++] = (sit_need){sit_part_turned(&moves[i].after, mirror), sit_opponent(mover),
                                    source.metric, source.treatment, &exit->after};
    }
    return count;
}

int sit_list_needs(const sit_rules *rules, sit_metric solved, sit_batch_part *part,
                   sit_need needs[SIT_MAX_NEEDS]) {
    const sit_part *own = &part->index.part;
    bool is_judged = solved == SIT_WDL && sit_rules_count_row(rules, own->material);
    int count = 0;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        if (is_judged || solved == SIT_DTH)
            needs[count++] = (sit_need){*own, side, sit_running_metric(rules, own->material),
                                        SIT_AS_FILED, &part->own_dtm[side]};
        if (is_judged)
            needs[count++] =
                (sit_need){*own, side, SIT_DTM,
                           sit_rules_result_follows_from_mate(rules, own->material) ? SIT_AS_FILED
                                                                                    : SIT_AT_CLOCK,
                           &part->own_fastest[side]};
        else
            count += list_exit_needs((sit_origin){rules, own->material, solved}, part, side,
                                     needs + count);
    }
    return count;
}

int sit_list_side_needs(const sit_rules *rules, sit_batch_part *part, sit_color side,
                        sit_need needs[SIT_MAX_NEEDS]) {
    const sit_part *own = &part->index.part;
    needs[0] = (sit_need){*own, sit_opponent(side), SIT_DTM, SIT_AS_FILED, &part->own_dtm[!side]};
    return 1 + list_exit_needs((sit_origin){rules, own->material, SIT_DTM}, part, side, needs + 1);
}
