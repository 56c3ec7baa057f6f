/* Parts are checked in order, in waves of slices that the threads share. Between two waves the
 * findings are added up, and decoded scores that have long been unused are let go. A wave is cut
 * short once too many are held, as restoring a side reaches two moves away. */
#include "gen/machine/machine.h"
#include "gen/verify/part_restoring.h"
#include "gen/verify/part_slices.h"
#include "tables/file/part_tally.h"

#include <inttypes.h>
#include <stdlib.h>

#define MIB ((uint64_t)1 << 20)

enum { WAVE_SLICES_A_THREAD = 256, FAULTS_SHOWN = 3 };

typedef struct {
    const sit_verify_options *options;
    sit_part_values *values;
    sit_restoring restoring;
    uint64_t most_bytes; /* of decoded scores */
    uint32_t slices;     /* of each part */
    sit_slices_check *wave;
    sit_verify_report *report;
    uint64_t decided[2][SIT_DECIDED_RESULTS]; /* of the part in hand */
    uint64_t distances[SIT_METRICS][2];
    uint64_t faults, unproved;
    sit_fault first_unproved;
    int shown;
} proving;

static sit_status check_item(void *context, int worker, uint32_t item, sit_error *error) {
    const proving *self = context;
    if (item >= (uint32_t)sit_pool_threads(self->options->pool) &&
        sit_part_values_bytes(self->values) > self->most_bytes) {
        self->wave[item].count = 0;
        return SIT_OK;
    }
    /* Neighbours in the wave share cache lines. */
    sit_slices_check own = self->wave[item];
    sit_status status = sit_check_slices(self->values, worker, self->options->rules, &own, error);
    self->wave[item] = own;
    return status;
}

/* Where a value is wrong, the counts would only say so again. */
static sit_status check_counts(const proving *self, const sit_part *part, sit_error *error) {
    sit_part_source *source = NULL;
    sit_status status = sit_part_source_of(self->values, part, SIT_WDL, &source, error);
    const sit_stored_part *stored = status == SIT_OK ? sit_source_stored(source) : NULL;
    for (int side = 0; stored && !self->faults && side < 2; side++)
        if (memcmp(stored->side[side].placements, self->decided[side], sizeof *self->decided) != 0)
            return sit_fail_part(stored, "the head has wrong counts of positions", error);
    return status;
}

/* Takes the tally from `*sum`. `*holds` is cleared if its longest position has another score. */
static sit_status take_tally(const proving *self, sit_part_source *source, sit_part_tally tally,
                             uint64_t *sum, bool *holds, sit_error *error) {
    if (!tally.count)
        return SIT_OK;
    for (int i = 0; i < tally.count; i++)
        *sum -= sit_score_print((sit_score)(tally.first + i * tally.step)) *
                sit_get_number(&tally.placements, UINT64_MAX);
    const sit_slice_scores *scores = NULL;
    sit_status status = sit_source_slice(
        self->values, 0, source, tally.longest.to_move,
        sit_slice_of(&sit_source_stored(source)->index, &tally.longest), &scores, error);
    *holds &= status != SIT_OK || scores->at[sit_place_of_kings(&tally.longest)] == tally.last;
    return status;
}

static sit_status check_tallies(proving *self, const sit_part *part, sit_metric metric,
                                sit_error *error) {
    sit_part_source *source = NULL;
    sit_status status = sit_part_source_of(self->values, part, metric, &source, error);
    const sit_stored_part *stored = status == SIT_OK ? sit_source_stored(source) : NULL;
    if (!stored)
        return status;
    sit_part_tally tallies[2][2];
    status = sit_get_part_tallies(stored, tallies, error);
    uint64_t *left = self->distances[metric];
    bool holds = true;
    for (int i = 0; i < 4 && status == SIT_OK; i++)
        status = take_tally(self, source, tallies[i / 2][i % 2], &left[i / 2], &holds, error);
    return status == SIT_OK && (!holds || left[SIT_WHITE] || left[SIT_BLACK])
               ? sit_fail_part(stored, "the head has wrong tallies of distances", error)
               : status;
}

static sit_status check_heads(proving *self, const sit_part_check *part, sit_error *error) {
    sit_status status = check_counts(self, &part->part, error);
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK && !self->faults; metric++)
        if (part->metrics >> metric & 1 && sit_has_tallies(metric))
            status = check_tallies(self, &part->part, metric, error);
    return status;
}

static sit_status add_up(proving *self, const sit_slices_check *check, sit_error *error) {
    const sit_part *part = &check->part->part;
    self->report->placements += check->positions;
    self->report->without_distance += check->positions - check->with_distance;
    self->faults += check->faults;
    if (check->unproved && !self->unproved++)
        self->first_unproved = check->first_fault;
    if (check->faults && self->shown < FAULTS_SHOWN) {
        sit_error fault;
        sit_fault_describe(&(sit_round){.material = part->material}, &check->first_fault, &fault);
        self->options->on_fault(self->options->context, fault.message);
        self->shown++;
    }
    if (!check->first) {
        memset(self->decided, 0, sizeof self->decided);
        memset(self->distances, 0, sizeof self->distances);
    }
    for (int i = 0; i < 2 * SIT_METRICS; i++)
        self->distances[i / 2][i % 2] += check->distances[i / 2][i % 2];
    for (int side = 0; side < 2; side++)
        for (int result = 0; result < SIT_DECIDED_RESULTS; result++)
            self->decided[side][result] += check->decided[side][result];
    return check->first + check->count == self->slices ? check_heads(self, check->part, error)
                                                       : SIT_OK;
}

static uint64_t within(uint64_t least, uint64_t bytes, uint64_t most) {
    bytes = bytes < least ? least : bytes;
    return bytes < most ? bytes : most;
}

static sit_status check_waves(proving *self, const sit_part_check *parts, size_t count,
                              uint32_t wave_slices, sit_error *error) {
    const sit_verify_options *options = self->options;
    uint64_t total = (uint64_t)count * self->slices;
    sit_status status = SIT_OK;
    for (uint64_t done = 0; done < total && status == SIT_OK;) {
        options->on_progress(options->context, (double)done / (double)total);
        uint32_t items = 0;
        for (uint64_t next = done; next < done + wave_slices && next < total; items++) {
            uint32_t first = (uint32_t)(next % self->slices);
            uint32_t slices = (uint32_t)within(0, self->slices - first, SIT_PAGE_SLICES);
            self->wave[items] = (sit_slices_check){
                .part = &parts[next / self->slices], .first = first, .count = slices};
            next += slices;
        }
        status = sit_pool_run(options->pool, items, check_item, self, error);
        for (uint32_t i = 0; i < items && self->wave[i].count && status == SIT_OK; i++) {
            status = add_up(self, &self->wave[i], error);
            done += self->wave[i].count;
        }
        sit_restoring_forget(&self->restoring);
        sit_part_values_trim(self->values, self->most_bytes);
    }
    return status;
}

sit_status sit_verify_parts(const sit_verify_options *options, const sit_part_check *parts,
                            size_t part_count, sit_verify_report *report, sit_error *error) {
    uint32_t wave_slices = WAVE_SLICES_A_THREAD * (uint32_t)sit_pool_threads(options->pool);
    proving self = {.options = options,
                    .restoring = {.options = options},
                    .slices = sit_part_index_of(&parts->part).slices,
                    .wave = malloc(wave_slices * sizeof *self.wave),
                    .report = report};
    *report = (sit_verify_report){0};
    if (!self.wave || !sit_restoring_open(&self.restoring)) {
        free(self.wave);
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    }
    /* Both sides of a part. Less only has some slices decoded more than once. */
    enum { TWO_SCORES_BYTES = 4, DELAYS_BYTES = 16 };
    uint64_t part_bytes = 2ULL * SIT_SLICE_POSITIONS * self.slices *
                          (parts->metrics >> SIT_DTH & 1 ? DELAYS_BYTES : TWO_SCORES_BYTES);
    uint64_t available_bytes = sit_available_memory("");
    self.most_bytes = options->part_bytes ? options->part_bytes
                                          : within(256 * MIB, part_bytes, available_bytes / 2);
    sit_status status =
        sit_part_values_open(options, within(MIB, available_bytes / 8, 2048 * MIB),
                             sit_restore_slice, &self.restoring, &self.values, error);
    self.restoring.values = self.values;
    if (status == SIT_OK)
        status = check_waves(&self, parts, part_count, wave_slices, error);
    sit_restoring_close(&self.restoring);
    sit_part_values_close(self.values);
    free(self.wave);
    char name[SIT_MATERIAL_NAME_BYTES];
    if (status == SIT_OK && self.faults)
        return sit_fail(error, SIT_CORRUPT,
                        "%s: values that do not follow from their moves: %" PRIu64,
                        sit_material_name(parts->part.material, name), self.faults);
    if (status == SIT_OK && self.unproved)
        return sit_fault_describe(&(sit_round){.material = parts->part.material},
                                  &self.first_unproved, error);
    return status;
}
