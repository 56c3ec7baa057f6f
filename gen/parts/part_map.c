#include "gen/parts/part_map.h"

#include <stdlib.h>
#include <xxhash.h>

void sit_part_map_free(sit_part_map *map) {
    free(map->parts);
    free(map->slots);
    *map = (sit_part_map){0};
}

/* The part's slot, or the empty one where it would go. */
static uint32_t *slot_of(const sit_part_map *map, const sit_part *part) {
    size_t mask = 2 * (size_t)map->capacity - 1;
    size_t at = XXH3_64bits(part, offsetof(sit_part, shade) + sizeof part->shade) & mask;
    while (map->slots[at] && !sit_part_equal(&map->parts[map->slots[at] - 1], part))
        at = (at + 1) & mask;
    return &map->slots[at];
}

int32_t sit_part_map_find(const sit_part_map *map, const sit_part *part) {
    return map->count ? (int32_t)*slot_of(map, part) - 1 : SIT_NO_PART;
}

static bool grow(sit_part_map *map) {
    uint32_t capacity = map->capacity ? 2 * map->capacity : 64;
    sit_part *parts = realloc(map->parts, capacity * sizeof *parts);
    if (!parts)
        return false;
    map->parts = parts;
    uint32_t *slots = calloc(2 * (size_t)capacity, sizeof *slots);
    if (!slots)
        return false;
    free(map->slots);
    map->slots = slots;
    map->capacity = capacity;
    for (uint32_t i = 0; i < map->count; i++)
        *slot_of(map, &parts[i]) = i + 1;
    return true;
}

int32_t sit_part_map_add(sit_part_map *map, const sit_part *part) {
    if (map->count == map->capacity && !grow(map))
        return SIT_NO_PART;
    uint32_t *slot = slot_of(map, part);
    if (!*slot) {
        map->parts[map->count] = *part;
        *slot = ++map->count;
    }
    return (int32_t)*slot - 1;
}
