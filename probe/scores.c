/* Searches here end, because a capture leaves fewer men and a file stores at least one side.
 *
 * A move whose table is missing does not stop a search at once: another move may reach the best
 * value there can be, and then the missing one cannot matter. */
#include "probe/scores.h"

#include "core/clocks.h"
#include "probe/stored.h"

/* Raises `*best` to the best that a capture of one of `prey` gives, but stops at `enough`. */
static sit_status try_captures(sit_prober *prober, const sit_ending_slot *before,
                               const sit_position *position, sit_bitboard prey, sit_score enough,
                               sit_score *best);

/* A cursed result may be a true one by now. So may the result of a capture, and then a loss that
 * was stored for want of anything better than that capture may be blessed. */
SIT_RARE static bool is_doubtful(const sit_position *position, sit_score outdated) {
    return outdated == SIT_SCORE_CURSED || outdated == SIT_SCORE_BLESSED ||
           (outdated == SIT_SCORE_LOSS && sit_attacked_men(position));
}

static inline sit_status score_from_file(sit_prober *prober, const sit_ending_slot *slot,
                                         const sit_position *position, sit_score enough,
                                         sit_score *score) {
    const sit_table_file *file = &slot->ending->files[SIT_WDL];
    bool swapped = false;
    if (!sit_find_stored_side(slot, file, position, &swapped))
        return sit_fail_inconsistent(prober, slot->ending, SIT_WDL);
    sit_location location = sit_table_locate(sit_table_of(file), position, swapped);
    sit_status captures = SIT_OK;
    if (file->leaves_captures) {
        /* Captures are tried while the block is on its way from memory. */
        sit_prefetch_stored(prober, file, location);
        sit_bitboard prey = sit_attacked_men(position);
        if (prey)
            captures = try_captures(prober, slot, position, prey, enough, score);
        if (*score >= enough || (captures != SIT_OK && captures != SIT_MISSING))
            return captures;
    }
    sit_score stored = SIT_SCORE_NONE;
    sit_status status = sit_read_stored(prober, file, location, &stored);
    *score = (sit_score)(stored > *score ? stored : *score);
    if (file->outdated && status == SIT_OK && !prober->trusts_outdated &&
        is_doubtful(position, *score))
        return sit_prober_distrust(prober, slot->ending, SIT_WDL);
    return status != SIT_OK || *score >= enough ? status : captures;
}

/* The position's score, or any that it is sure to reach and that is at least `enough`. */
static inline sit_status bounded_score(sit_prober *prober, const sit_ending_slot *slot,
                                       const sit_position *position, sit_score enough,
                                       sit_score *score) {
    sit_ending *ending = slot->ending;
    if (!ending) {
        sit_prober_open(prober, NULL, SIT_WDL);
        return sit_score_without_file(position, SIT_WDL, score);
    }
    if (ending->drawn) {
        *score = sit_drawn_score(position, SIT_WDL);
        return SIT_OK;
    }
    sit_score found = SIT_SCORE_NONE;
    sit_status status = sit_prober_need(prober, ending, SIT_WDL);
    if (status == SIT_OK)
        status = score_from_file(prober, slot, position, enough, &found);
    if (status != SIT_OK)
        return status == SIT_MISSING ? sit_score_without_file(position, SIT_WDL, score) : status;
    if (found == SIT_SCORE_NONE)
        return sit_fail_inconsistent(prober, ending, SIT_WDL);
    *score = found;
    return SIT_OK;
}

/* This and the next are each built as one function: calls were a fifth of a probe. */
SIT_FLATTEN SIT_RARE static sit_status try_captures(sit_prober *prober,
                                                    const sit_ending_slot *before,
                                                    const sit_position *position, sit_bitboard prey,
                                                    sit_score enough, sit_score *best) {
    sit_status outcome = SIT_OK;
    while (prey) {
        int to = sit_pop(&prey);
        const sit_ending_slot *slot =
            sit_endings_without(&prober->set->endings, before, position, to);
        for (sit_bitboard men =
                 sit_attackers(position, position->to_move, to, sit_occupied(position));
             men;) {
            sit_move move = {(uint8_t)sit_pop(&men), (uint8_t)to, false};
            if (!sit_capture_is_legal(position, move))
                continue;
            sit_position after = *position;
            sit_play(&after, move);
            /* A reply that holds the move to what we have already need not be the best reply. */
            sit_score refutes = SIT_SCORE_WIN;
            if (*best != SIT_SCORE_NONE)
                refutes = sit_score_negated(*best);
            sit_score score = SIT_SCORE_NONE;
            sit_status status = bounded_score(prober, slot, &after, refutes, &score);
            if (status == SIT_MISSING) {
                outcome = status;
                continue;
            }
            if (status != SIT_OK)
                return status;
            score = sit_score_negated(score);
            if (score > *best)
                *best = score;
            if (*best >= enough)
                return SIT_OK;
        }
    }
    return outcome;
}

SIT_FLATTEN sit_status sit_probe_wdl(sit_prober *prober, const sit_ending_slot *slot,
                                     const sit_position *position, sit_score *score) {
    return bounded_score(prober, slot, position, SIT_SCORE_WIN, score);
}

sit_status sit_probe_extra_moves(sit_prober *prober, const sit_ending_slot *slot,
                                 const sit_position *position, int shortfall_plies, int *moves) {
    if (shortfall_plies > SIT_MAX_SHORTFALL_PLIES)
        return sit_fail_inconsistent(prober, slot->ending, SIT_DTH);
    const sit_table_file *file = &slot->ending->files[SIT_DTH];
    sit_location location = sit_table_locate(sit_table_of(file), position, slot->swapped);
    sit_score stored = sit_loss_in(SIT_NO_STEP);
    sit_status status = sit_read_stored(
        prober, file, sit_location_with_shortfall(location, shortfall_plies), &stored);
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
        if (status == SIT_MISSING)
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
    int most = 0;
    for (int i = 0; i < list.count; i++) {
        int rest = 0;
        if (!sit_is_zeroing(position, list.moves[i])) {
            sit_position after = *position;
            sit_play(&after, list.moves[i]);
            sit_status status = sit_probe_dtz(prober, slot, &after, SIT_SCORE_WIN, &rest);
            if (status != SIT_OK)
                return status;
        }
        if (rest + 1 > most)
            most = rest + 1;
    }
    *plies = most;
    return SIT_OK;
}

sit_status sit_probe_dtz(sit_prober *prober, const sit_ending_slot *slot,
                         const sit_position *position, sit_score wdl, int *plies) {
    sit_ending *ending = slot->ending;
    sit_status status = SIT_OK;
    if (sit_is_win(wdl)) {
        sit_score best = SIT_SCORE_NONE;
        status =
            try_captures(prober, slot, position, sit_attacked_men(position), SIT_SCORE_WIN, &best);
        if (best == SIT_SCORE_WIN) {
            *plies = 1;
            return SIT_OK;
        }
    } else if (sit_is_checkmate(position)) {
        *plies = 0;
        return SIT_OK;
    }
    if (status == SIT_OK)
        status = sit_prober_need(prober, ending, SIT_DTZ);
    if (status != SIT_OK)
        return status;

    const sit_table_file *file = &ending->files[SIT_DTZ];
    if (file->outdated)
        return sit_prober_distrust(prober, ending, SIT_DTZ);
    bool swapped = false;
    if (!sit_find_stored_side(slot, file, position, &swapped))
        return sit_is_win(wdl) ? search_win_dtz(prober, slot, position, plies)
                               : search_loss_dtz(prober, slot, position, plies);
    sit_score stored = SIT_SCORE_NONE;
    status = sit_read_stored(prober, file, sit_table_locate(sit_table_of(file), position, swapped),
                             &stored);
    if (status != SIT_OK)
        return status;
    if (!sit_is_win(stored))
        return sit_fail_inconsistent(prober, ending, SIT_DTZ);
    *plies = sit_score_plies(stored);
    return SIT_OK;
}
