/* Chunks that a sweep works through side by side. In a tile the mover's king stands on neighbouring
 * squares and the other king on one, so the chunks mostly read the same others, and those come from
 * memory once and not once for each step of the king. */
#ifndef SIT_GEN_SOLVE_TILES_H
#define SIT_GEN_SOLVE_TILES_H

#include "gen/kernels/geometry.h"

enum { SIT_TILE_CHUNKS = 16, SIT_MAX_TILES = 64 * 64 };
/* A tile is a quarter of the board, or smaller, so its king can reach five squares by five. */
enum { SIT_BAND_CHUNKS = 25 };

typedef struct {
    uint32_t count;
    uint16_t first[SIT_MAX_TILES + 1]; /* where each tile starts in `chunk`, and the last ends */
    uint16_t chunk[SIT_MAX_TILES];
} sit_tiles;

/* Every chunk gets into one tile. Tiles are smaller where the leaders would be short of them. */
void sit_tiles_lay(sit_tiles *tiles, const sit_geometry *geometry, sit_color mover, int leaders);

#endif
