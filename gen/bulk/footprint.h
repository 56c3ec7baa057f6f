/* The memory that gen/bulk/exact.h takes, told before any file is there. */
#ifndef SIT_GEN_BULK_FOOTPRINT_H
#define SIT_GEN_BULK_FOOTPRINT_H

#include "gen/bulk/source.h"

typedef struct {
    uint64_t held_bytes;    /* of whole tables */
    uint64_t working_bytes; /* of the chunks that searches keep */
} sit_footprint;

/* The most that it takes to load where all the origin's captures lead, and with
 * `own` the origin itself, in whatever forms the files are. */
sit_footprint sit_footprint_of(sit_origin origin, bool own, int threads);
/* For where its captures and promotions lead. */
sit_footprint sit_footprint_of_exits(sit_origin origin, int threads);
/* For reading one side of a table. */
sit_footprint sit_footprint_of_source(const sit_rules *rules, sit_source source, int threads);

#endif
