/* Numbers parts in the order in which they are first seen. */
#ifndef SIT_GEN_PARTS_PART_MAP_H
#define SIT_GEN_PARTS_PART_MAP_H

#include "core/part.h"

/* All zeros is empty. */
typedef struct {
    sit_part *parts; /* by number */
    uint32_t count;
    uint32_t
        *slots; /* one more than a number; there are twice as many as there is room for parts */
    uint32_t capacity;
} sit_part_map;

enum { SIT_NO_PART = -1 };

void sit_part_map_free(sit_part_map *map);
/* The part's number, or SIT_NO_PART. */
int32_t sit_part_map_find(const sit_part_map *map, const sit_part *part);
/* The same, but a new part gets the next number. SIT_NO_PART if memory is short. */
int32_t sit_part_map_add(sit_part_map *map, const sit_part *part);

#endif
