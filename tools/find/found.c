#include "tools/find/found.h"

#include "core/fen.h"
#include "core/notation.h"
#include "gen/study/mates.h"
#include "gen/study/telling.h"
#include "tools/answer/words.h"
#include "tools/audit/words.h"
#include "tools/pgn/line.h"

#include <inttypes.h>
#include <string.h>

/* A position, and all that is said of it. */
typedef struct {
    sit_prober prober;
    sit_game game;
    sitb_root root;
    sit_move_list best, avoid;
    phrase remark;
} found;

static const char *outcome_words(sitb_result result) {
    if (result == SITB_WIN || result == SITB_LOSS)
        return result == SITB_WIN ? "wins" : "loses";
    return "draws";
}

static phrase moves_of(int plies) { return phrase_counted((plies + 1) / 2, "move"); }

static const char *stronger_side(const found *it) {
    sit_color mover = it->game.state.position.to_move;
    return side_words(it->root.answer.result > SITB_DRAW ? mover : sit_opponent(mover));
}

/* DTM ignores the move rule, and in a counted ending the row that a promotion brings. So it may not
 * be what the win takes. */
static bool mates_at_dtm(const found *it) {
    const sit_rules *rules = &it->prober.set->rules;
    const sitb_answer *answer = &it->root.answer;
    if (answer->result != SITB_WIN || answer->dtm_plies <= 0)
        return false;
    const sitb_answer *after = &it->root.moves[0].after;
    return sit_mate_fits(rules, &it->game.state.clocks, answer->dtm_plies) &&
           after->dtm_plies == answer->dtm_plies - 1;
}

static sit_status explain_zugzwang(found *it) {
    sit_position turned = it->game.state.position;
    turned.to_move = sit_opponent(turned.to_move);
    sit_state state = sit_fresh_state(&it->prober.set->rules, &turned);
    sitb_result result = SITB_UNKNOWN;
    sit_status status = sit_probe_result(&it->prober, &turned, &state.clocks, &result);
    it->remark =
        phrase_of("Mutual zugzwang: %s to move %s, and %s to move %s.",
                  side_words(sit_opponent(turned.to_move)), outcome_words(it->root.answer.result),
                  side_words(turned.to_move), outcome_words(result));
    return status == SIT_MISSING ? sit_prober_fail_missing(&it->prober, it->prober.error) : status;
}

static sit_status explain_move_rule(found *it, rule_margins *margins, phrase mate) {
    int margin = 0;
    sit_status status =
        rule_margin_find(margins, &it->game.state.position, &margin, it->prober.error);
    if (margin || margins->most_moves)
        it->remark = phrase_of("Spoiled by the move rule: %s, %s%s too late.", mate.text,
                               margin ? "" : "over ",
                               phrase_counted(margin ? margin : margins->most_moves, "move").text);
    else
        it->remark = phrase_of("Spoiled by the move rule: %s, but not in time.", mate.text);
    return status;
}

static sit_status explain_spoiled(found *it, found_writer *writer) {
    const sit_position *position = &it->game.state.position;
    int excess = 0;
    sit_status status = sit_count_excess_plies(&it->prober, position, &excess);
    int plies = it->root.answer.dtm_plies;
    phrase mate = plies < 0 ? phrase_of("%s can force mate", stronger_side(it))
                            : phrase_of("%s mates in %s", stronger_side(it), moves_of(plies).text);
    int margin = 0;
    if (status == SIT_OK && excess == SIT_NEVER_IN_TIME)
        status = sit_margin_moves(&writer->margins, &it->prober, position, &margin);
    if (margin)
        it->remark = phrase_of("Spoiled by the count to come: %s, %s too late.", mate.text,
                               phrase_counted(margin, "move").text);
    else if (excess == SIT_NEVER_IN_TIME)
        it->remark = phrase_of("Spoiled by the count to come: %s, but not in time.", mate.text);
    else if (excess > 0)
        it->remark =
            phrase_of("Spoiled by the count: %s, %s too late.", mate.text, moves_of(excess).text);
    else if (status == SIT_OK)
        status = explain_move_rule(it, &writer->rule_margins, mate);
    return status;
}

static sit_status explain_detour(found *it, sit_set *unlimited) {
    sit_prober prober;
    sit_prober_init(&prober, unlimited, it->prober.error);
    int plies = 0;
    sit_status status = sit_fastest_moves(&prober, &it->game.state.position, &it->avoid, &plies);
    if (status != SIT_OK)
        return status;
    char san[SIT_MOVE_TEXT_BYTES];
    phrase way =
        phrase_of(" The way that wins takes %s.", moves_of(it->root.answer.dtm_plies).text);
    it->remark =
        phrase_of("A detour: with no limits %s mates in %s, but here it lets the win slip.%s",
                  sit_move_san(&it->game.state.position, it->avoid.moves[0], san),
                  moves_of(plies).text, mates_at_dtm(it) ? way.text : "");
    return SIT_OK;
}

static sit_status explain(found *it, found_writer *writer) {
    const sit_search *search = writer->search;
    const sitb_answer *answer = &it->root.answer;
    if (search->kind == SIT_ZUGZWANG)
        return explain_zugzwang(it);
    if (search->kind == SIT_SPOILED)
        return explain_spoiled(it, writer);
    if (search->kind == SIT_DETOUR)
        return explain_detour(it, search->unlimited);
    if (search->kind == SIT_LONGEST)
        it->remark = phrase_of(
            "The longest mate: %s mates in %s%s.", stronger_side(it),
            moves_of(answer->dtm_plies).text,
            answer->result == SITB_WIN || answer->result == SITB_LOSS ? "" : ", which is too late");
    else
        it->remark = phrase_of("Only one move of %d %s%s.", it->root.move_count,
                               outcome_words(answer->result),
                               search->kind == SIT_ONLY_PROMOTION ? ", a promotion" : "");
    return SIT_OK;
}

static void write_moves(FILE *out, const char *opcode, const sit_position *position,
                        const sit_move_list *list) {
    if (!list->count)
        return;
    fprintf(out, " %s", opcode);
    char san[SIT_MOVE_TEXT_BYTES];
    for (int i = 0; i < list->count; i++)
        fprintf(out, " %s", sit_move_san(position, list->moves[i], san));
    fputc(';', out);
}

static void write_epd(FILE *out, const found *it, const char *id) {
    const sit_position *position = &it->game.state.position;
    char fen[SIT_FEN_BYTES];
    sit_fen_write_position(position, fen);
    /* EPD has the first four fields. */
    for (int i = 0; i < 2; i++)
        *strrchr(fen, ' ') = '\0';
    fputs(fen, out);
    write_moves(out, "bm", position, &it->best);
    write_moves(out, "am", position, &it->avoid);
    if (mates_at_dtm(it))
        fprintf(out, " dm %d;", (it->root.answer.dtm_plies + 1) / 2);
    fprintf(out, " id \"%s\"; c0 \"%s\";\n", id, it->remark.text);
}

sit_status found_write(found_writer *writer, const sit_position *position, sit_error *error) {
    const sit_search *search = writer->search;
    found it = {.game.state = sit_fresh_state(&search->set->rules, position)};
    sit_prober_init(&it.prober, search->set, error);
    sit_status status = sit_probe_root(&it.prober, &it.game, &it.root);
    for (int i = 0; i < it.root.move_count && it.root.moves[i].rank == 1; i++)
        it.best.moves[it.best.count++] = sit_move_of(it.root.moves[i].move);
    if (status == SIT_OK)
        status = explain(&it, writer);
    if (status != SIT_OK)
        return status;
    char name[SIT_MATERIAL_NAME_BYTES];
    phrase id =
        phrase_of("%s %s %" PRIu64, sit_material_name(sit_position_material(position), name),
                  sit_search_kind_name(search->kind), ++writer->written);
    if (!writer->as_pgn) {
        write_epd(writer->out, &it, id.text);
        return SIT_OK;
    }
    status = pgn_best_line_write(writer->out, &it.prober, &it.game, id.text, it.remark.text);
    return status == SIT_MISSING ? sit_prober_fail_missing(&it.prober, error) : status;
}

void found_writer_close(found_writer *writer) {
    sit_margins_free(writer->margins);
    rule_margins_close(&writer->rule_margins);
}
