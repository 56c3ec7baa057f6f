/* Codes solved parts, and adds them to one file as a batch. */
#ifndef SIT_GEN_PARTS_CODING_ENCODE_H
#define SIT_GEN_PARTS_CODING_ENCODE_H

#include "gen/parts/coding/tuning.h"
#include "tables/file/part_writer.h"

/* Fills in each side's census, from its delays. */
sit_status sit_take_delay_censuses(const sit_part_coder *coder, sit_side_to_code *sides,
                                   size_t count, sit_error *error);

/* `sides` has white's and then black's for each part, with the same content. */
sit_status sit_encode_parts(const sit_part_coder *coder, const sit_side_to_code *sides,
                            size_t count, uint64_t file_seed, sit_part_writer *writer,
                            sit_error *error);

#endif
