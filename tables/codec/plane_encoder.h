/* Decides the free bits of one plane of a palette's entry, and gives its items. */
#ifndef SIT_TABLES_CODEC_PLANE_ENCODER_H
#define SIT_TABLES_CODEC_PLANE_ENCODER_H

#include "tables/codec/model_encoder.h"
#include "tables/codec/palette.h"

typedef struct {
    int plane;
    uint64_t ones, zeros; /* the bits that must be set, and those that must be clear */
} sit_plane_demand;

/* Makes few ranks unlike the one before. Returns the end of the items. */
sit_item *sit_put_plane(const sit_plane_demand *demand, uint64_t *bits, sit_item *out);

/* The same, but it searches for what is short under a model that is ready to encode. That saves
 * about a tenth, and is far slower. */
sit_item *sit_put_shortest_plane(const sit_model *model, const sit_plane_demand *demand,
                                 uint64_t *bits, sit_item *out);

#endif
