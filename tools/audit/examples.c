#include "tools/audit/examples.h"

#include "core/fen.h"
#include "core/notation.h"
#include "core/text.h"
#include "gen/bulk/bulk.h"
#include "gen/verify/definition.h"
#include "probe/scores.h"

sit_status audit_append(json_t *array, json_t *value, sit_error *error) {
    return json_array_append_new(array, value) == 0
               ? SIT_OK
               : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

/* Chunks are searched this many at a time, so the find does not depend on the threads. */
enum { BATCH_CHUNKS = 8, NOT_FOUND = -1 };

typedef struct {
    sit_bulk *bulk;
    sit_layout layout;
    sit_color side;
    sit_score score;
    uint32_t first;
    ptrdiff_t found[BATCH_CHUNKS];
} search;

/* Like positions lie close together, so a long stride meets one sooner. It is a prime above any
 * number of chunks, and so visits them all. */
static uint32_t nth_chunk(const search *job, uint32_t n) { return n * 2731 % job->layout.chunks; }

static sit_status search_chunk(void *context, int worker, uint32_t item, sit_error *error) {
    search *job = context;
    const sit_score *scores = NULL;
    sit_status status = sit_bulk_read(job->bulk, worker, job->side,
                                      nth_chunk(job, job->first + item), &scores, error);
    job->found[item] = NOT_FOUND;
    for (size_t i = 0; status == SIT_OK && i < sit_chunk_positions(&job->layout); i++)
        if (scores[i] == job->score) {
            job->found[item] = (ptrdiff_t)i;
            break;
        }
    return status;
}

static sit_status search_all(search *job, sit_pool *pool, sit_position *position,
                             sit_error *error) {
    for (; job->first < job->layout.chunks; job->first += BATCH_CHUNKS) {
        sit_status status = sit_pool_run(pool, BATCH_CHUNKS, search_chunk, job, error);
        if (status != SIT_OK)
            return status;
        for (uint32_t i = 0; i < BATCH_CHUNKS; i++)
            if (job->found[i] != NOT_FOUND) {
                int king[2];
                sit_chunk_kings(&job->layout, nth_chunk(job, job->first + i), king);
                *position = sit_position_at(&job->layout, king, (size_t)job->found[i], job->side);
                return SIT_OK;
            }
    }
    char name[SIT_MATERIAL_NAME_BYTES];
    return sit_fail(error, SIT_CORRUPT, "%s disagrees with its own statistics; run sitb verify",
                    sit_material_name(job->layout.material, name));
}

sit_status audit_find_position(const sit_set *set, sit_pool *pool, sit_material material,
                               sit_metric metric, sit_color side, sit_score score,
                               sit_position *position, sit_error *error) {
    search job = {.side = side, .score = score};
    sit_layout_init(&job.layout, material);
    sit_status status =
        sit_bulk_open(set->path, &set->rules, material, metric, pool, &job.bulk, error);
    if (status == SIT_OK)
        status = search_all(&job, pool, position, error);
    sit_bulk_close(job.bulk);
    return status;
}

static sit_status probe_dtm(sit_set *set, const sit_position *position, sit_score *score,
                            sit_error *error) {
    sit_prober prober;
    sit_prober_init(&prober, set, error);
    sit_status status = sit_probe_score(&prober, sit_endings_find(&set->endings, position),
                                        position, SIT_DTM, score);
    return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
}

/* Plays the first move that keeps `*score`, and gives the score after it. */
static sit_status play_best(sit_set *set, sit_position *position, sit_score *score, json_t *line,
                            sit_error *error) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    for (int i = 0; i < list.count; i++) {
        sit_position after = *position;
        sit_play(&after, list.moves[i]);
        sit_score reply = SIT_SCORE_NONE;
        sit_status status = probe_dtm(set, &after, &reply, error);
        if (status != SIT_OK)
            return status;
        int limit_plies = sit_exit_limit_plies(&set->rules, sit_position_material(position),
                                               sit_position_material(&after));
        if (sit_score_of_exit(SIT_DTM, reply, limit_plies) != *score)
            continue;
        char san[SIT_MOVE_TEXT_BYTES];
        sit_move_san(position, list.moves[i], san);
        *position = after;
        *score = reply;
        return audit_append(line, json_string(san), error);
    }
    char fen[SIT_FEN_BYTES];
    return sit_fail(error, SIT_CORRUPT, "no move keeps the value of %s; run sitb verify",
                    sit_fen_write_position(position, fen));
}

/* How many plies from here are played before the count or the move rule ends the game, if nothing
 * is captured; null outside a counted ending. */
static json_t *plies_allowed(const sit_rules *rules, const sit_position *position) {
    int plies = sit_rules_count_limit_plies(rules, sit_position_material(position));
    if (!plies)
        return json_null();
    plies += !sit_is_lone_king(position, position->to_move);
    return json_integer(rules->move_rule_plies ? sit_lesser(plies, rules->move_rule_plies) : plies);
}

sit_status audit_add_example(sit_set *set, const char *kind, const sit_position *position,
                             json_t *examples, sit_error *error) {
    sit_score score = SIT_SCORE_NONE;
    sit_status status = probe_dtm(set, position, &score, error);
    bool has_line = sit_has_distance(score);
    sit_color winner = score > SIT_SCORE_DRAW ? position->to_move : sit_opponent(position->to_move);
    json_t *line = json_array();
    sit_position end = *position;
    while (status == SIT_OK && has_line && score != SIT_SCORE_MATED)
        status = play_best(set, &end, &score, line, error);
    char fen[SIT_FEN_BYTES];
    char name[SIT_MATERIAL_NAME_BYTES];
    json_t *example = json_pack(
        "{ss ss ss ss so sO? ss? so}", "kind", kind, "fen", sit_fen_write_position(position, fen),
        "to_move", sit_color_name(position->to_move), "winner", sit_color_name(winner), "dtm",
        has_line ? json_integer((json_int_t)json_array_size(line)) : json_null(), "line",
        has_line ? line : NULL, "ends_in",
        has_line ? sit_material_name(sit_position_material(&end), name) : NULL, "plies_allowed",
        plies_allowed(&set->rules, position));
    json_decref(line);
    if (status == SIT_OK)
        return audit_append(examples, example, error);
    json_decref(example);
    return status;
}
