#include "tools/uci/reply.h"

#include "tools/answer/position_report.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_LINE_PLIES = 2048,
    PLIES_BETWEEN_CLOCK_READS = 4,
    WIN_CP = 20000,
    MAYBE_WIN_CP = 10000,
    CURSED_WIN_CP = 1
};

static void report_failure(uci_context *context, const sit_error *error, uci_queue *out) {
    context->failure = *error;
    uci_queue_remark(out, "error: %s", error->message);
}

static void report_missing(const uci_context *context, const sit_prober *prober, const char *effect,
                           uci_queue *out) {
    const sit_ending *ending = prober->missing_count ? prober->missing[0].ending : NULL;
    if (!ending) {
        uci_queue_remark(out, "%s", effect);
        return;
    }
    sit_error error;
    sit_prober_fail_missing(prober, &error);
    char *command =
        context->arguments ? cli_generate_command(context->arguments, ending->material) : NULL;
    uci_queue_remark(out, "%s: %s%s%s", effect, error.message, command ? "; to make it, run: " : "",
                     command ? command : "");
    free(command);
}

/* For when the tables cannot rank the moves. */
static void settle_for_any_move(uci_reply *reply, const uci_context *context,
                                const uci_position *position, const uci_go *go) {
    reply->decider = context->has_engine ? UCI_BY_ENGINE : UCI_BY_TABLES;
    sit_setup setup = uci_position_setup(position);
    sit_setup_move_list list = go->named;
    if (list.count || sit_setup_legal_moves(&setup, &list))
        sit_setup_move_uci(list.moves[0], reply->best);
}

/* A GUI that plays on past a limit does not apply it, so the moves are ranked without it. */
static void drop_passed_limits(uci_reply *reply, const sit_rules *rules) {
    sit_state *state = &reply->game.state;
    reply->limit_passed = sit_limit_passed(rules, &state->clocks) != SIT_NO_DRAW_RULE;
    if (!reply->limit_passed)
        return;
    state->clocks = (sit_clocks){0};
    sit_clocks_settle(&state->clocks, rules, &state->position);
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

/* The root has a move. */
static void plan_from_root(uci_reply *reply, const uci_context *context, const sit_prober *prober,
                           int multipv, uci_queue *out) {
    const sitb_root *root = &reply->root;
    const sitb_root_move *first = &root->moves[0];
    sit_move_uci(sit_move_of(first->move), reply->best);
    if (sit_answer_outlook(&root->answer) == SITB_UNKNOWN) {
        if (context->has_engine)
            reply->decider = UCI_BY_ENGINE;
        else
            report_missing(context, prober, "the position is outside the tables", out);
        return;
    }
    remark_on_result(reply, out);
    bool guided = root->guided && first->result != SITB_UNKNOWN;
    if (!guided)
        report_missing(context, prober, "the tables at hand do not settle the best move", out);
    if (!context->has_engine || (guided && first->result != SITB_DRAW)) {
        reply->line_count = multipv < root->move_count ? multipv : root->move_count;
        return;
    }
    reply->decider = UCI_BY_ENGINE_AMONG;
    for (int i = 0; i < root->move_count && root->moves[i].rank == first->rank; i++)
        reply->choices.moves[reply->choices.count++] = sit_move_of(root->moves[i].move);
}

/* Returns false if the tables gave no answer at all. */
static bool plan_from_tables(uci_reply *reply, uci_context *context, const uci_position *position,
                             const uci_go *go, int multipv, uci_queue *out) {
    const sit_rules *rules = &context->set->rules;
    const sit_state *state = &position->game.state;
    sit_game_end end;
    sit_game_over(rules, &state->position, &state->clocks, &end);
    if (end.checkmate || end.stalemate) {
        uci_queue_print(out, "info depth 0 score %s 0\n", end.checkmate ? "mate" : "cp");
        return true;
    }
    if (end.drawn_by != SIT_NO_DRAW_RULE)
        uci_queue_remark(out, "the game is already drawn by %s",
                         draw_rule_name((sitb_draw_rule)end.drawn_by));

    sit_error error;
    sit_prober prober;
    sit_prober_init(&prober, context->set, &error);
    sit_status status = sit_game_copy(&reply->game, &position->game, &error);
    if (status == SIT_OK) {
        drop_passed_limits(reply, rules);
        status = sit_probe_root(&prober, &reply->game, &reply->root);
    }
    if (status != SIT_OK) {
        report_failure(context, &error, out);
        uci_queue_remark(out, "this move is not from the tables");
        return false;
    }
    keep_allowed_moves(&reply->root, go);
    if (reply->root.move_count)
        plan_from_root(reply, context, &prober, multipv, out);
    else if (!context->has_engine)
        uci_queue_print(out, "info depth 0 score cp 0\n");
    return reply->root.move_count > 0;
}

void uci_reply_plan(uci_reply *reply, uci_context *context, const uci_position *position,
                    const uci_go *go, int multipv, uci_queue *out) {
    sit_game_free(&reply->game);
    *reply = (uci_reply){.best = "(none)", .started_ms = context->now_ms()};
    if (position->fault.status != SIT_OK) {
        if (context->has_engine)
            reply->decider = UCI_BY_ENGINE;
        else
            uci_queue_remark(out, "no position to search: %s", position->fault.message);
        return;
    }
    if (go->names_moves && !go->named.count)
        uci_queue_remark(out, "searchmoves names no legal move");
    sit_setup setup = uci_position_setup(position);
    bool setting_up = !sit_setup_is_over(&setup);
    if (setting_up && !context->has_engine)
        uci_queue_remark(out, "the position is outside the tables: there are men in hand");
    if (setting_up || !plan_from_tables(reply, context, position, go, multipv, out))
        settle_for_any_move(reply, context, position, go);
}

typedef struct {
    sitb_move moves[MOST_LINE_PLIES];
    size_t length;
    bool mate_fits; /* the first move's DTM is known, and the move rule cannot cut it short */
    bool mates;
    bool repeats;
} line;

/* Plays the line on from its first move, until it ends or the time does. */
static sit_status extend_line(line *pv, sit_game *game, const uci_context *context, bool drawn,
                              int64_t deadline_ms, sit_error *error) {
    /* One reply is enough in a draw, where the rest would be any moves at all. */
    size_t step = drawn ? 1 : PLIES_BETWEEN_CLOCK_READS;
    for (bool more = true;;) {
        pv->mates = sit_is_checkmate(&game->state.position);
        pv->repeats = sit_game_times(game, &game->state.position) >= SIT_DRAWING_TIMES;
        if (!more || pv->repeats || pv->length + step > MOST_LINE_PLIES ||
            context->now_ms() > deadline_ms)
            return SIT_OK;
        sit_prober prober;
        sit_prober_init(&prober, context->set, error);
        size_t added = 0;
        sit_status status = sit_probe_line(&prober, game, pv->moves + pv->length, step, &added);
        pv->length += added;
        if (status != SIT_OK && status != SIT_MISSING)
            return status;
        more = !drawn && added == step;
    }
}

static sit_status follow_line(line *pv, const uci_reply *reply, const sitb_root_move *first,
                              const uci_context *context, int64_t deadline_ms, sit_error *error) {
    const sit_rules *rules = &context->set->rules;
    sit_game game = {0};
    sit_status status = sit_game_copy(&game, &reply->game, error);
    if (status == SIT_OK)
        status = sit_game_play(&game, rules, sit_move_of(first->move), error);
    if (status == SIT_OK && !reply->root.answer.claim_draw) {
        int dtm = first->after.dtm_plies;
        pv->mate_fits = dtm >= 0 && sit_mate_fits(rules, &game.state.clocks, dtm);
        status = extend_line(pv, &game, context, first->result == SITB_DRAW, deadline_ms, error);
    }
    sit_game_free(&game);
    return status;
}

static void write_score(const uci_reply *reply, const sitb_root_move *first, const line *pv,
                        uci_queue *out) {
    static const int centipawns[] = {
        [SITB_CURSED_WIN] = CURSED_WIN_CP, [SITB_MAYBE_WIN] = MAYBE_WIN_CP, [SITB_WIN] = WIN_CP};
    sitb_result result = first->result;
    if (reply->limit_passed || reply->root.answer.claim_draw || first->repeats || pv->repeats)
        result = SITB_DRAW;
    if (result == SITB_UNKNOWN)
        return;
    int sign = result < SITB_DRAW ? -1 : 1;
    if (sign * result == SITB_WIN && pv->mate_fits) {
        /* The line is longer than the DTM where it steps round a repetition. */
        int plies = pv->mates ? (int)pv->length : first->after.dtm_plies + 1;
        uci_queue_print(out, " score mate %d", sign * ((plies + 1) / 2));
    } else {
        uci_queue_print(out, " score cp %d", sign * centipawns[sign * result]);
    }
}

void uci_reply_write_line(uci_reply *reply, uci_context *context, int64_t deadline_ms,
                          uci_queue *out) {
    const sitb_root_move *first = &reply->root.moves[reply->lines_written++];
    line pv = {.moves = {first->move}, .length = 1};
    sit_error error;
    if (follow_line(&pv, reply, first, context, deadline_ms, &error) != SIT_OK)
        report_failure(context, &error, out);
    if (reply->lines_written == 1 && pv.length > 1)
        sit_move_uci(sit_move_of(pv.moves[1]), reply->ponder);

    uci_queue_print(out, "info depth %zu multipv %d", pv.length, reply->lines_written);
    write_score(reply, first, &pv, out);
    uci_queue_print(out, " time %" PRId64 " pv", context->now_ms() - reply->started_ms);
    char text[SIT_MOVE_TEXT_BYTES];
    for (size_t i = 0; i < pv.length; i++)
        uci_queue_print(out, " %s", sit_move_uci(sit_move_of(pv.moves[i]), text));
    uci_queue_print(out, "\n");
}

void uci_reply_write_bestmove(const uci_reply *reply, uci_queue *out) {
    uci_queue_print(out, "bestmove %s%s%s\n", reply->best, *reply->ponder ? " ponder " : "",
                    reply->ponder);
}
