#include "gen/bulk/ring.h"
#include "gen/machine/pool.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>

typedef struct {
    sit_layout layout;
    sit_ring *ring;
    sit_color moving;
    uint16_t order[SIT_MAX_CHUNKS];
    atomic_int fills;
    int failing_fill; /* counted from 1 */
} tour;

static sit_status fill(void *context, const int king[2], sit_score *scores, sit_error *error) {
    tour *all = context;
    scores[0] = (sit_score)(64 * king[0] + king[1]);
    return ++all->fills == all->failing_fill ? sit_fail(error, SIT_CORRUPT, "spoilt") : SIT_OK;
}

static sit_status visit(void *context, int worker, uint32_t item, sit_error *error) {
    (void)worker;
    tour *all = context;
    int king[2];
    sit_chunk_kings(&all->layout, all->order[item], king);
    int still = king[!all->moving];
    int symmetry = sit_layout_place(&all->layout, still, king[all->moving]).symmetry;
    int mover = sit_transform(symmetry, king[all->moving]);
    sit_loan loan = {0};
    for (sit_bitboard near = sit_open_attacks[SIT_WHITE][SIT_KING][mover] | sit_bit(mover); near;
         loan.count++) {
        loan.king[loan.count][0] = sit_pop(&near);
        loan.king[loan.count][1] = sit_transform(symmetry, still) + 64;
    }
    sit_status status = sit_ring_borrow(all->ring, &loan, fill, all, error);
    if (status != SIT_OK)
        return status;
    for (int i = 0; i < loan.count; i++)
        if (loan.scores[i][0] != 64 * loan.king[i][0] + loan.king[i][1])
            status = sit_fail(error, SIT_SYSTEM, "another chunk's scores");
    sit_ring_return(all->ring, &loan);
    return status;
}

/* The ring is sized for one thread, however many there are. */
static sit_status run_tour(tour *all, int threads, sit_error *error) {
    sit_layout_init(&all->layout, test_material("KSvK"));
    sit_neighbour_order(&all->layout, all->moving, all->order);
    sit_pool *pool = NULL;
    cr_assert_eq(sit_pool_new(threads, NULL, &pool, NULL), SIT_OK);
    cr_assert_eq(sit_ring_new(&all->layout, 1, &all->ring, NULL), SIT_OK);
    sit_status status = sit_pool_run(pool, all->layout.chunks, visit, all, error);
    sit_ring_free(all->ring);
    sit_pool_free(pool);
    return status;
}

Test(ring, a_moving_king_has_each_chunk_made_once) {
    for (sit_color moving = SIT_WHITE; moving <= SIT_BLACK; moving++) {
        tour all = {.moving = moving};
        cr_assert_eq(run_tour(&all, 1, NULL), SIT_OK);
        cr_expect_leq(all.fills, 32 * 64);
    }
}

Test(ring, more_threads_than_it_has_room_for_get_their_own_chunks, .timeout = 60) {
    tour all = {.moving = SIT_WHITE};
    sit_error error;
    cr_expect_eq(run_tour(&all, 16, &error), SIT_OK, "%s", error.message);
}

Test(ring, a_failed_fill_fails_those_who_wait_for_it, .timeout = 60) {
    for (int failing = 1; failing < 400; failing += 37) {
        tour all = {.moving = SIT_BLACK, .failing_fill = failing};
        sit_error error;
        cr_assert_eq(run_tour(&all, 8, &error), SIT_CORRUPT);
        cr_expect_str_eq(error.message, "spoilt");
    }
}
