/* The delays of a whole DTH file: which are kept, the size of their blocks, and their coding. */
#ifndef SIT_GEN_SOLVE_DELAYS_H
#define SIT_GEN_SOLVE_DELAYS_H

#include "gen/solve/pass.h"

/* Rooks come before the other pieces, since they are cheapest to move on an outer axis. */
void sit_order_men_for_delays(sit_layout *layout);

enum { SIT_QUARTER_BITS = 10 };

/* How many delays white has in each quarter of a slice, to choose the size of its blocks. */
typedef struct {
    uint16_t *of_quarter; /* release with free() */
    size_t quarters;
} sit_delay_counts;

uint64_t sit_delay_counts_bytes(const sit_layout *layout);
/* False if memory is short. */
bool sit_delay_counts_open(sit_delay_counts *counts, const sit_layout *layout);
/* The largest blocks that hold their delays. */
int sit_delay_counts_block_bits(const sit_delay_counts *counts);

/* Sets the `delay_block_bits` of a pass that was solved by parts. */
sit_status sit_size_blocks_by_slot(sit_pass *pass, sit_error *error);

/* It writes over the set. */
sit_status sit_delays_keep(const sit_pass *pass, const sit_delay_counts *counts,
                           const sit_found_delays *found, sit_error *error);

/* What a thread holds while it codes a chunk, for as many delays as the richest endings have. */
uint64_t sit_delays_worker_bytes(const sit_layout *layout);

/* Adds a chunk's blocks to `out`. Uses the scratch's chunks. */
sit_status sit_delays_code(const sit_pass *pass, sit_scratch *scratch, const sit_coding *coding,
                           sit_color side, uint32_t chunk, sit_buffer *out, sit_error *error);

#endif
