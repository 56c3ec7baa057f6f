#include "gen/solve/bitmaps.h"

enum { SUMMARIES = 3, LEAST_STRIP_WORDS = 512, MOST_STRIP_WORDS = 4096 };

static sit_store_shape summaries_shape(const sit_layout *layout) {
    size_t words = SUMMARIES * (size_t)sit_chunk_slices(layout) + sizeof(sit_latest) / 8;
    return (sit_store_shape){1, 1, layout->chunks * words, 1};
}

uint64_t sit_bitmaps_bytes(const sit_layout *layout, sit_store_shape open) {
    return sit_store_memory_bytes(summaries_shape(layout)) + sit_store_memory_bytes(open);
}

sit_store_shape sit_bitmaps_shape(const sit_layout *layout, uint64_t bytes) {
    size_t words = 64 * (size_t)sit_chunk_slices(layout);
    size_t strip_words = words > MOST_STRIP_WORDS    ? MOST_STRIP_WORDS
                         : words > LEAST_STRIP_WORDS ? LEAST_STRIP_WORDS
                                                     : words;
    sit_store_shape open = {2 * layout->chunks, 0, words, strip_words};
    if (layout->axes == 1)
        return (sit_store_shape){open.chunks, open.chunks, words, strip_words};
    uint64_t least = sit_bitmaps_bytes(layout, open);
    open.resident_chunks = 1;
    uint64_t fitting =
        bytes > least ? (bytes - least) / (sit_bitmaps_bytes(layout, open) - least) : 0;
    open.resident_chunks = fitting < open.chunks ? (uint32_t)fitting : open.chunks;
    return open;
}

sit_status sit_bitmaps_open(sit_bitmaps *bitmaps, const sit_layout *layout, sit_store_shape open,
                            const char *path, sit_error *error) {
    *bitmaps = (sit_bitmaps){.chunks = layout->chunks, .slices = sit_chunk_slices(layout)};
    sit_status status =
        sit_chunk_store_open(&bitmaps->summaries, summaries_shape(layout), NULL, error);
    if (status != SIT_OK)
        return status;
    size_t slices = (size_t)bitmaps->chunks * bitmaps->slices;
    bitmaps->open_rows[SIT_WINS] = sit_resident_chunk(&bitmaps->summaries, 0);
    bitmaps->open_rows[SIT_LOSSES] = bitmaps->open_rows[SIT_WINS] + slices;
    bitmaps->won_rows = bitmaps->open_rows[SIT_LOSSES] + slices;
    bitmaps->latest = (sit_latest *)(bitmaps->won_rows + slices);
    return sit_chunk_store_open(&bitmaps->open, open, path, error);
}

void sit_bitmaps_close(sit_bitmaps *bitmaps) {
    sit_chunk_store_close(&bitmaps->open);
    sit_chunk_store_close(&bitmaps->summaries);
}
