#include "tables/codec/plane_encoder.h"

static bool allows(unsigned ones, unsigned zeros, unsigned rank) {
    return !(ones & ~rank) && !(zeros & rank);
}

sit_item *sit_put_plane(const sit_plane_demand *demand, uint64_t *bits, sit_item *out) {
    sit_item *shape = out++;
    *shape = sit_code_item(sit_shape_context(demand->plane), 0);
    *bits = ~0ULL;
    unsigned rank = 255;
    unsigned earlier = 0;
    for (unsigned at = 0; at < 64;) {
        unsigned ones = demand->ones >> at & 255;
        unsigned zeros = demand->zeros >> at & 255;
        unsigned end = at + 8;
        if (!allows(ones, zeros, rank)) {
            for (; end < 64 && !(ones & demand->zeros >> end) && !(zeros & demand->ones >> end);
                 end += 8) {
                ones |= demand->ones >> end & 255;
                zeros |= demand->zeros >> end & 255;
            }
            unsigned next = allows(ones, zeros, earlier) ? earlier
                            : !ones                      ? 0
                            : !zeros                     ? 255
                                                         : (rank | ones) & ~zeros;
            *shape |= (sit_item)(1U << at / 8);
            *out++ =
                sit_code_item(sit_rank_context(rank, end == 64), next == earlier ? rank : next);
            *bits ^= (rank ^ next) * (0x0101010101010101ULL << at);
            earlier = rank;
            rank = next;
        }
        at = end;
    }
    return out;
}

/* A plane as far as some rank. */
typedef struct {
    unsigned rank, earlier; /* the last two that differ */
    unsigned shape, count, cost;
    uint64_t bits;
    sit_item items[9];
} draft;

typedef struct {
    const uint16_t *costs;
    const sit_plane_demand *demand;
    int tries_left;
    uint8_t ones[8], zeros[8];
    draft best;
} search;

/* Of those that the demands allow, and that are not the last two. SIT_CODES if there is none. */
static unsigned cheapest_rank(const uint16_t *costs, unsigned ones, unsigned zeros,
                              const draft *so_far) {
    unsigned free = 255 & ~(ones | zeros);
    unsigned best = SIT_CODES;
    unsigned least = UINT16_MAX;
    unsigned some = 0;
    do {
        unsigned rank = ones | some;
        unsigned cost = rank == so_far->rank || rank == so_far->earlier ? UINT16_MAX : costs[rank];
        best = cost < least ? rank : best;
        least = cost < least ? cost : least;
        some = (some - free) & free;
    } while (some);
    return best;
}

static void change_from(search *all, const draft *so_far, unsigned first);

static void try_change(search *all, const draft *so_far, unsigned at, unsigned rank, bool is_last) {
    sit_item item = sit_code_item(sit_rank_context(so_far->rank, is_last), rank);
    sit_item by_earlier = sit_code_item(item >> 8, so_far->rank);
    if (rank == so_far->earlier && all->costs[by_earlier] <= all->costs[item])
        item = by_earlier;
    if (so_far->cost + all->costs[item] >= all->best.cost)
        return;
    draft next = *so_far;
    next.cost += all->costs[item];
    next.items[next.count++] = item;
    next.shape |= 1U << at;
    next.bits ^= (so_far->rank ^ rank) * (0x0101010101010101ULL << 8 * at);
    next.earlier = so_far->rank;
    next.rank = rank;
    if (!is_last) {
        change_from(all, &next, at + 1);
        return;
    }
    next.items[0] = sit_code_item(sit_shape_context(all->demand->plane), next.shape);
    next.cost += all->costs[next.items[0]];
    if (next.cost < all->best.cost)
        all->best = next;
}

/* Tries the next change at each rank from `first` on, the latest and the longest lasting first. */
static void change_from(search *all, const draft *so_far, unsigned first) {
    unsigned at = first;
    while (at < 7 && allows(all->ones[at], all->zeros[at], so_far->rank))
        at++;
    for (at++; at-- > first;) {
        unsigned ones[9] = {0};
        unsigned zeros[9] = {0};
        unsigned end = at;
        for (; end < 8 && !(ones[end] & all->zeros[end]) && !(zeros[end] & all->ones[end]); end++) {
            ones[end + 1] = ones[end] | all->ones[end];
            zeros[end + 1] = zeros[end] | all->zeros[end];
        }
        unsigned tried = SIT_CODES;
        bool earlier_tried = false;
        for (; end > at && all->tries_left > 0; end--) {
            all->tries_left--;
            bool is_last = end == 8;
            if (!earlier_tried && allows(ones[end], zeros[end], so_far->earlier)) {
                try_change(all, so_far, at, so_far->earlier, is_last);
                earlier_tried = !is_last;
            }
            unsigned rank = cheapest_rank(
                all->costs + sit_code_item(sit_rank_context(so_far->rank, is_last), 0), ones[end],
                zeros[end], so_far);
            if (rank != SIT_CODES && rank != tried)
                try_change(all, so_far, at, rank, is_last);
            tried = is_last ? SIT_CODES : rank;
        }
    }
}

sit_item *sit_put_shortest_plane(const sit_model *model, const sit_plane_demand *demand,
                                 uint64_t *bits, sit_item *out) {
    enum { TRIES = 32 };
    search all = {.costs = model->to_encode->cost, .demand = demand, .tries_left = TRIES};
    memcpy(all.ones, &demand->ones, sizeof all.ones);
    memcpy(all.zeros, &demand->zeros, sizeof all.zeros);
    all.best.count =
        (unsigned)(sit_put_plane(demand, &all.best.bits, all.best.items) - all.best.items);
    for (unsigned i = 0; i < all.best.count; i++)
        all.best.cost += all.costs[all.best.items[i]];
    if (demand->zeros && demand->ones)
        change_from(&all, &(draft){.rank = 255, .count = 1, .bits = ~0ULL}, 0);
    *bits = all.best.bits;
    memcpy(out, all.best.items, all.best.count * sizeof *out);
    return out + all.best.count;
}
