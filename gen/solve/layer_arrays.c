#include "gen/solve/layer_arrays.h"

uint64_t sit_layer_arrays_bytes(const sit_layout *layout) {
    return (uint64_t)SIT_LAYER_ARRAYS * layout->chunks * sit_chunk_positions(layout);
}

uint64_t sit_layer_arrays_worker_bytes(const sit_layout *layout) {
    /* The system maps a little more than is touched. */
    return (SIT_LAYER_ARRAYS + 8) * ((uint64_t)sit_chunk_positions(layout) + (128 << 10));
}

sit_status sit_layer_arrays_open(sit_layer_arrays *arrays, const sit_geometry *geometry,
                                 const char *path, sit_error *error) {
    *arrays = (sit_layer_arrays){.geometry = geometry, .on_disk = path != NULL};
    size_t bytes = sit_layer_arrays_bytes(&geometry->layout) / SIT_LAYER_ARRAYS;
    sit_status status = SIT_OK;
    for (int i = 0; i < SIT_LAYER_ARRAYS && status == SIT_OK; i++)
        status = path ? sit_region_new_on_disk(&arrays->of[i], path, bytes, error)
                      : sit_region_new(&arrays->of[i], bytes, error);
    return status;
}

void sit_layer_arrays_close(sit_layer_arrays *arrays, sit_layer_array first) {
    for (sit_layer_array array = first; array < SIT_LAYER_ARRAYS; array++)
        sit_region_free(&arrays->of[array]);
}

static void put_away(const sit_layer_arrays *arrays, sit_layer_array array, uint32_t chunk) {
    if (arrays->on_disk && arrays->of[array].data)
        sit_region_put_away(&arrays->of[array], sit_layer_slice(arrays, array, chunk, 0),
                            sit_chunk_positions(&arrays->geometry->layout));
}

void sit_layer_arrays_put_away(const sit_layer_arrays *arrays, uint32_t chunk) {
    for (sit_layer_array array = SIT_ATTACKER; array < SIT_LAYER_ARRAYS; array++)
        put_away(arrays, array, chunk);
}

void sit_layer_arrays_put_away_after(const sit_layer_arrays *arrays, sit_layer_array array,
                                     uint32_t chunk, sit_color mover) {
    const sit_geometry_chunk *own = &arrays->geometry->chunk[chunk];
    for (int i = 0; i < own->king_moves[mover]; i++)
        put_away(arrays, array, own->after[mover][i].chunk);
}

bool sit_layer_has_longer(const uint8_t *distances, size_t count, int moves) {
    /* Two more, so that both kinds of no mate come round to the least. */
    enum { TURN = 256 - SIT_NEVER_MATE };
    uint8_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t turned = (uint8_t)(distances[i] + TURN);
        longest = turned > longest ? turned : longest;
    }
    return longest - TURN > moves;
}
