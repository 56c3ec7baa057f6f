#include "gen/verify/steps.h"

static int lesser(int a, int b) { return a < b ? a : b; }

static int better(bool attacker, int a, int b) { return (a < b) == attacker ? a : b; }

static sit_clock_step *spare_list(sit_step_merge *merge) {
    return merge->lists[merge->best == merge->lists[0]];
}

void sit_steps_start(sit_step_merge *merge, bool attacker, int move_rule_plies) {
    merge->attacker = attacker;
    merge->move_rule_plies = move_rule_plies;
    /* Any move is at least as good as these. */
    merge->zeroing_plies = merge->promotion_plies = attacker ? SIT_MATELESS : 0;
    merge->best = merge->lists[0];
    merge->best[0] = attacker ? SIT_LAST_STEP : (sit_clock_step){0, 0};
    merge->best[1] = SIT_LAST_STEP;
}

/* Goes through the points at which either function falls. A list that outgrows its room is cut
 * short, and so differs from any that is stored. */
static inline void merge_lists(bool attacker, const sit_clock_step *a, const sit_clock_step *b,
                               sit_clock_step *out) {
    const sit_clock_step *end = out + SIT_STEP_LIST_ROOM - 1;
    int of_a = SIT_MATELESS;
    int of_b = SIT_MATELESS;
    int so_far = SIT_MATELESS;
    for (int needs; (needs = lesser(a->needs, b->needs)) != SIT_MATELESS && out < end;) {
        if (a->needs == needs)
            of_a = a++->plies;
        if (b->needs == needs)
            of_b = b++->plies;
        int plies = better(attacker, of_a, of_b);
        *out = (sit_clock_step){(uint16_t)needs, (uint16_t)plies};
        out += plies != so_far;
        so_far = plies;
    }
    *out = SIT_LAST_STEP;
}

/* Whether `a` is nowhere above `b`. */
static inline bool is_as_quick(const sit_clock_step *a, const sit_clock_step *b) {
    for (int plies = SIT_MATELESS; b->needs != SIT_MATELESS; b++) {
        while (a->needs <= b->needs)
            plies = a++->plies;
        if (plies > b->plies)
            return false;
    }
    return true;
}

void sit_steps_add_quiet(sit_step_merge *merge, const sit_clock_step *after) {
    if (merge->attacker ? is_as_quick(merge->best, after) : is_as_quick(after, merge->best))
        return;
    sit_clock_step *out = spare_list(merge);
    merge_lists(merge->attacker, merge->best, after, out);
    merge->best = out;
}

void sit_steps_add_zeroing(sit_step_merge *merge, const sit_clock_step *after, bool promotes) {
    int *plies = promotes ? &merge->promotion_plies : &merge->zeroing_plies;
    *plies = better(merge->attacker, *plies, sit_steps_plies(after, merge->move_rule_plies));
}

const sit_clock_step *sit_steps_finish(sit_step_merge *merge, sit_score dtm) {
    sit_clock_step *due = spare_list(merge);
    if (!sit_is_win(dtm) && (!sit_is_loss(dtm) || dtm == SIT_SCORE_MATED))
        return sit_steps_of_dtm(dtm, merge->move_rule_plies, due);
    int fresh = better(merge->attacker, merge->zeroing_plies,
                       sit_steps_plies(merge->best, merge->move_rule_plies - 1));
    merge->fresh_plies = fresh + (fresh != SIT_MATELESS);

    /* A zeroing move is as good as a quiet one to a position that needs no ply left. */
    int plies = better(merge->attacker, merge->zeroing_plies, merge->promotion_plies);
    const sit_clock_step zeroing[] = {{0, (uint16_t)plies}, SIT_LAST_STEP};
    merge_lists(merge->attacker, merge->best, zeroing, due);
    sit_clock_step *step = due;
    for (; step->needs < merge->move_rule_plies; step++)
        *step = (sit_clock_step){(uint16_t)(step->needs + 1), (uint16_t)(step->plies + 1)};
    *step = SIT_LAST_STEP;
    return due;
}
