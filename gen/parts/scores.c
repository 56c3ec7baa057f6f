#include "gen/parts/scores.h"

#include <stdlib.h>
#include <string.h>

sit_status sit_part_scores_open(sit_part_scores *scores, sit_score_room *room, const sit_part *part,
                                sit_color side, sit_metric metric, sit_error *error) {
    *scores = (sit_part_scores){.index = sit_part_index_of(part),
                                .side = side,
                                .narrow = sit_narrow_form(metric),
                                .room = room};
    scores->slice = calloc(scores->index.slices, sizeof *scores->slice);
    scores->group = calloc(sit_part_groups(&scores->index), sizeof *scores->group);
    if (!scores->slice || !scores->group)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_OK;
}

void sit_part_scores_close(sit_part_scores *scores) {
    for (uint32_t i = 0; scores->group && i < sit_part_groups(&scores->index); i++) {
        sit_page_chain *chain = &scores->group[i].chain;
        for (uint32_t own = 0; chain->file_bytes && own < sit_group_slices(&scores->index, i);
             own++)
            sit_room_forget(scores->room, &scores->slice[i * SIT_GROUP_SLICES + own].bytes);
        sit_room_release(scores->room, chain);
    }
    free(scores->distances[0].placements);
    free(scores->distances[1].placements);
    free(scores->group);
    free(scores->slice);
    *scores = (sit_part_scores){0};
}

sit_status sit_part_scores_put_bytes(const sit_part_scores *scores, uint32_t slice, uint64_t rows,
                                     uint8_t draw, const uint8_t *kept, sit_error *error) {
    if (!rows)
        return SIT_OK;
    sit_kept_slice *own = &scores->slice[slice];
    sit_status status =
        sit_room_put(scores->room, &scores->group[slice / SIT_GROUP_SLICES].chain, kept,
                     sit_row_bytes(draw != 0) * (size_t)sit_count(rows), &own->bytes, error);
    own->draw = draw;
    own->rows = status == SIT_OK ? rows : 0;
    return status;
}

sit_status sit_part_scores_put(const sit_part_scores *scores, uint32_t slice, sit_slice_scores kept,
                               sit_error *error) {
    if (!kept.rows)
        return SIT_OK;
    const sit_kernels *kernels = scores->room->kernels;
    size_t count = 64 * (size_t)sit_count(kept.rows);
    sit_score_tally tally = kernels->tally(kept.scores, count);
    sit_part_census census = sit_slice_census(kept.rows, &tally);
    sit_add_part_census(&scores->group[slice / SIT_GROUP_SLICES].census, &census);
    _Alignas(64) uint8_t bytes[SIT_SLICE_POSITIONS];
    sit_narrowing form =
        sit_form_for(scores->narrow, tally.lost ? sit_score_plies(tally.losses[1]) : 0,
                     tally.won ? sit_score_plies(tally.wins[0]) : 0);
    if (form.draw)
        kernels->narrow(kept.scores, count, form, bytes);
    return sit_part_scores_put_bytes(scores, slice, kept.rows, form.draw,
                                     form.draw ? bytes : (const uint8_t *)kept.scores, error);
}

/* False if the slice has no positions. */
static bool find_legal(const sit_part_scores *scores, uint32_t slice, uint64_t legal[64]) {
    sit_position men;
    bool possible = sit_slice_men(&scores->index, slice, &men);
    if (possible)
        sit_safe_places(&men, sit_opponent(scores->side), legal);
    return possible;
}

sit_status sit_part_scores_set(const sit_part_scores *scores, uint32_t slice,
                               sit_score every[SIT_SLICE_POSITIONS], sit_error *error) {
    return sit_part_scores_set_rows(scores, slice, ~0ULL, false, every, error);
}

sit_status sit_part_scores_set_rows(const sit_part_scores *scores, uint32_t slice, uint64_t rows,
                                    bool is_narrow, void *every, sit_error *error) {
    uint64_t legal[64];
    if (!find_legal(scores, slice, legal))
        return SIT_OK;
    const sit_kernels *kernels = scores->room->kernels;
    if (is_narrow)
        return sit_part_scores_put_bytes(scores, slice,
                                         kernels->keep_narrow_rows(every, rows, legal),
                                         SIT_NARROW_DRAW, every, error);
    sit_slice_scores kept = {kernels->keep_rows(every, rows, legal), every};
    return sit_part_scores_put(scores, slice, kept, error);
}

bool sit_part_scores_count(sit_part_scores *scores, sit_score score, uint64_t placements,
                           uint64_t first) {
    if (!sit_has_plies(score))
        return true;
    sit_distances *own = &scores->distances[sit_is_win(score)];
    int plies = sit_score_plies(score);
    if (plies >= own->count) {
        int count = 2 * plies + 16;
        uint64_t *more = realloc(own->placements, (size_t)count * sizeof *more);
        if (!more)
            return false;
        memset(more + own->count, 0, (size_t)(count - own->count) * sizeof *more);
        own->placements = more;
        own->count = count;
    }
    if (!own->total || plies < own->shortest)
        own->shortest = plies;
    if (!own->total || plies > own->longest) {
        own->longest = plies;
        own->longest_at = first;
    }
    own->total += placements;
    own->placements[plies] += placements;
    return true;
}

sit_kept_rows sit_part_scores_view(const sit_part_scores *scores, uint32_t slice,
                                   uint8_t room[SIT_MAX_KEPT_BYTES]) {
    const sit_kept_slice *own = &scores->slice[slice];
    if (own->draw != SIT_NARROW_DRAW)
        return (sit_kept_rows){sit_part_scores_rows(scores, slice, (sit_score *)room).rows,
                               .bytes = room};
    const uint8_t *bytes = sit_room_get(scores->room, &own->bytes, room);
    return (sit_kept_rows){bytes ? own->rows : 0, bytes, true, false};
}

sit_kept_rows sit_part_scores_for(const sit_part_scores *scores, const sit_position *men,
                                  bool mirrored, uint8_t room[SIT_MAX_KEPT_BYTES]) {
    sit_position image = mirrored ? sit_position_turned(men, SIT_TURN_FILES) : *men;
    sit_kept_rows kept = sit_part_scores_view(scores, sit_slice_of(&scores->index, &image), room);
    kept.mirrored = mirrored;
    return kept;
}

sit_slice_scores sit_part_scores_rows(const sit_part_scores *scores, uint32_t slice,
                                      sit_score room[SIT_SLICE_POSITIONS]) {
    const sit_kept_slice *own = &scores->slice[slice];
    _Alignas(64) uint8_t spare[SIT_MAX_KEPT_BYTES];
    const uint8_t *bytes =
        own->rows ? sit_room_get(scores->room, &own->bytes, own->draw ? spare : (uint8_t *)room)
                  : NULL;
    if (!bytes)
        return (sit_slice_scores){0, room};
    if (own->draw)
        scores->room->kernels->widen(bytes, own->bytes.count,
                                     (sit_narrowing){own->draw, scores->narrow.stride_bits}, false,
                                     room);
    else if (bytes != (uint8_t *)room)
        memcpy(room, bytes, own->bytes.count);
    return (sit_slice_scores){own->rows, room};
}

void sit_part_scores_get(const sit_part_scores *scores, uint32_t slice,
                         sit_score every[SIT_SLICE_POSITIONS]) {
    uint64_t legal[64] = {0};
    _Alignas(64) sit_score room[SIT_SLICE_POSITIONS];
    find_legal(scores, slice, legal);
    sit_slice_scores kept = sit_part_scores_rows(scores, slice, room);
    scores->room->kernels->spread_rows(kept.rows, kept.scores, legal, every);
}

sit_part_census sit_part_scores_census(const sit_part_scores *scores) {
    sit_part_census sum = {0};
    for (uint32_t i = 0; i < sit_part_groups(&scores->index); i++)
        sit_add_part_census(&sum, &scores->group[i].census);
    return sum;
}

uint64_t sit_part_scores_bytes(const sit_part_scores *scores) {
    uint64_t bytes = scores->index.slices * sizeof *scores->slice;
    for (uint32_t i = 0; i < sit_part_groups(&scores->index); i++)
        bytes += sizeof *scores->group + scores->group[i].chain.pages * sizeof(sit_page) +
                 scores->group[i].chain.file_bytes;
    return bytes;
}
