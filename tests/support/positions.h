/* Positions for tests: from text that must be sound, and at random from a seed. */
#ifndef SIT_TESTS_SUPPORT_POSITIONS_H
#define SIT_TESTS_SUPPORT_POSITIONS_H

#include "core/clocks.h"

/* These fail the test on bad text. `rules` names a built-in rule set. */
sit_material test_material(const char *name);
sit_state test_state(const char *rules, const char *fen);

/* The next number below `bound` from a generator whose whole state is `*seed`. */
uint32_t test_random(uint64_t *seed, uint32_t bound);
/* Legal material of 2 to 32 men, not always canonical. */
sit_material test_random_material(uint64_t *seed, int men);
/* A legal position with these men, and either side to move. */
sit_position test_random_position(uint64_t *seed, sit_material material);

#endif
