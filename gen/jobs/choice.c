/* The choice is greedy: most plies for the cost first, where what is taken costs nothing more. It
 * goes in rounds with a falling *rate*, the plies that a unit of cost must buy.
 *
 * Each stay of a game leads to all the later ones. So one walk prices them all, from the last stay
 * backwards, and it gives up once even all of the game's plies could not pay for it at this rate.
 * The rounds' walks so grow geometrically, and none goes far past what is taken in the end. */
#include "gen/jobs/choice.h"

#include "gen/parts/plan.h"

#include <math.h>
#include <stdlib.h>

#define RATE_FALL 1.4
/* The first round's walks are for this share of the limit, for each ply. */
#define FIRST_SHARE 1e-6

enum {
    MOST_NODES = 2000000,
    /* A run's plan has the finished parts that follow its own, too. */
    MOST_NODES_A_RUN = SIT_MAX_PLANNED_PARTS / 2
};

sit_allowance sit_allowance_of(uint64_t memory_bytes) {
    return (sit_allowance){.most = {INFINITY, INFINITY},
                           .memory_bytes = memory_bytes,
                           .tables_pace = {1, 1},
                           .parts_pace = {1, 1},
                           .most_nodes = MOST_NODES};
}

static void note_taken(sit_chooser *self, sit_stay_state state) {
    for (size_t i = 0; i < self->demand->count; i++)
        if (self->states[i] == SIT_STAY_LEFT && sit_closure_is_taken(self->closure, self->nodes[i]))
            self->states[i] = state;
}

static bool is_free(const sit_bill *bill) {
    return bill->tables.seconds + bill->parts.seconds == 0 && !bill->out_of_reach;
}

static sit_status take_if_there(sit_closure *closure, uint32_t node, sit_error *error) {
    const sit_bill *bill = sit_closure_begin(closure);
    sit_closure_enter(closure, node);
    sit_status status = SIT_OK;
    while (status == SIT_OK && is_free(bill) && !sit_closure_is_complete(closure))
        status = sit_closure_expand(closure, error);
    if (status == SIT_OK && is_free(bill))
        sit_closure_take(closure, bill->nodes);
    return status;
}

sit_status sit_chooser_open(sit_chooser *chooser, const sit_demand *demand,
                            const sit_generate_options *options, unsigned metrics,
                            sit_error *error) {
    *chooser = (sit_chooser){.demand = demand,
                             .nodes = calloc(demand->count + 1, sizeof *chooser->nodes),
                             .states = calloc(demand->count + 1, sizeof *chooser->states),
                             .goals = calloc(demand->count + 1, sizeof *chooser->goals)};
    if (!chooser->nodes || !chooser->states || !chooser->goals)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    metrics |= sit_demand_metrics(demand);
    sit_status status = sit_closure_open(options, metrics, &chooser->closure, error);
    for (size_t i = demand->count; i-- > 0 && status == SIT_OK;) {
        const sit_stay *stay = &demand->stays[i];
        status = sit_closure_node(chooser->closure, &stay->goal, &chooser->nodes[i], error);
        if (status != SIT_OK)
            break;
        sit_closure_weigh(chooser->closure, chooser->nodes[i], stay->plies);
        status = take_if_there(chooser->closure, chooser->nodes[i], error);
    }
    if (status == SIT_OK)
        note_taken(chooser, SIT_STAY_THERE);
    return status;
}

void sit_chooser_close(sit_chooser *chooser) {
    sit_closure_close(chooser->closure);
    free(chooser->nodes);
    free(chooser->states);
    free(chooser->goals);
}

typedef struct {
    sit_chooser *chooser;
    sit_allowance left;
    size_t nodes_taken;
    sit_memory_needs memory;
    double rate;
    /* For each stay. Its cost can fall only by what is spent, so it will never fit. */
    bool *too_dear;
    bool any_waiting; /* in this round, for a lower rate */
} choosing;

static sit_cost paced_cost(const sit_allowance *allowance, const sit_bill *bill) {
    return (sit_cost){bill->tables.seconds * allowance->tables_pace.seconds +
                          bill->parts.seconds * allowance->parts_pace.seconds,
                      bill->tables.bytes * allowance->tables_pace.bytes +
                          bill->parts.bytes * allowance->parts_pace.bytes};
}

static double measure(const sit_allowance *allowance, sit_cost cost) {
    return allowance->by_bytes ? cost.bytes : cost.seconds;
}

/* The plies that the bill must buy. */
static double price_in_plies(const choosing *self, const sit_bill *bill) {
    return self->rate * measure(&self->left, paced_cost(&self->left, bill));
}

static bool fits(const choosing *self, const sit_bill *bill) {
    const sit_allowance *left = &self->left;
    sit_cost cost = paced_cost(left, bill);
    return cost.seconds <= left->most.seconds && cost.bytes <= left->most.bytes &&
           sit_least_memory_bytes(sit_both_needs(self->memory, bill->memory)) <=
               (double)left->memory_bytes &&
           !bill->out_of_reach && self->nodes_taken + bill->nodes <= MOST_NODES_A_RUN;
}

static void take(choosing *self, size_t stay, const sit_bill *bill) {
    sit_chooser *chooser = self->chooser;
    sit_closure_take(chooser->closure, bill->nodes);
    self->nodes_taken += bill->nodes;
    self->memory = sit_both_needs(self->memory, bill->memory);
    sit_cost cost = paced_cost(&self->left, bill);
    self->left.most.seconds -= cost.seconds;
    self->left.most.bytes -= cost.bytes;
    chooser->tables.seconds += bill->tables.seconds;
    chooser->tables.bytes += bill->tables.bytes;
    chooser->parts.seconds += bill->parts.seconds;
    chooser->parts.bytes += bill->parts.bytes;
    chooser->goals[chooser->count++] = chooser->demand->stays[stay].goal;
}

/* The walk has just been given a stay. `hope` is the plies of those still to come. */
static sit_status walk_stay(const choosing *self, const sit_bill *bill, double hope, bool *complete,
                            bool *too_dear, sit_error *error) {
    sit_closure *closure = self->chooser->closure;
    size_t most_nodes = self->left.most_nodes;
    size_t nodes_before = sit_closure_size(closure);
    sit_status status = SIT_OK;
    for (*complete = false; status == SIT_OK;) {
        size_t nodes = sit_closure_size(closure);
        *too_dear = !fits(self, bill) || (nodes > most_nodes && nodes > nodes_before);
        if (*too_dear || price_in_plies(self, bill) > (double)bill->plies + hope ||
            (*complete = sit_closure_is_complete(closure)))
            break;
        status = sit_closure_expand(closure, error);
    }
    return status;
}

/* Takes the stay that gains most at this rate, of the game from `first` up to `end`. */
static sit_status try_game(choosing *self, size_t first, size_t end, sit_error *error) {
    sit_chooser *chooser = self->chooser;
    while (end > first && sit_closure_is_taken(chooser->closure, chooser->nodes[end - 1]))
        end--;
    double hope = 0;
    size_t start = end;
    for (; start > first && !self->too_dear[start - 1]; start--)
        hope += chooser->demand->stays[start - 1].plies;
    const sit_bill *bill = sit_closure_begin(chooser->closure);
    sit_bill best = {0};
    size_t best_stay = end;
    double best_gain = 0;
    sit_status status = SIT_OK;
    bool complete = true;
    for (size_t i = end; i-- > start && complete && status == SIT_OK;) {
        hope -= chooser->demand->stays[i].plies;
        sit_closure_enter(chooser->closure, chooser->nodes[i]);
        status = walk_stay(self, bill, hope, &complete, &self->too_dear[i], error);
        double gain = (double)bill->plies - price_in_plies(self, bill);
        if (complete && gain > best_gain) {
            best = *bill;
            best_gain = gain;
            best_stay = i;
        }
    }
    if (status == SIT_OK && best_stay < end)
        take(self, best_stay, &best);
    self->any_waiting |= best_stay > start && !self->too_dear[best_stay - 1];
    return status;
}

sit_status sit_choose(sit_chooser *chooser, const sit_allowance *allowance, sit_error *error) {
    const sit_demand *demand = chooser->demand;
    choosing self = {.chooser = chooser,
                     .left = *allowance,
                     .rate = 1 / (FIRST_SHARE * measure(allowance, allowance->most)),
                     .too_dear = calloc(demand->count + 1, sizeof *self.too_dear),
                     .any_waiting = measure(allowance, allowance->most) > 0};
    if (!self.too_dear)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    chooser->count = 0;
    chooser->tables = chooser->parts = (sit_cost){0};
    sit_closure_start_run(chooser->closure);
    sit_status status = SIT_OK;
    for (; self.any_waiting && status == SIT_OK; self.rate /= RATE_FALL) {
        self.any_waiting = false;
        for (size_t first = 0, i = 0; i < demand->count && status == SIT_OK; i++)
            if (demand->stays[i].ends_game) {
                status = try_game(&self, first, i + 1, error);
                first = i + 1;
            }
    }
    free(self.too_dear);
    chooser->least_memory_bytes = sit_least_memory_bytes(self.memory);
    note_taken(chooser, SIT_STAY_CHOSEN);
    return status;
}

sit_coverage sit_chooser_coverage(const sit_chooser *chooser, sit_stay_state state,
                                  const sit_material *ending) {
    sit_coverage coverage = {0};
    bool counted = false;
    for (size_t i = 0; i < chooser->demand->count; i++) {
        const sit_stay *stay = &chooser->demand->stays[i];
        if (chooser->states[i] == state &&
            (!ending ||
             sit_material_equal(sit_material_canonical(stay->goal.part.material), *ending))) {
            coverage.plies += stay->plies;
            coverage.games += !counted;
            counted = true;
        }
        counted &= !stay->ends_game;
    }
    return coverage;
}

uint64_t sit_chooser_games_reached(const sit_chooser *chooser) {
    uint64_t games = 0;
    for (size_t i = 0; i < chooser->demand->count; i++)
        games += chooser->demand->stays[i].ends_game && chooser->states[i] != SIT_STAY_LEFT;
    return games;
}
