/* One page that needs no other file and no script. A rule set's name is the user's text, and so are
 * the sentences that hold one; all else in the report is ours. */
#include "tools/audit/report.h"

#include "core/text.h"
#include "tools/audit/pictures.h"
#include "tools/audit/words.h"
#include "tools/serve/web_files.h"

#include <string.h>

static void write_escaped(FILE *out, const char *text) {
    for (; *text; text++)
        if (strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
}

static void write_element(FILE *out, const char *tag, const char *text) {
    fprintf(out, "<%s>", tag);
    write_escaped(out, text);
    fprintf(out, "</%s>\n", tag);
}

static void write_line(FILE *out, const json_t *example) {
    size_t allowed = (size_t)field_number(example, "plies_allowed");
    fputs("<p class=line><span>", out);
    for (size_t ply = 0; ply < json_array_size(field(example, "line")); ply++)
        fprintf(out, "%s%s ", ply && ply == allowed ? "</span><span class=late>[limit] " : "",
                phrase_move(example, ply).text);
    fputs("</span></p>", out);
}

static void write_figure(FILE *out, const json_t *example, const char *title, phrase caption) {
    fputs("<figure>", out);
    audit_draw_board(out, field_text(example, "fen"));
    fputs("<figcaption><p>", out);
    if (title)
        fprintf(out, "<b>%s.</b> ", title);
    write_escaped(out, caption.text);
    fprintf(out, "</p><p class=quiet><code>%s</code></p>", field_text(example, "fen"));
    write_line(out, example);
    fputs("</figcaption></figure>\n", out);
}

/* Those after the first `shown` are folded away. */
static void write_examples(FILE *out, const json_t *ending, size_t shown) {
    const json_t *examples = field(ending, "examples");
    size_t count = json_array_size(examples);
    for (size_t i = 0; i < count; i++) {
        if (i == shown)
            fprintf(out, "<details><summary>%s</summary>",
                    phrase_counted((json_int_t)(count - shown), "more example").text);
        const json_t *example = json_array_get(examples, i);
        write_figure(out, example, NULL, phrase_example(example));
    }
    if (count > shown)
        fputs("</details>\n", out);
}

static void write_title(FILE *out, const json_t *ending) {
    const char *material = field_text(ending, "material");
    fprintf(out, "<h3 id=%s>%s <small>%s</small></h3>\n", material,
            phrase_capital(phrase_ending(material)).text, material);
}

static void write_loss_cell(FILE *out, json_int_t positions) {
    fprintf(out, "<td%s>%s", positions ? " class=lost" : "", phrase_number(positions).text);
}

static void write_spoiled_head(FILE *out, const json_t *report, const char *first_cells) {
    fprintf(out,
            "<div class=scroll><table><tr>%s<th>Drawn by the count,<br>White to move"
            "<th>Drawn by the count,<br>Black to move%s<th>Share of<br>forced mates\n",
            first_cells,
            field_number(report, "move_rule_moves") ? "<th>Drawn by the<br>move rule" : "");
}

static void write_spoiled_cells(FILE *out, const json_t *report, const json_t *ending) {
    json_int_t by_move_rule = field_of_both(ending, "spoiled_by_move_rule");
    write_loss_cell(out, field_number(ending, "white.spoiled_by_count"));
    write_loss_cell(out, field_number(ending, "black.spoiled_by_count"));
    if (field_number(report, "move_rule_moves"))
        write_loss_cell(out, by_move_rule);
    fprintf(out, "<td>%s\n",
            phrase_percent(field_of_both(ending, "spoiled_by_count") + by_move_rule,
                           field_of_both(ending, "forced_mates"))
                .text);
}

static phrase moves_or_dash(const json_t *object, const char *path) {
    return json_is_integer(field(object, path)) ? phrase_number(field_number(object, path))
                                                : phrase_of("&ndash;");
}

static void write_counted(FILE *out, const json_t *report, const json_t *endings) {
    fputs("<h2>The counted endings</h2>\n<p>Once a lone king is to move with no pawn on the board, "
          "the attacker has a fixed number of moves to mate. Here White attacks. The table gives "
          "moves, and then the won positions that become draws.</p>\n",
          out);
    write_spoiled_head(out, report, "<th>Attacker<th>Limit<th>Longest<br>mate<th>Limit<br>needed");
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        const char *material = field_text(ending, "material");
        fprintf(out, "<tr><td><a href=#%s>%s</a><td>%s<td>%s<td>%s", material,
                phrase_capital(phrase_force(material, false)).text,
                moves_or_dash(ending, "limit_moves").text,
                moves_or_dash(ending, "longest_mate_moves").text,
                moves_or_dash(ending, "least_limit_moves").text);
        write_spoiled_cells(out, report, ending);
    }
    fputs("</table></div>\n<p class=quiet>Each chart shows how many won positions need each number "
          "of moves, with either side to move. Every line of its scale is ten times the one below. "
          "Red bars, and red moves in a line, come too late.</p>\n",
          out);
    EACH_ITEM (ending, endings) {
        write_title(out, ending);
        if (!field_of_both(ending, "forced_mates")) {
            fputs("<p>Mate can never be forced, whatever the limit.</p>\n", out);
            continue;
        }
        audit_draw_histogram(out, ending, (int)field_number(report, "move_rule_moves"));
        write_examples(out, ending, 1);
    }
}

static void write_drawn(FILE *out, const json_t *report, const json_t *endings) {
    (void)report;
    fputs("<h2>The endings drawn by material</h2>\n<p>The rules end the game as soon as these men "
          "are on the board. Here each is played out instead, with all other rules in force. The "
          "wins include those by an immediate capture.</p>\n",
          out);
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        write_title(out, ending);
        fputs("<div class=scroll><table><tr><th>Side<th>Wins with the move<th>Wins without it"
              "<th>Longest mate, in moves\n",
              out);
        for (int black = 0; black < 2; black++) {
            const json_t *side = field(ending, black ? "black" : "white");
            fprintf(out, "<tr><td>%s: %s", black ? "Black" : "White",
                    phrase_force(field_text(ending, "material"), black).text);
            for (int i = 0; i < 2; i++) {
                const json_t *turn = field(side, i ? "without_move" : "with_move");
                json_int_t wins = field_number(turn, "wins");
                fprintf(out, "<td>%s (%s)", phrase_number(wins).text,
                        phrase_percent(wins, field_number(turn, "positions")).text);
            }
            fprintf(out, "<td>%s\n", moves_or_dash(side, "longest_mate_moves").text);
        }
        fputs("</table></div>\n", out);
        write_examples(out, ending, 1);
    }
}

static void write_ending_cell(FILE *out, const json_t *ending) {
    const char *material = field_text(ending, "material");
    fprintf(out, "<tr><td>%s <span class=quiet>%s</span>",
            phrase_capital(phrase_ending(material)).text, material);
}

static void write_uncounted(FILE *out, const json_t *report, const json_t *endings) {
    fputs("<h2>Other endings that lose wins</h2>\n<p>No count runs in these endings yet. In the "
          "positions counted here mate can be forced, but not before a limit ends the game. White "
          "has the men named first.</p>\n",
          out);
    write_spoiled_head(out, report, "<th>Ending");
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        write_ending_cell(out, ending);
        write_spoiled_cells(out, report, ending);
    }
    fputs("</table></div>\n<details><summary>An example from each</summary>\n", out);
    EACH_ITEM (ending, endings) {
        const json_t *example = json_array_get(field(ending, "examples"), 0);
        write_figure(out, example, field_text(ending, "material"), phrase_example(example));
    }
    fputs("</details>\n", out);
}

static void write_against(FILE *out, const json_t *report, const json_t *endings) {
    write_element(
        out, "h2",
        phrase_of("Results that differ under %s", field_text(report, "against.rules")).text);
    fputs("<p>A cursed win, or a blessed loss, is a forced mate that a limit turns into a draw. "
          "White has the men named first.</p>\n"
          "<div class=scroll><table><tr><th>Ending<th>Positions that differ<th>Share\n",
          out);
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        json_int_t differ = field_number(ending, "differ");
        write_ending_cell(out, ending);
        fprintf(out, "<td>%s<td>%s\n", phrase_number(differ).text,
                phrase_percent(differ, field_number(ending, "positions")).text);
    }
    fputs("</table></div>\n", out);
    EACH_ITEM (ending, endings) {
        fprintf(out, "<details><summary>Examples from %s</summary>\n",
                field_text(ending, "material"));
        const json_t *change = NULL;
        EACH_ITEM (change, field(ending, "changes"))
            write_figure(out, change, NULL, phrase_change(report, change));
        fputs("</details>\n", out);
    }
}

static void write_opening(FILE *out, const json_t *report) {
    phrase title =
        phrase_of("Sittuyin's drawing rules: an audit of “%s”", field_text(report, "rules"));
    fputs("<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
          "<meta name=viewport content='width=device-width, initial-scale=1'>\n",
          out);
    write_element(out, "title", title.text);
    fprintf(out, "<style>\n%s</style>\n<body>\n", web_audit_css);
    write_element(out, "h1", title.text);
    fprintf(out,
            "<p class=quiet>Which wins do these rules turn into draws? The answers come from every "
            "legal position of %s, with perfect play by both sides.</p>\n<h2>Findings</h2>\n",
            phrase_counted((json_int_t)json_array_size(field(report, "endings")), "ending").text);
    const json_t *item = NULL;
    EACH_ITEM (item, field(report, "findings")) {
        fprintf(out, "<section class='finding%s'>",
                json_is_true(field(item, "changes_results")) ? " changes" : "");
        write_element(out, "h3", field_text(item, "headline"));
        write_element(out, "p", field_text(item, "detail"));
        fputs("</section>\n", out);
    }
    EACH_ITEM (item, field(report, "drawn_not_audited"))
        fprintf(out,
                "<p class=quiet>%s (%s) is drawn by material too, but is not among the endings "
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
    fputs("</p>\n<p>White has the red men and plays up the board. In each line the winner mates as "
          "fast as he can, and the loser holds out as long as he can. Every legal placing of the "
          "men counts once, however unlikely it is in a game, so a share of positions is not a "
          "share of games. If the attacker has the move, that move is made before the count "
          "starts.</p>\n<p>Made by <code>sitb audit</code>. <code>sitb verify</code> checks the "
          "tables behind it against the rules, position by position.</p>\n"
          "<p class=quiet>Endings audited:",
          out);
    const json_t *name = NULL;
    EACH_ITEM (name, field(report, "endings"))
        fprintf(out, " %s", json_string_value(name));
    fprintf(out, ".</p>\n<div class=men>%s</div>\n</html>\n", web_men_svg);
}

void audit_write_html(FILE *out, const json_t *report) {
    static const struct {
        const char *path;
        void (*write)(FILE *out, const json_t *report, const json_t *endings);
    } sections[] = {{"counted", write_counted},
                    {"drawn_by_material", write_drawn},
                    {"uncounted", write_uncounted},
                    {"against.endings", write_against}};
    write_opening(out, report);
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++)
        if (json_array_size(field(report, sections[i].path)))
            sections[i].write(out, report, field(report, sections[i].path));
    write_closing(out, report);
}
