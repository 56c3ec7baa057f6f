/* Chooses the voters and witnesses of tables/codec/vote.h, by where each of many candidates would
 * have been right in a sample. */
#ifndef SIT_TABLES_CODEC_JURY_ENCODER_H
#define SIT_TABLES_CODEC_JURY_ENCODER_H

#include "tables/codec/vote_encoder.h"

enum { SIT_MAX_CANDIDATES = 220, SIT_SAMPLED_WAVES = 256 };

/* Where each candidate guessed right in some waves: a bit for each lane. All zeros is empty. */
typedef struct {
    size_t waves;
    uint16_t right[SIT_MAX_CANDIDATES][SIT_SAMPLED_WAVES];
} sit_voter_hits;

/* A jury's distance for the neighbour so many positions back in a block, or 0 if it has none. */
uint32_t sit_jury_distance(const sit_coding *coding, size_t positions);

/* Adds up to `waves` of a block, while there is room. */
void sit_add_voter_hits(const sit_block_bounds *block, sit_vote_work *work, size_t waves,
                        sit_voter_hits *hits);

/* Fills the coding's jury, which says already whether it is fine. The first `singles` voters
 * are single neighbours. Those do better than their hits suggest where most positions are free,
 * since they carry a value across unchanged. */
void sit_choose_jury(sit_coding *coding, const sit_voter_hits *samples, size_t count, int singles);

/* Changes one member of a jury, by a seed that it moves on. */
void sit_vary_jury(sit_coding *coding, uint64_t *seed);

/* Gives a jury the members in which `after` differs from `before`. */
void sit_adopt_change(const sit_jury *before, const sit_jury *after, sit_jury *jury);

#endif
