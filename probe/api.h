/* What the public calls share: checking a caller's structs, and turning them into core's. */
#ifndef SIT_PROBE_API_H
#define SIT_PROBE_API_H

#include "core/clocks.h"
#include "probe/sitb.h"

#define SIT_RESERVED_MESSAGE "a reserved field is not 0: clear the struct first"

/* These fill `error`, which may be NULL, and return the public status. */
sitb_status sit_api_fail(sitb_error *error, sitb_status status, const char *message);
/* `bad_input` is what SIT_BAD_INPUT means in the call at hand. */
sitb_status sit_api_report(const sit_error *cause, sitb_status bad_input, sitb_error *error);

static inline sitb_status sit_api_fail_null(sitb_error *error) {
    sit_api_fail(error, SITB_BAD_ARGUMENT, "a pointer that must not be NULL is NULL");
    return SITB_BAD_ARGUMENT;
}

#define SIT_MAY_ATTACK_SWITCHES ((uint32_t)(SITB_MAY_ATTACK_AFTER_STEP | SITB_MAY_ATTACK))

static inline sit_may_attack sit_api_may_attack(uint64_t switches) {
    if (switches & SITB_MAY_ATTACK)
        return SIT_ATTACK_ALWAYS;
    return switches & SITB_MAY_ATTACK_AFTER_STEP ? SIT_ATTACK_AFTER_STEP : SIT_ATTACK_NEVER;
}

static inline uint32_t sit_api_may_attack_switch(sit_may_attack rule) {
    if (rule == SIT_ATTACK_ALWAYS)
        return SITB_MAY_ATTACK;
    return rule == SIT_ATTACK_AFTER_STEP ? SITB_MAY_ATTACK_AFTER_STEP : 0;
}

/* The men and the side to move, unchecked. */
static inline sit_position sit_api_position(const sitb_position *given) {
    return (sit_position){.by_color = {given->white, given->black},
                          .by_piece = {[SIT_KING] = given->kings,
                                       [SIT_ROOK] = given->rooks,
                                       [SIT_KNIGHT] = given->knights,
                                       [SIT_ELEPHANT] = given->elephants,
                                       [SIT_GENERAL] = given->generals,
                                       [SIT_PAWN] = given->pawns},
                          .to_move = (sit_color)given->side_to_move};
}

/* Checks everything. `rules` may be NULL, and the clocks are not yet settled under them. */
static inline sitb_status sit_api_read_state(const sitb_position *given, const sit_rules *rules,
                                             sit_state *state, sitb_error *error) {
    if (!given)
        return sit_api_fail_null(error);
    if (given->reserved[0] | given->reserved[1] | (given->may_attack & ~SIT_MAY_ATTACK_SWITCHES)) {
        sit_api_fail(error, SITB_BAD_ARGUMENT, SIT_RESERVED_MESSAGE);
        return SITB_BAD_ARGUMENT;
    }
    state->position = sit_api_position(given);
    state->position.may_attack = rules ? rules->may_attack : sit_api_may_attack(given->may_attack);
    state->fullmove = given->fullmove > 0 ? given->fullmove : 1;
    if (state->fullmove > SIT_MAX_CLOCK)
        state->fullmove = SIT_MAX_CLOCK;
    state->clocks.count_limit_plies = given->count_limit_plies;
    state->clocks.count_plies = given->count_plies;
    sit_clocks_set_halfmove(&state->clocks, given->halfmove_clock);
    if (given->halfmove_clock == SITB_HALFMOVE_UNKNOWN && given->count_limit_plies)
        state->clocks = sit_clocks_counting(given->count_limit_plies, given->count_plies);
    sit_error cause;
    if (sit_position_check(&state->position, &cause) == SIT_OK &&
        sit_clocks_check(&state->clocks, rules, &state->position, &cause) == SIT_OK)
        return SITB_OK;
    sit_api_fail(error, SITB_ILLEGAL_POSITION, cause.message);
    return SITB_ILLEGAL_POSITION;
}

#endif
