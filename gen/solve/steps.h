/* The steps of a DTH file, from the layers that find them to the lists that are coded.
 *
 * They wait in the journals of wins, in the order of the layers. A record's ply is its layer, and
 * its `rows` the number of its steps. Its words are each step's place in the slice, in 16 bits, and
 * then a byte for each: the mate's distance in moves. */
#ifndef SIT_GEN_SOLVE_STEPS_H
#define SIT_GEN_SOLVE_STEPS_H

#include "gen/solve/pass.h"

/* How many steps white has in each small part of the index, for choosing the size of its blocks. */
typedef struct {
    uint16_t *of_part; /* release with free() */
    size_t parts;
} sit_step_counts;

uint64_t sit_step_counts_bytes(const sit_layout *layout);
/* False if memory is short. */
bool sit_step_counts_open(sit_step_counts *counts, const sit_layout *layout);
/* The largest blocks that hold their steps. */
int sit_step_counts_block_bits(const sit_step_counts *counts);

/* The positions of a slice whose mate a layer has made shorter, but not so short as to fit it. */
typedef struct {
    sit_color side;
    uint32_t chunk, slice;
    int layer;
    uint64_t rows;
    uint64_t *set; /* by row; it is written over */
    const uint8_t *moves;
} sit_found_steps;

sit_status sit_steps_keep(const sit_pass *pass, const sit_step_counts *counts,
                          const sit_found_steps *found, sit_error *error);

/* What a thread holds while it codes a chunk, for as many steps as the richest endings have. */
uint64_t sit_steps_worker_bytes(const sit_layout *layout);

/* Adds a chunk's blocks to `out`. Uses the scratch's chunks. */
sit_status sit_steps_code(const sit_pass *pass, sit_scratch *scratch, const sit_coding *coding,
                          sit_color side, uint32_t chunk, sit_buffer *out, sit_error *error);

#endif
