#include "tools/answer/text.h"

#include "core/fen.h"
#include "core/notation.h"
#include "core/text.h"
#include "tools/answer/words.h"

#include <stdio.h>

static void print_board(const sit_position *position) {
    for (int rank = 7; rank >= 0; rank--) {
        printf("  %d ", rank + 1);
        for (int square = 8 * rank; square < 8 * rank + 8; square++) {
            char letter = (SIT_PIECE_LETTERS ".")[sit_piece_at(position, square)];
            printf(" %c", sit_color_at(position, square) == SIT_BLACK ? sit_lower(letter) : letter);
        }
        printf("\n");
    }
    printf("     a b c d e f g h\n\n");
}

static void print_sentences(const char *text) {
    if (*text)
        puts(text);
}

static void print_distance(int plies) {
    if (plies >= 0)
        printf(" %5d", plies);
    else
        printf(" %5s", plies == SITB_NO_DISTANCE ? "-" : "?");
}

/* Whether the move rule changes the distance to mate after some move. */
static bool clocks_change_a_mate(const sitb_root *root) {
    for (int i = 0; i < root->move_count; i++) {
        const sitb_answer *after = &root->moves[i].after;
        if (after->dtm_at_clocks_plies >= 0 && after->dtm_at_clocks_plies != after->dtm_plies)
            return true;
    }
    return false;
}

static void print_moves(const position_report *report) {
    const sit_position *position = &report->state.position;
    bool has_dtz = report->prober.set->rules.move_rule_plies != 0;
    bool has_clocks = clocks_change_a_mate(&report->root);
    printf("\nMoves, best first, with the result for %s and the plies left after each:\n",
           side_words(position->to_move));
    printf("  %-9s %-6s %-12s %5s%s%s\n", "move", "uci", "result", "dtm", has_dtz ? "   dtz" : "",
           has_clocks ? "  dtm at the clocks" : "");
    for (int i = 0; i < report->root.move_count; i++) {
        const sitb_root_move *entry = &report->root.moves[i];
        char san[SIT_MOVE_TEXT_BYTES];
        char uci[SIT_MOVE_TEXT_BYTES];
        printf("  %-9s %-6s %-12s", sit_move_san(position, sit_move_of(entry->move), san),
               sit_move_uci(sit_move_of(entry->move), uci),
               sitb_result_name(sit_result_negated(entry->after.result)));
        print_distance(entry->after.dtm_plies);
        if (has_dtz)
            print_distance(entry->after.dtz_plies);
        if (has_clocks)
            print_distance(entry->after.dtm_at_clocks_plies);
        if (entry->repeats)
            printf("  %s a threefold repetition",
                   entry->after.drawn_by == SITB_BY_REPETITION ? "completes" : "allows");
        printf("\n");
    }
}

void answer_text_print(const position_report *report) {
    const sit_position *position = &report->state.position;
    char fen[SIT_FEN_BYTES];
    char name[SIT_MATERIAL_NAME_BYTES];
    print_board(position);
    printf("%s\n", sit_fen_write(&report->state, fen));
    printf("%s under %s rules, %s to move.\n",
           sit_material_name(sit_material_canonical(sit_position_material(position)), name),
           report->prober.set->rules.name, side_words(position->to_move));
    const sit_rules *rules = &report->prober.set->rules;
    const sitb_answer *answer = &report->root.answer;
    char text[WORDS_BYTES];
    puts(verdict_words(rules, &report->state, answer, report->prober.missing_count > 0, text));
    if (!answer->game_over) {
        print_sentences(count_words(rules, &report->state, text));
        print_sentences(move_rule_words(rules, &report->state, answer, text));
    }
    if (report->root.move_count)
        print_moves(report);
}
