#include "gen/store/delay_records.h"

#include "tables/codec/delays.h"

#include <assert.h>
#include <string.h>

/* Four such records fill a page. */
enum {
    DELAY_BYTES = 3,
    RECORD_DELAYS = (SIT_PAGE_WORDS / 4 - SIT_RECORD_HEAD_WORDS) * 8 / DELAY_BYTES
};

typedef uint16_t __attribute__((may_alias)) place;

static sit_status add_record(const sit_journals *journals, const sit_found_delays *found,
                             const uint16_t *places, size_t count, sit_error *error) {
    int words = (int)(DELAY_BYTES * count + 7) / 8;
    sit_record *record = sit_journal_add(&journals->of[found->side][SIT_WINS][found->chunk],
                                         journals->pages, found->slice, found->layer, count, words);
    if (!record)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    record->set[words - 1] = 0;
    memcpy(record->set, places, count * sizeof *places);
    uint8_t *restrict moves = (uint8_t *)record->set + count * sizeof *places;
    const uint8_t *restrict layer = found->moves;
    for (size_t i = 0; i < count; i++)
        moves[i] = layer[places[i]];
    return memchr(moves, SIT_NEVER_MATE, count) ? sit_layer_fail_too_long(error) : SIT_OK;
}

sit_status sit_record_delays(const sit_journals *journals, const sit_found_delays *found,
                             const uint16_t *places, size_t count, sit_error *error) {
    sit_status status = SIT_OK;
    for (size_t done = 0; done < count && status == SIT_OK; done += RECORD_DELAYS)
        status = add_record(journals, found, places + done,
                            count - done < RECORD_DELAYS ? count - done : RECORD_DELAYS, error);
    return status;
}

/* Where the slice's records start, the last layer's first, or with an `end` of 1 where they end. */
static const sit_record **records_from(sit_slice_delays slice, size_t end) {
    return slice.sorted->records + slice.sorted->first[2 * slice.slice + SIT_WINS + end];
}

/* One of the lists is NULL. */
static inline void fill_lists(sit_slice_delays slice, uint32_t *next, sit_mate_delay *plain,
                              sit_slot_delay *in_slots, uint32_t slot) {
    for (const sit_record **each = records_from(slice, 0); each < records_from(slice, 1); each++) {
        const sit_record *record = *each;
        size_t count = record->rows;
        const place *places = (const place *)record->set;
        const uint8_t *moves = (const uint8_t *)(places + count);
        int fitting_plies = record->ply + (slice.side == SIT_WHITE);
        for (size_t i = 0; i < count; i++) {
            int dtm = slice.dtm[places[i]];
            assert(2 * dtm > fitting_plies && moves[i] >= dtm);
            sit_mate_delay delay = {(uint16_t)(2 * dtm - fitting_plies),
                                    (uint16_t)(moves[i] - dtm)};
            uint32_t at = next[places[i]]++;
            if (in_slots)
                in_slots[at] = slot << SIT_DELAY_SLOT_SHIFT |
                               (uint32_t)delay.shortfall_plies << SIT_DELAY_EXTRA_BITS |
                               delay.extra_moves;
            else
                plain[at] = delay;
        }
    }
}

void sit_list_slot_delays(sit_slice_delays slice, uint32_t slot, uint32_t next[64 * 64],
                          sit_slot_delay *delays) {
    fill_lists(slice, next, NULL, delays, slot);
}

void sit_count_delays(sit_slice_delays slice, uint32_t counts[64 * 64]) {
    for (const sit_record **each = records_from(slice, 0); each < records_from(slice, 1); each++) {
        const place *places = (const place *)(*each)->set;
        for (size_t i = 0, count = (*each)->rows; i < count; i++)
            counts[places[i]]++;
    }
}

bool sit_gather_delays(sit_slice_delays slice, size_t start, size_t positions,
                       sit_chunk_delays *lists) {
    uint32_t next[64 * 64] = {0};
    sit_count_delays(slice, next);
    uint32_t total = lists->first[start];
    for (size_t i = 0; i < positions; i++) {
        uint32_t count = next[i];
        next[i] = total;
        total += count;
    }
    memcpy(lists->first + start, next, positions * sizeof *next);
    lists->first[start + positions] = total;
    if (!sit_chunk_delays_reserve(lists, lists->positions, total))
        return false;
    fill_lists(slice, next, lists->delays, NULL, 0);
    return true;
}

void sit_layer_moves(const sit_score *restrict scores, size_t count, uint8_t *restrict moves) {
    for (size_t i = 0; i < count; i++) {
        int16_t half = (int16_t)((int16_t)(sit_plies_or_beyond(scores[i]) + 1) >> 1);
        moves[i] = (uint8_t)(half < SIT_NO_MATE ? half : SIT_NO_MATE);
    }
}

sit_status sit_layer_fail_too_long(sit_error *error) {
    return sit_fail(error, SIT_SYSTEM, "a lone king's mate is longer than the format's %d moves",
                    SIT_NEVER_MATE - 1);
}
