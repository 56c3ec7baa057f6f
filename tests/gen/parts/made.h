/* Parts that the solver has made for a test. Any failure fails the test, unless it is returned. */
#ifndef SIT_TESTS_GEN_PARTS_MADE_H
#define SIT_TESTS_GEN_PARTS_MADE_H

#include "gen/jobs/part_run.h"
#include "tests/support/scene.h"

/* A run in the scene's directory, for every metric, on two threads. Endings of over `whole_men` men
 * are made by parts. It lasts until the test ends, or until sit_part_run_free(). */
sit_part_run *parts_run(scene at, int whole_men);
/* Plans for what can follow the position, and makes the whole tables that this needs. */
void plan_parts(sit_part_run *run, const char *fen);
void plan_from_parts(sit_part_run *run, const sit_part *starts, size_t count);
/* Both of those, and the parts too. */
sit_part_run *make_parts(scene at, int whole_men, const char *fen);

/* The same rules in a new directory. */
scene scene_beside(scene at);

/* What solving the position's part on two threads takes before any score is held. */
uint64_t making_bytes(const char *fen, sit_metric solved);

#endif
