#include "tools/review/comparison.h"

#include <string.h>

#define DRAWN "1/2-1/2"

static bool has_ended(const game_review *review) { return review->ended_ply != REVIEW_NEVER; }

/* Where the tables know nothing the players' result stands, unless the game stopped only because
 * the rival rules ended it. Nor is it set against a result that just one side has tables for. */
static const char *result_under(const game_record *record, const game_review *review,
                                const game_review *rival) {
    const char *adjudicated = review_adjudicated(record, review);
    if (adjudicated)
        return adjudicated;
    bool stands =
        has_ended(rival) ? rival->ended_ply < record->plies : rival->last_result == SITB_UNKNOWN;
    return stands && *record->result != '*' ? record->result : NULL;
}

static comparison_verdict verdict_on(const char *own, const char *other) {
    if (!own || !other)
        return COMPARISON_OPEN;
    if (strcmp(own, other) == 0)
        return COMPARISON_SAME;
    if (strcmp(own, DRAWN) == 0)
        return COMPARISON_DRAW_WON;
    return strcmp(other, DRAWN) == 0 ? COMPARISON_WIN_DRAWN : COMPARISON_REVERSED;
}

static sit_status find_rule_to_come(sit_set *set, const game_record *record, sitb_draw_rule *rule,
                                    sit_error *error) {
    sit_setup setup = record->start;
    for (int ply = 0; ply < record->plies; ply++)
        sit_setup_play(&setup, &set->rules, record->moves[ply]);
    sit_prober prober;
    sit_prober_init(&prober, set, error);
    sitb_answer answer = {0};
    sit_status status =
        sit_probe_answer(&prober, &setup.state.position, &setup.state.clocks, &answer);
    *rule = answer.drawn_by;
    return status;
}

sit_status comparison_make(game_comparer *comparer, const pgn_game *game, const game_record *record,
                           const game_review *review, game_comparison *comparison,
                           sit_error *error) {
    sit_set *other = comparer->sets[OTHER_RULES];
    *comparison = (game_comparison){.verdict = COMPARISON_ILLEGAL};
    if (record_read(game, &other->rules, &comparer->record, &comparison->illegal) != SIT_OK)
        return SIT_OK;
    sit_status status = review_game(other, &comparer->record, &comparer->review, error);
    if (status != SIT_OK)
        return status;
    const game_record *records[2] = {record, &comparer->record};
    const game_review *reviews[2] = {review, &comparer->review};
    for (int side = OWN_RULES; side <= OTHER_RULES; side++)
        comparison->results[side] = result_under(records[side], reviews[side], reviews[!side]);
    comparison->verdict =
        verdict_on(comparison->results[OWN_RULES], comparison->results[OTHER_RULES]);
    if (!comparison_is_change(comparison))
        return SIT_OK;

    int side = comparison->verdict == COMPARISON_DRAW_WON ? OWN_RULES : OTHER_RULES;
    comparison->drawing_side = side;
    comparison->ends = has_ended(reviews[side]);
    comparison->ply = comparison->ends ? reviews[side]->ended_ply : records[side]->plies;
    if (comparison->ends) {
        comparison->rule = (sitb_draw_rule)reviews[side]->end.drawn_by;
        return SIT_OK;
    }
    /* The players' own draw has no rule behind it. */
    if (reviews[side]->last_result == SITB_UNKNOWN)
        return SIT_OK;
    return find_rule_to_come(comparer->sets[side], records[side], &comparison->rule, error);
}
