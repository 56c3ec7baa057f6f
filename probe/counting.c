#include "probe/counting.h"

#include "core/clocks.h"
#include "probe/scores.h"
#include "probe/sources.h"

/* Whether the attacker's men, less some one of them, form an ending that has wins. Some of its
 * parts cannot show that it has none. */
static sit_status lesser_force_wins(sit_prober *prober, sit_material material, bool *wins) {
    sit_material lesser[SIT_MAX_SUCCESSORS];
    int count = sit_material_successors(material, lesser);
    sit_status outcome = SIT_OK;
    *wins = false;
    for (int i = 0; i < count && !*wins; i++) {
        sit_ending *ending = sit_endings_find_material(&prober->set->endings, lesser[i])->ending;
        if ((*wins = sit_has_only_parts(prober, ending, SIT_DTM)))
            break;
        sit_table_file *file = NULL;
        sit_status status = sit_prober_need(prober, ending, SIT_DTM, &file);
        if (status == SIT_OK)
            *wins = sit_table_has_wins(file->table);
        else if (status == SIT_MISSING)
            outcome = status;
        else
            return status;
    }
    return *wins ? SIT_OK : outcome;
}

/* With no pawn to move and no man to spare, nothing restarts the clock. */
SIT_RARE static sit_status mate_without_delays(sit_prober *prober, const sit_ending *ending,
                                               int *plies) {
    bool wins = true;
    sit_status status = sit_material_pawns(ending->material)
                            ? SIT_OK
                            : lesser_force_wins(prober, ending->material, &wins);
    *plies = SIT_NO_LIMIT;
    return status == SIT_OK && wins ? SIT_MISSING : status;
}

/* The file has the lone king's delays only for a fresh clock, so its few moves are tried. */
static sit_status longest_defence(sit_prober *prober, const sit_mate_question *question,
                                  int most_plies, int *plies) {
    sit_move_list list;
    sit_legal_moves(question->position, &list);
    *plies = 0;
    for (int i = 0; i < list.count && *plies <= most_plies && *plies != SIT_NO_LIMIT; i++) {
        sit_position after = *question->position;
        sit_play(&after, list.moves[i]);
        sit_mate_question next = {question->slot, &after, 0, question->plies_left - 1};
        if (sit_is_zeroing(question->position, list.moves[i])) {
            next.slot = sit_endings_find(&prober->set->endings, &after);
            next.plies_left = prober->set->rules.move_rule_plies;
        }
        sit_score dtm = SIT_SCORE_NONE;
        sit_status status =
            sit_probe_score(prober, next.slot, &after, next.slot->ending->running_metric, &dtm);
        int rest = SIT_NO_LIMIT;
        next.dtm_plies = sit_score_plies(dtm);
        if (status == SIT_OK && sit_is_win(dtm))
            status = sit_probe_mate_at_clock(prober, &next, most_plies - 1, &rest);
        if (status != SIT_OK)
            return status;
        if (rest >= *plies)
            *plies = rest == SIT_NO_LIMIT ? rest : rest + 1;
    }
    return SIT_OK;
}

sit_status sit_probe_mate_at_clock(sit_prober *prober, const sit_mate_question *question,
                                   int most_plies, int *plies) {
    sit_ending *ending = question->slot->ending;
    int shortfall = question->dtm_plies - question->plies_left;
    if (shortfall <= 0 || question->dtm_plies > most_plies) {
        *plies = question->dtm_plies;
        return SIT_OK;
    }
    *plies = SIT_NO_LIMIT;
    if (!question->plies_left || !ending->can_restart_clock)
        return SIT_OK;
    sit_table_file *file = NULL;
    sit_in_part part;
    sit_status status =
        sit_need_source(prober, question->slot, question->position, SIT_DTH, &file, &part);
    if (status != SIT_OK)
        return status == SIT_MISSING ? mate_without_delays(prober, ending, plies) : status;
    if (sit_is_lone_king(question->position, question->position->to_move) &&
        question->plies_left < prober->set->rules.move_rule_plies)
        return longest_defence(prober, question, most_plies, plies);

    int extra_moves = SIT_TOO_LATE;
    status =
        sit_probe_extra_moves(prober, question->slot, question->position, shortfall, &extra_moves);
    if (extra_moves != SIT_TOO_LATE)
        *plies = question->dtm_plies + 2 * extra_moves;
    return status;
}
