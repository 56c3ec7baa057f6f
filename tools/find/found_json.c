/* These lines come by the million, and to build each with jansson costs more than its probes. They
 * hold only FENs, moves and our own words, so nothing needs an escape. */
#include "tools/find/found_json.h"

#include "core/fen.h"
#include "core/notation.h"

#include <string.h>

typedef struct {
    char text[SIT_MAX_MOVES * (SIT_MOVE_TEXT_BYTES + sizeof ", \"\"")];
} quoted_moves;

static const char *quote_best(const sit_label *label, bool in_san, quoted_moves *list) {
    char *at = list->text;
    *at = '\0';
    for (int i = 0; i < label->best.count; i++) {
        sit_move move = label->best.moves[i];
        at = stpcpy(at, i ? ", \"" : "\"");
        at += strlen(in_san ? sit_move_san(&label->state.position, move, at)
                            : sit_move_uci(move, at));
        at = stpcpy(at, "\"");
    }
    return list->text;
}

void found_write_json(FILE *out, const sit_label *label) {
    const sitb_answer *answer = &label->answer;
    char dtm[16] = "null";
    if (answer->dtm_plies >= 0)
        snprintf(dtm, sizeof dtm, "%d",
                 answer->result < SITB_DRAW ? -answer->dtm_plies : answer->dtm_plies);
    char fen[SIT_FEN_BYTES];
    quoted_moves san;
    quoted_moves uci;
    fprintf(out,
            "{\"fen\": \"%s\", \"category\": \"%s\", \"dtm\": %s, \"best\": [%s], "
            "\"best_uci\": [%s], \"legal\": %d, \"keeping\": %d}\n",
            sit_fen_write_position(&label->state.position, fen), sitb_result_name(answer->result),
            dtm, quote_best(label, true, &san), quote_best(label, false, &uci), label->legal_moves,
            label->keeping_moves);
}
