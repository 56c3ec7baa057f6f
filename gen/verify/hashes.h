/* Hashes of a table's exact values, which do not depend on how its file stores them, and the list
 * of those that our own tables have. docs/verify.md defines them. */
#ifndef SIT_GEN_VERIFY_HASHES_H
#define SIT_GEN_VERIFY_HASHES_H

#include "gen/verify/verify.h"
#include "tables/index/layout.h"

/* Half the board for one king, and the whole for the other. */
enum { SIT_MOST_CHUNKS = 32 * 64 };

typedef struct {
    uint64_t of_chunk[2 * SIT_MOST_CHUNKS];
} sit_chunk_hashes;

/* `layout` is the standard one. Threads may fill different chunks at once. */
void sit_hash_chunk(sit_chunk_hashes *hashes, const sit_layout *layout, sit_color side,
                    uint32_t chunk, const sit_score *scores);
uint64_t sit_hash_of_chunks(const sit_chunk_hashes *hashes, const sit_layout *layout);

/* The hashes that sit_verify_whole() reports, in a small part of its time and without its proof.
 * Only DTZ needs that work, since half of it is not stored. */
sit_status sit_hash_files(const sit_verify_options *options, sit_job job,
                          uint64_t hash[SIT_METRICS], sit_error *error);

/* False if the list has no such table. Rule sets match by their content, whatever their names. */
bool sit_listed_hash(const sit_rules *rules, sit_material material, sit_metric metric,
                     uint64_t *hash);

#endif
