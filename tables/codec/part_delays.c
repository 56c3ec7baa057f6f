#include "tables/codec/part_delays.h"

#include <string.h>

/* The words are written and read as bytes, which may alias them. */
typedef struct {
    sit_reader span[SIT_DELAY_SPANS];
    uint8_t *starts, *delays;
    size_t count;
} list_reading;

static size_t start_of_list(const list_reading *self, size_t position) {
    uint16_t start = 0;
    memcpy(&start, self->starts + position * sizeof start, sizeof start);
    return start;
}

static bool append_delay(list_reading *self, unsigned shortfall, unsigned extra) {
    if (self->count == SIT_MAX_BLOCK_DELAYS || shortfall > SIT_MAX_SHORTFALL_PLIES ||
        extra > SIT_MAX_EXTRA_MOVES)
        return false;
    sit_mate_delay delay = {(uint16_t)shortfall, (uint16_t)extra};
    memcpy(self->delays + self->count++ * sizeof delay, &delay, sizeof delay);
    return true;
}

/* The list has a delay or more so far. */
static bool read_rises(list_reading *self) {
    sit_mate_delay last;
    memcpy(&last, self->delays + (self->count - 1) * sizeof last, sizeof last);
    unsigned shortfall = last.shortfall_plies;
    unsigned extra = last.extra_moves;
    sit_reader *rises = &self->span[SIT_RISES];
    sit_reader *long_rises = &self->span[SIT_LONG_RISES];
    for (unsigned rise = 0; rise < SIT_LAST_RISE;) {
        if (rises->at == rises->end)
            return false;
        rise = *rises->at++;
        unsigned of_shortfall = rise & SIT_LONG_SHORTFALL_RISE;
        unsigned of_extra = rise >> SIT_EXTRA_RISE_SHIFT & SIT_LONG_EXTRA_RISE;
        if (of_shortfall == SIT_LONG_SHORTFALL_RISE)
            of_shortfall += (unsigned)sit_get_number(long_rises, SIT_MAX_SHORTFALL_PLIES);
        if (of_extra == SIT_LONG_EXTRA_RISE)
            of_extra += (unsigned)sit_get_number(long_rises, SIT_MAX_EXTRA_MOVES);
        shortfall += 1 + of_shortfall;
        extra += 1 + of_extra;
        if (!append_delay(self, shortfall, extra))
            return false;
    }
    return true;
}

static bool read_own_list(list_reading *self) {
    unsigned shortfall =
        1 + (unsigned)sit_get_number(&self->span[SIT_FIRST_SHORTFALLS], SIT_MAX_SHORTFALL_PLIES);
    unsigned extra =
        (unsigned)sit_get_number(&self->span[SIT_FIRST_EXTRAS], 2 * SIT_MAX_EXTRA_MOVES + 1);
    return append_delay(self, shortfall, extra / 2) && (extra % 2 || read_rises(self));
}

static bool read_taken_list(list_reading *self, size_t position, unsigned code) {
    unsigned neighbour = code % (1U << SIT_TAKEN_SHIFT);
    size_t back = sit_list_neighbour(neighbour);
    if (neighbour >= SIT_LIST_NEIGHBOURS || back > position)
        return false;
    size_t start = start_of_list(self, position - back);
    size_t length = start_of_list(self, position - back + 1) - start;
    bool whole = code >> SIT_TAKEN_SHIFT == SIT_TAKES_WHOLE_LIST;
    size_t taken = whole ? length : code >> SIT_TAKEN_SHIFT;
    if (!taken || taken > length || self->count + taken > SIT_MAX_BLOCK_DELAYS)
        return false;
    memcpy(self->delays + self->count * sizeof(sit_mate_delay),
           self->delays + start * sizeof(sit_mate_delay), taken * sizeof(sit_mate_delay));
    self->count += taken;
    return whole || read_rises(self);
}

bool sit_decode_part_delays(const sit_coding *coding, sit_reader in, uint64_t *words,
                            size_t *count) {
    size_t positions = (size_t)1 << coding->block_bits;
    const uint8_t *codes = sit_get_bytes(&in, positions);
    list_reading self;
    for (int i = 0; i < SIT_DELAY_SPANS; i++)
        self.span[i] = sit_get_span(&in);
    if (in.failed || in.at != in.end)
        return false;
    self.starts = (uint8_t *)(words + 1);
    self.delays = (uint8_t *)(words + sit_delays_word(coding));
    self.count = 0;
    uint16_t end = 0;
    memcpy(self.starts, &end, sizeof end);
    for (size_t i = 0; i < positions; i++) {
        if (codes[i] != SIT_NO_LIST &&
            !(codes[i] == SIT_OWN_LIST ? read_own_list(&self)
                                       : read_taken_list(&self, i, codes[i])))
            return false;
        end = (uint16_t)self.count;
        memcpy(self.starts + (i + 1) * sizeof end, &end, sizeof end);
    }
    *count = self.count;
    bool sound = true;
    for (int i = 0; i < SIT_DELAY_SPANS; i++)
        sound &= !self.span[i].failed && self.span[i].at == self.span[i].end;
    return sound;
}
