/* The arithmetic that the forecasts for whole tables and for parts share. */
#ifndef SIT_GEN_JOBS_FIGURES_H
#define SIT_GEN_JOBS_FIGURES_H

#include <stdint.h>

/* The first figure at a share of 0, and the second at 1. */
static inline double sit_blend(const double figures[2], double share) {
    return figures[0] + share * (figures[1] - figures[0]);
}

static inline void sit_raise_to(uint64_t *figure, double bytes) {
    if (bytes > (double)*figure)
        *figure = (uint64_t)bytes;
}

#endif
