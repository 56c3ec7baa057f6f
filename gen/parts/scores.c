#include "gen/parts/scores.h"

#include "tables/values/rank_vectors.h"

#include <stdlib.h>
#include <string.h>

sit_status sit_part_scores_open(sit_part_scores *scores, sit_score_room *room, const sit_part *part,
                                sit_color side, sit_error *error) {
    *scores = (sit_part_scores){.index = sit_part_index_of(part), .side = side, .room = room};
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

sit_status sit_part_scores_put(const sit_part_scores *scores, uint32_t slice, sit_slice_scores kept,
                               sit_error *error) {
    if (!kept.rows)
        return SIT_OK;
    const sit_kernels *kernels = scores->room->kernels;
    sit_kept_slice *own = &scores->slice[slice];
    sit_kept_group *group = &scores->group[slice / SIT_GROUP_SLICES];
    size_t count = 64 * (size_t)sit_count(kept.rows);
    sit_score_tally tally = kernels->tally(kept.scores, count);
    sit_part_census census = sit_slice_census(kept.rows, &tally);
    sit_add_part_census(&group->census, &census);
    _Alignas(64) uint8_t bytes[SIT_SLICE_POSITIONS];
    sit_score_range range = {tally.lost ? sit_score_plies(tally.losses[1]) : -1,
                             tally.won ? sit_score_plies(tally.wins[0]) : -1, tally.go_by_twos};
    bool is_narrow = sit_choose_narrowing(&range, &own->form);
    if (is_narrow)
        kernels->narrow(kept.scores, count, own->form, bytes);
    sit_status status =
        sit_room_put(scores->room, &group->chain, is_narrow ? (const void *)bytes : kept.scores,
                     is_narrow ? count : count * sizeof(sit_score), &own->bytes, error);
    own->rows = status == SIT_OK ? kept.rows : 0;
    return status;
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
    return sit_part_scores_set_rows(scores, slice, ~0ULL, every, error);
}

sit_status sit_part_scores_set_rows(const sit_part_scores *scores, uint32_t slice, uint64_t rows,
                                    sit_score every[SIT_SLICE_POSITIONS], sit_error *error) {
    uint64_t legal[64];
    if (!find_legal(scores, slice, legal))
        return SIT_OK;
    sit_slice_scores kept = {scores->room->kernels->keep_rows(every, rows, legal), every};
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

sit_slice_scores sit_part_scores_rows(const sit_part_scores *scores, uint32_t slice,
                                      uint64_t wanted, sit_score room[SIT_SLICE_POSITIONS]) {
    const sit_kept_slice *own = &scores->slice[slice];
    if (!(wanted &= own->rows))
        return (sit_slice_scores){0};
    uint64_t before = own->rows & (sit_bit(sit_first(wanted)) - 1);
    uint64_t rows = (own->rows ^ before) & ~0ULL >> __builtin_clzll(wanted);
    size_t first = 64 * (size_t)sit_count(before);
    size_t count = 64 * (size_t)sit_count(rows);
    bool is_narrow = own->bytes.count == 64 * sit_count(own->rows);
    size_t width = is_narrow ? 1 : sizeof *room;
    _Alignas(64) uint8_t bytes[SIT_SLICE_POSITIONS];
    if (!sit_room_get(scores->room, &own->bytes, width * first, width * count,
                      is_narrow ? (void *)bytes : room))
        return (sit_slice_scores){0};
    if (is_narrow)
        scores->room->kernels->widen(bytes, count, own->form, room);
    return (sit_slice_scores){rows, room};
}

sit_slice_scores sit_part_scores_for(const sit_part_scores *scores, const sit_position *men,
                                     bool mirrored, uint64_t wanted,
                                     sit_score room[SIT_SLICE_POSITIONS]) {
    if (!mirrored)
        return sit_part_scores_rows(scores, sit_slice_of(&scores->index, men), wanted, room);
    sit_position image = sit_position_turned(men, SIT_TURN_FILES);
    _Alignas(64) sit_score unturned[SIT_SLICE_POSITIONS];
    sit_slice_scores from = sit_part_scores_rows(scores, sit_slice_of(&scores->index, &image),
                                                 sit_mirrored_squares(wanted), unturned);
    sit_slice_scores to = {sit_mirrored_squares(from.rows) & wanted, room};
    for (uint64_t rows = to.rows; rows;) {
        const sit_score *row =
            sit_kept_row(&from, sit_square_turned(sit_pop(&rows), SIT_TURN_FILES));
        for (int i = 0; i < 64; i += 8, room += 8) {
            sit_rank rank = *(const sit_rank *)(row + i);
            *(sit_rank *)room = __builtin_shufflevector(rank, rank, 7, 6, 5, 4, 3, 2, 1, 0);
        }
    }
    return to;
}

void sit_part_scores_get(const sit_part_scores *scores, uint32_t slice,
                         sit_score every[SIT_SLICE_POSITIONS]) {
    uint64_t legal[64] = {0};
    _Alignas(64) sit_score room[SIT_SLICE_POSITIONS];
    find_legal(scores, slice, legal);
    sit_slice_scores kept = sit_part_scores_rows(scores, slice, ~0ULL, room);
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
