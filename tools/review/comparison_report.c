#include "tools/review/comparison_report.h"

#include "tools/answer/json.h"
#include "tools/answer/position_report.h"
#include "tools/answer/words.h"

#include <string.h>

static long long changes(const comparison_report *report) {
    return report->verdicts[COMPARISON_WIN_DRAWN] + report->verdicts[COMPARISON_DRAW_WON] +
           report->verdicts[COMPARISON_REVERSED];
}

void comparison_add(comparison_report *report, const game_comparison *comparison) {
    const char *own = comparison->results[OWN_RULES];
    report->games++;
    report->wins += own && strcmp(own, "1/2-1/2") != 0;
    report->verdicts[comparison->verdict]++;
    report->by_rule[comparison->rule] += comparison_is_change(comparison);
}

static void print_cause(FILE *stream, const comparison_report *report,
                        const game_comparison *comparison) {
    const char *name = report->names[comparison->drawing_side];
    if (comparison->ends && comparison->rule)
        fprintf(stream, "At ply %d, %s draws it by %s.\n", comparison->ply, name,
                draw_rule_words(comparison->rule));
    else if (comparison->rule)
        fprintf(stream, "It stops at ply %d, and with best play %s draws it by %s.\n",
                comparison->ply, name, draw_rule_words(comparison->rule));
    else
        fprintf(stream, "It stops at ply %d, in a position whose value differs.\n",
                comparison->ply);
}

void comparison_print(FILE *stream, const comparison_report *report, unsigned long long number,
                      const pgn_game *game, const game_comparison *comparison) {
    if (!comparison_is_change(comparison) && comparison->verdict != COMPARISON_ILLEGAL)
        return;
    char white[PGN_NAME_BYTES];
    char black[PGN_NAME_BYTES];
    fprintf(stream, "Game %llu", number);
    if (*pgn_game_tag_value(game, "White", white, sizeof white) &&
        *pgn_game_tag_value(game, "Black", black, sizeof black))
        fprintf(stream, ", %s - %s", white, black);
    if (comparison->verdict == COMPARISON_ILLEGAL) {
        fprintf(stream, ": not legal under %s: %s\n", report->names[OTHER_RULES],
                comparison->illegal.message);
        return;
    }
    fprintf(stream, ": %s becomes %s. ", comparison->results[OWN_RULES],
            comparison->results[OTHER_RULES]);
    print_cause(stream, report, comparison);
}

void comparison_print_totals(FILE *stream, const comparison_report *report) {
    const long long *verdicts = report->verdicts;
    fprintf(stream, "Under %s rules, in place of %s:\n", report->names[OTHER_RULES],
            report->names[OWN_RULES]);
    fprintf(stream, "%8lld  of %lld games change their result\n", changes(report), report->games);
    for (int rule = 0; rule <= SIT_BY_REPETITION; rule++)
        if (report->by_rule[rule])
            fprintf(stream, "%8lld    of those, by %s\n", report->by_rule[rule],
                    rule ? draw_rule_words((sitb_draw_rule)rule) : "a rule that would come later");
    fprintf(stream, "%8lld  of the %lld wins become draws\n", verdicts[COMPARISON_WIN_DRAWN],
            report->wins);
    fprintf(stream, "%8lld  draws become wins\n", verdicts[COMPARISON_DRAW_WON]);
    if (verdicts[COMPARISON_REVERSED])
        fprintf(stream, "%8lld  wins become losses\n", verdicts[COMPARISON_REVERSED]);
    fprintf(stream, "%8lld  games keep their result\n", verdicts[COMPARISON_SAME]);
    fprintf(stream, "%8lld  games are open: under one of the two, the last position is unknown\n",
            verdicts[COMPARISON_OPEN]);
    if (verdicts[COMPARISON_ILLEGAL])
        fprintf(stream, "%8lld  games are not legal\n", verdicts[COMPARISON_ILLEGAL]);
}

json_t *comparison_json(const comparison_report *report, const game_comparison *comparison) {
    bool changed = comparison_is_change(comparison);
    bool known = changed || comparison->verdict == COMPARISON_SAME;
    json_t *object = json_pack("{so ss? so so ss?}", "rules", text_json(report->names[OTHER_RULES]),
                               "result", comparison->results[OTHER_RULES], "changed",
                               known ? json_boolean(changed) : json_null(), "ply",
                               changed ? json_integer(comparison->ply) : json_null(), "by",
                               draw_rule_name(comparison->rule));
    if (comparison->verdict == COMPARISON_ILLEGAL)
        json_put(&object, "illegal", text_json(comparison->illegal.message));
    return object;
}

json_t *comparison_totals_json(const comparison_report *report) {
    const long long *verdicts = report->verdicts;
    json_t *by = json_object();
    for (int rule = SIT_BY_COUNT; rule <= SIT_BY_REPETITION; rule++)
        if (report->by_rule[rule])
            json_put(&by, draw_rule_name((sitb_draw_rule)rule),
                     json_integer(report->by_rule[rule]));
    return json_pack("{so sI so sI sI sI sI sI sI sI}", "rules",
                     text_json(report->names[OTHER_RULES]), "changed", changes(report), "by", by,
                     "wins", report->wins, "wins_drawn", verdicts[COMPARISON_WIN_DRAWN],
                     "draws_won", verdicts[COMPARISON_DRAW_WON], "reversed",
                     verdicts[COMPARISON_REVERSED], "same", verdicts[COMPARISON_SAME], "open",
                     verdicts[COMPARISON_OPEN], "illegal", verdicts[COMPARISON_ILLEGAL]);
}
