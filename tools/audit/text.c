#include "tools/audit/report.h"

#include "tools/audit/words.h"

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
    fprintf(out, "  %-22s %16s %16s\n", "", "white to move", "black to move");
    for (int i = 0; i < (field_number(report, "move_rule_moves") ? 3 : 2); i++)
        fprintf(out, "  %-22s %16s %16s\n", rows[i][1],
                phrase_number(field_number(field(ending, "white"), rows[i][0])).text,
                phrase_number(field_number(field(ending, "black"), rows[i][0])).text);
}

static void write_counted(FILE *out, const json_t *report, const json_t *ending) {
    fprintf(out, "  Limit: %s.", phrase_counted(field_number(ending, "limit_moves"), "move").text);
    if (!field_of_both(ending, "forced_mates")) {
        fputs(" Mate can never be forced.\n", out);
        return;
    }
    fprintf(out, " Longest mate: %s. Least limit that spoils no win: %s.\n",
            phrase_counted(field_number(ending, "longest_mate_moves"), "move").text,
            phrase_counted(field_number(ending, "least_limit_moves"), "move").text);
    write_spoiled(out, report, ending);
}

static void write_drawn(FILE *out, const json_t *report, const json_t *ending) {
    (void)report;
    static const char *const turns[][2] = {{"with_move", "with the move"},
                                           {"without_move", "without it"}};
    for (int black = 0; black < 2; black++) {
        const json_t *side = field(ending, black ? "black" : "white");
        for (int i = 0; i < 2; i++) {
            const json_t *turn = field(side, turns[i][0]);
            json_int_t wins = field_number(turn, "wins");
            fprintf(out, "  %s wins %-13s %16s  %s\n", black ? "black" : "white", turns[i][1],
                    phrase_number(wins).text,
                    phrase_percent(wins, field_number(turn, "positions")).text);
        }
    }
}

static void write_changes(FILE *out, const json_t *report, const json_t *ending) {
    fprintf(out, "  %s of %s positions differ.\n",
            phrase_number(field_number(ending, "differ")).text,
            phrase_number(field_number(ending, "positions")).text);
    const json_t *change = NULL;
    EACH_ITEM (change, field(ending, "changes")) {
        write_paragraph(out, 2, phrase_change(report, change).text);
        fprintf(out, "    %s\n", field_text(change, "fen"));
    }
}

void audit_write_text(FILE *out, const json_t *report) {
    static const struct {
        const char *path, *title;
        void (*write)(FILE *out, const json_t *report, const json_t *ending);
    } sections[] = {
        {"counted",
         "COUNTED ENDINGS\nWhite attacks. In a line, {limit} follows the last move that is in "
         "time.",
         write_counted},
        {"drawn_by_material", "ENDINGS DRAWN BY MATERIAL, PLAYED WITHOUT THAT RULE", write_drawn},
        {"uncounted", "OTHER ENDINGS THAT LOSE WINS", write_spoiled},
        {"against.endings", "RESULTS THAT DIFFER", write_changes},
    };
    fprintf(out, "Audit of the rules %s, over %s\n", field_text(report, "rules"),
            phrase_counted((json_int_t)json_array_size(field(report, "endings")), "ending").text);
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
}
