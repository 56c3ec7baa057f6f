#include "gen/jobs/goal.h"

#include "gen/parts/plan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool clocks_can_meet(const sit_rules *rules, sit_material material, sit_clocks clocks) {
    if (!sit_rules_can_restart_clock(rules, material))
        return false;
    if (!clocks.count_limit_plies)
        clocks = sit_clocks_counting_from_next_ply(&clocks,
                                                   sit_rules_count_limit_plies(rules, material));
    return clocks.count_limit_plies &&
           !sit_mate_fits(rules, &clocks, sit_count_plies_left(&clocks));
}

/* Whether the ending, or one with as many men that it leads to, has no pawn. */
static bool can_be_pawnless(sit_material material) {
    sit_material successors[SIT_MAX_SUCCESSORS];
    bool can = !sit_material_pawns(material);
    for (int i = can ? 0 : sit_material_successors(material, successors); !can && i-- > 0;)
        can = sit_material_men(successors[i]) == sit_material_men(material) &&
              can_be_pawnless(successors[i]);
    return can;
}

/* A part of six men with no pawn has more positions than its whole table, which has the board's
 * symmetries and can spill to disk. With more men, the whole table is out of reach too. */
static bool is_cheaper_whole(sit_material material) {
    return sit_material_men(material) == SIT_WHOLE_MEN + 1 && can_be_pawnless(material);
}

sit_goal sit_goal_of(const sit_rules *rules, const sit_state *state) {
    sit_part part = sit_part_of(&state->position);
    bool needs_dth = clocks_can_meet(rules, part.material, state->clocks) &&
                     !(sit_metrics_of(rules, part.material, 0) >> SIT_DTH & 1);
    sit_goal goal = is_cheaper_whole(part.material)
                        ? sit_whole_goal(sit_material_canonical(part.material))
                        : (sit_goal){.part = part};
    goal.needs_dth = needs_dth;
    return goal;
}

unsigned sit_goal_metrics(const sit_goal *goal) {
    bool by_parts = !goal->whole && sit_material_men(goal->part.material) > SIT_WHOLE_MEN;
    return goal->needs_dth && by_parts ? 1U << SIT_DTH : 0;
}

sit_status sit_check_reach(sit_material material, int in_hand, sit_error *error) {
    if (!in_hand && sit_material_has_parts(material))
        return SIT_OK;
    int men = sit_material_men(material);
    int pieces = men - 2 - sit_material_pawns(material);
    if (sit_material_has_parts(material))
        return sit_fail(error, SIT_BAD_INPUT,
                        "there are men in hand, and tables begin only after the set-up phase");
    char hand[32] = "";
    if (in_hand)
        snprintf(hand, sizeof hand, " (%d in hand)", in_hand);
    char size[96] = "";
    if (pieces > SIT_MAX_PART_PIECES)
        snprintf(size, sizeof size, "; even with no pawn moving, it has about 10^%.0f positions",
                 (pieces + 2) * log10(64 - men / 2.0));
    return sit_fail(error, SIT_BAD_INPUT,
                    "out of reach: it has %d men%s, %d of them neither kings nor pawns, and the "
                    "most that can be solved is %d men with %d such%s",
                    men, hand, pieces, SIT_MAX_PART_MEN, SIT_MAX_PART_PIECES, size);
}

double sit_rough_followers(const sit_part *part) {
    double parts = 1;
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        /* A man is gone, or is on one of the squares or shades that are left to him. */
        for (sit_bitboard pawns = part->pawns[color]; pawns;)
            parts *= 2 + sit_most_steps(SIT_PAWN) -
                     sit_steps_made(color, SIT_PAWN, sit_pop(&pawns) >> 3);
        for (sit_piece piece = 0; piece < SIT_PIECE_KINDS; piece++)
            if (sit_is_piece(piece))
                parts *= sit_keeps_shade(piece) && part->pawns[color]
                             ? 3
                             : 1 + part->material.men[color][piece];
    }
    return parts;
}

sit_status sit_demand_add(sit_demand *demand, sit_goal goal, sit_error *error) {
    demand->plies++;
    if (!goal.whole && !sit_material_has_parts(goal.part.material))
        return SIT_OK;
    sit_stay *last = demand->count ? &demand->stays[demand->count - 1] : NULL;
    if (last && !last->ends_game && sit_part_equal(&last->goal.part, &goal.part)) {
        last->plies++;
        last->goal.needs_dth |= goal.needs_dth;
        return SIT_OK;
    }
    if (!demand->stays || demand->count == demand->capacity) {
        size_t capacity = 2 * demand->capacity + 64;
        sit_stay *stays = realloc(demand->stays, capacity * sizeof *stays);
        if (!stays)
            return sit_fail(error, SIT_NO_MEMORY, "out of memory");
        demand->stays = stays;
        demand->capacity = capacity;
    }
    demand->stays[demand->count++] = (sit_stay){goal, .plies = 1};
    return SIT_OK;
}

void sit_demand_end_game(sit_demand *demand) {
    demand->games++;
    if (demand->count)
        demand->stays[demand->count - 1].ends_game = true;
}

unsigned sit_demand_metrics(const sit_demand *demand) {
    unsigned metrics = 0;
    for (size_t i = 0; i < demand->count; i++)
        metrics |= sit_goal_metrics(&demand->stays[i].goal);
    return metrics;
}
