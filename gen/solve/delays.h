/* The delays of a DTH file, from the layers that find them to the lists that are coded.
 *
 * They wait in the journals of wins, in the order of the layers. A record's ply is its layer, and
 * its `rows` the number of its delays. Its words are each delay's place in the slice, in 16 bits,
 * and then a byte for each: the mate's distance in moves. */
#ifndef SIT_GEN_SOLVE_DELAYS_H
#define SIT_GEN_SOLVE_DELAYS_H

#include "gen/solve/pass.h"

/* How many delays white has in each small part of the index, to choose the size of its blocks. */
typedef struct {
    uint16_t *of_part; /* release with free() */
    size_t parts;
} sit_delay_counts;

uint64_t sit_delay_counts_bytes(const sit_layout *layout);
/* False if memory is short. */
bool sit_delay_counts_open(sit_delay_counts *counts, const sit_layout *layout);
/* The largest blocks that hold their delays. */
int sit_delay_counts_block_bits(const sit_delay_counts *counts);

/* The positions of a slice whose mate a layer has made shorter, but not so short as to fit it. */
typedef struct {
    sit_color side;
    uint32_t chunk, slice;
    int layer;
    uint64_t rows;
    uint64_t *set; /* by row; it is written over */
    const uint8_t *moves;
} sit_found_delays;

sit_status sit_delays_keep(const sit_pass *pass, const sit_delay_counts *counts,
                           const sit_found_delays *found, sit_error *error);

/* What a thread holds while it codes a chunk, for as many delays as the richest endings have. */
uint64_t sit_delays_worker_bytes(const sit_layout *layout);

/* Adds a chunk's blocks to `out`. Uses the scratch's chunks. */
sit_status sit_delays_code(const sit_pass *pass, sit_scratch *scratch, const sit_coding *coding,
                           sit_color side, uint32_t chunk, sit_buffer *out, sit_error *error);

#endif
