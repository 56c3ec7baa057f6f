/* The search for a DTZ ends, because a file stores at least one side to move. */
#include "probe/scores.h"

#include "probe/stored.h"

sit_status sit_probe_extra_moves(sit_prober *prober, const sit_ending_slot *slot,
                                 const sit_position *position, int shortfall_plies, int *moves) {
    if (shortfall_plies > SIT_MAX_SHORTFALL_PLIES)
        return sit_fail_inconsistent(prober, slot->ending, SIT_DTH);
    sit_score stored = sit_loss_in(SIT_TOO_LATE);
    sit_table_file *file = NULL;
    sit_status status = SIT_OK;
    sit_in_part part;
    do {
        status = sit_need_source(prober, slot, position, SIT_DTH, &file, &part);
        if (status == SIT_OK && file) {
            sit_location location = sit_table_locate(file->table, position, slot->swapped);
            status = sit_read_stored(
                prober, file, sit_location_with_shortfall(location, shortfall_plies), &stored);
        } else if (status == SIT_OK) {
            status = sit_read_delay_in_part(prober, &part, shortfall_plies, &stored);
        }
    } while (sit_retries_source(prober, slot->ending, SIT_DTH, file, &part, status));
    *moves = sit_score_plies(stored);
    return status;
}

/* The DTZ of a win through one move, or 0 if the move does not win. */
static sit_status winning_move_dtz(sit_prober *prober, const sit_ending_slot *slot,
                                   const sit_position *position, sit_move move, int *plies) {
    bool zeroing = sit_is_zeroing(position, move);
    sit_position after = *position;
    sit_play(&after, move);
    if (zeroing)
        slot = sit_endings_find(&prober->set->endings, &after);
    sit_score wdl = SIT_SCORE_NONE;
    *plies = 0;
    sit_status status = sit_probe_wdl(prober, slot, &after, &wdl);
    if (status != SIT_OK || !sit_is_loss(wdl))
        return status;
    if (!zeroing)
        status = sit_probe_dtz(prober, slot, &after, wdl, plies);
    ++*plies;
    return status;
}

static sit_status search_win_dtz(sit_prober *prober, const sit_ending_slot *slot,
                                 const sit_position *position, int *plies) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    sit_status outcome = SIT_OK;
    int least = 0;
    for (int i = 0; i < list.count && least != 1; i++) {
        int through = 0;
        sit_status status = winning_move_dtz(prober, slot, position, list.moves[i], &through);
        if (status == SIT_MISSING || sit_survey_goes_on(prober, status))
            outcome = status;
        else if (status != SIT_OK)
            return status;
        else if (through && (!least || through < least))
            least = through;
    }
    if (least != 1 && outcome != SIT_OK)
        return outcome;
    if (!least)
        return sit_fail_inconsistent(prober, slot->ending, SIT_WDL);
    *plies = least;
    return SIT_OK;
}

/* Every move loses, so no result need be read. */
static sit_status search_loss_dtz(sit_prober *prober, const sit_ending_slot *slot,
                                  const sit_position *position, int *plies) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    sit_status outcome = SIT_OK;
    int most = 0;
    for (int i = 0; i < list.count; i++) {
        int rest = 0;
        if (!sit_is_zeroing(position, list.moves[i])) {
            sit_position after = *position;
            sit_play(&after, list.moves[i]);
            sit_status status = sit_probe_dtz(prober, slot, &after, SIT_SCORE_WIN, &rest);
            if (sit_survey_goes_on(prober, status))
                outcome = status;
            else if (status != SIT_OK)
                return status;
        }
        if (rest + 1 > most)
            most = rest + 1;
    }
    if (outcome == SIT_OK)
        *plies = most;
    return outcome;
}

/* Whether a pawn's step wins, which makes the DTZ 1. A remote set asks that first, since a block of
 * results is much smaller than one of distances. */
SIT_RARE static sit_status find_winning_step(sit_prober *prober, const sit_ending_slot *slot,
                                             const sit_position *position, bool *found) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    int missing_count = prober->missing_count;
    sit_status status = SIT_OK;
    int plies = 0;
    for (int i = 0; i < list.count && !plies && status == SIT_OK; i++) {
        sit_move move = list.moves[i];
        if (sit_is_zeroing(position, move) && !move.promotes && !sit_is_capture(position, move))
            status = winning_move_dtz(prober, slot, position, move, &plies);
    }
    prober->missing_count = missing_count;
    *found = status == SIT_OK && plies;
    return status == SIT_MISSING ? SIT_OK : status;
}

/* For a lone king that has lost, and is not mated. It leaves `*plies` 0 unless each of its quiet
 * moves allows a winning step. Where they do, a remote set need not open the file. */
SIT_RARE static sit_status dtz_by_steps(sit_prober *prober, const sit_ending_slot *slot,
                                        const sit_position *position, int *plies) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    sit_status outcome = SIT_OK;
    int most = 1;
    *plies = 0;
    for (int i = 0; i < list.count; i++) {
        if (sit_is_zeroing(position, list.moves[i]))
            continue;
        sit_position after = *position;
        sit_play(&after, list.moves[i]);
        bool found = false;
        sit_status status = find_winning_step(prober, slot, &after, &found);
        if (sit_survey_goes_on(prober, status))
            outcome = status;
        else if (!found)
            return status;
        most = 2;
    }
    if (outcome == SIT_OK)
        *plies = most;
    return outcome;
}

/* From the file, or if that is NULL from the part. */
static sit_status dtz_from_source(sit_prober *prober, const sit_ending_slot *slot,
                                  sit_table_file *file, const sit_in_part *part,
                                  const sit_position *position, sit_score wdl, int *plies) {
    bool swapped = false;
    if (file ? !sit_find_stored_side(slot, file, position, &swapped) : !sit_part_stores_side(part))
        return sit_is_win(wdl) ? search_win_dtz(prober, slot, position, plies)
                               : search_loss_dtz(prober, slot, position, plies);
    if (prober->set->is_remote && file && sit_is_win(wdl)) {
        bool found = false;
        sit_status status = find_winning_step(prober, slot, position, &found);
        if (found)
            *plies = 1;
        if (found || status != SIT_OK)
            return status;
    }
    sit_score stored = SIT_SCORE_NONE;
    sit_status status =
        file ? sit_read_stored(prober, file, sit_table_locate(file->table, position, swapped),
                               &stored)
             : sit_read_in_part(prober, part, &stored);
    if (status != SIT_OK)
        return status;
    bool has_sign = !file && !sit_part_leaves(part, SIT_PART_LEAVES_RESULTS);
    if (has_sign && sit_is_loss(wdl) ? !sit_is_loss(stored) : !sit_is_win(stored))
        return sit_fail_inconsistent(prober, slot->ending, SIT_DTZ);
    *plies = sit_score_plies(stored);
    return SIT_OK;
}

sit_status sit_probe_dtz(sit_prober *prober, const sit_ending_slot *slot,
                         const sit_position *position, sit_score wdl, int *plies) {
    sit_ending *ending = slot->ending;
    sit_status status = SIT_OK;
    if (sit_is_win(wdl)) {
        bool wins_at_once = false;
        status = sit_probe_winning_capture(prober, slot, position, &wins_at_once);
        if (wins_at_once) {
            *plies = 1;
            return SIT_OK;
        }
    } else if (sit_is_checkmate(position)) {
        *plies = 0;
        return SIT_OK;
    } else if (prober->set->is_remote && sit_is_lone_king(position, position->to_move) &&
               sit_file_in(&ending->files[SIT_WDL]) && !sit_file_in(&ending->files[SIT_DTZ])) {
        int found = 0;
        status = dtz_by_steps(prober, slot, position, &found);
        if (found) {
            *plies = found;
            return SIT_OK;
        }
    }
    if (status != SIT_OK)
        return status;
    sit_table_file *file = NULL;
    sit_in_part part;
    do {
        if ((status = sit_need_source(prober, slot, position, SIT_DTZ, &file, &part)) == SIT_OK)
            status = dtz_from_source(prober, slot, file, &part, position, wdl, plies);
    } while (sit_retries_source(prober, ending, SIT_DTZ, file, &part, status));
    return status;
}
