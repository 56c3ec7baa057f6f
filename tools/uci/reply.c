#include "tools/uci/reply.h"

#include "probe/repetition.h"
#include "tools/answer/position_report.h"

#include <inttypes.h>

enum { WIN_CP = 20000, MAYBE_WIN_CP = 10000, CURSED_WIN_CP = 1 };

static void list_candidates(uci_reply *reply, const uci_position *position, const uci_go *go) {
    uci_candidates *all = &reply->candidates;
    all->setup = uci_position_setup(position);
    all->budget_ms = go->move_budget_ms;
    sit_setup_move_list list = go->named;
    if (!list.count)
        sit_setup_legal_moves(&all->setup, &list);
    const sit_game *game = &position->game;
    bool looms = sit_repetition_looms(game, reply->rules);
    for (int i = 0; i < list.count; i++) {
        sit_move move = list.moves[i].move;
        all->moves[all->count++] = (uci_candidate){
            list.moves[i], looms && sit_move_repeats(game, move) ? SITB_DRAW : SITB_LOSS,
            looms && sit_move_allows_repetition(game, move) ? SITB_DRAW : SITB_WIN};
    }
}

void uci_reply_note_result(uci_reply *reply, sit_move move, sitb_result result) {
    uci_candidates *all = &reply->candidates;
    for (uci_candidate *it = all->moves; result != SITB_UNKNOWN && it < all->moves + all->count;
         it++)
        if (sit_move_equal(it->move.move, move))
            it->least = it->most = (sitb_result)(result < it->least  ? it->least
                                                 : result > it->most ? it->most
                                                                     : result);
}

/* A GUI that plays on past a limit or a repetition does not apply it, so the moves are ranked
 * without it. */
static void drop_passed_limits(uci_reply *reply, const sit_game *game) {
    sit_state *state = &reply->state;
    bool run_out = sit_limit_passed(reply->rules, &state->clocks) != SIT_NO_DRAW_RULE;
    reply->limit_passed = run_out || sit_game_repeated(game, reply->rules);
    if (!run_out)
        return;
    state->clocks = (sit_clocks){0};
    sit_clocks_settle(&state->clocks, reply->rules, &state->position);
    reply->candidates.setup.state = *state;
}

static uci_decider judge_board(uci_reply *reply, const sit_game *game, int most_men,
                               uci_queue *out) {
    sit_game_end end;
    sit_game_ended(game, reply->rules, &end);
    if (end.checkmate || end.stalemate) {
        uci_queue_print(out, "info depth 0 score %s 0\n", end.checkmate ? "mate" : "cp");
        return UCI_BY_TABLES;
    }
    if (end.drawn_by != SIT_NO_DRAW_RULE)
        uci_queue_remark(out, "the game is already drawn by %s",
                         draw_rule_name((sitb_draw_rule)end.drawn_by));
    drop_passed_limits(reply, game);
    /* With no limit of the user's, a capture may lead into the largest tables. */
    int men = sit_material_men(sit_position_material(&reply->state.position));
    if (men <= most_men + (most_men == SIT_MAX_PART_MEN))
        return UCI_UNDECIDED;
    if (reply->has_engine)
        return UCI_BY_ENGINE;
    uci_queue_remark(out, "the position is outside the tables: it has more than %d men", most_men);
    return UCI_BY_TABLES;
}

void uci_reply_begin(uci_reply *reply, const sit_rules *rules, const uci_position *position,
                     const uci_go *go, int most_men, bool has_engine, uci_queue *out) {
    *reply = (uci_reply){.decider = has_engine ? UCI_BY_ENGINE : UCI_BY_TABLES,
                         .has_engine = has_engine,
                         .kept = SITB_UNKNOWN,
                         .rules = rules,
                         .state = position->game.state};
    if (position->fault.status != SIT_OK) {
        if (!has_engine)
            uci_queue_remark(out, "no position to search: %s", position->fault.message);
        return;
    }
    if (go->names_moves && !go->named.count)
        uci_queue_remark(out, "searchmoves names no legal move");
    list_candidates(reply, position, go);
    if (sit_setup_is_over(&reply->candidates.setup))
        reply->decider = judge_board(reply, &position->game, most_men, out);
    else if (!has_engine)
        uci_queue_remark(out, "the position is outside the tables: there are men in hand");
}

static void write_centipawns(sitb_result result, uci_queue *out) {
    static const int centipawns[] = {
        [SITB_CURSED_WIN] = CURSED_WIN_CP, [SITB_MAYBE_WIN] = MAYBE_WIN_CP, [SITB_WIN] = WIN_CP};
    int sign = result < SITB_DRAW ? -1 : 1;
    uci_queue_print(out, " score cp %d", sign * centipawns[sign * result]);
}

/* The plies to mate after a decisive move, inside the move rule; negative if they are not known. */
static int mate_plies_after(const uci_reply *reply, const sitb_root_move *move) {
    if (move->after.dtm_at_clocks_plies >= 0)
        return move->after.dtm_at_clocks_plies;
    sit_state after = reply->state;
    sit_state_play(&after, reply->rules, sit_move_of(move->move));
    int dtm = move->after.dtm_plies;
    return dtm >= 0 && sit_mate_fits(reply->rules, &after.clocks, dtm) ? dtm : -1;
}

static void write_score(const uci_reply *reply, const sitb_root_move *first, uci_queue *out) {
    const uci_pv *pv = &reply->pv;
    sitb_result result = first->result;
    if (reply->limit_passed || reply->root.answer.claim_draw || first->repeats || pv->repeats)
        result = SITB_DRAW;
    if (result == SITB_UNKNOWN)
        return;
    int after = result == SITB_WIN || result == SITB_LOSS ? mate_plies_after(reply, first) : -1;
    if (after < 0) {
        write_centipawns(result, out);
        return;
    }
    /* The line is longer than the distance where it steps round a repetition. */
    int moves = ((pv->mates ? (int)pv->length : after + 1) + 1) / 2;
    uci_queue_print(out, " score mate %d", result == SITB_WIN ? moves : -moves);
}

static void write_effort(const uci_reply *reply, int64_t now_ms, uci_queue *out) {
    uci_queue_print(out, " time %" PRId64 " tbhits %d", now_ms - reply->started_ms, reply->hits);
}

void uci_reply_write_line(uci_reply *reply, int64_t now_ms, uci_queue *out) {
    const sitb_root_move *first = &reply->root.moves[reply->lines_written++];
    uci_pv *pv = &reply->pv;
    pv->moves[0] = first->move;
    pv->length += !pv->length;
    if (reply->lines_written == 1 && pv->length > 1)
        sit_move_uci(sit_move_of(pv->moves[1]), reply->ponder);

    uci_queue_print(out, "info depth %zu multipv %d", pv->length, reply->lines_written);
    write_score(reply, first, out);
    write_effort(reply, now_ms, out);
    uci_queue_print(out, " pv");
    char text[SIT_MOVE_TEXT_BYTES];
    for (size_t i = 0; i < pv->length; i++)
        uci_queue_print(out, " %s", sit_move_uci(sit_move_of(pv->moves[i]), text));
    uci_queue_print(out, "\n");
    pv->length = 0;
    pv->mates = pv->repeats = false;
}

static void conclude_unranked(uci_reply *reply, const char *cause, int64_t now_ms, uci_queue *out) {
    if (reply->kept == SITB_UNKNOWN) {
        reply->decider = reply->has_engine ? UCI_BY_ENGINE : UCI_BY_TABLES;
        bool guessed = *reply->best && !reply->has_engine;
        uci_queue_remark(
            out, "this move %s: %s",
            guessed ? "keeps the result unless a clock runs out" : "is not from the tables", cause);
        return;
    }
    uci_queue_remark(out, "%s; this move keeps it, but may not be the best: %s",
                     sitb_result_name(reply->kept), cause);
    if (reply->has_engine && reply->choices.count) {
        reply->decider = UCI_BY_ENGINE_AMONG;
        return;
    }
    reply->decider = UCI_BY_TABLES;
    uci_queue_print(out, "info depth 1 multipv 1");
    write_centipawns(reply->limit_passed ? SITB_DRAW : reply->kept, out);
    write_effort(reply, now_ms, out);
    uci_queue_print(out, " pv %s\n", reply->best);
}

void uci_reply_conclude(uci_reply *reply, const char *cause, int64_t now_ms, uci_queue *out) {
    if (reply->decider == UCI_UNDECIDED)
        conclude_unranked(reply, cause, now_ms, out);
    if (reply->decider == UCI_BY_TABLES && !*reply->best && reply->candidates.count)
        sit_setup_move_uci(uci_look_ahead(reply->rules, &reply->candidates), reply->best);
    while (reply->lines_written < reply->line_count)
        uci_reply_write_line(reply, now_ms, out);
    if (reply->decider == UCI_BY_ENGINE_AMONG)
        uci_queue_print(out, "info tbhits %d\n", reply->hits);
}

void uci_reply_write_bestmove(const uci_reply *reply, uci_queue *out) {
    uci_queue_print(out, "bestmove %s%s%s\n", *reply->best ? reply->best : "(none)",
                    *reply->ponder ? " ponder " : "", reply->ponder);
}
