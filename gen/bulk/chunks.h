/* Making one chunk of a loaded table. */
#ifndef SIT_GEN_BULK_CHUNKS_H
#define SIT_GEN_BULK_CHUNKS_H

#include "gen/bulk/loaded_table.h"

/* sit_exact_read() of this table, whatever `chunk.side` says. */
sit_status sit_exact_read_table(const sit_exact *exact, int worker, const sit_exact_table *table,
                                sit_exact_chunk chunk, sit_score *scores, sit_error *error);

#endif
