#include "tools/audit/against.h"

#include "core/fen.h"
#include "core/text.h"
#include "gen/bulk/bulk.h"
#include "tables/index/layout.h"
#include "tools/audit/examples.h"

#include <stdlib.h>
#include <string.h>

enum { RESULTS = 5 };
static const char *const result_names[RESULTS] = {"loss", "blessed-loss", "draw", "cursed-win",
                                                  "win"};

static int result_number(sit_score score) {
    if (sit_is_win(score))
        return RESULTS - 1;
    return sit_is_loss(score) ? 0 : 1 + score - SIT_SCORE_BLESSED;
}

typedef struct {
    uint64_t weight;
    size_t first_index; /* in the whole table */
} change;

typedef struct {
    uint64_t weight[2];                  /* of all legal positions, by side to move */
    change changes[2][RESULTS][RESULTS]; /* by side, result here, and result there */
} tally;

typedef struct {
    sit_layout layout;
    sit_bulk *bulk[2];
    tally *tallies; /* by worker */
} comparison;

static void add_change(change *to, change more) {
    if (more.weight && (!to->weight || more.first_index < to->first_index))
        to->first_index = more.first_index;
    to->weight += more.weight;
}

static sit_status compare_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    const comparison *job = context;
    uint32_t chunk = item / 2;
    sit_color side = item % 2;
    const sit_score *here = NULL;
    const sit_score *there = NULL;
    sit_status status = sit_bulk_read(job->bulk[0], worker, side, chunk, &here, error);
    if (status == SIT_OK)
        status = sit_bulk_read(job->bulk[1], worker, side, chunk, &there, error);
    if (status != SIT_OK)
        return status;
    int king[2];
    sit_chunk_kings(&job->layout, chunk, king);
    uint64_t weight = (uint64_t)sit_chunk_weight(&job->layout, king);
    size_t positions = sit_chunk_positions(&job->layout);
    tally *found = &job->tallies[worker];
    uint64_t legal = 0;
    for (size_t i = 0; i < positions; i++)
        legal += here[i] != SIT_SCORE_NONE;
    found->weight[side] += legal * weight;
    for (size_t row = 0; row < positions; row += 64) {
        if (memcmp(here + row, there + row, 64 * sizeof *here) == 0)
            continue;
        for (size_t i = row; i < row + 64; i++)
            if (here[i] != there[i] && here[i] && there[i])
                add_change(&found->changes[side][result_number(here[i])][result_number(there[i])],
                           (change){weight, chunk * positions + i});
    }
    return SIT_OK;
}

static json_t *change_json(const sit_layout *layout, sit_color side, int here, int there,
                           change found) {
    int king[2];
    sit_chunk_kings(layout, (uint32_t)(found.first_index / sit_chunk_positions(layout)), king);
    sit_position position = sit_position_at(layout, king, found.first_index, side);
    char fen[SIT_FEN_BYTES];
    return json_pack("{ss ss ss sI ss}", "to_move", sit_color_name(side), "result",
                     result_names[here], "other_result", result_names[there], "positions",
                     (json_int_t)found.weight / sit_layout_duplicates(layout), "fen",
                     sit_fen_write_position(&position, fen));
}

static sit_status add_ending(const comparison *job, int threads, json_t *endings,
                             sit_error *error) {
    json_t *changes = json_array();
    uint64_t all = 0;
    uint64_t differ = 0;
    sit_status status = SIT_OK;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        for (int worker = 0; worker < threads; worker++)
            all += job->tallies[worker].weight[side];
        for (int pair = RESULTS * RESULTS; pair-- > 0 && status == SIT_OK;) {
            int here = pair / RESULTS;
            int there = pair % RESULTS;
            change found = {0};
            for (int worker = 0; worker < threads; worker++)
                add_change(&found, job->tallies[worker].changes[side][here][there]);
            differ += found.weight;
            if (found.weight)
                status = audit_append(changes, change_json(&job->layout, side, here, there, found),
                                      error);
        }
    }
    int duplicates = sit_layout_duplicates(&job->layout);
    char name[SIT_MATERIAL_NAME_BYTES];
    if (status == SIT_OK && differ)
        status = audit_append(endings,
                              json_pack("{ss sI sI sO}", "material",
                                        sit_material_name(job->layout.material, name), "positions",
                                        (json_int_t)all / duplicates, "differ",
                                        (json_int_t)differ / duplicates, "changes", changes),
                              error);
    json_decref(changes);
    return status;
}

sit_status audit_compare(const audit_request *request, sit_pool *pool, sit_material material,
                         json_t *endings, sit_error *error) {
    comparison job = {.tallies = calloc((size_t)sit_pool_threads(pool), sizeof(tally))};
    if (!job.tallies)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_layout_init(&job.layout, material);
    sit_status status = SIT_OK;
    for (int i = 0; i < 2 && status == SIT_OK; i++)
        status = sit_bulk_open(request->path_list, i ? request->against : request->rules, material,
                               SIT_WDL, pool, &job.bulk[i], error);
    if (status == SIT_OK)
        status = sit_pool_run(pool, 2 * job.layout.chunks, compare_chunk, &job, error);
    if (status == SIT_OK)
        status = add_ending(&job, sit_pool_threads(pool), endings, error);
    sit_bulk_close(job.bulk[0]);
    sit_bulk_close(job.bulk[1]);
    free(job.tallies);
    return status;
}
