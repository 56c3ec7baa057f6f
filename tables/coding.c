#include "tables/coding.h"

#include "tables/slice_sets.h"

void sit_coding_put(const sit_coding *coding, sit_buffer *out) {
    sit_put_number(out, coding->stored);
    if (!coding->stored)
        return;
    for (int axis = 0; axis < coding->layout.axes; axis++)
        sit_put_number(out, 2U * coding->layout.man[axis].piece + coding->layout.man[axis].color);
    sit_put_number(out, (uint64_t)coding->block_bits);
}

sit_status sit_coding_get(sit_coding *coding, sit_reader *in, sit_material material,
                          sit_metric metric) {
    *coding = (sit_coding){.stored = sit_get_number(in, 1), .metric = metric};
    sit_layout_init(&coding->layout, material);
    if (!coding->stored)
        return SIT_OK;
    for (int axis = 0; axis < coding->layout.axes; axis++) {
        uint64_t code = sit_get_number(in, 2 * SIT_PIECE_KINDS - 1);
        sit_man man = {(sit_color)(code % 2), (sit_piece)(code / 2)};
        in->failed |= man.piece == SIT_KING || material.men[man.color][man.piece]-- == 0;
        coding->layout.man[axis] = man;
    }
    coding->block_bits = (int)sit_get_number(in, 14);
    return in->failed ? SIT_CORRUPT : SIT_OK;
}

void sit_coding_release(sit_coding *coding) { coding->stored = false; }

void sit_block_stored(const sit_coding *coding, sit_color side, uint32_t block, uint64_t *stored) {
    int king[2];
    sit_chunk_kings(&coding->layout, block / sit_chunk_blocks(coding), king);
    uint32_t slices = coding->block_bits > 12 ? 1U << (coding->block_bits - 12) : 1;
    for (uint32_t i = 0; i < slices; i++, stored += 64) {
        sit_slice at =
            sit_slice_at(&coding->layout, king, block % sit_chunk_blocks(coding) * slices + i);
        sit_slice_stored(&coding->layout, &at, side, stored);
    }
}
