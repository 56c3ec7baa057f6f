#include "tools/find/found.h"

#include "core/fen.h"
#include "core/notation.h"
#include "gen/study/key_moves.h"
#include "gen/study/mates.h"
#include "tools/answer/words.h"
#include "tools/audit/words.h"
#include "tools/pgn/line.h"

#include <inttypes.h>
#include <string.h>

/* A position, and all that is said of it. */
typedef struct {
    sit_prober prober;
    const sit_label *label;
    sit_move_list avoid;
    phrase remark;
} found;

static const char *outcome_words(sitb_result result) {
    if (result == SITB_WIN || result == SITB_LOSS)
        return result == SITB_WIN ? "wins" : "loses";
    return "draws";
}

static phrase moves_of(int plies) { return phrase_counted((plies + 1) / 2, "move"); }

static const char *stronger_side(const found *it) {
    sit_color mover = it->label->state.position.to_move;
    return side_words(it->label->answer.result > SITB_DRAW ? mover : sit_opponent(mover));
}

static sit_status explain_zugzwang(found *it) {
    sit_position turned = it->label->state.position;
    turned.to_move = sit_opponent(turned.to_move);
    sit_state state = sit_fresh_state(&it->prober.set->rules, &turned);
    sitb_result result = SITB_UNKNOWN;
    sit_status status = sit_probe_result(&it->prober, &turned, &state.clocks, &result);
    it->remark =
        phrase_of("Mutual zugzwang: %s to move %s, and %s to move %s.",
                  side_words(sit_opponent(turned.to_move)), outcome_words(it->label->answer.result),
                  side_words(turned.to_move), outcome_words(result));
    return status == SIT_MISSING ? sit_prober_fail_missing(&it->prober, it->prober.error) : status;
}

static sit_status explain_move_rule(found *it, rule_margins *margins, phrase mate) {
    int margin = 0;
    sit_status status =
        rule_margin_find(margins, &it->label->state.position, &margin, it->prober.error);
    if (margin || margins->most_moves)
        it->remark = phrase_of("Spoiled by the move rule: %s, %s%s too late.", mate.text,
                               margin ? "" : "over ",
                               phrase_counted(margin ? margin : margins->most_moves, "move").text);
    else
        it->remark = phrase_of("Spoiled by the move rule: %s, but not in time.", mate.text);
    return status;
}

static sit_status explain_spoiled(found *it, found_writer *writer) {
    const sit_position *position = &it->label->state.position;
    int excess = 0;
    sit_status status = sit_count_excess_plies(&it->prober, position, &excess);
    int plies = it->label->answer.dtm_plies;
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
    sit_status status = sit_fastest_moves(&prober, &it->label->state.position, &it->avoid, &plies);
    if (status != SIT_OK)
        return status;
    char san[SIT_MOVE_TEXT_BYTES];
    phrase way =
        phrase_of(" The way that wins takes %s.", moves_of(it->label->answer.dtm_plies).text);
    it->remark =
        phrase_of("A detour: with no limits %s mates in %s, but here it lets the win slip.%s",
                  sit_move_san(&it->label->state.position, it->avoid.moves[0], san),
                  moves_of(plies).text, it->label->mate_moves ? way.text : "");
    return SIT_OK;
}

static sit_status explain(found *it, found_writer *writer) {
    const sit_search *search = writer->search;
    const sitb_answer *answer = &it->label->answer;
    if (search->kind == SIT_ZUGZWANG)
        return explain_zugzwang(it);
    if (search->kind == SIT_SPOILED)
        return explain_spoiled(it, writer);
    if (search->kind == SIT_DETOUR)
        return explain_detour(it, search->unlimited);
    if (search->kind == SIT_ANY)
        it->remark = phrase_of("%s to move %s.", side_words(it->label->state.position.to_move),
                               outcome_words(answer->result));
    else if (search->kind == SIT_LONGEST)
        it->remark = phrase_of(
            "The longest mate: %s mates in %s%s.", stronger_side(it),
            moves_of(answer->dtm_plies).text,
            answer->result == SITB_WIN || answer->result == SITB_LOSS ? "" : ", which is too late");
    else
        it->remark = phrase_of("Only one move of %d %s%s.", it->label->legal_moves,
                               outcome_words(answer->result),
                               search->kind == SIT_ONLY_PROMOTION ? ", a promotion" : "");
    return SIT_OK;
}

/* Empty if the position is lost, or the game over. */
static phrase grade_of(const sit_label *label) {
    char text[WORDS_BYTES] = "";
    if (label->keeping_moves)
        grade_words(label->mate_moves, label->keeping_moves, label->legal_moves,
                    label->answer.result == SITB_WIN, text);
    return phrase_of("%s", text);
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
    const sit_position *position = &it->label->state.position;
    char fen[SIT_FEN_BYTES];
    sit_fen_write_position(position, fen);
    /* EPD has the first four fields. */
    for (int i = 0; i < 2; i++)
        *strrchr(fen, ' ') = '\0';
    fputs(fen, out);
    write_moves(out, "bm", position, &it->label->best);
    write_moves(out, "am", position, &it->avoid);
    if (it->label->mate_moves)
        fprintf(out, " dm %d;", it->label->mate_moves);
    fprintf(out, " id \"%s\"; c0 \"%s\";", id, it->remark.text);
    phrase grade = grade_of(it->label);
    if (*grade.text)
        fprintf(out, " c1 \"%s\";", grade.text);
    fputc('\n', out);
}

sit_status found_write(found_writer *writer, const sit_label *label, sit_error *error) {
    const sit_search *search = writer->search;
    const sit_position *position = &label->state.position;
    found it = {.label = label};
    sit_prober_init(&it.prober, search->set, error);
    sit_status status = explain(&it, writer);
    if (status != SIT_OK)
        return status;
    char name[SIT_MATERIAL_NAME_BYTES];
    phrase id =
        phrase_of("%s %s %" PRIu64, sit_material_name(sit_position_material(position), name),
                  sit_search_kind_name(search->kind), ++writer->written);
    if (writer->form == FOUND_EPD) {
        write_epd(writer->out, &it, id.text);
        return SIT_OK;
    }
    phrase grade = grade_of(label);
    status = pgn_best_line_write(
        writer->out, &it.prober, &(sit_game){.state = label->state}, id.text,
        phrase_of("%s%s%s", it.remark.text, *grade.text ? " " : "", grade.text).text);
    return status == SIT_MISSING ? sit_prober_fail_missing(&it.prober, error) : status;
}

void found_writer_close(found_writer *writer) {
    sit_margins_free(writer->margins);
    rule_margins_close(&writer->rule_margins);
}
