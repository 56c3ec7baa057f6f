#include "gen/solve/tiles.h"

enum { TILES_FOR_A_LEADER = 6 };

static void lay_squares(sit_tiles *tiles, const sit_geometry *geometry, sit_color mover, int side) {
    int within = 9 * (side - 1); /* the bits of a square that vary within a tile */
    uint16_t next[SIT_MAX_TILES] = {0};
    uint16_t place_of[SIT_MAX_TILES];
    for (uint32_t chunk = 0; chunk < geometry->layout.chunks; chunk++) {
        int king[2] = {geometry->chunk[chunk].king[0], geometry->chunk[chunk].king[1]};
        king[mover] &= ~within;
        place_of[chunk] = (uint16_t)(64 * king[SIT_WHITE] + king[SIT_BLACK]);
        next[place_of[chunk]]++;
    }
    tiles->count = tiles->first[0] = 0;
    for (size_t place = 0; place < SIT_MAX_TILES; place++)
        if (next[place]) {
            uint16_t first = tiles->first[tiles->count++];
            tiles->first[tiles->count] = first + next[place];
            next[place] = first;
        }
    for (uint32_t chunk = 0; chunk < geometry->layout.chunks; chunk++)
        tiles->chunk[next[place_of[chunk]]++] = (uint16_t)chunk;
}

void sit_tiles_lay(sit_tiles *tiles, const sit_geometry *geometry, sit_color mover, int leaders) {
    int side = 4;
    do
        lay_squares(tiles, geometry, mover, side);
    while (tiles->count < TILES_FOR_A_LEADER * (uint32_t)leaders && (side /= 2) > 0);
}
