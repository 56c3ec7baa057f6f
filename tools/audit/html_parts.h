/* What the sections of the audit's page are made of. A rule set's name and the board's address are
 * the user's text, and so are the sentences that hold one; all else in the report is ours. */
#ifndef SIT_TOOLS_AUDIT_HTML_PARTS_H
#define SIT_TOOLS_AUDIT_HTML_PARTS_H

#include "tools/audit/words.h"

#include <stdio.h>

typedef struct {
    FILE *out;
    const json_t *report;
    const char *board;
} audit_page;

/* An element whose content is text, whatever it holds. */
void html_element(FILE *out, const char *tag, const char *text);

/* What follows is folded away on a screen, up to "</div>". In print it is always there. */
void html_fold(FILE *out, const char *summary);

/* Opens a table, up to its first row. `titles` is our own, with '|' between the columns. */
void html_table(FILE *out, const char *titles);
#define HTML_END_TABLE "</table>\n"

/* A cell with the quiet figure, and under it that for all positions. */
void html_both_cell(FILE *out, phrase quiet, phrase all, bool lost);
void html_count_cell(FILE *out, json_int_t quiet, json_int_t all);

/* A diagram with its caption, links and line. `example` is one of `ending`'s. */
void html_figure(const audit_page *page, const json_t *ending, const json_t *example,
                 phrase caption);
/* The ending's first example, and the others folded away. */
void html_examples(const audit_page *page, const json_t *ending);

#endif
