/* A block of distances is dear to decode and one of results is not, so the results go first, and a
 * distance is read only if it can change the answer.
 *
 * Each function is given a score that is `enough`. It gives the position's score if that is less,
 * and otherwise any from `enough` up to the position's. The search ends because a file stores at
 * least one side, and every other move leaves fewer men or fewer pawns.
 *
 * A move whose table is missing does not stop a search at once: another move may be enough. */
#include "probe/mates.h"

#include "core/clocks.h"
#include "probe/results.h"
#include "probe/stored.h"

typedef struct {
    const sit_ending_slot *slot;
    const sit_position *position;
    sit_metric metric;
    sit_score enough;
    /* SIT_SCORE_WIN if the side to move is known to be the one that mates, as the WDL file would
     * say; else none. */
    sit_score result;
    sit_table_file *file; /* bounded_mate() finds it, or else a part */
} mate_question;

static sit_status bounded_mate(sit_prober *prober, mate_question *question, sit_score *score);

/* The least score after a move that makes it worth no more than `best`. */
static sit_score refutation_of(sit_score best, int limit_plies) {
    /* Under a limit, a longer win for the other side may be no win at all. */
    if (best == SIT_SCORE_NONE || (limit_plies && sit_is_loss(best)))
        return SIT_SCORE_WIN;
    if (!sit_has_plies(best))
        return sit_score_negated(best);
    int plies = sit_score_plies(best);
    return (sit_score)(sit_is_win(best) ? sit_loss_in(plies - 1)
                                        : sit_win_in(plies > 1 ? plies - 1 : 1));
}

/* Raises `*best` to the worth of a move. */
static sit_status weigh_move(sit_prober *prober, const mate_question *before, sit_move move,
                             sit_score *best) {
    const sit_ending *ending = before->slot->ending;
    sit_position after = *before->position;
    sit_play(&after, move);
    bool all_lose = before->result != SIT_SCORE_NONE && before->result < SIT_SCORE_DRAW;
    mate_question next = {before->slot,
                          &after,
                          before->metric,
                          SIT_SCORE_WIN,
                          (sit_score)(all_lose ? SIT_SCORE_WIN : SIT_SCORE_NONE),
                          NULL};
    int limit_plies = 0;
    bool looks_ahead = false;
    if (move.promotes || sit_is_capture(before->position, move)) {
        next.slot = sit_endings_find(&prober->set->endings, &after);
        const sit_ending *reached = next.slot->ending;
        if (!reached)
            next.metric = SIT_DTM;
        else if (before->metric == SIT_DTR || ending->count_limit_plies)
            next.metric = reached->running_metric;
        else if (reached->promotion_changes_limit && !sit_is_lone_king(&after, after.to_move))
            looks_ahead = true;
        else
            limit_plies = reached->longest_counted_win_plies;
    }
    if (!looks_ahead)
        next.enough = refutation_of(*best, limit_plies);
    sit_score score = SIT_SCORE_NONE;
    sit_status status = bounded_mate(prober, &next, &score);
    if (status == SIT_OK && looks_ahead && sit_is_win(score))
        status = sit_probe_mate_before_count(prober, &after, &score);
    if (status != SIT_OK)
        return status;
    score = sit_score_of_exit(SIT_DTM, score, limit_plies);
    *best = (sit_score)(score > *best ? score : *best);
    return SIT_OK;
}

SIT_RARE static sit_status weigh_moves(sit_prober *prober, const mate_question *question,
                                       const sit_move *moves, int count, sit_score *best) {
    sit_status outcome = SIT_OK;
    for (int i = 0; i < count && *best < question->enough; i++) {
        sit_status status = weigh_move(prober, question, moves[i], best);
        if (status == SIT_MISSING || sit_survey_goes_on(prober, status))
            outcome = status;
        else if (status != SIT_OK)
            return status;
    }
    return *best >= question->enough ? SIT_OK : outcome;
}

/* Returns `failure`, which was that of the read before these. */
SIT_RARE static sit_status survey_rest(sit_prober *prober, sit_table_file *file,
                                       const sit_location *locations, int count,
                                       sit_status failure) {
    sit_score score = SIT_SCORE_NONE;
    for (int i = 0; i < count && sit_survey_goes_on(prober, failure); i++)
        sit_read_stored(prober, file, locations[i], &score);
    return failure;
}

/* Each of a lone king's steps leads to another chunk, so all are asked for before any is read. The
 * stored scores are taken as they are. */
static inline sit_status weigh_king_steps(sit_prober *prober, const mate_question *question,
                                          sit_bitboard targets, sit_score *best) {
    sit_table_file *file = question->file;
    sit_position after = *question->position;
    sit_color mover = after.to_move;
    after.to_move = sit_opponent(mover);
    sit_bitboard other_king = sit_men(&after, after.to_move, SIT_KING);
    sit_location locations[8];
    int count = 0;
    for (; targets; targets &= targets - 1, count++) {
        after.by_color[mover] = targets & (~targets + 1);
        after.by_piece[SIT_KING] = other_king | after.by_color[mover];
        locations[count] = sit_table_locate(file->table, &after, question->slot->swapped);
        sit_prefetch_stored(prober, file, locations[count]);
    }
    sit_score least = SIT_SCORE_TOP;
    for (int i = 0; i < count && least > SIT_SCORE_DRAW; i++) {
        sit_score score = SIT_SCORE_NONE;
        sit_status status = sit_read_stored(prober, file, locations[i], &score);
        if (status != SIT_OK)
            return survey_rest(prober, file, locations + i + 1, count - i - 1, status);
        least = (sit_score)(score < least ? score : least);
    }
    sit_score worth = sit_score_of_exit(SIT_DTM, least, 0);
    *best = (sit_score)(count && worth > *best ? worth : *best);
    return SIT_OK;
}

static sit_status search_lone_king(sit_prober *prober, mate_question *question, sit_score *best) {
    const sit_position *position = question->position;
    sit_bitboard targets = sit_king_targets(position);
    if (!targets) {
        *best = sit_score_without_moves(position, question->metric);
        return SIT_OK;
    }
    if (question->enough > SIT_SCORE_DRAW)
        question->enough = SIT_SCORE_DRAW;
    sit_move captures[8];
    int count = 0;
    for (sit_bitboard prey = targets & sit_occupied(position); prey; count++) {
        sit_move capture = {(uint8_t)sit_king_square(position, position->to_move),
                            (uint8_t)sit_pop(&prey), false};
        captures[count] = capture;
    }
    sit_status outcome = count ? weigh_moves(prober, question, captures, count, best) : SIT_OK;
    if (*best >= question->enough || (outcome != SIT_OK && outcome != SIT_MISSING))
        return outcome;
    sit_status status = weigh_king_steps(prober, question, targets & ~sit_occupied(position), best);
    return status != SIT_OK || *best >= question->enough ? status : outcome;
}

/* The most that a move of the losing side can be worth, going by the captures that it allows. */
static sit_status find_ceiling(sit_prober *prober, const mate_question *before, sit_move move,
                               sit_score *ceiling) {
    *ceiling = SIT_SCORE_TOP;
    if (move.promotes || sit_is_capture(before->position, move))
        return SIT_OK;
    sit_position after = *before->position;
    sit_play(&after, move);
    sit_move_list captures;
    sit_legal_captures(&after, &captures);
    mate_question next = {before->slot, &after, before->metric, SIT_SCORE_WIN, SIT_SCORE_WIN, NULL};
    sit_score least = SIT_SCORE_NONE;
    sit_status status = weigh_moves(prober, &next, captures.moves, captures.count, &least);
    if (status != SIT_OK)
        *ceiling = SIT_SCORE_NONE;
    else if (sit_is_win(least))
        *ceiling = sit_score_of_exit(SIT_DTM, least, 0);
    return status;
}

static int highest_of(const sit_score *ceilings, int count) {
    int highest = 0;
    for (int i = 1; i < count; i++)
        if (ceilings[i] > ceilings[highest])
            highest = i;
    return highest;
}

/* For a remote set. Where the loser has a man hanging, the captures bound most of its moves, and
 * their table is smaller, so its blocks lie closer together. The moves then go from the highest
 * ceiling down, until none is above the best. The first that has a ceiling usually reaches it, so
 * a survey waits for that one before it asks for the rest. */
SIT_RARE static sit_status weigh_defences(sit_prober *prober, const mate_question *question,
                                          const sit_move_list *list, sit_score *best) {
    sit_score ceilings[SIT_MAX_MOVES] = {SIT_SCORE_NONE};
    sit_status outcome = SIT_OK;
    for (int i = 0; i < list->count; i++) {
        sit_status status = find_ceiling(prober, question, list->moves[i], &ceilings[i]);
        if (sit_survey_goes_on(prober, status))
            outcome = status;
        else if (status != SIT_OK)
            return status;
    }
    for (bool waits = true; *best < question->enough;) {
        int i = highest_of(ceilings, list->count);
        bool has_ceiling = ceilings[i] != SIT_SCORE_TOP;
        if (ceilings[i] <= *best || (has_ceiling && waits && outcome != SIT_OK))
            return outcome;
        ceilings[i] = SIT_SCORE_NONE;
        sit_status status = weigh_move(prober, question, list->moves[i], best);
        waits &= !has_ceiling || status != SIT_OK;
        if (sit_survey_goes_on(prober, status))
            outcome = status;
        else if (status != SIT_OK)
            return status;
    }
    return SIT_OK;
}

SIT_RARE static sit_status search_mate(sit_prober *prober, const mate_question *question,
                                       sit_score *best) {
    const sit_position *position = question->position;
    const sit_rules *rules = &prober->set->rules;
    sit_move_list list;
    if (!sit_legal_moves(position, &list)) {
        *best = sit_score_without_moves(position, question->metric);
        return SIT_OK;
    }
    /* Promotions are listed last, and a known result has allowed for these draws. */
    if (question->result == SIT_SCORE_NONE && list.moves[0].promotes) {
        if (sit_is_promotion_stalemate(rules, position))
            list.count = 0;
        if (!list.count || sit_may_claim_draw(rules, position))
            *best = SIT_SCORE_DRAW;
    }
    if (prober->set->is_remote && sit_is_loss(question->result) && question->file) {
        int missing_count = prober->missing_count;
        sit_status status = weigh_defences(prober, question, &list, best);
        if (status != SIT_MISSING)
            return status;
        /* The plain order may do without that file. */
        prober->missing_count = missing_count;
    }
    return weigh_moves(prober, question, list.moves, list.count, best);
}

/* A length in moves, as a file that leaves results stores it, for the side that `result` is of. */
static sit_score mate_of_length(sit_score stored, sit_score result) {
    bool wins = result > SIT_SCORE_DRAW;
    if (stored == SIT_SCORE_CURSED)
        return (sit_score)(wins ? SIT_SCORE_CURSED : SIT_SCORE_BLESSED);
    int plies = 2 * sit_score_plies(stored) - wins;
    if (!sit_is_win(stored) || plies < 0 || plies > SIT_MAX_PLIES)
        return SIT_SCORE_NONE;
    return (sit_score)(wins ? sit_win_in(plies) : sit_loss_in(plies));
}

static inline sit_status weigh_stored(sit_prober *prober, const mate_question *question,
                                      sit_score stored, bool leaves_results, bool leaves_captures,
                                      sit_score *best) {
    if (leaves_results)
        stored = mate_of_length(stored, question->result);
    if (stored == SIT_SCORE_NONE)
        return sit_fail_inconsistent(prober, question->slot->ending, question->metric);
    *best = (sit_score)(stored > *best ? stored : *best);
    if (!leaves_captures || *best >= question->enough)
        return SIT_OK;
    sit_move_list captures;
    sit_legal_captures(question->position, &captures);
    return weigh_moves(prober, question, captures.moves, captures.count, best);
}

static inline sit_status read_mate(sit_prober *prober, const mate_question *question, bool swapped,
                                   sit_score *best) {
    sit_table_file *file = question->file;
    sit_score stored = SIT_SCORE_NONE;
    sit_status status = sit_read_stored(
        prober, file, sit_table_locate(file->table, question->position, swapped), &stored);
    if (status != SIT_OK)
        return status;
    return weigh_stored(prober, question, stored, file->leaves_results, file->leaves_captures,
                        best);
}

SIT_RARE static sit_status mate_from_part(sit_prober *prober, const mate_question *question,
                                          const sit_in_part *part, sit_score *best) {
    if (!sit_part_stores_side(part))
        return search_mate(prober, question, best);
    sit_score stored = SIT_SCORE_NONE;
    sit_status status = sit_read_in_part(prober, part, &stored);
    if (status != SIT_OK)
        return status;
    return weigh_stored(prober, question, stored, sit_part_leaves(part, SIT_PART_LEAVES_RESULTS),
                        sit_part_leaves(part, SIT_PART_LEAVES_CAPTURES), best);
}

/* Narrows the question by the WDL file, and gives the least score that is left. The move rule may
 * curse a mate of any length. */
SIT_RARE static sit_status narrow_by_result(sit_prober *prober, mate_question *question,
                                            sit_score *least) {
    if (question->result == SIT_SCORE_NONE) {
        sit_status status =
            sit_probe_wdl(prober, question->slot, question->position, &question->result);
        if (status != SIT_OK)
            return status;
    }
    sit_score result = question->result;
    sit_score most = result;
    *least = result;
    if (sit_has_plies(result) || (result != SIT_SCORE_DRAW && prober->set->rules.move_rule_plies)) {
        *least = (sit_score)(result > SIT_SCORE_DRAW ? SIT_SCORE_CURSED : SIT_SCORE_NONE);
        most = (sit_score)(result > SIT_SCORE_DRAW ? SIT_SCORE_WIN : SIT_SCORE_BLESSED);
    }
    question->enough = (sit_score)(question->enough < most ? question->enough : most);
    return SIT_OK;
}

/* A lone king whose ending has mates has mostly lost, so a survey asks for its steps together with
 * its result. Returns `failure`, which was that of reading the result. */
SIT_RARE static sit_status survey_lone_king(sit_prober *prober, const mate_question *question,
                                            sit_status failure) {
    const sit_position *position = question->position;
    bool swapped = false;
    sit_score unused = SIT_SCORE_NONE;
    if (sit_survey_goes_on(prober, failure) && question->file &&
        sit_is_lone_king(position, position->to_move) &&
        !sit_find_stored_side(question->slot, question->file, position, &swapped) &&
        sit_table_has_wins(question->file->table))
        weigh_king_steps(prober, question, sit_king_targets(position) & ~sit_occupied(position),
                         &unused);
    return failure;
}

static inline bool leaves_nothing(const sit_table_file *file) {
    return !file->leaves_captures && !file->leaves_results;
}

static inline sit_status mate_from_source(sit_prober *prober, mate_question *question,
                                          const sit_in_part *part, sit_score *best) {
    const sit_position *position = question->position;
    sit_table_file *file = question->file;
    sit_status status = SIT_OK;
    if (file ? file->leaves_results : sit_part_leaves(part, SIT_PART_LEAVES_RESULTS)) {
        status = narrow_by_result(prober, question, best);
        if (status != SIT_OK)
            return survey_lone_king(prober, question, status);
        if (*best >= question->enough)
            return SIT_OK;
    }
    bool swapped = false;
    if (!file)
        status = mate_from_part(prober, question, part, best);
    else if (sit_find_stored_side(question->slot, file, position, &swapped))
        status = read_mate(prober, question, swapped, best);
    else if (sit_is_lone_king(position, position->to_move) && leaves_nothing(file))
        status = search_lone_king(prober, question, best);
    else
        status = search_mate(prober, question, best);
    bool disagrees =
        *best == SIT_SCORE_NONE || (question->result == SIT_SCORE_WIN && *best < question->enough &&
                                    !sit_is_win(*best) && !prober->set->rules.move_rule_plies);
    return status == SIT_OK && disagrees
               ? sit_fail_inconsistent(prober, question->slot->ending, question->metric)
               : status;
}

SIT_FLATTEN static sit_status bounded_mate(sit_prober *prober, mate_question *question,
                                           sit_score *score) {
    sit_ending *ending = question->slot->ending;
    if (!ending) {
        sit_prober_open(prober, NULL, question->metric, NULL);
        return sit_score_without_file(question->position, question->metric, score);
    }
    if (ending->drawn) {
        *score = sit_drawn_score(question->position, question->metric);
        return SIT_OK;
    }
    sit_score found = SIT_SCORE_NONE;
    sit_status status = SIT_OK;
    sit_in_part part;
    do {
        found = SIT_SCORE_NONE;
        status = sit_need_source(prober, question->slot, question->position, question->metric,
                                 &question->file, &part);
        if (status == SIT_OK)
            status = mate_from_source(prober, question, &part, &found);
    } while (sit_retries_source(prober, ending, question->metric, question->file, &part, status));
    if (status == SIT_OK)
        *score = found;
    return status == SIT_MISSING
               ? sit_score_without_file(question->position, question->metric, score)
               : status;
}

sit_status sit_probe_mate(sit_prober *prober, const sit_ending_slot *slot,
                          const sit_position *position, sit_metric metric, sit_score *score) {
    mate_question question = {slot, position, metric, SIT_SCORE_WIN, SIT_SCORE_NONE, NULL};
    return bounded_mate(prober, &question, score);
}

sit_status sit_probe_mate_below(sit_prober *prober, const sit_ending_slot *slot,
                                const sit_position *position, sit_metric metric, sit_score result,
                                sit_score enough, sit_score *score) {
    mate_question question = {slot, position, metric, enough, result, NULL};
    return bounded_mate(prober, &question, score);
}

sit_status sit_probe_mate_before_count(sit_prober *prober, const sit_position *position,
                                       sit_score *score) {
    sit_move_list list;
    sit_legal_moves(position, &list);
    *score = SIT_SCORE_CURSED;
    for (int i = 0; i < list.count; i++) {
        sit_position after = *position;
        sit_play(&after, list.moves[i]);
        const sit_ending_slot *slot = sit_endings_find(&prober->set->endings, &after);
        sit_score worth = SIT_SCORE_NONE;
        sit_status status = sit_probe_mate(prober, slot, &after, SIT_DTM, &worth);
        if (status != SIT_OK)
            return status;
        worth = sit_score_of_exit(SIT_DTM, worth, slot->ending->longest_counted_win_plies);
        if (worth > *score)
            *score = worth;
    }
    return SIT_OK;
}
