/* The public probes. */
#include "probe/api.h"
#include "probe/root.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    sit_game game;
    sit_prober prober;
    sit_error cause;
} call;

static inline sitb_status begin(call *c, sitb_set *set, const sitb_position *position,
                                const void *output, sitb_error *error) {
    if (!set || !output)
        return sit_api_fail_null(error);
    sit_state *state = &c->game.state;
    sitb_status status = sit_api_read_state(position, &set->rules, state, error);
    if (status != SITB_OK)
        return status;
    sit_clocks_settle(&state->clocks, &set->rules, &state->position);
    sit_prober_init(&c->prober, set, &c->cause);
    return SITB_OK;
}

static sitb_status fail(call *c, sit_status status, sitb_error *error) {
    if (status != SIT_MISSING)
        return sit_api_report(&c->cause, SITB_BAD_ARGUMENT, error);
    sit_prober_fail_missing(&c->prober, error ? &c->cause : NULL);
    return sit_api_fail(error, c->prober.cached_only ? SITB_NOT_CACHED : SITB_MISSING,
                        c->cause.message);
}

static inline sitb_status probe_result(sitb_set *set, const sitb_position *position,
                                       bool cached_only, sitb_result *result, sitb_error *error) {
    call c;
    sitb_status refusal = begin(&c, set, position, result, error);
    if (refusal != SITB_OK)
        return refusal;
    c.prober.cached_only = cached_only;
    c.prober.in_search = set->remember_misses;
    const sit_state *state = &c.game.state;
    sit_status status = sit_probe_result(&c.prober, &state->position, &state->clocks, result);
    return status == SIT_OK ? SITB_OK : fail(&c, status, error);
}

sitb_status sitb_probe_result(sitb_set *set, const sitb_position *position, sitb_result *result,
                              sitb_error *error) {
    return probe_result(set, position, false, result, error);
}

sitb_status sitb_probe_result_cached(sitb_set *set, const sitb_position *position,
                                     sitb_result *result, sitb_error *error) {
    return probe_result(set, position, true, result, error);
}

sitb_status sitb_probe_distances(sitb_set *set, const sitb_position *position, sitb_answer *answer,
                                 sitb_error *error) {
    call c;
    sitb_status refusal = begin(&c, set, position, answer, error);
    if (refusal != SITB_OK)
        return refusal;
    const sit_state *state = &c.game.state;
    sitb_answer found;
    sit_status status = sit_probe_answer(&c.prober, &state->position, &state->clocks, &found);
    if (status == SIT_OK && found.result == SITB_UNKNOWN)
        status = SIT_MISSING;
    if (status != SIT_OK)
        return fail(&c, status, error);
    *answer = found;
    return SITB_OK;
}

/* Positions with more or fewer men cannot come again, and may be from the set-up phase. On success
 * the game must be freed. */
static sitb_status add_history(call *c, const sitb_position *history, size_t count,
                               sitb_error *error) {
    c->game = (sit_game){.state = c->game.state};
    if (count && !history)
        return sit_api_fail(error, SITB_BAD_ARGUMENT, "`history` is NULL but its count is not 0");
    for (size_t i = 0; i < count; i++) {
        sit_position position =
            sit_position_under(&c->prober.set->rules, sit_api_position(&history[i]));
        if (sit_count(sit_occupied(&position)) != sit_count(sit_occupied(&c->game.state.position)))
            continue;
        sit_error fault;
        sit_status status = sit_position_check(&position, &fault) == SIT_OK
                                ? sit_game_remember(&c->game, &position, &c->cause)
                                : sit_fail(&c->cause, SIT_BAD_INPUT, "history[%lu]: %s",
                                           (unsigned long)i, fault.message);
        if (status != SIT_OK) {
            sit_game_free(&c->game);
            return sit_api_report(&c->cause, SITB_ILLEGAL_POSITION, error);
        }
    }
    return SITB_OK;
}

sitb_status sitb_probe_root(sitb_set *set, const sitb_position *position,
                            const sitb_position *history, size_t history_count, sitb_root *root,
                            sitb_error *error) {
    call c;
    sitb_status refusal = begin(&c, set, position, root, error);
    if (refusal == SITB_OK)
        refusal = add_history(&c, history, history_count, error);
    if (refusal != SITB_OK)
        return refusal;
    sitb_root found;
    sit_status status = sit_probe_root(&c.prober, &c.game, &found);
    sit_game_free(&c.game);
    if (status == SIT_OK && sit_answer_outlook(&found.answer) == SITB_UNKNOWN)
        status = SIT_MISSING;
    if (status != SIT_OK)
        return fail(&c, status, error);
    memcpy(root, &found,
           offsetof(sitb_root, moves) + (size_t)found.move_count * sizeof *found.moves);
    return SITB_OK;
}

sitb_status sitb_probe_line(sitb_set *set, const sitb_position *position,
                            const sitb_position *history, size_t history_count, sitb_move *moves,
                            size_t capacity, size_t *length, sitb_error *error) {
    call c;
    sitb_status refusal = begin(&c, set, position, length ? moves : NULL, error);
    if (refusal == SITB_OK)
        refusal = add_history(&c, history, history_count, error);
    if (refusal != SITB_OK)
        return refusal;
    sitb_move *line = (sitb_move *)calloc(capacity ? capacity : 1, sizeof *line);
    size_t found = 0;
    sit_status status = line ? sit_probe_line(&c.prober, &c.game, line, capacity, &found)
                             : sit_fail(&c.cause, SIT_NO_MEMORY, "no memory for the line");
    if (line && status == SIT_OK) {
        memcpy(moves, line, found * sizeof *line);
        *length = found;
    }
    sit_game_free(&c.game);
    free(line);
    return status == SIT_OK ? SITB_OK : fail(&c, status, error);
}
