/* An even sample of the positions that a search finds, drawn in one pass over any endings. */
#ifndef SIT_GEN_STUDY_SAMPLE_H
#define SIT_GEN_STUDY_SAMPLE_H

#include "gen/study/scan.h"

typedef struct sit_sample sit_sample;

/* The seed and the positions offered decide the sample, and nothing else does. */
sit_status sit_sample_new(size_t size, uint64_t seed, sit_sample **sample, sit_error *error);
/* Takes NULL too. */
void sit_sample_free(sit_sample *sample);

/* Begins the next ending. They are numbered from 0. */
void sit_sample_turn_to(sit_sample *sample, sit_material material);
/* Takes from a set positions that can no longer be drawn. Any thread may call it, but not during
 * another function. */
void sit_sample_thin(const sit_sample *sample, const sit_scan_chunk *chunk, sit_color side,
                     uint64_t *set);
/* `place` is as in sit_scan_position(). */
sit_status sit_sample_offer(sit_sample *sample, sit_color side, uint64_t place, sit_error *error);

/* Ends the offers. */
void sit_sample_draw(sit_sample *sample);
/* Gives the positions drawn, by ending and then by place, so that neighbours with either side to
 * move are probed together. False once that ending has no more. */
bool sit_sample_next(sit_sample *sample, size_t ending, sit_color *side, uint64_t *place);

#endif
