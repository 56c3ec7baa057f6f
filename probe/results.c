/* Searches here end, because a capture leaves fewer men.
 *
 * A move whose table is missing does not stop a search at once: another move may reach the best
 * value there can be, and then the missing one cannot matter. */
#include "probe/results.h"

#include "probe/stored.h"

/* Raises `*best` to the best that a capture of one of `prey` gives, but stops at `enough`. Some of
 * those men may be out of reach. */
static sit_status try_captures(sit_prober *prober, const sit_ending_slot *before,
                               const sit_position *position, sit_bitboard prey, sit_score enough,
                               sit_score *best);

/* The same, but a missing table is not listed and is no failure: the stored score may be enough. */
SIT_RARE static sit_status try_captures_first(sit_prober *prober, const sit_ending_slot *slot,
                                              const sit_position *position, sit_bitboard prey,
                                              sit_score enough, sit_score *best) {
    int missing_count = prober->missing_count;
    sit_status status = try_captures(prober, slot, position, prey, enough, best);
    prober->missing_count = missing_count;
    return status == SIT_MISSING ? SIT_OK : status;
}

static inline sit_status score_from_file(sit_prober *prober, const sit_ending_slot *slot,
                                         sit_table_file *file, const sit_position *position,
                                         sit_score enough, sit_score *score) {
    *score = SIT_SCORE_NONE;
    bool swapped = false;
    if (!sit_find_stored_side(slot, file, position, &swapped))
        return sit_fail_inconsistent(prober, slot->ending, SIT_WDL);
    sit_bitboard prey = 0;
    sit_location location = sit_table_locate_and_reach(file->table, position, swapped, &prey);
    prey &= position->by_color[sit_opponent(position->to_move)] & ~position->by_piece[SIT_KING] &
            -(sit_bitboard)file->leaves_captures;
    if (!prey)
        return sit_read_stored(prober, file, location, score);
    if (prober->captures_first) {
        sit_status early = try_captures_first(prober, slot, position, prey, enough, score);
        if (early != SIT_OK || *score >= enough)
            return early;
    }
    /* The stored score goes first: it is often enough, and else it narrows what captures must show.
     * One that is not in the cache may yet be made needless by a capture. */
    sit_status status = sit_read_stored(prober, file, location, score);
    if ((status != SIT_OK && status != SIT_MISSING) || *score >= enough)
        return status;
    sit_status captures = try_captures(prober, slot, position, prey, enough, score);
    return captures != SIT_OK || *score >= enough ? captures : status;
}

SIT_RARE static sit_status score_from_part(sit_prober *prober, const sit_ending_slot *slot,
                                           const sit_in_part *part, const sit_position *position,
                                           sit_score enough, sit_score *score) {
    sit_status status = sit_read_in_part(prober, part, score);
    if (status != SIT_OK || *score >= enough || !sit_part_leaves(part, SIT_PART_LEAVES_CAPTURES))
        return status;
    return try_captures(prober, slot, position, sit_attacked_men(position), enough, score);
}

/* The position's score, or any that it is sure to reach and that is at least `enough`. */
static inline sit_status bounded_score(sit_prober *prober, const sit_ending_slot *slot,
                                       const sit_position *position, sit_score enough,
                                       sit_score *score) {
    sit_ending *ending = slot->ending;
    if (!ending) {
        sit_prober_open(prober, NULL, SIT_WDL, NULL);
        return sit_score_without_file(position, SIT_WDL, score);
    }
    if (ending->drawn) {
        *score = sit_drawn_score(position, SIT_WDL);
        return SIT_OK;
    }
    sit_score found = SIT_SCORE_NONE;
    sit_table_file *file = NULL;
    sit_status status = SIT_OK;
    sit_in_part part;
    do {
        if ((status = sit_need_source(prober, slot, position, SIT_WDL, &file, &part)) == SIT_OK)
            status = file ? score_from_file(prober, slot, file, position, enough, &found)
                          : score_from_part(prober, slot, &part, position, enough, &found);
    } while (sit_retries_source(prober, ending, SIT_WDL, file, &part, status));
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

sit_status sit_probe_winning_capture(sit_prober *prober, const sit_ending_slot *slot,
                                     const sit_position *position, bool *found) {
    sit_score best = SIT_SCORE_NONE;
    sit_status status =
        try_captures(prober, slot, position, sit_attacked_men(position), SIT_SCORE_WIN, &best);
    *found = best == SIT_SCORE_WIN;
    return status;
}
