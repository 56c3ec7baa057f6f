/* The arrays that the layers of gen/solve/layers.h share: a byte for each position of a side. */
#ifndef SIT_GEN_SOLVE_LAYER_ARRAYS_H
#define SIT_GEN_SOLVE_LAYER_ARRAYS_H

#include "gen/kernels/kernels.h"
#include "gen/machine/region.h"
#include "gen/store/delay_records.h"

/* The first two are by side to move. The floor is what the lone king's captures and DTM allow. */
typedef enum {
    SIT_ATTACKER,
    SIT_DEFENDER,
    SIT_DEFENDER_NEXT,
    SIT_DEFENDER_FLOOR,
    SIT_LAYER_ARRAYS
} sit_layer_array;

typedef struct {
    const sit_geometry *geometry;
    bool on_disk;
    sit_region of[SIT_LAYER_ARRAYS];
} sit_layer_arrays;

/* Their size, and the most of them that a thread has in memory if they are on disk. */
uint64_t sit_layer_arrays_bytes(const sit_layout *layout);
uint64_t sit_layer_arrays_worker_bytes(const sit_layout *layout);

/* `path` is where to make nameless files, or NULL for memory. Close them even if this fails. */
sit_status sit_layer_arrays_open(sit_layer_arrays *arrays, const sit_geometry *geometry,
                                 const char *path, sit_error *error);
/* Frees all from `first` on. Does nothing to zeros. */
void sit_layer_arrays_close(sit_layer_arrays *arrays, sit_layer_array first);

static inline uint8_t *sit_layer_slice(const sit_layer_arrays *arrays, sit_layer_array array,
                                       uint32_t chunk, uint32_t slice) {
    size_t number = (size_t)chunk * arrays->geometry->slices + slice;
    return (uint8_t *)arrays->of[array].data + number * sit_layer_slice_bytes(arrays->geometry);
}

/* These end a task: the first on a chunk of any of the arrays, and the second on the chunks of one
 * that the king of `mover` leads to. */
void sit_layer_arrays_put_away(const sit_layer_arrays *arrays, uint32_t chunk);
void sit_layer_arrays_put_away_after(const sit_layer_arrays *arrays, sit_layer_array array,
                                     uint32_t chunk, sit_color mover);

/* Whether a mate among these takes over `moves`. SIT_NEVER_MATE is no mate. */
bool sit_layer_has_longer(const uint8_t *distances, size_t count, int moves);

#endif
