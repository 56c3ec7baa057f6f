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

/* DTM scores in the attacker's moves: 0 for none, and SIT_NO_MATE for a draw. */
void sit_layer_moves(const sit_score *restrict scores, size_t count, uint8_t *restrict moves);

sit_status sit_layer_fail_too_long(sit_error *error);

#endif
