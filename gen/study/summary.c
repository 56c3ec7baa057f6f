#include "gen/study/summary.h"

#include "gen/study/legal_count.h"
#include "tables/file/all_parts.h"
#include "tables/file/part_tally.h"
#include "tables/file/table.h"

#include <stdlib.h>

enum { SCORES = SIT_SCORE_TOP + 1 };

static sit_status out_of_memory(sit_error *error) {
    return sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

static sit_status copy_header(const sit_table *table, sit_summary *summary, sit_error *error) {
    summary->bytes = sit_table_bytes(table);
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        const sit_stats *from = sit_table_stats(table, side);
        sit_stats *to = &summary->side[side];
        *to = *from;
        if (!(to->tally = calloc(from->count + 1, sizeof *to->tally)))
            return out_of_memory(error);
        for (size_t i = 0; i < from->count; i++)
            to->tally[i] = from->tally[i];
    }
    return SIT_OK;
}

typedef struct {
    sit_summary *summary;
    uint64_t placements[2][SCORES];
    int longest_plies[2][2]; /* by side, and whether it wins; one more, or 0 */

    /* The part in hand stands for a part of its ending under each of these turns. */
    int turns;
    int turn[SIT_TURNS];
} adding;

static void list_turns(adding *self, const sit_part *part) {
    sit_part turned[SIT_TURNS];
    self->turns = 0;
    for (int turn = 0; turn < SIT_TURNS; turn++) {
        turned[turn] = sit_part_turned(part, turn);
        bool is_new = sit_material_equal(turned[turn].material, part->material);
        for (int earlier = 0; earlier < turn; earlier++)
            is_new &= !sit_part_equal(&turned[earlier], &turned[turn]);
        if (is_new)
            self->turn[self->turns++] = turn;
    }
}

static sit_color side_turned(sit_color side, int turn) {
    return turn & SIT_TURN_COLORS ? sit_opponent(side) : side;
}

static void add_placements(adding *self, sit_color side, sit_score score, uint64_t placements) {
    for (int i = 0; i < self->turns; i++)
        self->placements[side_turned(side, self->turn[i])][score] += placements;
}

static void add_tally(adding *self, sit_color side, bool wins, sit_part_tally tally) {
    for (int i = 0; i < tally.count; i++)
        add_placements(self, side, (sit_score)(tally.first + i * tally.step),
                       sit_get_number(&tally.placements, UINT64_MAX));
    for (int i = 0; i < self->turns && tally.count; i++) {
        sit_color own = side_turned(side, self->turn[i]);
        sit_stats *stats = &self->summary->side[own];
        if (sit_score_plies(tally.last) < self->longest_plies[own][wins])
            continue;
        self->longest_plies[own][wins] = sit_score_plies(tally.last) + 1;
        *(wins ? &stats->longest_win : &stats->longest_loss) =
            sit_position_turned(&tally.longest, self->turn[i]);
    }
}

static sit_status add_part(adding *self, const sit_stored_part *part, sit_error *error) {
    static const sit_score results[SIT_DECIDED_RESULTS] = {SIT_SCORE_LOSS, SIT_SCORE_BLESSED,
                                                           SIT_SCORE_CURSED, SIT_SCORE_WIN};
    list_turns(self, &part->index.part);
    for (int i = 0; i < 2 * SIT_DECIDED_RESULTS; i++)
        add_placements(self, i % 2, results[i / 2], part->side[i % 2].placements[i / 2]);
    sit_part_tally tallies[2][2];
    sit_status status = sit_get_part_tallies(part, tallies, error);
    for (int i = 0; i < 4 && status == SIT_OK; i++)
        add_tally(self, i / 2, i % 2, tallies[i / 2][i % 2]);
    return status;
}

static sit_status list_tallies(adding *self, const sit_part_file *file, sit_color side,
                               sit_error *error) {
    uint64_t *placements = self->placements[side];
    size_t count = 1;
    uint64_t decided = 0;
    for (int score = 0; score < SCORES; score++) {
        count += placements[score] != 0;
        decided += placements[score];
    }
    if (file->metric == SIT_WDL)
        placements[SIT_SCORE_DRAW] = sit_legal_placements(file->material, side) - decided;
    sit_stats *stats = &self->summary->side[side];
    if (!(stats->tally = calloc(count, sizeof *stats->tally)))
        return out_of_memory(error);
    for (int score = 0; score < SCORES; score++)
        if (placements[score])
            stats->tally[stats->count++] = (sit_tally){(sit_score)score, placements[score]};
    return SIT_OK;
}

static sit_status add_heads(const sit_all_parts *all, sit_summary *summary, sit_error *error) {
    adding *self = calloc(1, sizeof *self);
    if (!self)
        return out_of_memory(error);
    self->summary = summary;
    const sit_part_file *first = all->files->file;
    sit_status status = SIT_OK;
    for (size_t i = 0; i < all->count && status == SIT_OK && first->metric != SIT_DTH; i++) {
        sit_stored_part part;
        status = sit_all_parts_read_head(all, i, &part, error);
        if (status == SIT_OK)
            status = add_part(self, &part, error);
        sit_stored_part_close(&part);
    }
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++)
        status = list_tallies(self, first, side, error);
    for (size_t i = 0; i < all->file_count; i++)
        summary->bytes += all->files[i].file->known.end;
    free(self);
    return status;
}

sit_status sit_summary_find(const char *path_list, const sit_rules *rules, sit_material material,
                            sit_metric metric, sit_summary **summary, sit_error *error) {
    if (!(*summary = calloc(1, sizeof **summary)))
        return out_of_memory(error);
    sit_table *table = NULL;
    sit_all_parts all = {0};
    sit_status status = sit_table_find(path_list, rules, material, metric, &table, error);
    if (status == SIT_OK)
        status = copy_header(table, *summary, error);
    else if (status == SIT_MISSING && (status = sit_all_parts_open(&all, path_list, rules, material,
                                                                   metric, error)) == SIT_OK)
        status = add_heads(&all, *summary, error);
    sit_table_close(table);
    sit_all_parts_close(&all);
    if (status != SIT_OK) {
        sit_summary_free(*summary);
        *summary = NULL;
    }
    return status;
}

void sit_summary_free(sit_summary *summary) {
    for (int side = 0; summary && side < 2; side++)
        free(summary->side[side].tally);
    free(summary);
}
