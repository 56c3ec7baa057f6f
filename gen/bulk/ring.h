/* The last few chunks that threads have asked for, shared between them. A king's moves lead to the
 * same chunks as its neighbours', so in sit_neighbour_order() each is made about once. */
#ifndef SIT_GEN_BULK_RING_H
#define SIT_GEN_BULK_RING_H

#include "gen/kernels/geometry.h"
#include "tables/values/score.h"

typedef struct sit_ring sit_ring;

/* A chunk, and those of a king's eight moves. */
enum { SIT_MOST_BORROWED = 9 };

typedef struct {
    int count;
    int king[SIT_MOST_BORROWED][2]; /* no two pairs alike */
    const sit_score *scores[SIT_MOST_BORROWED];
} sit_loan;

/* Makes the chunk of these kings. It must not borrow from the same ring. */
typedef sit_status sit_ring_filler(void *context, const int king[2], sit_score *scores,
                                   sit_error *error);

sit_status sit_ring_new(const sit_layout *layout, int threads, sit_ring **ring, sit_error *error);
void sit_ring_free(sit_ring *ring);
uint64_t sit_ring_bytes(const sit_layout *layout, int threads);

/* Gives the loan its scores, which last until it is returned. A thread has one loan at a time.
 * After a failure there is nothing to return. */
sit_status sit_ring_borrow(sit_ring *ring, sit_loan *loan, sit_ring_filler *fill, void *context,
                           sit_error *error);
void sit_ring_return(sit_ring *ring, const sit_loan *loan);

/* Lists every chunk once, with one king going over the board while the other stands still. */
void sit_neighbour_order(const sit_layout *layout, sit_color moving,
                         uint16_t chunks[SIT_MAX_CHUNKS]);

#endif
