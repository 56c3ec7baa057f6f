/* Why the first move always wins. It keeps the result, so only going round in circles could spoil
 * the win. A mate that fits inside the move rule is followed by DTM: that falls at every ply while
 * the clock gains at most one, so it goes on fitting. Until one fits, DTZ falls at every ply up to
 * a zeroing move, and a game has only so many of those. While a count runs, the mate that is
 * followed is DTM at the clocks, which gives up a man or pushes a pawn where it must. */
#include "probe/root.h"

#include "probe/repetition.h"

_Static_assert(SITB_MAX_MOVES >= SIT_MAX_MOVES, "a root holds every legal move");

enum {
    /* Stands for a distance that is unknown or does not exist. */
    FAR = 0xFFFF,
    /* A class is a result times this, which leaves room for the classes between results. */
    CLASS_STEP = 4,
    EFFORT_BITS = 34
};

typedef struct {
    sitb_root_move entry;
    int mate_plies; /* after it: see sit_probe_after_move() */
    bool counting;  /* a count runs after it */
} candidate;

static int class_of_result(sitb_result result) { return CLASS_STEP * (int)result; }

/* Greater is better. */
static int class_of(const sitb_root_move *move, const sitb_answer *root) {
    sitb_result outlook = sit_result_negated(sit_answer_outlook(&move->after));
    if (outlook == SITB_UNKNOWN) {
        /* No move is better than the position, and if no known one is as good, an unknown one is.
         */
        sitb_result best = sit_answer_outlook(root);
        return class_of_result(best == SITB_UNKNOWN ? SITB_WIN : best) - 1;
    }
    if (move->repeats && outlook < SITB_DRAW)
        return class_of_result(SITB_DRAW) - 1;
    /* The loser may yet miss the repetition, so such a win is still worth more than a cursed one.
     */
    if (move->repeats && outlook > SITB_DRAW)
        return class_of_result(outlook == SITB_CURSED_WIN ? SITB_DRAW : SITB_CURSED_WIN) + outlook;
    /* A win or a loss at fresh clocks, which the live ones may have spoilt. */
    if (move->result == SITB_UNKNOWN && (outlook == SITB_WIN || outlook == SITB_LOSS))
        return class_of_result(outlook == SITB_WIN ? SITB_MAYBE_WIN : SITB_MAYBE_LOSS);
    return class_of_result(outlook);
}

/* Plies to the next zeroing move or mate, this move included. */
static int dtz_through(const sitb_root_move *move, const sit_rules *rules) {
    sitb_result fresh = move->after.fresh_result;
    if (move->zeroing && rules->move_rule_plies && (fresh == SITB_WIN || fresh == SITB_LOSS))
        return 1;
    return move->after.dtz_plies >= 0 ? move->after.dtz_plies + 1 : FAR;
}

/* How much work the move leaves the winner, in EFFORT_BITS bits. */
static int64_t effort_of(const candidate *move, const sit_rules *rules) {
    int64_t dtm = move->entry.after.dtm_plies >= 0 ? move->entry.after.dtm_plies : FAR;
    int64_t dtz = dtz_through(&move->entry, rules);
    int64_t distances = move->mate_plies != SIT_NO_LIMIT ? (int64_t)move->mate_plies << 16 | dtz
                                                         : 1LL << 32 | dtz << 16 | dtm;
    return distances << 1 | !move->entry.zeroing;
}

/* Greater is better. The low bit only orders moves that are equally good. */
static int64_t merit_of(const candidate *move, const sitb_answer *root, const sit_rules *rules) {
    int64_t merit = class_of(&move->entry, root) * (1LL << (EFFORT_BITS + 1));
    sitb_result theirs = sit_answer_outlook(&move->entry.after);
    if (theirs == SITB_DRAW || theirs == SITB_UNKNOWN)
        return merit;
    int64_t effort = effort_of(move, rules);
    return merit + (theirs > SITB_DRAW ? effort : (1LL << EFFORT_BITS) - 1 - effort);
}

typedef struct {
    const sit_rules *rules;
    sitb_answer answer;
    int count;
    candidate moves[SIT_MAX_MOVES];
    int64_t merits[SIT_MAX_MOVES];
    uint8_t order[SIT_MAX_MOVES];
} ranking;

/* An insertion sort: the lists are short, and ties must keep their order on every system. */
static void sort_moves(ranking *r) {
    for (int i = 0; i < r->count; i++) {
        r->merits[i] = merit_of(&r->moves[i], &r->answer, r->rules);
        int at = i;
        for (; at > 0 && r->merits[r->order[at - 1]] < r->merits[i]; at--)
            r->order[at] = r->order[at - 1];
        r->order[at] = (uint8_t)i;
    }
}

static sit_status probe_moves(sit_prober *prober, const sit_state *state, const sit_move_list *list,
                              ranking *r) {
    r->count = r->answer.game_over ? 0 : list->count;
    for (int i = 0; i < r->count; i++) {
        sit_state after = *state;
        sit_state_play(&after, r->rules, list->moves[i]);
        sitb_root_move *entry = &r->moves[i].entry;
        *entry = (sitb_root_move){.move = sit_public_move(list->moves[i]),
                                  .zeroing = sit_is_zeroing(&state->position, list->moves[i])};
        sit_status status = sit_probe_after_move(prober, &after.position, &after.clocks,
                                                 &entry->after, &r->moves[i].mate_plies);
        if (status != SIT_OK)
            return status;
        entry->result = sit_result_negated(entry->after.result);
        r->moves[i].counting = after.clocks.count_limit_plies != 0;
    }
    return SIT_OK;
}

static bool falls(int before, int after) { return after >= 0 && after < before; }

static bool makes_progress(const ranking *r, const candidate *move) {
    const sitb_answer *after = &move->entry.after;
    /* A win that has to come inside a count cannot go round in circles. */
    if (move->counting && move->entry.result == SITB_WIN && after->dtm_plies >= 0)
        return true;
    bool by_dtm = move->mate_plies != SIT_NO_LIMIT || r->answer.result != SITB_WIN;
    return after->checkmate || (move->entry.zeroing && r->rules->move_rule_plies) ||
           (by_dtm && falls(r->answer.dtm_plies, after->dtm_plies)) ||
           falls(r->answer.dtz_plies, after->dtz_plies);
}

static bool is_guided(const ranking *r) {
    sitb_result result = r->answer.result;
    if (result == SITB_UNKNOWN || r->count == 0 || r->answer.claim_draw)
        return result != SITB_UNKNOWN;
    const candidate *first = &r->moves[r->order[0]];
    if (first->entry.result == SITB_UNKNOWN)
        return false;
    if (result >= SITB_MAYBE_WIN)
        return first->entry.result >= (result == SITB_WIN ? SITB_WIN : SITB_CURSED_WIN) &&
               makes_progress(r, first);
    if (result != SITB_LOSS)
        return true;
    for (int i = 0; i < r->count; i++)
        if (r->moves[i].entry.after.dtm_plies < 0 &&
            dtz_through(&r->moves[i].entry, r->rules) == FAR)
            return false;
    return true;
}

static sit_status mark_repetitions(sit_prober *prober, const sit_game *game, ranking *r) {
    bool found_safe_win = false;
    for (int i = 0; i < r->count; i++) {
        sitb_root_move *entry = &r->moves[r->order[i]].entry;
        sit_move move = sit_move_of(entry->move);
        bool better = sit_answer_outlook(&entry->after) < SITB_DRAW;
        entry->repeats =
            better ? sit_move_allows_repetition(game, move) : sit_move_repeats(game, move);
        /* The deep search is dear, and only the move that will be played needs it. */
        if (entry->result != SITB_WIN || entry->repeats || found_safe_win)
            continue;
        sit_status status = sit_move_leads_to_repetition(prober, game, move, &entry->repeats);
        if (status != SIT_OK)
            return status;
        found_safe_win = !entry->repeats;
    }
    return SIT_OK;
}

sit_status sit_probe_root(sit_prober *prober, const sit_game *game, sitb_root *root) {
    ranking r;
    r.rules = &prober->set->rules;
    sit_move_list list;
    sit_legal_moves(&game->state.position, &list);
    prober->captures_first = prober->set->is_remote;
    sit_status status = sit_probe_game_answer(prober, game, &r.answer);
    if (status == SIT_OK)
        status = probe_moves(prober, &game->state, &list, &r);
    if (status != SIT_OK)
        return status;
    sort_moves(&r);
    bool guided = is_guided(&r);
    if (sit_repetition_looms(game, r.rules)) {
        if ((status = mark_repetitions(prober, game, &r)) != SIT_OK)
            return status;
        sort_moves(&r);
    }

    root->answer = r.answer;
    root->guided = guided;
    root->move_count = r.count;
    for (size_t i = 0; i < sizeof root->reserved / sizeof *root->reserved; i++)
        root->reserved[i] = 0;
    for (int i = 0; i < r.count; i++) {
        root->moves[i] = r.moves[r.order[i]].entry;
        if (root->moves[i].repeats && sit_move_repeats(game, sit_move_of(root->moves[i].move)))
            sit_answer_draw_by_repetition(&root->moves[i].after);
        bool tied = i > 0 && r.merits[r.order[i]] >> 1 == r.merits[r.order[i - 1]] >> 1;
        root->moves[i].rank = tied ? root->moves[i - 1].rank : i + 1;
    }
    return SIT_OK;
}

sit_status sit_keep_first_moves(sit_prober *prober, const sit_state *state,
                                const sitb_answer *answer, sit_move_list *list) {
    ranking r;
    r.rules = &prober->set->rules;
    r.answer = *answer;
    sit_status status = probe_moves(prober, state, list, &r);
    if (status != SIT_OK)
        return status;
    sort_moves(&r);
    list->count = 0;
    for (int i = 0; i < r.count && r.merits[r.order[i]] >> 1 == r.merits[r.order[0]] >> 1; i++)
        list->moves[list->count++] = sit_move_of(r.moves[r.order[i]].entry.move);
    return SIT_OK;
}

bool sit_line_goes_round(const sit_game *game, sitb_result result) {
    return result != SITB_WIN && result != SITB_LOSS &&
           sit_game_times(game, &game->state.position) >= SIT_DRAWING_TIMES;
}

sit_status sit_probe_line(sit_prober *prober, sit_game *game, sitb_move *moves, size_t capacity,
                          size_t *length) {
    for (*length = 0; *length < capacity;) {
        sitb_root root;
        sit_status status = sit_probe_root(prober, game, &root);
        if (status != SIT_OK)
            return status;
        if (!root.guided)
            return SIT_MISSING;
        if (root.move_count == 0 || root.answer.claim_draw)
            break;
        sitb_move best = root.moves[0].move;
        status = sit_game_play(game, &prober->set->rules, sit_move_of(best), prober->error);
        if (status != SIT_OK)
            return status;
        moves[(*length)++] = best;
        if (root.answer.result == SITB_DRAW || sit_line_goes_round(game, root.answer.result))
            break;
    }
    return SIT_OK;
}
