#include "tools/answer/text.h"

#include "core/fen.h"
#include "core/notation.h"
#include "core/text.h"

#include <stdio.h>

static const char *side_name(sit_color color) { return color == SIT_WHITE ? "White" : "Black"; }

static const char *plural(int number) { return number == 1 ? "" : "s"; }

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

/* The side that is playing to win. */
static sit_color stronger_side(const position_report *report) {
    sit_color mover = report->state.position.to_move;
    return sit_answer_outlook(&report->root.answer) < SITB_DRAW ? sit_opponent(mover) : mover;
}

static const char *draw_reason(sitb_draw_rule rule) {
    static const char *const reasons[] = {
        [SITB_NO_DRAW_RULE] = "the count or the move rule",
        [SITB_BY_COUNT] = "the count",
        [SITB_BY_MOVE_RULE] = "the move rule",
        [SITB_BY_MATERIAL] = "material",
        [SITB_BY_PROMOTION_STALEMATE] = "promotion stalemate",
        [SITB_BY_STALEMATE] = "stalemate",
    };
    return reasons[rule];
}

static void print_mate(int plies) {
    int moves = (plies + 1) / 2;
    printf("mate");
    if (plies > 0)
        printf(" in %d move%s (%d %s)", moves, plural(moves), plies, plies == 1 ? "ply" : "plies");
}

static void print_verdict(const position_report *report) {
    const sitb_answer *answer = &report->root.answer;
    const char *stronger = side_name(stronger_side(report));
    sitb_result result = answer->result < SITB_DRAW ? -answer->result : answer->result;
    if (answer->checkmate) {
        printf("Checkmate: %s has won.\n", stronger);
    } else if (answer->game_over) {
        printf("The game is over, drawn by %s.\n", draw_reason(answer->drawn_by));
    } else if (answer->claim_draw) {
        printf("A draw, if %s claims it by promotion stalemate: every move is worse.\n", stronger);
    } else if (result == SITB_DRAW) {
        printf("A draw: neither side can force mate.\n");
    } else if (result == SITB_UNKNOWN) {
        printf("The result is unknown: a table is missing.\n");
    } else if (result == SITB_WIN) {
        printf("%s wins, and can force ", stronger);
        print_mate(answer->dtm_plies);
        printf(".\n");
    } else {
        printf("%s could force ", stronger);
        print_mate(answer->dtm_plies);
        if (result == SITB_CURSED_WIN)
            printf(", but %s draws first (a cursed win).\n", draw_reason(answer->drawn_by));
        else
            printf(", but the move rule may draw first: that rests on %s.\n",
                   report->state.clocks.halfmove_unknown
                       ? "the halfmove clock, which --halfmove gives"
                       : "whether a capture restarts its clock");
    }
}

static void print_count(const position_report *report) {
    const sit_position *position = &report->state.position;
    const sit_clocks *clocks = &report->state.clocks;
    const sit_rules *rules = &report->prober.set->rules;
    sit_color attacker = sit_is_lone_king(position, SIT_WHITE) ? SIT_BLACK : SIT_WHITE;
    int limit_plies = sit_rules_count_limit_plies(rules, sit_position_material(position));
    if (clocks->count_limit_plies) {
        int plies_left = clocks->count_limit_plies - clocks->count_plies;
        int moves_left = sit_attacker_moves(plies_left, position->to_move == attacker);
        printf("The count stands at %d of %d plies: %s has %d move%s left to mate.\n",
               clocks->count_plies, clocks->count_limit_plies, side_name(attacker), moves_left,
               plural(moves_left));
    } else if (limit_plies) {
        printf("The count starts after this move, and gives %s %d more move%s to mate.\n",
               side_name(attacker), limit_plies / 2, plural(limit_plies / 2));
    } else if (rules->count_rows) {
        printf("No count is running.\n");
    }
}

static void print_move_rule(const position_report *report) {
    const sit_clocks *clocks = &report->state.clocks;
    int limit_plies = report->prober.set->rules.move_rule_plies;
    if (!limit_plies || clocks->halfmove_unknown)
        return;
    printf("The move rule stands at %d of %d plies", clocks->halfmove, limit_plies);
    if (report->root.answer.dtz_plies > 0)
        printf("; a capture, pawn move, promotion or mate is %d away",
               report->root.answer.dtz_plies);
    printf(".\n");
}

static void print_distance(int plies) {
    if (plies >= 0)
        printf(" %5d", plies);
    else
        printf(" %5s", plies == SITB_NO_DISTANCE ? "-" : "?");
}

static void print_moves(const position_report *report) {
    const sit_position *position = &report->state.position;
    bool has_dtz = report->prober.set->rules.move_rule_plies != 0;
    printf("\nMoves, best first, with the result for %s and the plies left after each:\n",
           side_name(position->to_move));
    printf("  %-9s %-6s %-12s %5s%s\n", "move", "uci", "result", "dtm", has_dtz ? "   dtz" : "");
    for (int i = 0; i < report->root.move_count; i++) {
        const sitb_root_move *entry = &report->root.moves[i];
        char san[SIT_MOVE_TEXT_BYTES];
        char uci[SIT_MOVE_TEXT_BYTES];
        printf("  %-9s %-6s %-12s", sit_move_san(position, sit_move_of(entry->move), san),
               sit_move_uci(sit_move_of(entry->move), uci), sitb_result_name(entry->result));
        print_distance(entry->after.dtm_plies);
        if (has_dtz)
            print_distance(entry->after.dtz_plies);
        printf("%s\n", entry->repeats ? "  allows a threefold repetition" : "");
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
           report->prober.set->rules.name, side_name(position->to_move));
    print_verdict(report);
    if (!report->root.answer.game_over) {
        print_count(report);
        print_move_rule(report);
    }
    if (report->root.move_count)
        print_moves(report);
}
