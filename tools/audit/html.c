#include "tools/audit/html.h"

#include "core/text.h"
#include "tools/audit/advice.h"
#include "tools/audit/html_parts.h"
#include "tools/audit/pictures.h"
#include "tools/audit/style.h"
#include "tools/serve/web_files.h"

static void write_title(FILE *out, const json_t *ending) {
    const char *material = field_text(ending, "material");
    fprintf(out, "<h3 id=%s>%s <small>%s</small></h3>\n", material,
            phrase_capital(phrase_ending(material)).text, material);
}

static void write_spoiled_head(const audit_page *page, const char *first_titles) {
    html_table(
        page->out,
        phrase_of("%s|Drawn by the count, White to move|Drawn by the count, Black to move%s"
                  "|Share of forced mates",
                  first_titles,
                  field_number(page->report, "move_rule_moves") ? "|Drawn by the move rule" : "")
            .text);
}

static phrase share_spoiled(const json_t *ending, const char *prefix) {
    return phrase_percent(
        field_of_both(ending, phrase_of("%sspoiled_by_count", prefix).text) +
            field_of_both(ending, phrase_of("%sspoiled_by_move_rule", prefix).text),
        field_of_both(ending, phrase_of("%sforced_mates", prefix).text));
}

static void write_spoiled_cells(const audit_page *page, const json_t *ending) {
    for (int black = 0; black < 2; black++) {
        const json_t *side = field(ending, black ? "black" : "white");
        html_count_cell(page->out, field_quiet(side, "spoiled_by_count"),
                        field_number(side, "spoiled_by_count"));
    }
    if (field_number(page->report, "move_rule_moves"))
        html_count_cell(page->out, field_of_both(ending, "quiet.spoiled_by_move_rule"),
                        field_of_both(ending, "spoiled_by_move_rule"));
    html_both_cell(page->out, share_spoiled(ending, "quiet."), share_spoiled(ending, ""), false);
}

static phrase number_or_dash(const json_t *object, const char *key) {
    return json_is_integer(field(object, key)) ? phrase_number(field_number(object, key))
                                               : phrase_of("&ndash;");
}

static void write_moves_cell(FILE *out, const json_t *object, const char *key) {
    html_both_cell(out, number_or_dash(field(object, "quiet"), key), number_or_dash(object, key),
                   false);
}

/* With White to move. */
static void write_share_cell(FILE *out, const json_t *ending, const char *key) {
    html_both_cell(out, phrase_share(field(ending, "white.quiet"), key),
                   phrase_share(field(ending, "white"), key), false);
}

static void write_force_cell(FILE *out, const json_t *ending) {
    const char *material = field_text(ending, "material");
    fprintf(out, "\n<tr><td><a href=#%s>%s</a><small>%s</small>", material,
            phrase_capital(phrase_force(material, false)).text, material);
}

static void write_limits(FILE *out, const json_t *ending) {
    const json_t *all = field(ending, "spoiled_by_limit");
    if (json_array_size(all) < 2)
        return;
    html_fold(out, "The wins that each limit would spoil");
    fputs("<ul class=limits>", out);
    for (size_t limit = 1; limit < json_array_size(all); limit++) {
        const json_t *quiet = json_array_get(field(ending, "quiet.spoiled_by_limit"), limit);
        fprintf(out, "<li%s><b>%zu</b><span>%s<small>%s</small></span>",
                (json_int_t)limit == field_number(ending, "limit_moves") ? " class=own" : "", limit,
                phrase_number(json_integer_value(quiet)).text,
                phrase_number(json_integer_value(json_array_get(all, limit))).text);
    }
    fputs("</ul></div>\n", out);
}

static void write_lone_king_endings(const audit_page *page, const json_t *endings) {
    fputs(
        "<p class=aside>Each chart shows how many won positions need each number of moves, with "
        "either side to move: solid for the quiet ones, and pale for all. Every line of its scale "
        "is ten times the one below. Red bars, and red moves in a line, come too late.</p>\n",
        page->out);
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        write_title(page->out, ending);
        if (!field_of_both(ending, "forced_mates")) {
            fputs("<p>Mate can never be forced, whatever the limit.</p>\n", page->out);
            continue;
        }
        audit_draw_histogram(page->out, ending, (int)field_number(page->report, "move_rule_moves"));
        if (*phrase_promotion_into_row(ending).text)
            html_element(page->out, "p", phrase_promotion_into_row(ending).text);
        if (*phrase_move_rule_aside(page->report, ending).text)
            html_element(page->out, "p", phrase_move_rule_aside(page->report, ending).text);
        write_limits(page->out, ending);
        html_examples(page, ending);
    }
}

static void write_counted(const audit_page *page, const json_t *endings) {
    FILE *out = page->out;
    fprintf(out,
            "<h2>The counted endings</h2>\n<p>Once a lone king is to move, %s, the attacker has a "
            "fixed number of moves to mate. Here White attacks. The table gives moves, and then "
            "the won positions that become draws.</p>\n",
            json_is_true(field(page->report, "with_pawns")) ? "even with pawns on the board"
                                                            : "with no pawn on the board");
    write_spoiled_head(page, "Attacker|Limit|Won with the move|Longest mate|Limit needed");
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        write_force_cell(out, ending);
        fprintf(out, "<td>%s", number_or_dash(ending, "limit_moves").text);
        write_share_cell(out, ending, "wins");
        write_moves_cell(out, ending, "longest_mate_moves");
        write_moves_cell(out, ending, "least_limit_moves");
        write_spoiled_cells(page, ending);
    }
    fputs(HTML_END_TABLE, out);
    write_lone_king_endings(page, endings);
}

static void write_no_limit(const audit_page *page, const json_t *endings) {
    FILE *out = page->out;
    fputs(
        "<h2>Forces with no count</h2>\n<p>These men can force mate on a lone king, and no row of "
        "the count applies to them.</p>\n",
        out);
    html_table(out, "Attacker|Won with the move|Won positions|Longest mate|Limit needed");
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        write_force_cell(out, ending);
        write_share_cell(out, ending, "wins");
        html_both_cell(out, phrase_number(field_of_both(ending, "quiet.forced_mates")),
                       phrase_number(field_of_both(ending, "forced_mates")), false);
        write_moves_cell(out, ending, "longest_mate_moves");
        write_moves_cell(out, ending, "least_limit_moves");
    }
    fputs(HTML_END_TABLE, out);
    write_lone_king_endings(page, endings);
}

static phrase wins_and_share(const json_t *turn) {
    json_int_t wins = field_number(turn, "wins");
    return phrase_of("%s (%s)", phrase_number(wins).text,
                     phrase_percent(wins, field_number(turn, "positions")).text);
}

static void write_drawn(const audit_page *page, const json_t *endings) {
    FILE *out = page->out;
    fputs("<h2>The endings drawn by material</h2>\n<p>The rules end the game as soon as these men "
          "are on the board. Here each is played out instead, with all other rules in force.</p>\n",
          out);
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        write_title(out, ending);
        html_table(out, "Side|Wins with the move|Wins without it|Longest mate, in moves");
        for (int black = 0; black < 2; black++) {
            const json_t *side = field(ending, black ? "black" : "white");
            fprintf(out, "\n<tr><td>%s: %s", black ? "Black" : "White",
                    phrase_force(field_text(ending, "material"), black).text);
            for (int i = 0; i < 2; i++) {
                const json_t *turn = field(side, i ? "without_move" : "with_move");
                html_both_cell(out, wins_and_share(field(turn, "quiet")), wins_and_share(turn),
                               false);
            }
            write_moves_cell(out, side, "longest_mate_moves");
        }
        fputs(HTML_END_TABLE, out);
        html_examples(page, ending);
    }
}

static void write_ending_cell(FILE *out, const json_t *ending) {
    const char *material = field_text(ending, "material");
    fprintf(out, "\n<tr><td>%s<small>%s</small>", phrase_capital(phrase_ending(material)).text,
            material);
}

static void write_uncounted(const audit_page *page, const json_t *endings) {
    fputs("<h2>Other endings that lose wins</h2>\n<p>No count runs in these endings yet. In the "
          "positions counted here mate can be forced, but not before a limit ends the game. White "
          "has the men named first.</p>\n",
          page->out);
    write_spoiled_head(page, "Ending");
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        write_ending_cell(page->out, ending);
        write_spoiled_cells(page, ending);
    }
    fputs(HTML_END_TABLE, page->out);
    html_fold(page->out, "Examples from each");
    const json_t *example = NULL;
    EACH_ITEM (ending, endings)
        EACH_ITEM (example, field(ending, "examples"))
            html_figure(
                page, ending, example,
                phrase_of("%s. %s", field_text(ending, "material"), phrase_example(example).text));
    fputs("</div>\n", page->out);
}

static void write_mostly_drawn(const audit_page *page, const json_t *endings) {
    fputs("<h2>Mostly drawn despite a lead in material</h2>\n<p>" AUDIT_LEAD_MEANS
          " Here the side named first leads, and has the move.</p>\n",
          page->out);
    html_table(page->out, "Ending|Drawn|Won");
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        write_ending_cell(page->out, ending);
        write_share_cell(page->out, ending, "draws");
        write_share_cell(page->out, ending, "wins");
    }
    fputs(HTML_END_TABLE, page->out);
}

static void write_against(const audit_page *page, const json_t *endings) {
    FILE *out = page->out;
    html_element(
        out, "h2",
        phrase_of("Results that differ under %s", field_text(page->report, "against.rules")).text);
    fputs("<p>A cursed win, or a blessed loss, is a forced mate that a limit turns into a draw. "
          "White has the men named first.</p>\n",
          out);
    html_table(out, "Ending|Positions that differ|Share");
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        json_int_t quiet = field_quiet(ending, "differ");
        json_int_t all = field_number(ending, "differ");
        write_ending_cell(out, ending);
        html_both_cell(out, phrase_number(quiet), phrase_number(all), false);
        html_both_cell(out, phrase_percent(quiet, field_quiet(ending, "positions")),
                       phrase_percent(all, field_number(ending, "positions")), false);
    }
    fputs(HTML_END_TABLE, out);
    EACH_ITEM (ending, endings) {
        html_fold(out, phrase_of("Examples from %s", field_text(ending, "material")).text);
        const json_t *change = NULL;
        EACH_ITEM (change, field(ending, "changes"))
            html_figure(page, ending, change, phrase_change(page->report, change));
        fputs("</div>\n", out);
    }
}

static void write_builtin_head(const audit_page *page, const char *first_title) {
    phrase titles = phrase_of("%s", first_title);
    const json_t *rules = NULL;
    EACH_ITEM (rules, field(page->report, "builtin_rules"))
        titles = phrase_of("%s|%s", titles.text, field_text(rules, "rules"));
    html_table(page->out, titles.text);
}

static void write_builtin_counts(FILE *out, const json_t *endings) {
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        if (json_is_array(field(ending, "builtin_counts")))
            write_force_cell(out, ending);
        const json_t *count = NULL;
        EACH_ITEM (count, field(ending, "builtin_counts")) {
            json_int_t all = field_number(count, "spoiled_by_count");
            json_int_t limit = field_number(count, "limit_moves");
            if (limit)
                html_both_cell(
                    out,
                    phrase_of("<span class=limit>limit %d, %s won</span>%s", (int)limit,
                              phrase_won_under(ending, count).text,
                              phrase_number(field_quiet(count, "spoiled_by_count")).text),
                    phrase_number(all), all > 0);
            else
                fprintf(out, "<td><span class=limit>no count, %s won</span>",
                        phrase_won_under(ending, count).text);
        }
    }
}

static void write_builtin_rules(const audit_page *page) {
    FILE *out = page->out;
    fputs("<h2>The built-in rule sets side by side</h2>\n", out);
    write_builtin_head(page, "Rule");
    const json_t *rules = NULL;
    for (int aspect = 0; aspect < RULE_ASPECTS; aspect++) {
        fprintf(out, "\n<tr class=words><td>%s", rule_aspect_title(aspect));
        EACH_ITEM (rules, field(page->report, "builtin_rules"))
            fprintf(out, "<td>%s", phrase_rule_aspect(rules, aspect).text);
    }
    fputs(HTML_END_TABLE, out);
    if (!has_builtin_counts(page->report))
        return;
    fputs("<p>The wins against a lone king that each one's count would spoil, where no pawn is on "
          "the board. Beside each limit is the share of quiet positions won inside it with the "
          "move. A move rule may spoil more: <code>sitb audit --against</code> compares two "
          "rule sets in full.</p>\n",
          out);
    write_builtin_head(page, "Attacker");
    write_builtin_counts(out, field(page->report, "counted"));
    write_builtin_counts(out, field(page->report, "no_limit"));
    fputs(HTML_END_TABLE, out);
}

static void write_opening(FILE *out, const json_t *report) {
    phrase title =
        phrase_of("Sittuyin's drawing rules: an audit of “%s”", field_text(report, "rules"));
    fputs("<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
          "<meta name=viewport content='width=device-width, initial-scale=1'>\n",
          out);
    html_element(out, "title", title.text);
    fprintf(out, "<style>\n%s</style>\n<body>\n", web_audit_css);
    html_element(out, "h1", title.text);
    fprintf(out,
            "<p class=aside>Which wins do these rules turn into draws? The answers come from all "
            "legal positions of %s, with perfect play by both sides.</p>\n<p class=aside>%s In a "
            "table, the small figure underneath is for all positions.</p>\n<h2>Findings</h2>\n",
            phrase_scope(report).text, AUDIT_QUIET_MEANS);
    const json_t *item = NULL;
    EACH_ITEM (item, field(report, "findings")) {
        fprintf(out, "<section class='finding%s'>",
                json_is_true(field(item, "changes_results")) ? " changes" : "");
        html_element(out, "h3", field_text(item, "headline"));
        html_element(out, "p", field_text(item, "detail"));
        fputs("</section>\n", out);
    }
    EACH_ITEM (item, field(report, "drawn_not_audited"))
        fprintf(out,
                "<p class=aside>%s (%s) is drawn by material too, but is not among the endings "
                "audited.</p>\n",
                phrase_capital(phrase_ending(json_string_value(item))).text,
                json_string_value(item));
}

static void write_closing(FILE *out, const json_t *report) {
    fputs("<h2>How to read this page</h2>\n<p class=key>", out);
    for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
        fprintf(out,
                "<span><svg viewBox='0 0 100 100'><use href=#%c class=white /></svg>%c, %s</span>",
                SIT_PIECE_LETTERS[piece], SIT_PIECE_LETTERS[piece], sit_piece_name(piece));
    fputs(
        "</p>\n<p>White has the men shown here and plays up the board. In each line the winner "
        "mates as fast as he can, and the loser holds out as long as he can. Every legal placing "
        "of the men counts once, however unlikely it is in a game, so a share of positions is not "
        "a share of games. If the attacker has the move, that move is made before the count "
        "starts.</p>\n<p>Made by <code>sitb audit</code>. <code>sitb verify</code> checks the "
        "tables behind it against the rules, position by position. The links to the board need "
        "<code>sitb serve</code> running on the same tables.</p>\n"
        "<p class=aside>Endings audited:",
        out);
    const json_t *name = NULL;
    EACH_ITEM (name, field(report, "endings"))
        fprintf(out, " %s", json_string_value(name));
    fprintf(out, ".</p>\n<div class=men>%s</div>\n</html>\n", web_men_svg);
}

void audit_write_html(FILE *out, const json_t *report, const char *board) {
    static const struct {
        const char *path;
        void (*write)(const audit_page *page, const json_t *endings);
    } sections[] = {{"counted", write_counted},         {"no_limit", write_no_limit},
                    {"drawn_by_material", write_drawn}, {"uncounted", write_uncounted},
                    {"against.endings", write_against}, {"mostly_drawn", write_mostly_drawn}};
    const audit_page page = {out, report, board};
    write_opening(out, report);
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++)
        if (json_array_size(field(report, sections[i].path)))
            sections[i].write(&page, field(report, sections[i].path));
    write_builtin_rules(&page);
    write_closing(out, report);
}
