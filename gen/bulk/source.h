/* Which values a capture or a promotion leads to. That depends on the ending that the move is made
 * in, and on what its scores mean. */
#ifndef SIT_GEN_BULK_SOURCE_H
#define SIT_GEN_BULK_SOURCE_H

#include "tables/values/metrics.h"

/* The scores that moves are weighed for. A metric of DTH stands for DTM with a count running, where
 * every other ending is entered at a halfmove clock of 0. */
typedef struct {
    const sit_rules *rules;
    sit_material material;
    sit_metric metric;
} sit_origin;

typedef enum {
    SIT_AS_FILED,
    SIT_AT_CLOCK,    /* the mates that the move rule allows from a halfmove clock of 0 */
    SIT_BEFORE_COUNT /* the mates that the count allows, after any first move */
} sit_treatment;

/* An ending with one side to move. */
typedef struct {
    sit_material material; /* canonical, and `side` is in its colours */
    sit_color side;
    sit_metric metric; /* of its file */
    sit_treatment treatment;
} sit_source;

/* `material` is the origin's own or one move away, with either side first. */
sit_source sit_source_of(sit_origin origin, sit_material material, sit_color side);
/* The last argument of sit_score_of_exit() for a move from the origin to the source. */
int sit_source_limit_plies(sit_origin origin, sit_source source);

bool sit_source_equal(sit_source a, sit_source b);

/* Lists where the captures by `side` lead, KvK left out, and returns how many there are. */
int sit_capture_sources(sit_origin origin, sit_color side, sit_source sources[SIT_PIECE_KINDS]);
/* False if `side` cannot promote. */
bool sit_promotion_source(sit_origin origin, sit_color side, sit_source *source);

/* Whether every DTM or DTR file of the ending that we write has this side to move, or its mirror
 * image. Memory is planned on that. */
bool sit_always_stored(sit_material material, sit_color side);

#endif
