/* Rewrites a table file with something wrong in it, behind valid checksums. */
#ifndef SIT_TESTS_GEN_VERIFY_PLANT_H
#define SIT_TESTS_GEN_VERIFY_PLANT_H

#include "tables/file/header.h"
#include "tables/values/mate_delays.h"
#include "tests/support/scene.h"

typedef struct {
    /* May be NULL. The position is in the colours of the file's name, and has no like men. The
     * score must occur elsewhere in the file. */
    const char *fen;
    sit_score score;
    /* For DTH, in place of the score: the position's list, or with no `fen` every one of white's
     * that is not empty. A delay of zeros ends it. */
    const sit_mate_delay *delays;
    void (*edit_header)(sit_header *header); /* may be NULL */
} planting;

void plant(const char *path, planting change);

/* A new scene in which the ending has been generated. */
scene scene_with(const char *rules, const char *ending);
/* The full check of the ending must exit 1, with this on standard error. */
void expect_failure(scene at, const char *ending, const char *message);

#endif
