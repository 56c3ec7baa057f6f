#include "probe/sources.h"

#include "tables/values/mate_delays.h"

static bool look_up_part(const sit_parts_place *place, const sit_ending_slot *slot,
                         const sit_position *position, sit_in_part *found) {
    found->changes = atomic_load(&place->changes);
    const sit_open_parts *open = atomic_load(&place->first);
    if (!open)
        return false;
    sit_part part;
    found->position = position;
    found->turn = sit_canonical_part_of(position, &slot->ending->material, slot->swapped, &part);
    found->side = (sit_color)(position->to_move ^ found->turn / SIT_TURN_COLORS);
    for (; open; open = atomic_load(&open->next))
        if ((found->entry = sit_part_directory_find(&open->file->directory, &part))) {
            found->from = open;
            return true;
        }
    return false;
}

sit_status sit_find_source(sit_prober *prober, const sit_ending_slot *slot,
                           const sit_position *position, sit_metric metric, sit_table_file **file,
                           sit_in_part *part) {
    sit_ending *ending = slot->ending;
    part->from = NULL;
    if (!ending->has_parts)
        return sit_prober_open(prober, ending, metric, file);
    sit_set *set = prober->set;
    const sit_parts_place *place = &ending->parts[metric];
    bool looked = atomic_load(&place->look) == atomic_load(&set->look);
    if ((looked || prober->cached_only) && look_up_part(place, slot, position, part))
        return SIT_OK;
    if (prober->cached_only || (looked && sit_prober_lists_missing(prober, ending, metric)))
        return SIT_MISSING;
    if (!looked || !set->remember_misses) {
        sit_status status = sit_set_open_source(set, ending, metric, file, prober->error);
        if (status != SIT_MISSING || look_up_part(place, slot, position, part))
            return status == SIT_MISSING ? SIT_OK : status;
    }
    return sit_prober_note_missing(prober, ending, metric);
}

bool sit_has_only_parts(sit_prober *prober, sit_ending *ending, sit_metric metric) {
    const sit_parts_place *place = &ending->parts[metric];
    sit_table_file *file = sit_file_in(&ending->files[metric]);
    if (!file && ending->has_parts && !prober->cached_only &&
        atomic_load(&place->look) != atomic_load(&prober->set->look))
        sit_set_open_source(prober->set, ending, metric, &file, NULL);
    return !file && atomic_load(&place->first);
}

bool sit_retries_part(sit_prober *prober, sit_ending *ending, sit_metric metric,
                      const sit_in_part *part, sit_status failure) {
    uint64_t stamp = 0;
    if (!part->from || prober->cached_only || prober->retries == SIT_MOST_RETRIES ||
        (failure != SIT_CORRUPT && sit_os_stamp(part->from->file->path, &stamp) != SIT_MISSING &&
         atomic_load(&ending->parts[metric].changes) == part->changes))
        return false;
    sit_table_file *whole = NULL;
    sit_set_open_source(prober->set, ending, metric, &whole, NULL);
    bool moved_on = whole || atomic_load(&ending->parts[metric].changes) != part->changes;
    prober->retries += moved_on;
    return moved_on;
}

/* To the callers, SIT_MISSING would mean that there is nothing to try again. */
static sit_status unless_part_is_gone(const sit_prober *prober, const sit_in_part *part,
                                      sit_status status) {
    if (status != SIT_MISSING || prober->cached_only)
        return status;
    return sit_fail(prober->error, SIT_SYSTEM, "cannot read %s: it keeps changing",
                    part->from->file->path);
}

/* As sit_slice_of() and sit_place_of_kings(), turning only the men that they look at. */
static uint64_t index_in_part(const sit_part_index *index, const sit_in_part *part) {
    int swaps = part->turn / SIT_TURN_COLORS;
    uint64_t number = 0;
    for (const sit_digit *digit = index->digit; digit < index->digit + index->digits; digit++) {
        sit_bitboard men = sit_men(part->position, (sit_color)(digit->color ^ swaps), digit->piece);
        number +=
            (uint64_t)digit->stride * sit_digit_value(digit, sit_squares_turned(men, part->turn));
    }
    for (int color = SIT_BLACK; color >= SIT_WHITE; color--) {
        int king = sit_king_square(part->position, (sit_color)(color ^ swaps));
        number = 64 * number + (uint64_t)sit_square_turned(king, part->turn);
    }
    return number;
}

/* `asked` goes above the place in the block. It leaves `*score` alone where there is no block. */
static sit_status read_part_block(sit_prober *prober, const sit_in_part *part, uint32_t asked,
                                  sit_score *score) {
    if (!part->entry->head_bytes)
        return SIT_OK;
    sit_set *set = prober->set;
    const sit_held_part *held = (const sit_held_part *)atomic_load(&part->entry->kept);
    if (!held) {
        sit_status status = prober->cached_only ? SIT_MISSING
                                                : sit_hold_part(&set->files, part->from,
                                                                part->entry, &held, prober->error);
        if (status != SIT_OK)
            return unless_part_is_gone(prober, part, status);
    }
    sit_color side = part->side;
    const sit_coding *coding = &held->stored.side[side].own.coding;
    uint64_t index = index_in_part(&held->stored.index, part);
    sit_location location = {(uint32_t)(index >> coding->block_bits),
                             ((uint32_t)index & ((1U << coding->block_bits) - 1)) | asked};
    if (!sit_block_is_listed(&held->stored.side[side], location.block) ||
        sit_block_cache_read(&set->cache, held->first_key[side] + location.block,
                             sit_part_block_score, coding, location.offset, score))
        return SIT_OK;
    sit_part_miss miss = {held, side, location, prober->cached_only, &set->files};
    sit_status status =
        sit_read_missed_part(&set->cache, &set->decoders, miss, score, prober->error);
    return prober->cached_only ? status : unless_part_is_gone(prober, part, status);
}

sit_status sit_read_in_part(sit_prober *prober, const sit_in_part *part, sit_score *score) {
    *score = SIT_SCORE_DRAW;
    return read_part_block(prober, part, 0, score);
}

sit_status sit_read_delay_in_part(sit_prober *prober, const sit_in_part *part, int shortfall_plies,
                                  sit_score *score) {
    *score = sit_loss_in(SIT_TOO_LATE);
    return read_part_block(prober, part, (uint32_t)shortfall_plies << SIT_MAX_DELAY_BLOCK_BITS,
                           score);
}
