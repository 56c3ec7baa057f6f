/* Mate delays on their way from the layers that find them to the lists that are coded.
 *
 * They wait in the journals of wins, in the order of the layers. A record's ply is its layer, and
 * its `rows` the number of its delays. Its words are each delay's place in the slice, in 16 bits,
 * and then a byte for each: the mate's distance in moves. */
#ifndef SIT_GEN_STORE_DELAY_RECORDS_H
#define SIT_GEN_STORE_DELAY_RECORDS_H

#include "gen/store/by_slice.h"
#include "tables/values/mate_delays.h"

/* The positions of a slice whose mate a layer has made shorter, but not so short as to fit it. */
typedef struct {
    sit_color side;
    uint32_t chunk, slice;
    int layer;
    uint64_t rows;
    uint64_t *set; /* by row */
    const uint8_t *moves;
} sit_found_delays;

/* Adds those at these places. */
sit_status sit_record_delays(const sit_journals *journals, const sit_found_delays *found,
                             const uint16_t *places, size_t count, sit_error *error);

/* One slice's records, and its DTM in moves. */
typedef struct {
    const sit_by_slice *sorted;
    size_t slice;
    sit_color side;
    const uint8_t *dtm;
} sit_slice_delays;

/* Adds the lists of the `positions` from `start` on. False if memory is short. */
bool sit_gather_delays(sit_slice_delays slice, size_t start, size_t positions,
                       sit_chunk_delays *lists);

/* A delay of a part on its way to a whole table: see gen/solve/by_slot.h. */
typedef uint32_t __attribute__((may_alias)) sit_slot_delay;

enum { SIT_DELAY_EXTRA_BITS = 8, SIT_DELAY_SLOT_SHIFT = SIT_DELAY_EXTRA_BITS + 9 };

/* Counted from the record's first. */
static inline uint32_t sit_slot_of_delay(sit_slot_delay delay) {
    return delay >> SIT_DELAY_SLOT_SHIFT;
}

static inline sit_mate_delay sit_delay_in_slot(sit_slot_delay delay) {
    return (sit_mate_delay){(uint16_t)(delay >> SIT_DELAY_EXTRA_BITS & SIT_MAX_SHORTFALL_PLIES),
                            (uint8_t)delay};
}

/* The first adds the number of the slice's delays at each place. The second puts each at its
 * place's `next`, and moves that on. */
void sit_count_delays(sit_slice_delays slice, uint32_t counts[64 * 64]);
void sit_list_slot_delays(sit_slice_delays slice, uint32_t slot, uint32_t next[64 * 64],
                          sit_slot_delay *delays);

/* DTM scores in the attacker's moves: 0 for none, and SIT_NO_MATE for a draw. */
void sit_layer_moves(const sit_score *restrict scores, size_t count, uint8_t *restrict moves);

sit_status sit_layer_fail_too_long(sit_error *error);

#endif
