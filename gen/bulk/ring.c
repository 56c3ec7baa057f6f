/* Invariants, under the lock:
 * - A slot with borrowers keeps its kings. Until it is ready, the borrower that claimed it is
 *   filling it.
 * - A thread takes all its slots at once or waits with none, and fills those that it claimed before
 *   it waits for any other. So no two threads wait for each other.
 * - Once a fill has failed, so does every loan. */
#include "gen/bulk/ring.h"

#include "gen/machine/region.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    int king[2]; /* both 0 in a slot that was never used */
    int borrowers;
    bool ready;
    uint64_t last_loan;
} slot;

struct sit_ring {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    sit_region region;
    size_t positions;
    uint64_t loans;
    sit_error failure;
    int count;
    slot slots[];
};

/* Three ranks and a little, and what the other threads are ahead. */
static int slots_for(int threads) { return 26 + 2 * threads; }

uint64_t sit_ring_bytes(const sit_layout *layout, int threads) {
    return (uint64_t)slots_for(threads) * sit_chunk_positions(layout) * sizeof(sit_score);
}

sit_status sit_ring_new(const sit_layout *layout, int threads, sit_ring **ring, sit_error *error) {
    sit_ring *made = calloc(1, sizeof *made + (size_t)slots_for(threads) * sizeof(slot));
    if (!made)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    made->count = slots_for(threads);
    made->positions = sit_chunk_positions(layout);
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->changed, NULL);
    sit_status status = sit_region_new(&made->region, sit_ring_bytes(layout, threads), error);
    if (status == SIT_OK)
        *ring = made;
    else
        sit_ring_free(made);
    return status;
}

void sit_ring_free(sit_ring *ring) {
    if (!ring)
        return;
    pthread_mutex_destroy(&ring->lock);
    pthread_cond_destroy(&ring->changed);
    sit_region_free(&ring->region);
    free(ring);
}

static sit_score *scores_of(const sit_ring *ring, const slot *at) {
    return (sit_score *)ring->region.data + (size_t)(at - ring->slots) * ring->positions;
}

static slot *find(sit_ring *ring, const int king[2]) {
    for (slot *at = ring->slots; at < ring->slots + ring->count; at++)
        if (at->king[0] == king[0] && at->king[1] == king[1])
            return at;
    return NULL;
}

static bool has_room(sit_ring *ring, const sit_loan *loan) {
    int room = 0;
    for (int i = 0; i < ring->count; i++)
        room += !ring->slots[i].borrowers;
    for (int i = 0; i < loan->count; i++) {
        const slot *at = find(ring, loan->king[i]);
        room -= !at || !at->borrowers;
    }
    return room >= 0;
}

static slot *claim_oldest(sit_ring *ring, const int king[2]) {
    slot *oldest = ring->slots;
    for (slot *at = ring->slots; at < ring->slots + ring->count; at++)
        if (!at->borrowers && (oldest->borrowers || at->last_loan < oldest->last_loan))
            oldest = at;
    *oldest = (slot){.king = {king[0], king[1]}, .borrowers = 1};
    return oldest;
}

/* Returns a bit for each chunk that is the caller's to fill. */
static unsigned take(sit_ring *ring, sit_loan *loan, slot *taken[SIT_MOST_BORROWED]) {
    for (int i = 0; i < loan->count; i++)
        if ((taken[i] = find(ring, loan->king[i])))
            taken[i]->borrowers++;
    unsigned claimed = 0;
    for (int i = 0; i < loan->count; i++) {
        if (!taken[i]) {
            taken[i] = claim_oldest(ring, loan->king[i]);
            claimed |= 1U << i;
        }
        taken[i]->last_loan = ++ring->loans;
        loan->scores[i] = scores_of(ring, taken[i]);
    }
    return claimed;
}

static bool is_sound(const sit_ring *ring) { return ring->failure.status == SIT_OK; }

sit_status sit_ring_borrow(sit_ring *ring, sit_loan *loan, sit_ring_filler *fill, void *context,
                           sit_error *error) {
    slot *taken[SIT_MOST_BORROWED] = {NULL};
    pthread_mutex_lock(&ring->lock);
    while (is_sound(ring) && !has_room(ring, loan))
        pthread_cond_wait(&ring->changed, &ring->lock);
    unsigned claimed = is_sound(ring) ? take(ring, loan, taken) : 0;
    while (claimed && is_sound(ring)) {
        int i = sit_first(claimed);
        claimed &= claimed - 1;
        sit_error cause;
        pthread_mutex_unlock(&ring->lock);
        sit_status status = fill(context, loan->king[i], scores_of(ring, taken[i]), &cause);
        pthread_mutex_lock(&ring->lock);
        taken[i]->ready = true;
        if (status != SIT_OK)
            ring->failure = cause;
        pthread_cond_broadcast(&ring->changed);
    }
    for (int i = 0; i < loan->count; i++)
        while (is_sound(ring) && taken[i] && !taken[i]->ready)
            pthread_cond_wait(&ring->changed, &ring->lock);
    sit_status status = ring->failure.status;
    if (status != SIT_OK && error)
        *error = ring->failure;
    pthread_mutex_unlock(&ring->lock);
    return status;
}

void sit_ring_return(sit_ring *ring, const sit_loan *loan) {
    pthread_mutex_lock(&ring->lock);
    for (int i = 0; i < loan->count; i++)
        find(ring, loan->king[i])->borrowers--;
    pthread_cond_broadcast(&ring->changed);
    pthread_mutex_unlock(&ring->lock);
}

void sit_neighbour_order(const sit_layout *layout, sit_color moving,
                         uint16_t chunks[SIT_MAX_CHUNKS]) {
    bool listed[SIT_MAX_CHUNKS] = {false};
    int king[2];
    for (int still = 0; still < 64; still++) {
        king[!moving] = still;
        sit_bitboard near = sit_open_attacks[SIT_WHITE][SIT_KING][still] | sit_bit(still);
        for (sit_bitboard squares = ~near; squares;) {
            king[moving] = sit_pop(&squares);
            uint32_t chunk = sit_layout_place(layout, king[SIT_WHITE], king[SIT_BLACK]).chunk;
            if (!listed[chunk])
                *chunks++ = (uint16_t)chunk;
            listed[chunk] = true;
        }
    }
}
