#include "tools/audit/text.h"

#include "tools/audit/advice.h"

#include <string.h>

enum { WIDTH = 96 };

/* Text that is broken between words. */
typedef struct {
    FILE *out;
    int indent;
    int column;
} paragraph;

static void add_words(paragraph *to, const char *text) {
    for (int length = 0; *(text += strspn(text, " ")); text += length) {
        length = (int)strcspn(text, " ");
        if (to->column && to->column + 1 + length > WIDTH) {
            fputc('\n', to->out);
            to->column = 0;
        }
        to->column += fprintf(to->out, "%*s%.*s", to->column ? 1 : to->indent, "", length, text);
    }
}

static void write_paragraph(FILE *out, int indent, const char *text) {
    add_words(&(paragraph){out, indent, 0}, text);
    fputc('\n', out);
}

static void write_examples(FILE *out, const json_t *ending) {
    const json_t *example = NULL;
    EACH_ITEM (example, field(ending, "examples")) {
        write_paragraph(out, 2, phrase_example(example).text);
        fprintf(out, "    %s\n", field_text(example, "fen"));
        paragraph line = {out, 4, 0};
        for (size_t ply = 0; ply < json_array_size(field(example, "line")); ply++) {
            if (ply && (json_int_t)ply == field_number(example, "plies_allowed"))
                add_words(&line, "{limit}");
            add_words(&line, phrase_move(example, ply).text);
        }
        if (line.column)
            fputc('\n', out);
    }
}

static void write_title(FILE *out, const json_t *ending) {
    const char *material = field_text(ending, "material");
    fprintf(out, "\n%s: %s\n", material, phrase_ending(material).text);
}

static void write_spoiled(FILE *out, const json_t *report, const json_t *ending) {
    static const char *const rows[][2] = {{"forced_mates", "forced mates"},
                                          {"spoiled_by_count", "drawn by the count"},
                                          {"spoiled_by_move_rule", "drawn by the move rule"}};
    fprintf(out, "  %-22s %33s %33s\n  %-22s %16s %16s %16s %16s\n", "", "white to move",
            "black to move", "", "quiet", "all", "quiet", "all");
    for (int i = 0; i < (field_number(report, "move_rule_moves") ? 3 : 2); i++) {
        fprintf(out, "  %-22s", rows[i][1]);
        for (int black = 0; black < 2; black++) {
            const json_t *side = field(ending, black ? "black" : "white");
            fprintf(out, " %16s %16s", phrase_number(field_quiet(side, rows[i][0])).text,
                    phrase_number(field_number(side, rows[i][0])).text);
        }
        fputc('\n', out);
    }
}

/* In columns, read downwards. */
static void write_limits(FILE *out, const json_t *ending) {
    const json_t *all = field(ending, "spoiled_by_limit");
    const json_t *quiet = field(ending, "quiet.spoiled_by_limit");
    size_t limits = json_array_size(all) - 1;
    int width = (int)strlen(phrase_number(json_integer_value(json_array_get(all, 1))).text);
    size_t columns = WIDTH / (2 * (size_t)width + 10);
    size_t rows = (limits + columns - 1) / columns;
    if (limits)
        fputs("  Wins that each limit would spoil, quiet and all:\n", out);
    for (size_t row = 1; row <= rows; row++) {
        for (size_t limit = row; limit <= limits; limit += rows)
            fprintf(out, "%6zu: %*s %*s", limit, width,
                    phrase_number(json_integer_value(json_array_get(quiet, limit))).text, width + 1,
                    phrase_number(json_integer_value(json_array_get(all, limit))).text);
        fputc('\n', out);
    }
}

static void write_lone_king(FILE *out, const json_t *report, const json_t *ending) {
    json_int_t limit = field_number(ending, "limit_moves");
    phrase has = phrase_of("Limit: %s.", limit ? phrase_counted(limit, "move").text : "none");
    if (!field_of_both(ending, "forced_mates")) {
        fprintf(out, "  %s Mate can never be forced.\n", has.text);
        return;
    }
    write_paragraph(
        out, 2,
        phrase_of(
            "%s Won with the move: %s. Longest mate: %s. Limit that it needs: %s.%s", has.text,
            phrase_share_won(ending).text, phrase_moves(ending, "longest_mate_moves").text,
            phrase_moves(ending, "least_limit_moves").text, phrase_promotion_into_row(ending).text)
            .text);
    write_spoiled(out, report, ending);
    write_limits(out, ending);
    if (*phrase_move_rule_aside(report, ending).text)
        write_paragraph(out, 2, phrase_move_rule_aside(report, ending).text);
}

static void write_drawn(FILE *out, const json_t *report, const json_t *ending) {
    (void)report;
    static const char *const turns[][2] = {{"with_move", "with the move"},
                                           {"without_move", "without it"}};
    fprintf(out, "  %-24s %28s %28s\n", "", "quiet", "all");
    for (int black = 0; black < 2; black++)
        for (int i = 0; i < 2; i++) {
            const json_t *all = field(field(ending, black ? "black" : "white"), turns[i][0]);
            const json_t *shares[] = {field(all, "quiet"), all};
            fprintf(out, "  %s wins %-13s", black ? "black" : "white", turns[i][1]);
            for (int j = 0; j < 2; j++) {
                json_int_t wins = field_number(shares[j], "wins");
                fprintf(out, " %16s %11s", phrase_number(wins).text,
                        phrase_percent(wins, field_number(shares[j], "positions")).text);
            }
            fputc('\n', out);
        }
    fprintf(out, "  To probe this ending so, give --rules %s.\n",
            field_text(ending, "rules_folder"));
}

static void write_changes(FILE *out, const json_t *report, const json_t *ending) {
    fprintf(out, "  The result differs in %s.\n", phrase_positions(ending, "differ").text);
    const json_t *change = NULL;
    EACH_ITEM (change, field(ending, "changes")) {
        write_paragraph(out, 2, phrase_change(report, change).text);
        fprintf(out, "    %s\n", field_text(change, "fen"));
    }
}

static void write_mostly_drawn(FILE *out, const json_t *endings) {
    if (!json_array_size(endings))
        return;
    fprintf(out,
            "\n\nMOSTLY DRAWN DESPITE A LEAD IN MATERIAL\nWhite leads, and has the move.\n\n"
            "  %-8s %25s %25s\n  %-8s %12s %12s %12s %12s\n",
            "", "drawn", "won", "", "quiet", "all", "quiet", "all");
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        fprintf(out, "  %-8s", field_text(ending, "material"));
        for (int i = 0; i < 4; i++)
            fprintf(out, " %12s",
                    phrase_share(field(ending, i % 2 ? "white" : "white.quiet"),
                                 i / 2 ? "wins" : "draws")
                        .text);
        fputc('\n', out);
    }
}

static void write_builtin_counts(FILE *out, const json_t *endings) {
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        const json_t *counts = field(ending, "builtin_counts");
        const json_t *count = NULL;
        for (int line = 0; json_is_array(counts) && line < 4; line++) {
            static const char *const titles[] = {"limit", "won", "quiet", "all"};
            fprintf(out, "  %-8s %-6s", line ? "" : field_text(ending, "material"), titles[line]);
            EACH_ITEM (count, counts) {
                json_int_t limit = field_number(count, "limit_moves");
                const phrase cells[] = {limit ? phrase_number(limit) : phrase_of("none"),
                                        phrase_won_under(ending, count),
                                        phrase_number(field_quiet(count, "spoiled_by_count")),
                                        phrase_number(field_number(count, "spoiled_by_count"))};
                fprintf(out, " %14s", cells[line].text);
            }
            fputc('\n', out);
        }
    }
}

static void write_builtin_rules(FILE *out, const json_t *report) {
    fputs("\n\nTHE BUILT-IN RULE SETS SIDE BY SIDE\n", out);
    const json_t *rules = NULL;
    for (int aspect = 0; aspect < RULE_ASPECTS; aspect++) {
        paragraph line = {out, 2, 0};
        add_words(&line, phrase_of("%s:", rule_aspect_title(aspect)).text);
        line.indent = 4;
        EACH_ITEM (rules, field(report, "builtin_rules"))
            add_words(&line, phrase_of("%s (%s)", field_text(rules, "rules"),
                                       phrase_rule_aspect(rules, aspect).text)
                                 .text);
        fputc('\n', out);
    }
    if (!has_builtin_counts(report))
        return;
    fprintf(out,
            "\n  Each one's limit, the share of quiet positions won inside it with the move, and "
            "the\n  wins that it would spoil. A move rule may spoil more.\n%17s",
            "");
    EACH_ITEM (rules, field(report, "builtin_rules"))
        fprintf(out, " %14s", field_text(rules, "rules"));
    fputc('\n', out);
    write_builtin_counts(out, field(report, "counted"));
    write_builtin_counts(out, field(report, "no_limit"));
}

void audit_write_text(FILE *out, const json_t *report) {
    static const struct {
        const char *path, *title;
        void (*write)(FILE *out, const json_t *report, const json_t *ending);
    } sections[] = {
        {"counted",
         "COUNTED ENDINGS\nWhite attacks. In a line, {limit} follows the last move that is in "
         "time.",
         write_lone_king},
        {"no_limit", "FORCES WITH NO COUNT", write_lone_king},
        {"drawn_by_material", "ENDINGS DRAWN BY MATERIAL, PLAYED WITHOUT THAT RULE", write_drawn},
        {"uncounted", "OTHER ENDINGS THAT LOSE WINS", write_spoiled},
        {"against.endings", "RESULTS THAT DIFFER", write_changes},
    };
    fprintf(out, "Audit of the rules %s, over %s\n", field_text(report, "rules"),
            phrase_scope(report).text);
    write_paragraph(out, 0, AUDIT_QUIET_MEANS);
    const json_t *item = NULL;
    EACH_ITEM (item, field(report, "findings")) {
        fputc('\n', out);
        write_paragraph(out, 0, field_text(item, "headline"));
        write_paragraph(out, 2, field_text(item, "detail"));
    }
    EACH_ITEM (item, field(report, "drawn_not_audited"))
        fprintf(out, "\n%s is drawn by material too, but is not among the endings audited.\n",
                json_string_value(item));
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
        const json_t *endings = field(report, sections[i].path);
        if (json_array_size(endings))
            fprintf(out, "\n\n%s\n", sections[i].title);
        EACH_ITEM (item, endings) {
            write_title(out, item);
            sections[i].write(out, report, item);
            write_examples(out, item);
        }
    }
    write_mostly_drawn(out, field(report, "mostly_drawn"));
    write_builtin_rules(out, report);
}
