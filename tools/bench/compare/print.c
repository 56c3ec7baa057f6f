#include "tools/bench/compare/print.h"

#include <jansson.h>
#include <string.h>

typedef struct {
    const compare_row *row;
    const compare_subject *subject; /* NULL for the sum of them all */
    double ours, other;             /* the other is 0 if there is none */
    double ratio;
    compare_target target;
    bool met;
} line;

static json_t *rounds_json(const compare_subject *subject, compare_figure figure) {
    json_t *list = subject ? json_array() : json_null();
    for (int i = 0; subject && i < subject->rounds[figure]; i++)
        json_array_append_new(list, json_real(subject->values[figure][i]));
    return list;
}

static json_t *unless_zero(double value) { return value > 0 ? json_real(value) : json_null(); }

static void print_json(const line *l) {
    bool judged = l->target.bound > 0;
    json_t *object = json_pack("{ss ss? ss sf so so so so so so so}", "row", l->row->name,
                               "material", l->subject ? l->subject->name : NULL, "unit",
                               l->row->unit, "ours", l->ours, "other", unless_zero(l->other),
                               "ratio", l->other > 0 ? json_real(l->ratio) : json_null(), "target",
                               unless_zero(l->target.absolute ? 0 : l->target.bound), "our_target",
                               unless_zero(l->target.absolute ? l->target.bound : 0), "met",
                               judged ? json_boolean(l->met) : json_null(), "our_rounds",
                               rounds_json(l->subject, l->row->ours), "other_rounds",
                               rounds_json(l->subject, l->row->other));
    json_dumpf(object, stdout, JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(object);
}

static void print_text(const line *l) {
    const char *unit = l->row->unit;
    int decimals = strcmp(unit, "s") == 0 ? 2 : 0;
    printf("  %-12s %12.*f %-2s", l->subject ? l->subject->name : COMPARE_TOGETHER, decimals,
           l->ours, unit);
    if (l->other > 0)
        printf(" against %12.*f %-2s %8.2f times", decimals, l->other, unit, l->ratio);
    if (l->target.bound > 0)
        printf("  (at %s %.12g%s%s)%s", l->row->kind == COST ? "most" : "least", l->target.bound,
               l->target.absolute ? " " : "", l->target.absolute ? unit : "",
               l->met ? "" : "  MISSED");
    putchar('\n');
}

static void print_line(line l, bool json) {
    l.target = compare_target_of(l.row, l.subject ? l.subject->name : COMPARE_TOGETHER);
    if (l.other > 0)
        l.ratio = l.row->kind == SPEED ? l.other / l.ours : l.ours / l.other;
    else if (!l.target.absolute)
        l.target.bound = 0;
    double judged = l.target.absolute ? l.ours : l.ratio;
    l.met = l.row->kind == COST ? judged <= l.target.bound : judged >= l.target.bound;
    (json ? print_json : print_text)(&l);
}

static void print_row(const compare_row *row, const compare_subject *subjects, bool json) {
    line sum = {.row = row};
    size_t lines = 0;
    for (const compare_subject *subject = subjects; subject; subject = subject->next) {
        if (!subject->rounds[row->ours])
            continue;
        if (!lines++ && !json)
            puts(row->title);
        line l = {row, subject, .ours = compare_median(subject, row->ours),
                  .other = compare_median(subject, row->other)};
        print_line(l, json);
        sum.ours += l.ours;
        sum.other += l.other;
    }
    /* Peaks do not add up. */
    if (lines > 1 && !strstr(row->name, "memory"))
        print_line(sum, json);
}

void compare_print(uint64_t rows, const compare_subject *subjects, bool json) {
    for (const compare_row *row = compare_rows; row->name; row++)
        if (rows >> (row - compare_rows) & 1)
            print_row(row, subjects, json);
}
