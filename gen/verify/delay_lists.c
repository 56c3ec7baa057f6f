#include "gen/verify/delay_lists.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

static_assert(SIT_TOO_LATE + 2 <= SIT_DELAY_LIST_ROOM, "any stored list has room");

uint64_t sit_delay_list_hash(const sit_clock_delay *list) {
    size_t count = sit_delays_count(list);
    return count ? XXH3_64bits(list, count * sizeof *list) : 0;
}

void sit_delay_lists_clear(sit_delay_lists *chunk, const sit_layout *layout,
                           sit_delay_scratch *scratch) {
    memset(chunk->starts, 0, sit_chunk_positions(layout) * sizeof *chunk->starts);
    memset(scratch->recent, 0, sizeof scratch->recent);
    chunk->lists.size = 0;
    /* So that no list starts at 0. */
    sit_put_bytes(&chunk->lists, &SIT_LAST_DELAY, sizeof(sit_clock_delay));
}

void sit_delay_lists_put(sit_delay_lists *chunk, size_t index, const sit_clock_delay *list,
                         sit_delay_scratch *scratch) {
    if (chunk->lists.failed)
        return;
    uint32_t *recent = &scratch->recent[sit_delay_list_hash(list) % SIT_RECENT_LISTS];
    if (!*recent || !sit_delays_equal((const sit_clock_delay *)chunk->lists.data + *recent, list)) {
        *recent = (uint32_t)(chunk->lists.size / sizeof *list);
        sit_put_bytes(&chunk->lists, list, (sit_delays_count(list) + 1) * sizeof *list);
    }
    chunk->starts[index] = *recent;
}

/* From an index of one layout to that of the same men in another, seen through a symmetry, with
 * like men on rising squares. */
typedef struct {
    int axes;
    int source_shift[SIT_MAX_AXES];
    int next_like[SIT_MAX_AXES]; /* the next axis with such a man, or 0 */
    bool has_like_men;
    uint8_t image[64];
} index_map;

static index_map map_between(const sit_layout *from, const sit_layout *to, int symmetry) {
    index_map map = {.axes = to->axes};
    unsigned taken = 0;
    for (int axis = 0; axis < to->axes; axis++) {
        int source = 0;
        while (taken >> source & 1 || !sit_same_man(from->man[source], to->man[axis]))
            source++;
        taken |= 1U << source;
        map.source_shift[axis] = sit_axis_shift(from, source);
        for (int later = to->axes - 1; later > axis; later--)
            if (sit_same_man(to->man[later], to->man[axis]))
                map.next_like[axis] = later;
        map.has_like_men |= map.next_like[axis] != 0;
    }
    for (int square = 0; square < 64; square++)
        map.image[square] = (uint8_t)sit_transform(symmetry, square);
    return map;
}

static size_t mapped(const index_map *map, size_t index) {
    uint8_t square[SIT_MAX_AXES];
    for (int axis = 0; axis < map->axes; axis++)
        square[axis] = map->image[index >> map->source_shift[axis] & 63];
    index = 0;
    for (int axis = 0; axis < map->axes; axis++) {
        for (int like = map->next_like[axis]; like; like = map->next_like[like])
            if (square[like] < square[axis]) {
                uint8_t lower = square[like];
                square[like] = square[axis];
                square[axis] = lower;
            }
        index = index << 6 | square[axis];
    }
    return index;
}

static sit_status check_memory(const sit_delay_lists *chunk, sit_error *error) {
    return chunk->lists.failed ? sit_fail(error, SIT_NO_MEMORY, "out of memory") : SIT_OK;
}

sit_status sit_delay_lists_finish(sit_delay_lists *chunk, const sit_layout *layout,
                                  sit_error *error) {
    index_map map = map_between(layout, layout, 0);
    for (size_t index = 0; map.has_like_men && index < sit_chunk_positions(layout); index++)
        chunk->starts[index] = chunk->starts[mapped(&map, index)];
    return check_memory(chunk, error);
}

void sit_delays_of_stored(const sit_mate_delay *first, const sit_mate_delay *end, int dtm_plies,
                          int move_rule_plies, sit_clock_delay *list) {
    for (const sit_mate_delay *delay = end; delay-- > first;) {
        int needs = dtm_plies > delay->shortfall_plies ? dtm_plies - delay->shortfall_plies : 0;
        if (needs <= move_rule_plies)
            *list++ =
                (sit_clock_delay){(uint16_t)needs, (uint16_t)(dtm_plies + 2 * delay->extra_moves)};
    }
    if (first->extra_moves && dtm_plies <= move_rule_plies)
        *list++ = (sit_clock_delay){(uint16_t)dtm_plies, (uint16_t)dtm_plies};
    *list = SIT_LAST_DELAY;
}

sit_status sit_delay_lists_read(sit_delay_lists *chunk, const sit_table *table,
                                sit_delays_wanted wanted, sit_decoder *decoder,
                                sit_delay_scratch *scratch, sit_error *error) {
    if (!sit_table_stores(table, wanted.side))
        return sit_fail(error, SIT_CORRUPT, "%s: a side to move is not stored",
                        sit_table_path_of(table));
    const sit_layout *layout = sit_table_layout(table, wanted.side);
    sit_placing placing = sit_layout_place(layout, wanted.king[SIT_WHITE], wanted.king[SIT_BLACK]);
    const sit_chunk_delays *stored = &scratch->stored;
    sit_status status =
        sit_table_read_delays(table, wanted.side, placing.chunk, decoder, &scratch->stored, error);
    if (status != SIT_OK)
        return status;
    sit_delay_lists_clear(chunk, layout, scratch);
    index_map map = map_between(wanted.layout, layout, placing.symmetry);
    size_t positions = sit_chunk_positions(layout);
    for (size_t index = 0; index < positions && stored->first[positions]; index++) {
        sit_score dtm = wanted.dtm[index];
        if (!sit_is_win(dtm) && !sit_is_loss(dtm))
            continue;
        const uint32_t *first = &stored->first[mapped(&map, index)];
        if (first[0] == first[1])
            continue;
        sit_clock_delay list[SIT_DELAY_LIST_ROOM];
        sit_delays_of_stored(stored->delays + first[0], stored->delays + first[1],
                             sit_score_plies(dtm), wanted.move_rule_plies, list);
        sit_delay_lists_put(chunk, index, list, scratch);
    }
    return check_memory(chunk, error);
}
