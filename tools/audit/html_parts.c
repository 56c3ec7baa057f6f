#include "tools/audit/html_parts.h"

#include "tools/audit/pictures.h"

#include <ctype.h>
#include <string.h>

static void write_escaped(FILE *out, const char *text) {
    for (; *text; text++)
        if (strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
}

static void write_query_value(FILE *out, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fprintf(out, isalnum(*at) || strchr("-._/", *at) ? "%c" : "%%%02X", *at);
}

void html_element(FILE *out, const char *tag, const char *text) {
    fprintf(out, "<%s>", tag);
    write_escaped(out, text);
    fprintf(out, "</%s>\n", tag);
}

/* Browsers print nothing of a closed <details>, so the content stands after it. */
void html_fold(FILE *out, const char *summary) {
    fprintf(out, "<details><summary>%s</summary></details><div class=folded data-title='%s'>\n",
            summary, summary);
}

/* On a narrow screen each row becomes a card, whose cells take their titles from the style. */
void html_table(FILE *out, const char *titles) {
    fputs("<table style=\"", out);
    int column = 1;
    for (const char *at = titles; (at = strchr(at, '|')); at++)
        fprintf(out, "--title%d:'%.*s';", ++column, (int)strcspn(at + 1, "|"), at + 1);
    fputs("\"><thead><tr><th>", out);
    for (; *titles; titles++)
        if (*titles == '|')
            fputs("<th>", out);
        else
            fputc(*titles, out);
    fputs("<tbody>", out);
}

void html_both_cell(FILE *out, phrase quiet, phrase all, bool lost) {
    fprintf(out, "<td%s>%s<small>%s</small>", lost ? " class=lost" : "", quiet.text, all.text);
}

void html_count_cell(FILE *out, json_int_t quiet, json_int_t all) {
    html_both_cell(out, phrase_number(quiet), phrase_number(all), all > 0);
}

static void write_link(const audit_page *page, const char *folder, const char *fen,
                       const char *text) {
    fputs("<a href='", page->out);
    write_escaped(page->out, page->board);
    fputs("?fen=", page->out);
    write_query_value(page->out, fen);
    fputs("&amp;rules=", page->out);
    write_query_value(page->out, folder);
    fputs("'>", page->out);
    write_escaped(page->out, text);
    fputs("</a>", page->out);
}

static void write_line(FILE *out, const json_t *example) {
    size_t allowed = (size_t)field_number(example, "plies_allowed");
    fputs("<p class=line><span>", out);
    for (size_t ply = 0; ply < json_array_size(field(example, "line")); ply++)
        fprintf(out, "%s%s ", ply && ply == allowed ? "</span><span class=late>[limit] " : "",
                phrase_move(example, ply).text);
    fputs("</span></p>", out);
}

void html_figure(const audit_page *page, const json_t *ending, const json_t *example,
                 phrase caption) {
    FILE *out = page->out;
    const char *fen = field_text(example, "fen");
    const char *folder =
        field_text(field(ending, "rules_folder") ? ending : page->report, "rules_folder");
    fputs("<figure>", out);
    audit_draw_board(out, fen);
    fputs("<figcaption>", out);
    html_element(out, "p", caption.text);
    fputs("<p class=links>", out);
    write_link(page, folder, fen, "Open on the board");
    if (field(example, "other_result")) {
        fputs(", or ", out);
        write_link(page, field_text(page->report, "against.rules_folder"), fen,
                   phrase_of("under %s", field_text(page->report, "against.rules")).text);
    }
    fputs("</p><p class=aside>", out);
    html_element(out, "code", phrase_probe(folder, fen).text);
    fputs("</p>", out);
    write_line(out, example);
    fputs("</figcaption></figure>\n", out);
}

void html_examples(const audit_page *page, const json_t *ending) {
    size_t count = json_array_size(field(ending, "examples"));
    const json_t *example = NULL;
    EACH_ITEM (example, field(ending, "examples")) {
        if (example_number == 1)
            html_fold(page->out, phrase_counted((json_int_t)count - 1, "more example").text);
        html_figure(page, ending, example, phrase_example(example));
    }
    if (count > 1)
        fputs("</div>\n", page->out);
}
