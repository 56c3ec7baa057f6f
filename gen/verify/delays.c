#include "gen/verify/delays.h"

static int lesser(int a, int b) { return a < b ? a : b; }

static int better(bool attacker, int a, int b) { return (a < b) == attacker ? a : b; }

static sit_clock_delay *spare_list(sit_delay_merge *merge) {
    return merge->lists[merge->best == merge->lists[0]];
}

void sit_delays_start(sit_delay_merge *merge, bool attacker, int move_rule_plies) {
    merge->attacker = attacker;
    merge->move_rule_plies = move_rule_plies;
    /* Any move is at least as good as these. */
    merge->zeroing_plies = merge->promotion_plies = attacker ? SIT_MATELESS : 0;
    merge->best = merge->lists[0];
    merge->best[0] = attacker ? SIT_LAST_DELAY : (sit_clock_delay){0, 0};
    merge->best[1] = SIT_LAST_DELAY;
}

/* Goes through the points at which either function falls. A list that outgrows its room is cut
 * short, and so differs from any that is stored. */
static inline void merge_lists(bool attacker, const sit_clock_delay *a, const sit_clock_delay *b,
                               sit_clock_delay *out) {
    const sit_clock_delay *end = out + SIT_DELAY_LIST_ROOM - 1;
    int of_a = SIT_MATELESS;
    int of_b = SIT_MATELESS;
    int so_far = SIT_MATELESS;
    for (int needs; (needs = lesser(a->needs, b->needs)) != SIT_MATELESS && out < end;) {
        if (a->needs == needs)
            of_a = a++->plies;
        if (b->needs == needs)
            of_b = b++->plies;
        int plies = better(attacker, of_a, of_b);
        *out = (sit_clock_delay){(uint16_t)needs, (uint16_t)plies};
        out += plies != so_far;
        so_far = plies;
    }
    *out = SIT_LAST_DELAY;
}

/* Whether `a` is nowhere above `b`. */
static inline bool is_as_quick(const sit_clock_delay *a, const sit_clock_delay *b) {
    for (int plies = SIT_MATELESS; b->needs != SIT_MATELESS; b++) {
        while (a->needs <= b->needs)
            plies = a++->plies;
        if (plies > b->plies)
            return false;
    }
    return true;
}

void sit_delays_add_quiet(sit_delay_merge *merge, const sit_clock_delay *after) {
    if (merge->attacker ? is_as_quick(merge->best, after) : is_as_quick(after, merge->best))
        return;
    sit_clock_delay *out = spare_list(merge);
    merge_lists(merge->attacker, merge->best, after, out);
    merge->best = out;
}

void sit_delays_add_zeroing(sit_delay_merge *merge, const sit_clock_delay *after, bool promotes) {
    int *plies = promotes ? &merge->promotion_plies : &merge->zeroing_plies;
    *plies = better(merge->attacker, *plies, sit_delays_plies(after, merge->move_rule_plies));
}

const sit_clock_delay *sit_delays_finish(sit_delay_merge *merge, sit_score dtm) {
    sit_clock_delay *due = spare_list(merge);
    if (!sit_is_win(dtm) && (!sit_is_loss(dtm) || dtm == SIT_SCORE_MATED))
        return sit_delays_of_dtm(dtm, merge->move_rule_plies, due);
    int fresh = better(merge->attacker, merge->zeroing_plies,
                       sit_delays_plies(merge->best, merge->move_rule_plies - 1));
    merge->fresh_plies = fresh + (fresh != SIT_MATELESS);

    /* A zeroing move is as good as a quiet one to a position that needs no ply left. */
    int plies = better(merge->attacker, merge->zeroing_plies, merge->promotion_plies);
    const sit_clock_delay zeroing[] = {{0, (uint16_t)plies}, SIT_LAST_DELAY};
    merge_lists(merge->attacker, merge->best, zeroing, due);
    sit_clock_delay *delay = due;
    for (; delay->needs < merge->move_rule_plies; delay++)
        *delay = (sit_clock_delay){(uint16_t)(delay->needs + 1), (uint16_t)(delay->plies + 1)};
    *delay = SIT_LAST_DELAY;
    return due;
}
