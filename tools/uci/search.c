/* A task reads for one position or one ranking, and leaves a reply that could be played. Once that
 * is known to keep the result, no later task gives it up. The ranking reads again what the stages
 * before it have read, but from the cache. */
#include "tools/uci/search.h"

#include "probe/repetition.h"
#include "probe/scores.h"
#include "tools/answer/advice.h"
#include "tools/answer/position_report.h"

#include <stdlib.h>

typedef enum {
    STORED_RESULT,
    STORED_MOVE,
    RESULT,
    KEEPING_MOVE,
    DISTANCES,
    RANKING,
    LINES,
    DONE
} stage;

typedef struct {
    uci_job job;
    uci_tables *tables;
    uci_go go;
    int multipv;
    int64_t (*now_ms)(void);
    sit_game game;

    stage stage;
    sit_set *set;
    sit_score stored;
    sitb_result result;
    sit_move_list moves; /* those that the `go` allows */
    int next;
    sit_move_list keepers; /* those that keep the result */
    int best_merit;
    sit_game line;
    uci_reply reply;
    uci_reply published;
} search;

/* Returns whether the probe succeeded. */
static bool check(search *s, sit_status status, const sit_error *error, uci_queue *out) {
    if (status != SIT_OK && status != SIT_MISSING && s->reply.failure.status == SIT_OK) {
        s->reply.failure = cli_with_remedy(error);
        uci_queue_remark(out, "error: %s", s->reply.failure.message);
    }
    return status == SIT_OK;
}

/* ---- Before the ranking ---- */

/* The result at fresh clocks, which takes the fewest reads. */
static bool read_stored(search *s, const sit_position *position, sit_score *score, uci_queue *out) {
    sit_error error;
    sit_prober prober;
    sit_prober_init(&prober, s->set, &error);
    const sit_ending_slot *slot = sit_endings_find(&s->set->endings, position);
    return check(s, sit_probe_score(&prober, slot, position, SIT_WDL, score), &error, out);
}

static void bring_to_front(sit_move_list *list, int index) {
    sit_move move = list->moves[index];
    list->moves[index] = list->moves[0];
    list->moves[0] = move;
}

static stage read_stored_result(search *s, uci_queue *out) {
    sit_error error;
    if (!check(s, uci_tables_open(s->tables, &s->set, &error), &error, out))
        return DONE;
    const sit_state *state = &s->game.state;
    for (int i = 0; i < s->reply.candidates.count; i++) {
        sit_position after = state->position;
        s->moves.moves[s->moves.count++] = s->reply.candidates.moves[i].move.move;
        sit_play(&after, s->moves.moves[i]);
        if (sit_is_checkmate(&after))
            bring_to_front(&s->moves, i);
    }
    if (sit_game_over(s->reply.rules, &state->position, &state->clocks, NULL))
        return RANKING;
    return read_stored(s, &state->position, &s->stored, out) ? STORED_MOVE : RESULT;
}

static stage find_stored_move(search *s, uci_queue *out) {
    sit_move move = s->moves.moves[s->next++];
    sit_position after = s->game.state.position;
    sit_play(&after, move);
    sit_score theirs = SIT_SCORE_NONE;
    bool read = read_stored(s, &after, &theirs, out);
    if (read && sit_score_negated(theirs) >= s->stored) {
        sit_move_uci(move, s->reply.best);
        bring_to_front(&s->moves, s->next - 1);
    } else if (read) {
        uci_reply_note_result(&s->reply, move, sit_is_win(theirs) ? SITB_LOSS : SITB_DRAW);
    }
    if (!*s->reply.best && s->next < s->moves.count)
        return STORED_MOVE;
    s->next = 0;
    return RESULT;
}

static stage read_result(search *s, uci_queue *out) {
    const sit_state *state = &s->game.state;
    sit_error error;
    sit_prober prober;
    sit_prober_init(&prober, s->set, &error);
    sit_status status = sit_probe_result(&prober, &state->position, &state->clocks, &s->result);
    s->reply.hits += status == SIT_OK;
    return check(s, status, &error, out) ? KEEPING_MOVE : RANKING;
}

/* The distance that tells moves of one result apart, or INT16_MAX. */
static int read_distance(search *s, const sit_state *after, uci_queue *out) {
    sit_error error;
    sit_prober prober;
    sit_prober_init(&prober, s->set, &error);
    sitb_answer answer;
    if (!check(s, sit_probe_answer(&prober, &after->position, &after->clocks, &answer), &error,
               out))
        return INT16_MAX;
    if (answer.dtm_at_clocks_plies >= 0)
        return answer.dtm_at_clocks_plies;
    return answer.dtm_plies >= 0 ? answer.dtm_plies : INT16_MAX;
}

/* Makes the next move the best if it keeps the result better than any before. Returns whether it
 * keeps it with no fear of a repetition. */
static bool try_next_move(search *s, uci_queue *out) {
    uci_reply *reply = &s->reply;
    sit_move move = s->moves.moves[s->next++];
    sit_state after = s->game.state;
    sit_state_play(&after, reply->rules, move);
    sit_error error;
    sit_prober prober;
    sit_prober_init(&prober, s->set, &error);
    sitb_result theirs = SITB_UNKNOWN;
    if (!check(s, sit_probe_result(&prober, &after.position, &after.clocks, &theirs), &error, out))
        return false;
    reply->hits += s->stage == KEEPING_MOVE;
    if (sit_result_negated(theirs) < s->result) {
        uci_reply_note_result(reply, move, sit_result_negated(theirs));
        if (reply->kept == SITB_UNKNOWN)
            *reply->best = '\0';
        return false;
    }
    bool winning = s->result > SITB_DRAW;
    bool safe = !winning || !sit_repetition_looms(&s->game, reply->rules) ||
                !sit_move_allows_repetition(&s->game, move);
    int plies = sit_is_checkmate(&after.position) ? 0 : INT16_MAX;
    if (s->stage == DISTANCES) {
        s->keepers.moves[s->keepers.count++] = move;
        plies = s->result == SITB_DRAW ? 0 : read_distance(s, &after, out);
    }
    int merit = safe * 2 * INT16_MAX + (winning ? INT16_MAX - plies : plies % INT16_MAX);
    if (reply->kept == SITB_UNKNOWN || merit > s->best_merit) {
        reply->kept = s->result;
        s->best_merit = merit;
        sit_move_uci(move, reply->best);
    }
    return safe;
}

static stage find_keeping_move(search *s, uci_queue *out) {
    if (!try_next_move(s, out) && s->next < s->moves.count)
        return KEEPING_MOVE;
    s->next = 0;
    return DISTANCES;
}

static stage compare_distances(search *s, uci_queue *out) {
    try_next_move(s, out);
    return s->next < s->moves.count ? DISTANCES : RANKING;
}

/* ---- The ranking ---- */

static void report_missing(const search *s, const sit_prober *prober, const char *effect,
                           uci_queue *out) {
    const sit_ending *ending = prober->missing_count ? prober->missing[0].ending : NULL;
    if (!ending) {
        uci_queue_remark(out, "%s", effect);
        return;
    }
    sit_error error;
    sit_prober_fail_missing(prober, &error);
    table_advice advice =
        advice_for_probe(s->tables->estimator, &s->tables->arguments, prober, &s->game.state);
    char lead[ADVICE_WORDS_BYTES];
    if (advice.command)
        uci_queue_remark(out, "%s: %s; %s%s", effect, error.message,
                         advice_lead(&advice.estimate, lead), advice.command);
    else
        uci_queue_remark(out, "%s: %s", effect, error.message);
    free(advice.command);
}

static void keep_allowed_moves(sitb_root *root, const uci_go *go) {
    int kept = 0;
    for (int i = 0; i < root->move_count; i++)
        if (uci_go_allows(go, (sit_setup_move){SIT_PIECE_KINDS, sit_move_of(root->moves[i].move)}))
            root->moves[kept++] = root->moves[i];
    root->move_count = kept;
}

static void remark_on_result(const uci_reply *reply, uci_queue *out) {
    const sitb_answer *answer = &reply->root.answer;
    const char *rule = draw_rule_name(answer->drawn_by);
    if (answer->claim_draw)
        uci_queue_remark(out, "claim a draw by promotion stalemate; every move is worse");
    else if (!reply->limit_passed && answer->result != SITB_UNKNOWN)
        uci_queue_remark(out, "%s%s%s", sitb_result_name(answer->result), rule ? " by " : "",
                         rule ? rule : "");
}

/* Of the moves that share the first rank, brings the one that looks best to the front. */
static void break_tie(uci_reply *reply) {
    sitb_root_move *moves = reply->root.moves;
    uci_candidates tied = reply->candidates;
    for (tied.count = 0;
         tied.count < reply->root.move_count && moves[tied.count].rank == moves[0].rank;
         tied.count++)
        tied.moves[tied.count] = (uci_candidate){
            {SIT_PIECE_KINDS, sit_move_of(moves[tied.count].move)}, SITB_LOSS, SITB_WIN};
    sit_move best = uci_look_ahead(reply->rules, &tied).move;
    for (int i = 1; i < tied.count; i++)
        if (sit_move_equal(sit_move_of(moves[i].move), best)) {
            sitb_root_move first = moves[0];
            moves[0] = moves[i];
            moves[i] = first;
        }
}

static uci_decider decide(search *s, const sit_prober *prober, uci_queue *out) {
    uci_reply *reply = &s->reply;
    const sitb_root *root = &reply->root;
    if (!root->move_count) {
        if (!reply->has_engine)
            uci_queue_print(out, "info depth 0 score cp 0\n");
        return reply->has_engine ? UCI_BY_ENGINE : UCI_BY_TABLES;
    }
    const sitb_root_move *first = &root->moves[0];
    if (sit_answer_outlook(&root->answer) == SITB_UNKNOWN) {
        for (int i = 0; i < root->move_count; i++)
            uci_reply_note_result(reply, sit_move_of(root->moves[i].move), root->moves[i].result);
        if (!reply->has_engine)
            report_missing(s, prober, "the position is outside the tables", out);
        return reply->has_engine ? UCI_BY_ENGINE : UCI_BY_TABLES;
    }
    remark_on_result(reply, out);
    bool guided = root->guided && first->result != SITB_UNKNOWN;
    if (!guided)
        report_missing(s, prober, "the tables at hand do not settle the best move", out);
    else if (abs(root->answer.result) == SITB_MAYBE_WIN && prober->missing_count)
        report_missing(s, prober, "the tables at hand do not settle the result", out);
    if (!guided && !reply->has_engine)
        break_tie(reply);
    sit_move_uci(sit_move_of(first->move), reply->best);
    if (!reply->has_engine || (guided && first->result != SITB_DRAW)) {
        reply->line_count = s->multipv < root->move_count ? s->multipv : root->move_count;
        return UCI_BY_TABLES;
    }
    for (int i = 0; i < root->move_count && root->moves[i].rank == first->rank; i++)
        reply->choices.moves[reply->choices.count++] = sit_move_of(root->moves[i].move);
    return UCI_BY_ENGINE_AMONG;
}

static stage rank_moves(search *s, uci_queue *out) {
    uci_reply *reply = &s->reply;
    sit_error error;
    sit_prober prober;
    sit_prober_init(&prober, s->set, &error);
    if (reply->failure.status != SIT_OK ||
        !check(s, sit_probe_root(&prober, &s->game, &reply->root), &error, out)) {
        reply->choices = s->keepers;
        return DONE;
    }
    reply->hits = reply->root.answer.result != SITB_UNKNOWN;
    for (int i = 0; i < reply->root.move_count; i++)
        reply->hits += reply->root.moves[i].result != SITB_UNKNOWN;
    keep_allowed_moves(&reply->root, &s->go);
    reply->decider = decide(s, &prober, out);
    return reply->line_count ? LINES : DONE;
}

/* ---- The lines ---- */

/* Adds a ply to the pv if there is one. */
static sit_status extend_pv(search *s, const sitb_root_move *first, sit_error *error) {
    uci_pv *pv = &s->reply.pv;
    if (!pv->length) {
        sit_game_free(&s->line);
        sit_status status = sit_game_copy(&s->line, &s->game, error);
        if (status == SIT_OK)
            status = sit_game_play(&s->line, s->reply.rules, sit_move_of(first->move), error);
        pv->length = status == SIT_OK;
        return status;
    }
    sit_prober prober;
    sit_prober_init(&prober, s->set, error);
    size_t added = 0;
    sit_status status = sit_probe_line(&prober, &s->line, pv->moves + pv->length, 1, &added);
    pv->length += added;
    s->reply.hits += (int)added;
    return status;
}

static stage follow_line(search *s, uci_queue *out) {
    uci_reply *reply = &s->reply;
    uci_pv *pv = &reply->pv;
    const sitb_root_move *first = &reply->root.moves[reply->lines_written];
    /* One reply is enough in a draw, where the rest would be any moves at all. */
    size_t most = reply->root.answer.claim_draw ? 1
                  : first->result == SITB_DRAW  ? 2
                                                : UCI_MAX_PV_PLIES;
    size_t before = pv->length;
    sit_error error;
    if (check(s, extend_pv(s, first, &error), &error, out) && pv->length > before) {
        const sit_position *last = &s->line.state.position;
        pv->mates = sit_is_checkmate(last);
        pv->repeats = sit_game_repeated(&s->line, reply->rules);
        if (!pv->mates && !pv->repeats && !sit_line_goes_round(&s->line, first->result) &&
            pv->length < most)
            return LINES;
    }
    uci_reply_write_line(reply, s->now_ms(), out);
    return reply->lines_written < reply->line_count ? LINES : DONE;
}

/* ---- The job ---- */

static bool next_task(uci_job *job, uci_queue *out) {
    static stage (*const stages[DONE])(search *,
                                       uci_queue *) = {[STORED_RESULT] = read_stored_result,
                                                       [STORED_MOVE] = find_stored_move,
                                                       [RESULT] = read_result,
                                                       [KEEPING_MOVE] = find_keeping_move,
                                                       [DISTANCES] = compare_distances,
                                                       [RANKING] = rank_moves,
                                                       [LINES] = follow_line};
    search *s = (search *)job;
    s->stage = stages[s->stage](s, out);
    return s->stage != DONE;
}

static void publish(uci_job *job) { ((search *)job)->published = ((search *)job)->reply; }

static void copy_published(uci_job *job, void *to) {
    *(uci_reply *)to = ((search *)job)->published;
}

static void clean_up(uci_job *job) {
    search *s = (search *)job;
    sit_game_free(&s->game);
    sit_game_free(&s->line);
    uci_tables_release(s->tables);
}

uci_job *uci_search_start(const uci_question *question, int wake) {
    search *s = malloc(sizeof *s);
    if (!s)
        return NULL;
    *s = (search){.job = {.task = next_task, .publish = publish, .clean_up = clean_up},
                  .go = *question->go,
                  .multipv = question->multipv,
                  .now_ms = question->now_ms,
                  .reply = *question->reply};
    if (sit_game_copy(&s->game, question->game, NULL) != SIT_OK) {
        free(s);
        return NULL;
    }
    s->game.state = s->reply.state;
    sit_game_waive_repetition(&s->game);
    s->tables = uci_tables_hold(question->tables);
    return uci_job_start(&s->job, wake) ? &s->job : NULL;
}

bool uci_search_look(uci_job *job, uci_reply *reply, uci_queue *out, bool *done) {
    return uci_job_look(job, out, done, copy_published, reply);
}
